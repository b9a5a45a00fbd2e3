"""glTF 2.0, and the VRM avatars that are built on it."""

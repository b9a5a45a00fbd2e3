"""Video to curves: follow a real face, measure it, and name what it shows."""

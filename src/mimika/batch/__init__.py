"""Many animations at once, from a manifest or a folder of recordings."""

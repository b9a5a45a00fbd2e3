"""A talking head that deaf and hard-of-hearing people can lip-read."""

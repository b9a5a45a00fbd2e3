"""The one exception that bad input raises."""


class MimikaError(Exception):
    """Input that Mimika cannot use. The message is one line, and names the cause."""

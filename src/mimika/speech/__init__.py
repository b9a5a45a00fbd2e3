"""Text or sound to timed phones."""

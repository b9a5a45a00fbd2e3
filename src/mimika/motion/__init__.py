"""Timed phones to curves."""

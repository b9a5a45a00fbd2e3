"""Curves to vertices."""

"""Builds the heads from the CC0 MakeHuman data in the `anny` wheel."""

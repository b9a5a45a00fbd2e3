"""Trains the acoustic model, and writes it to the package. See docs/acoustic-model.md."""

"""Trains the acoustic model, and writes it to the package. See docs/acoustic-model.md."""

import os

# Before PyTorch loads: on Arm its threads ignore a later limit, and then hang a forked worker.
os.environ["OMP_NUM_THREADS"] = "1"

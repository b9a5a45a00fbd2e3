"""Names for the kinds of array that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


def smoothstep(start: float, end: float, x: Floats) -> Floats:
    """Ease from 0 at `start` to 1 at `end`. `end` may lie below `start`."""
    t = np.clip((x - start) / (end - start), 0, 1)
    eased: Floats = t * t * (3 - 2 * t)
    return eased


def eased(times: Floats, keys: Floats, values: Floats) -> Floats:
    """Pass through `values` at the times `keys`, coming to a stop at each."""
    count = np.arange(len(keys))
    share, whole = np.modf(np.interp(times, keys, count))
    curve: Floats = np.interp(whole + smoothstep(0, 1, share), count, values).astype(np.float32)
    return curve


def unit(vectors: Floats) -> Floats:
    """Scale (..., n) vectors to length 1. A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled

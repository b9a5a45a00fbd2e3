"""How different two utterances look, whatever their timing.

Dynamic time warping lines their frames up. What they then still differ by, beyond a slack that an
eye would not notice, is added up over time. So one clear moment tells two sentences apart, and
small differences never add up to anything, however long they last.
"""

from collections.abc import Sequence

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.lessons.looks import FPS
from mimika.render.kernel import kernel

SLACK = 3.0
"""Millimetres, over all the measures together, that count for nothing."""
UNIT = 0.6
"""The millimetre-seconds beyond the slack that make a difference of 1: 6 mm for 0.1 s."""
DISTINCT = 1.0
"""Two can be told apart if their difference is at least this."""
UNALIKE = 10.0
"""No difference is measured beyond this."""


def differences(looks: Sequence[Floats], measures: slice = slice(None)) -> Floats:
    """The (n, n) difference of each two of n looks, by some of their measures."""
    frames = np.ascontiguousarray(np.concatenate(looks)[:, measures], np.float32)
    edges = np.cumsum([0, *map(len, looks)])
    found = np.zeros((len(looks), len(looks)))
    fill_differences(frames, edges, np.empty(max(map(len, looks))), found)
    return found + found.T


@kernel
def fill_differences(frames: Floats, edges: Integers, row: Floats, found: Floats) -> None:
    for i in range(len(found)):
        for j in range(i):
            one, other = frames[edges[i] : edges[i + 1]], frames[edges[j] : edges[j + 1]]
            found[i, j] = _warped(one, other, row)


@kernel
def _warped(one: Floats, other: Floats, row: Floats) -> float:
    """`row[j]` holds the least cost of reaching frame `j` of the other, up to `UNALIKE`."""
    row[:] = UNALIKE
    for i in range(len(one)):
        left, corner, least = UNALIKE, UNALIKE if i else 0.0, UNALIKE
        for j in range(len(other)):
            before, corner = min(left, corner, row[j]), row[j]
            left = UNALIKE
            if before < UNALIKE:
                square = 0.0
                for k in range(one.shape[1]):
                    square += (one[i, k] - other[j, k]) ** 2
                left = min(before + max(np.sqrt(square) - SLACK, 0.0) / (FPS * UNIT), UNALIKE)
            row[j], least = left, min(least, left)
        if least >= UNALIKE:
            return UNALIKE
    return float(row[len(other) - 1])

"""Nods and shakes: quick strokes of the head, to and fro."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Mask

_QUICK = 0.12  # radians a second
_LONGEST_STROKE = 0.5  # seconds
_LONGEST_STOP = 0.2


class Swing(NamedTuple):
    fap: int
    size: float
    """The least radians in a stroke."""
    strokes: int
    """The fewest strokes. To look aside and back is no shake."""


SWINGS = {"nod": Swing(48, 0.05, 2), "shake": Swing(49, 0.08, 3)}


def swinging(angle: Floats, fps: float, swing: Swing) -> Mask:
    """The frames in which a (frames,) angle, in radians, goes to and fro."""
    speed = np.diff(angle) * fps
    runs: list[list[tuple[int, int, float]]] = []
    end = 0
    for way, frames in groupby(np.sign(speed) * (np.abs(speed) > _QUICK)):
        start, end = end, end + len(list(frames))
        if (
            way
            and abs(angle[end] - angle[start]) > swing.size
            and end - start <= _LONGEST_STROKE * fps
        ):
            goes_on = (
                runs and runs[-1][-1][2] != way and start - runs[-1][-1][1] <= _LONGEST_STOP * fps
            )
            if not goes_on:
                runs.append([])
            runs[-1].append((start, end, way))
    found = np.zeros(len(angle), bool)
    for run in runs:
        found[run[0][0] : run[-1][1] + 1] |= len(run) >= swing.strokes
    return found

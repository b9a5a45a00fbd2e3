"""Take the tracker's jitter out of FAPs, and leave the opening of the lips exactly as it was.

To smooth the opening would delay and blunt closures. The rest of a face moves more slowly.
"""

from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from mimika.arrays import Floats
from mimika.motion.faps import HEAD_FAPS
from mimika.vision.ordinary import looks, ordinary
from mimika.vision.points import BROWS, MOUTH, measure
from mimika.vision.puppet import OPENING, total

_LIDS, _GAZE, _JAW_SHIFT = (19, 20, 21, 22), (23, 24, 25, 26), (15,)
_SECONDS = {
    MOUTH: 0.02,
    _LIDS: 0.025,
    _GAZE: 0.07,
    BROWS: 0.07,
    HEAD_FAPS: 0.045,
    _JAW_SHIFT: 0.15,
}
"""The standard deviation of the window over which each is averaged."""
_TWINS = np.array(
    [(6, 7), (8, 9), (10, 11), (12, 13), (53, 54), (55, 56), (57, 58), (59, 60), (23, 24), (25, 26)]
)
_LOPSIDED = 0.15  # seconds, for the difference between the sides of the mouth, and of the gaze


def calm(faps: Floats, fps: float) -> Floats:
    """(frames, 69) FAPs, smoothed in place."""

    def averaged(curves: Floats, seconds: float) -> Floats:
        return gaussian_filter1d(curves, seconds * fps, axis=0, mode="nearest")

    opening = total(faps, OPENING)
    for numbers, seconds in _SECONDS.items():
        faps[:, numbers] = averaged(faps[:, numbers], seconds)
    left, right = _TWINS.T
    difference = (faps[:, left] - faps[:, right]) / 2
    jitter = difference - averaged(difference, _LOPSIDED)
    faps[:, left] -= jitter
    faps[:, right] += jitter
    faps[:, MOUTH] += np.outer(opening - total(faps, OPENING), _with_opening())
    return faps


@cache
def _with_opening() -> Floats:
    """How far each FAP of the mouth goes for one step of its opening."""
    shape, turn = looks("viseme")["а"]
    faps = measure(shape[None], turn[None], ordinary())
    shares: Floats = faps[0, MOUTH] / total(faps, OPENING)
    return shares

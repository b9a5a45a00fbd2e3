"""The channels of a motion that was read as MPEG-4 facial animation parameters (FAPs).

Each holds a FAP in the standard's own units. FAPs 48 to 50 are the channels of `HEAD_TURN`.
"""

import numpy as np

from mimika.arrays import Floats
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion

FAP_COUNT = 68
ANGLE_UNIT = 1e-5
"""Radians."""
HEAD_FAPS = (48, 49, 50)
FACE_FAPS = tuple(number for number in range(3, FAP_COUNT + 1) if number not in HEAD_FAPS)
FAP_CHANNELS = {number: f"fap{number}" for number in FACE_FAPS}

TWINS = {4: 51, 5: 52, 6: 53, 7: 54, 8: 55, 9: 56, 10: 57, 11: 58, 12: 59, 13: 60}
"""Each FAP of the lips' inner edge, and the same one of the outer edge."""
MOUTH_FAPS = (*range(3, 19), *TWINS.values())

_NAMES = frozenset(FAP_CHANNELS.values())


def has_faps(motion: Motion) -> bool:
    return not _NAMES.isdisjoint(motion.channels)


def apart_from_faps(motion: Motion) -> Motion:
    kept = [i for i, name in enumerate(motion.channels) if name not in _NAMES]
    return Motion(motion.fps, tuple(motion.channels[i] for i in kept), motion.values[:, kept])


def faps_in(motion: Motion) -> Floats:
    """(frames, 68): the motion's FAP channels. Column `i` is FAP `i + 1`."""
    faps = np.zeros((len(motion), FAP_COUNT), np.float32)
    for number, channel in FAP_CHANNELS.items():
        faps[:, number - 1] = motion[channel]
    return faps


def as_motion(faps: Floats, fps: float) -> Motion:
    """The motion of (frames, 68) FAPs."""
    face, turn = (faps[:, np.subtract(numbers, 1)] for numbers in (FACE_FAPS, HEAD_FAPS))
    values = np.hstack([face, turn * ANGLE_UNIT], dtype=np.float32)
    return Motion(fps, (*FAP_CHANNELS.values(), *HEAD_TURN), values)


def fill_twin(faps: Floats, source: int, target: int) -> None:
    """In place, give one FAP the value of another wherever it is 0."""
    np.copyto(faps[:, target - 1], faps[:, source - 1], where=faps[:, target - 1] == 0)

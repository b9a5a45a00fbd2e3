"""What a face does while it talks: blinks, glances, and a small movement of the head."""

import numpy as np

from mimika.arrays import Floats, eased
from mimika.motion.curves import Motion
from mimika.speech.timeline import Speech

_BLINK_EVERY = (2.0, 5.5)  # seconds between blinks, at least and at most
_BLINK = (0.08, 0.03, 0.16)  # seconds to shut, to stay shut, and to open, which is slower
_GLANCE_EVERY = (0.8, 2.6)
_GLANCE_TIME = 0.05
_GLANCE_SIZE = (0.07, 0.04)  # sideways and up, in ARKit's units: the eyes stay on the viewer's face
_DRIFT_EVERY = (1.2, 2.8)
_DRIFT_DEGREES = {"head_pitch": 0.8, "head_yaw": 1.5, "head_roll": 0.8}
_NOD_DEGREES = (0.3, 0.9)
_NOD = (0.22, 0.0, 0.34)  # seconds to dip, to stay, and to come back
_NOD_APART = 0.7  # seconds; nodding at every stress would shake the lips


def enliven(motion: Motion, speech: Speech, *, seed: int = 0) -> Motion:
    """Add blinks, glances and head movement to `motion`, the same for the same `seed`.

    The mouth is untouched, and the first frame looks straight ahead with open eyes.
    """
    times = motion.times
    blinks, glances, drifts, nods = np.random.default_rng(abs(seed)).spawn(4)
    added = _blink(times, blinks) | _glance(times, glances) | _drift(times, drifts)
    added["head_pitch"] += _nod(times, speech, nods)
    return motion.plus(added)


def _moments(times: Floats, every: tuple[float, float], random: np.random.Generator) -> Floats:
    """Random moments from 0 until past the last of `times`."""
    count = int(times.max(initial=0) / every[0]) + 2
    return np.cumsum(np.r_[0, random.uniform(*every, count)])


def _gestures(
    times: Floats, peaks: Floats, sizes: Floats, shape: tuple[float, float, float]
) -> Floats:
    """A curve that rises to each size at its peak, stays, and falls back to 0."""
    rise, stay, fall = shape
    keys = peaks[:, None] + [-rise, 0, stay, stay + fall]
    return eased(times, np.r_[0, keys.ravel()], np.r_[0, np.outer(sizes, [0, 1, 1, 0]).ravel()])


def _blink(times: Floats, random: np.random.Generator) -> dict[str, Floats]:
    peaks = _moments(times, _BLINK_EVERY, random)[1:] - _BLINK_EVERY[0] / 2
    peaks = peaks[peaks + sum(_BLINK) < times.max(initial=0)]  # a clip never ends on shut eyes
    lids = _gestures(times, peaks, np.ones(len(peaks)), _BLINK)
    return {"eyeBlinkLeft": lids, "eyeBlinkRight": lids}


def _glance(times: Floats, random: np.random.Generator) -> dict[str, Floats]:
    moments = _moments(times, _GLANCE_EVERY, random)
    spots = random.uniform(-1, 1, (len(moments), 2)) * _GLANCE_SIZE
    spots[0] = 0
    keys = np.c_[moments[:-1], moments[1:] - _GLANCE_TIME].ravel()
    left, up = (eased(times, keys, np.repeat(axis[:-1], 2)) for axis in spots.T)
    looks = {
        "eyeLookOutLeft": left, "eyeLookInRight": left,
        "eyeLookInLeft": -left, "eyeLookOutRight": -left,
        "eyeLookUpLeft": up, "eyeLookUpRight": up,
        "eyeLookDownLeft": -up, "eyeLookDownRight": -up,
    }  # fmt: skip
    return {name: np.maximum(look, 0) for name, look in looks.items()}


def _drift(times: Floats, random: np.random.Generator) -> dict[str, Floats]:
    turns = {}
    for name, degrees in _DRIFT_DEGREES.items():
        moments = _moments(times, _DRIFT_EVERY, random)
        angles = np.radians(random.uniform(-degrees, degrees, len(moments) - 1))
        turns[name] = eased(times, moments, np.r_[0, angles])
    return turns


def _nod(times: Floats, speech: Speech, random: np.random.Generator) -> Floats:
    peaks: list[float] = []
    for phone in speech.phones:
        if phone.stressed and phone.start > (peaks[-1] + _NOD_APART if peaks else _NOD[0]):
            peaks.append((phone.start + phone.end) / 2)
    sizes = np.radians(random.uniform(*_NOD_DEGREES, len(peaks)))
    return _gestures(times, np.array(peaks), sizes, _NOD)

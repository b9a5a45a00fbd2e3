"""What a recording tells of the mouth beyond its phones: how fully each sound is said."""

from collections.abc import Mapping

import numpy as np

from mimika.arrays import Floats
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS
from mimika.motion.curves import Motion
from mimika.speech.graphs import RATE, STEP

ROUNDING = ("lips_round", "lips_pout", "lips_spread")
RECOGNISED_DOUBT, WRITTEN_DOUBT = 1 / 2, 1 / 3
"""The share that the network's own guess has in the mouth, without a transcript and with one."""

# A mouth that opens lets the high formants out. The jaw follows this power of their amplitude,
# taken against its usual value in the seconds around.
_EFFORT, _LEAST, _MOST = 0.18, 0.75, 1.25
_SYLLABLE, _PHRASE = 0.2, 4.0  # seconds: the widths of the two windows
_STIRRING = 0.1  # a mouth that is nearer to rest than this is left there more and more
# These sounds need the jaw where articulation has put it.
_EXACT = ("lip_bite", "tongue_teeth", "tongue_groove", "tongue_blade")


def with_effort(motion: Motion, brightness: Floats) -> Motion:
    """Open the jaw wider where the voice rings out, and less where it is muffled.

    `brightness` is the amplitude of the high formants in each `STEP`, on any scale.
    """
    times = np.arange(len(brightness)) * STEP / RATE
    opening = _at(motion[JAW] * _free(motion), times * motion.fps)
    level = _smoothed(brightness.astype(float), _SYLLABLE)
    usual, weight = _smoothed(level * opening, _PHRASE), _smoothed(opening, _PHRASE)
    ratio = np.divide(level * weight, usual, out=np.ones_like(level), where=usual > 0)
    gain = _by_frame(np.clip(ratio**_EFFORT, _LEAST, _MOST), motion)
    return _moved(motion, {JAW: motion[JAW] * gain}, _free(motion))


def hedged(
    motion: Motion, expected: Mapping[str, Floats], *, doubt: float, vigour: float
) -> Motion:
    """Draw articulated phones towards the mouth that the network expects in each `STEP`.

    Where a sound is plain, the two agree. Where it lies between /u/ and /i/, so do the lips: an
    accent shows, and a phone that was misheard misleads less. Contacts and rest stay as they are.
    """
    stirring = np.max([motion[name] for name in (JAW, *LIPS, *LIP_CONTACTS)], axis=0) / _STIRRING
    share = doubt * np.minimum(stirring, 1)
    goals = {name: vigour * _by_frame(expected[name], motion) for name in (JAW, *ROUNDING)}
    motion = _moved(motion, {JAW: goals.pop(JAW)}, share * _free(motion))
    return _moved(motion, goals, share * (1 - motion["lip_bite"]))


def _free(motion: Motion) -> Floats:
    free: Floats = 1 - np.minimum(sum(motion[name] for name in _EXACT), 1)
    return free


def _moved(motion: Motion, goals: Mapping[str, Floats], share: Floats) -> Motion:
    return motion.plus(
        {name: share * (np.minimum(goal, 1) - motion[name]) for name, goal in goals.items()}
    )


def _smoothed(steps: Floats, seconds: float) -> Floats:
    half = round(seconds / 2 * RATE / STEP)
    return np.convolve(steps, np.hanning(2 * half + 1) / half)[half:-half]


def _by_frame(steps: Floats, motion: Motion) -> Floats:
    return _at(steps, motion.times * RATE / STEP)


def _at(curve: Floats, places: Floats) -> Floats:
    return np.interp(places, np.arange(len(curve)), curve).astype(np.float32)

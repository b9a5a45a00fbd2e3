"""A motion whose phones have been moved, changed, added or taken out.

The motion may hold more than its phones tell: a recording's delivery, or a script's postures. So
a sound that was only moved is stretched, and only a sound that is new is articulated afresh.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mimika.arrays import Floats, smoothstep
from mimika.motion.articulation import articulate
from mimika.motion.channels import CUES, LIP_CONTACTS, VELUM
from mimika.motion.clarity import CLARITIES, DEFAULT_CLARITY
from mimika.motion.curves import Motion
from mimika.motion.faps import FAP_CHANNELS, MOUTH_FAPS
from mimika.motion.muscles import ORBICULARIS_ORIS
from mimika.motion.resampling import resample
from mimika.motion.stills import KEY
from mimika.speech.timeline import Phone, Speech

REACH = (0.3, 0.5)
"""Seconds from an edited sound at which its effect begins to fade, and at which it is gone."""
_JOIN = 0.05  # seconds in which a new sound gives way to the motion beside it

_MOUTH = (
    *("jaw", "lip", "upper_lip", "lower_lip", "mouth", "tongue", "cheekPuff", VELUM, *CUES, KEY),
    *("zygomatic", "risorius", "major_angular", "minor_angular", "labi_nasi", ORBICULARIS_ORIS),
)
"""How the names begin of the channels that belong to the sounds."""
_MOUTH_FAPS = {FAP_CHANNELS[number] for number in (*MOUTH_FAPS, 39, 40, *range(43, 48))}
"""With those of the cheeks' puff and the tongue."""

_Stretch = tuple[float, float]


def revise(
    motion: Motion, speech: Speech, phones: Sequence[Phone], origins: Sequence[int | None]
) -> tuple[Motion, Speech]:
    """The motion and its speech with other phones. The sound stays as it is.

    Args:
        origins: for each of `phones`, the index in `speech` of the one that it was, if any.
    """
    if tuple(phones) == speech.phones:
        return motion, speech
    pairs = [
        (speech.phones[i], new) for i, new in zip(origins, phones, strict=True) if i is not None
    ]
    edges = [edge for old, new in pairs for edge in ((old.start, new.start), (old.end, new.end))]
    end = max(speech.duration, motion.duration)
    then, now = np.maximum.accumulate([(0, 0), *edges, (end, end)]).T

    def moved(start: float, end: float) -> _Stretch:
        return float(np.interp(start, then, now)), float(np.interp(end, then, now))

    stayed = {old for old, new in pairs if old.ipa == new.ipa}
    unchanged = {new for old, new in pairs if old.ipa == new.ipa}
    afresh = [(new.start, new.end) for new in phones if new not in unchanged]
    afresh += [moved(old.start, old.end) for old in speech.phones if old not in stayed]
    shifted = [(each.start, each.end) for pair in pairs if pair[0] != pair[1] for each in pair]
    words = []
    for word in speech.words:
        start, stop = moved(word.start, word.end)
        words.append(replace(word, start=round(start, 9), end=round(stop, 9)))
    revised = replace(speech, phones=tuple(phones), words=tuple(words))

    times = motion.times
    near = smoothstep(REACH[1], REACH[0], _distance(times, afresh + shifted))
    # A contact may lie half a frame outside its sound.
    kept = smoothstep(0, _JOIN, _distance(times, afresh) - 0.5 / motion.fps)
    clarity = _clarity(motion, speech)
    old, new = (_articulated(each, motion, clarity) for each in (speech, revised))
    warp = _Warp(motion, then, now)
    stretched = warp(motion)
    if clarity is not None:  # the neighbours follow, as they would have from the start
        before = warp(old)
        stretched = stretched.plus({name: new[name] - before[name] for name in new.channels})

    result = motion.plus(dict.fromkeys(new.channels, 0.0))
    for name in result.channels:
        if name.startswith(_MOUTH) or name in _MOUTH_FAPS:
            curve = kept * stretched[name] + (1 - kept) * new[name]
            curve = np.clip(curve, 0, 1) if name in new.channels else curve
            result[name][:] = near * curve + (1 - near) * motion[name]
    return replace(motion, channels=result.channels, values=result.values), revised


class _Warp:
    """Carries what a motion's frames hold at the times `then` to the times `now`."""

    def __init__(self, motion: Motion, then: Floats, now: Floats) -> None:
        self._frames = np.arange(len(motion))
        then, now = then * motion.fps, now * motion.fps
        self._sources = np.interp(self._frames, now, then)
        self._goals = np.minimum(np.interp(self._frames, then, now).round(), len(motion) - 1)

    def __call__(self, motion: Motion) -> Motion:
        curves = [np.interp(self._sources, self._frames, curve) for curve in motion.values.T]
        values = np.array(curves, np.float32).T
        # A script makes a contact in one frame, which must not fall between two.
        exact = np.any([motion[name] >= 1 for name in (*LIP_CONTACTS, KEY)], axis=0)
        values[self._goals[exact].astype(int)] = motion.values[exact]
        return Motion(motion.fps, motion.channels, values)


def _distance(times: Floats, stretches: Iterable[_Stretch]) -> Floats:
    """Seconds from each time to the nearest stretch."""
    starts, ends = np.array([(-np.inf, -np.inf), *sorted(stretches), (np.inf, np.inf)]).T
    after = np.searchsorted(starts, times)
    past = times - np.maximum.accumulate(ends)[after - 1]
    distance: Floats = np.maximum(np.minimum(past, starts[after] - times), 0)
    return distance


def _articulated(speech: Speech, like: Motion, clarity: float | None) -> Motion:
    """The phones' own motion, in as many frames as `like` has, at its rate."""
    clarity = DEFAULT_CLARITY if clarity is None else clarity
    spoken = resample(articulate(speech, clarity=clarity), like.fps)
    return replace(spoken, values=spoken.values[np.minimum(np.arange(len(like)), len(spoken) - 1)])


def _clarity(motion: Motion, speech: Speech) -> float | None:
    """The named clarity that a motion is most like. None if its phones did not make it."""
    tried = {clarity: _articulated(speech, motion, clarity) for clarity in CLARITIES.values()}
    names = tried[DEFAULT_CLARITY].channels
    if not (speech.phones and set(names) <= set(motion.channels)):
        return None
    return min(tried, key=lambda c: sum(np.abs(tried[c][n] - motion[n]).sum() for n in names))

"""What a player makes of a stream of FAPs, whose frames may each leave some out."""

from functools import cache
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.face.fap_fitting import lip_gap
from mimika.face.head import HEADS, load_head
from mimika.face.mpeg4 import measure_faps
from mimika.motion.curves import Motion
from mimika.motion.expressions import BASE_EMOTIONS, EXPRESSIONS
from mimika.motion.faps import FACE_FAPS, FAP_COUNT, TWINS, as_motion, fill_twin
from mimika.motion.visemes import face_of

VISEMES = ("", "p", "f", "θ", "t", "k", "ʃ", "s", "n", "ɹ", "ɑ", "e", "ɪ", "ɒ", "ʊ")
EMOTIONS = ("", "joy", "sadness", "anger", "fear", "disgust", "surprise")
"""What FAPs 1 and 2 choose from, in the standard's order."""
FULL = 63
"""The greatest blend or intensity."""

JAW_IN_LIP = 0.75
"""The share of the lower lip's drop that is the jaw's, where a stream has the outer lips only."""
TONGUE_ON_JAW = {44: (3, -0.9), 46: (3, -0.65), 45: (14, 0.1)}
"""A FAP of the tongue that is never sent is a share of one of the jaw's."""
SHUT, PARTED = 12, 60
"""Gaps between the lips in MNS, which is about 0.017 mm."""
LONGEST_CLOSURE = 0.4
"""Seconds. Lips that stay together for longer are at rest."""


class Stream(NamedTuple):
    """The frames of a file. What a frame leaves out is not a number."""

    fps: float
    faps: Floats
    """(frames, 68), of which the first two are unused."""
    visemes: Floats
    """(frames, 4): two visemes, the blend, and whether the frame defines the first."""
    expressions: Floats
    """(frames, 6): two expressions each with its intensity, one unused, and whether it defines."""
    like_xface: bool = False
    """Whether what a frame leaves out goes back to 0, rather than holds."""


def play(stream: Stream) -> Motion:
    """The motion of a stream: FAP channels, or Mimika's own if it has only FAPs 1 and 2."""
    sent = ~np.isnan(stream.faps)
    faps, since = _held(stream.faps, stream.like_xface)
    _infer(faps, {i + 1 for i in range(FAP_COUNT) if not sent[:, i].any()}, stream.like_xface)
    shares, chosen_at = _shares(stream)
    if shares.any() and not sent[:, np.subtract(FACE_FAPS, 1)].any():
        faces = _faces()
        own = dict(zip(faces.channels, (shares @ faces.values).T, strict=True))
        turn = as_motion(faps, stream.fps)
        return Motion(stream.fps, turn.channels[-3:], turn.values[:, -3:]).plus(own)
    if shares.any():
        high = _high_level(stream, shares, faps)
        # A low-level FAP overrides from when it is sent until FAP 1 or 2 next asks for that FAP.
        inferred = ~sent.any(axis=0) & (faps != 0)
        overrides = inferred | (since >= np.where(high != 0, chosen_at[:, None], 0))
        faps = np.where(overrides, faps, high)
    return as_motion(faps, stream.fps).plus({"lips_close": _closures(lip_gap(faps), stream.fps)})


def _held(values: Floats, reset: bool) -> tuple[Floats, Integers]:
    """The values with their gaps filled, and the frame in which each was sent, or -1."""
    since = np.where(np.isnan(values), -1, np.arange(len(values), dtype=np.int32)[:, None])
    if not reset:
        since = np.maximum.accumulate(since, axis=0)
    return np.where(since < 0, 0, np.take_along_axis(values, since, axis=0)), since


def _infer(faps: Floats, absent: set[int], like_xface: bool) -> None:
    """In place, give a value to FAPs that cannot stay still while others move."""
    for inner, outer in TWINS.items():
        if like_xface or outer in absent:
            fill_twin(faps, inner, outer)
        # Xface never raises an inner corner with the outer one.
        if inner in absent or (like_xface and inner < 12):
            fill_twin(faps, outer, inner)
    if absent >= {3, *TWINS} and absent.isdisjoint(TWINS.values()):
        faps[:, 3 - 1] = JAW_IN_LIP * np.maximum(-faps[:, 52 - 1], 0)
    for number, (leader, share) in TONGUE_ON_JAW.items():
        if number in absent:
            faps[:, number - 1] = share * faps[:, leader - 1]


@cache
def _faces() -> Motion:
    """A frame for each viseme, and then for each expression."""
    emotions = EXPRESSIONS | BASE_EMOTIONS
    return Motion.still(
        *(face_of(sound) if sound else {} for sound in VISEMES),
        *(emotions[name] if name else {} for name in EMOTIONS),
    )


def _shares(stream: Stream) -> tuple[Floats, Integers]:
    """The (frames, faces) share of each of `_faces`, and the frame of the latest choice."""
    visemes, said = _held(stream.visemes, stream.like_xface)
    expressions, shown = _held(stream.expressions, stream.like_xface)
    shares = np.zeros((len(visemes), len(VISEMES) + len(EMOTIONS)), np.float32)
    for choice, strength in (
        (visemes[:, 0], visemes[:, 2]),
        (visemes[:, 1], FULL - visemes[:, 2]),
        (expressions[:, 0] + len(VISEMES), expressions[:, 1]),
        (expressions[:, 2] + len(VISEMES), expressions[:, 3]),
    ):
        shares[np.arange(len(shares)), choice.astype(int)] += strength / FULL
    shares[:, [0, len(VISEMES)]] = 0
    return shares, np.maximum(np.maximum(said[:, 0], shown[:, 0]), 0)


def _high_level(stream: Stream, shares: Floats, faps: Floats) -> Floats:
    """The FAPs that visemes and expressions ask for."""
    table = measure_faps(load_head(HEADS[0]), _faces()).round()
    redefined = [
        (frame, first + int(fields[frame, 0]))
        for first, fields in ((0, stream.visemes), (len(VISEMES), stream.expressions))
        for frame in np.flatnonzero(fields[:, -1] == 1).tolist()
    ]
    high, start = np.zeros_like(faps), 0
    for frame, face in [*sorted(redefined), (len(faps), 0)]:
        high[start:frame] = shares[start:frame] @ table
        table[face], start = faps[min(frame, len(faps) - 1)], frame
    return high


def _closures(gap: Floats, fps: float) -> Floats:
    """1 where the lips shut for a moment, as in /p/. Outputs keep such frames."""
    close = np.zeros(len(gap), np.float32)
    near = np.flatnonzero(np.diff(gap < PARTED, prepend=False, append=False)).reshape(-1, 2)
    for start, stop in near.tolist():
        if stop < len(gap) and 0 < start >= stop - LONGEST_CLOSURE * fps:
            close[start:stop] = gap[start:stop] <= SHUT
    return close

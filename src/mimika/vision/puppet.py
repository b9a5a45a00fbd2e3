"""Tracked FAPs to the channels that make a head show them, by bounded least squares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from mimika.arrays import Floats
from mimika.face.head import load_head
from mimika.face.mpeg4 import TRANSLATIONS, measure_faps, measure_units
from mimika.face.retarget import BLOCK, solve_bounded
from mimika.motion.channels import HEAD_TURN, JAW, LIPS
from mimika.motion.curves import Motion
from mimika.motion.faps import ANGLE_UNIT, HEAD_FAPS
from mimika.motion.gestures import Face, both_sides
from mimika.motion.muscles import MUSCLES
from mimika.vision.points import BROWS, EYES, MODEL_HEAD, MOUTH

OPENING, WIDTH = {4: -1, 5: -1}, {53: 1, 54: 1}
"""Sums of FAPs. These two are what a lip-reader follows."""

_MOUTH_EFFORTS = {JAW: 0.5} | dict.fromkeys(LIPS, 1.5) | {
    **both_sides(zygomatic_major=2.5, major_angular_depressor=2.5),
    "lips_press": 3.0,
    "jawLeft": 6.0,
    "jawRight": 6.0,
}  # fmt: skip
"""The millimetres of error that each channel's full reach is worth."""
_EYE_EFFORTS = both_sides(
    eyeBlink=0.5, eyeWide=0.5, eyeSquint=1.0,
    eyeLookUp=0.5, eyeLookDown=0.5, eyeLookIn=0.5, eyeLookOut=0.5,
    frontalis_inner=1.0, frontalis_major=1.0, frontalis_outer=1.0,
    browDown=1.0, lateral_corrugator=1.0,
)  # fmt: skip
_SUMS_COUNT = 3.0  # times as much as a single point
_ARMS = {23: 12.0, 24: 12.0, 25: 12.0, 26: 12.0, 48: 60.0, 49: 60.0, 50: 60.0}
"""The millimetres that a radian of each turning FAP counts for."""
_PROBE = 0.5  # shapes are not quite linear, so each is measured at this share of its reach
_LIDS = {"Left": (19, 21), "Right": (20, 22)}
_BLINKING = (500, 760)
"""The tracker never quite shuts an eye. Between these sums of its lids' FAPs, the head's shuts."""
_SEEN_TURN = (0.7, 1.0, 1.0)
"""The shares of pitch, yaw and roll that the tracker reports, on each of Mimika's heads."""
_LARGEST_TURN = 0.8


def total(faps: Floats, parts: Mapping[int, int]) -> Floats:
    """`OPENING` or `WIDTH` in each frame of (frames, 69) FAPs."""
    return faps[:, list(parts)] @ np.array(list(parts.values()), np.float32)


def faps_of(motion: Motion, head: str = MODEL_HEAD) -> Floats:
    """The (frames, 69) FAPs of a motion, laid out as a track's are."""
    return np.pad(measure_faps(load_head(head), motion), ((0, 0), (1, 0)))


@cache
def millimetres(head: str = MODEL_HEAD) -> Floats:
    """(69,): how far one step of each FAP moves its point on a head."""
    units, sizes = measure_units(load_head(head)), np.zeros(69, np.float32)
    sizes[list(TRANSLATIONS)] = [units[unit] for _, _, unit in TRANSLATIONS.values()]
    sizes[list(_ARMS)] = np.multiply(list(_ARMS.values()), ANGLE_UNIT)
    return sizes


def fit(basis: Floats, rows: Floats, efforts: Floats, *, most: float = 1) -> Floats:
    """The (frames, faces) amounts of a (faces, features) basis that come nearest to some rows."""
    gram = basis @ basis.T + np.diag(efforts**2)
    blocks = []
    for start in range(0, max(len(rows), 1), BLOCK):
        pulls = rows[start : start + BLOCK] @ basis.T
        blocks.append(
            solve_bounded(gram, pulls, 0 * pulls, np.full(pulls.shape, most)).astype(np.float32)
        )
    return np.concatenate(blocks)


def play(faps: Floats, fps: float, head: str) -> Motion:
    """The motion in which one of Mimika's heads shows (frames, 69) FAPs."""
    eyes = _Rig.of(head, (*EYES, *BROWS)).solve(faps, fps)
    curves = {name: eyes[name] for name in eyes.channels}
    for side, lids in _LIDS.items():
        shut = np.interp(faps[:, lids].sum(axis=1), _BLINKING, (0, 1))
        for name in curves:
            if name.startswith("eye") and name.endswith(side):
                curves[name] = curves[name] * (1 - shut) + shut * name.startswith("eyeBlink")
    turn = np.clip(faps[:, HEAD_FAPS] * ANGLE_UNIT / _SEEN_TURN, -_LARGEST_TURN, _LARGEST_TURN)
    return play_mouth(faps, fps, head).plus(curves | dict(zip(HEAD_TURN, turn.T, strict=True)))


def play_mouth(faps: Floats, fps: float, head: str) -> Motion:
    """As `play`, for the jaw and the lips alone. The lips shut wherever the person's do."""
    rig = _Rig.of(head, MOUTH)
    motion = rig.solve(faps, fps)
    wanted = total(faps, OPENING) * millimetres(head)[4]
    return motion.plus({"lips_close": _closing(motion, wanted, head)})


def _closing(motion: Motion, wanted: Floats, name: str) -> Floats:
    """The share of the posed gap between the lips that is more than the millimetres wanted."""
    if not len(motion):
        return wanted
    head = load_head(name)
    upper, lower = (
        head.vertices(motion, np.array([head.points["2.2"], head.points["2.3"]])).mT[:, 1].T
    )
    share: Floats = np.clip(1 - wanted / np.maximum(upper - lower, 1e-3), 0, 1)
    return share


class _Rig:
    """What some channels of a head do to some FAPs."""

    def __init__(self, head: str, numbers: Sequence[int]) -> None:
        self._head, self._numbers = head, list(numbers)
        efforts = _MOUTH_EFFORTS if numbers == MOUTH else _EYE_EFFORTS
        self._reaches = np.array([MUSCLES.get(name, 1.0) for name in efforts], np.float32)
        faces: list[Face] = [{n: _PROBE * r} for n, r in zip(efforts, self._reaches, strict=True)]
        self._table, self._efforts = Motion.still(*faces), np.array(list(efforts.values()))
        # With the jaw a little open, since lips that would pass through each other do not.
        ajar = {JAW: 0.2}
        posed, rest = (faps_of(each.plus(ajar), head) for each in (self._table, Motion.still({})))
        self._basis = self._features((posed - rest) / _PROBE).astype(float)

    @staticmethod
    @cache
    def of(head: str, numbers: tuple[int, ...]) -> "_Rig":
        return _Rig(head, numbers)

    def solve(self, faps: Floats, fps: float) -> Motion:
        amounts = fit(self._basis, self._features(faps), self._efforts)
        return replace(self._table, fps=fps, values=amounts * self._reaches)

    def _features(self, faps: Floats) -> Floats:
        moves = faps * millimetres(self._head)
        sums = [parts for parts in (OPENING, WIDTH) if parts.keys() <= set(self._numbers)]
        stressed = [_SUMS_COUNT * total(moves, parts) for parts in sums]
        return np.column_stack([moves[:, self._numbers], *stressed])

"""Name what a face displays, after Kryvonos, Krak, Barmak and Ternov (2012).

The features are FAPs, as millimetres on the model head. Each basis is the faces that synthesis
uses, measured in the same way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from mimika.arrays import Floats, Mask
from mimika.face.mpeg4 import TRANSLATIONS
from mimika.motion.channels import JAW, LIPS
from mimika.motion.curves import Motion
from mimika.motion.expressions import BASE_EMOTIONS
from mimika.motion.faps import ANGLE_UNIT, HEAD_FAPS
from mimika.motion.gestures import Face, both_sides
from mimika.motion.markers import MARKERS
from mimika.motion.visemes import ukrainian_faces
from mimika.vision.points import BROWS, EYES, MOUTH, REST
from mimika.vision.puppet import faps_of, fit, millimetres
from mimika.vision.swings import SWINGS, swinging
from mimika.vision.tracking import Track

NO_MARKER = "none"
NAMED_FROM = 0.3
"""The least strength at which an emotion or a marker names a frame."""
KEPT_SINGULAR = 0.05
"""Singular values under this share of the largest are dropped."""
SHORTEST = 0.2
"""Seconds that a span of an emotion or a marker lasts at least."""

FEATURES = sorted([*MOUTH, *EYES, *BROWS, *HEAD_FAPS])
_SWUNG = {"nod": "head_pitch", "shake": "head_yaw"}
_SWING_COUNTS = 15.0  # millimetres
_SLOW = 0.08  # seconds over which a face is averaged, since expressions outlast sounds and blinks
_EFFORT, _STRONGEST = 1.5, 2.0
_BESIDE: Sequence[tuple[Face, float]] = (
    # What else moves a face, either way, and the millimetres of error that each is worth.
    ({JAW: 0.3}, 0.7),
    *(({name: 0.5, JAW: 0.1}, 1.5) for name in LIPS),
    (both_sides(eyeBlink=0.5), 4.0),
    (both_sides(eyeLookDown=0.5), 2.0),
    ({"eyeLookOutLeft": 0.5, "eyeLookInRight": 0.5}, 0.5),
    ({"head_pitch": 0.1}, 2.0),
    ({"head_yaw": 0.1}, 0.2),
    ({"head_roll": 0.1}, 1.5),
)
_SUMS_TO_ONE = 10.0  # millimetres for a constant feature, through which rest has a share too


class Span(NamedTuple):
    name: str
    start: float
    end: float


@dataclass(frozen=True, slots=True, eq=False)
class Decomposition:
    """A face as a sum of the faces of one basis."""

    amounts: Motion
    """The strength of each of those faces, in each frame."""
    residual: Floats
    """(frames,): the root mean square, in millimetres, of what the sum leaves unexplained."""
    names: list[str]
    """For each frame, the largest contribution; or "" where no face was seen."""


@dataclass(frozen=True, eq=False)
class Reading:
    """What a face displays, which need not be what the person feels."""

    track: Track
    emotions: Decomposition
    markers: Decomposition
    visemes: Decomposition
    swings: Mapping[str, Mask]
    """The frames of each "nod" and "shake"."""

    @property
    def parts(self) -> dict[str, Decomposition]:
        return {"emotion": self.emotions, "marker": self.markers, "viseme": self.visemes}

    @property
    def spans(self) -> dict[str, list[Span]]:
        """When each emotion, marker, movement of the head and viseme is shown, in seconds."""
        fps, frames = self.track.fps, len(self.track.seen)
        shortest = min(round(SHORTEST * fps), frames)
        moves = [spans_of(np.where(on, name, "").tolist(), fps) for name, on in self.swings.items()]
        return {
            "emotions": spans_of(self.emotions.names, fps, shortest, REST),
            "markers": spans_of(self.markers.names, fps, shortest, NO_MARKER),
            "head": sorted((span for each in moves for span in each), key=lambda s: s.start),
            "visemes": spans_of(self.visemes.names, fps, 1, "rest"),
        }


def read_face(track: Track) -> Reading:
    swings = {
        name: swinging(track.faps[:, swing.fap] * ANGLE_UNIT, track.fps, swing) & track.seen
        for name, swing in SWINGS.items()
    }
    return Reading(track, *_expressions(track, swings), _visemes(track), swings)


def _measured(faces: Sequence[Face], numbers: Sequence[int]) -> Floats:
    return (faps_of(Motion.still(*faces)) * millimetres())[:, numbers].astype(float)


def _expressions(track: Track, swings: Mapping[str, Mask]) -> tuple[Decomposition, Decomposition]:
    """Emotions and markers are fitted together, or raised brows would count for both."""
    faces = [*BASE_EMOTIONS.values(), *(marker.face for marker in MARKERS.values())]
    others = _measured([face for face, _ in _BESIDE], FEATURES)
    # An error in the head's pitch slides the whole mouth up or down.
    slide = [TRANSLATIONS[n][1][1] if n in MOUTH else 0 for n in FEATURES]
    basis = np.pad(np.vstack([_measured(faces, FEATURES), others, slide]), ((0, 0), (0, 2)))
    basis[len(BASE_EMOTIONS) : len(faces), -2:] = [
        [_SWING_COUNTS * (_SWUNG[name] in marker.swing) for name in swings]
        for marker in MARKERS.values()
    ]
    named = np.arange(len(basis)) < len(faces)
    efforts = np.array([_EFFORT] * len(faces) + [effort for _, effort in _BESIDE] + [_EFFORT])

    moves = (track.faps * millimetres())[:, FEATURES]
    moves = gaussian_filter1d(moves, _SLOW * track.fps, axis=0, mode="nearest")
    rows = np.column_stack([moves, *(_SWING_COUNTS * on.astype("f4") for on in swings.values())])
    amounts = fit(basis, rows, efforts, np.where(named, 0, -100), np.where(named, _STRONGEST, 100))
    residual = _rms(rows - amounts @ basis.astype(np.float32))
    # Faces that are alike share a fit, so the one that moves the most gives the name.
    shares = np.where(amounts >= NAMED_FROM, amounts * np.linalg.norm(basis, axis=1), 0)

    def part(first: int, names: Sequence[str], otherwise: str) -> Decomposition:
        own = slice(first, first + len(names))
        best = np.where(shares[:, own].any(axis=1), shares[:, own].argmax(axis=1), -1)
        motion = Motion(track.fps, tuple(names), amounts[:, own])
        return Decomposition(motion, residual, _named([*names, otherwise], best, track.seen))

    return part(0, [*BASE_EMOTIONS], REST), part(len(BASE_EMOTIONS), [*MARKERS], NO_MARKER)


@cache
def _viseme_basis() -> tuple[tuple[str, ...], Floats]:
    faces = ukrainian_faces()
    return tuple(faces), _with_constant(_measured(list(faces.values()), MOUTH))


def _with_constant(rows: Floats) -> Floats:
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=_SUMS_TO_ONE)


def _visemes(track: Track) -> Decomposition:
    names, basis = _viseme_basis()
    rows = _with_constant((track.faps * millimetres())[:, MOUTH])
    amounts = rows @ np.linalg.pinv(basis, rcond=KEPT_SINGULAR)
    return Decomposition(
        Motion(track.fps, names, amounts.astype(np.float32)),
        _rms(rows - amounts @ basis),
        _named(names, amounts.argmax(axis=1), track.seen),
    )


def _rms(rows: Floats) -> Floats:
    size: Floats = np.sqrt((rows**2).mean(axis=1))
    return size


def _named(names: Sequence[str], best: np.ndarray, seen: Mask) -> list[str]:
    return [names[index] if there else "" for index, there in zip(best, seen, strict=True)]


def spans_of(names: Sequence[str], fps: float, shortest: int = 1, plain: str = "") -> list[Span]:
    spans, end = [], 0
    for name, run in groupby(names):
        start, end = end, end + len(list(run))
        if name not in ("", plain) and end - start >= shortest:
            spans.append(Span(name, round(start / fps, 3), round(end / fps, 3)))
    return spans

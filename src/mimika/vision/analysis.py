"""Name what a face displays, after Kryvonos, Krak, Barmak and Ternov (2012).

The features are FAPs, as millimetres on the model head. Each basis is the faces that synthesis
uses, rendered, tracked and measured in the same way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.ndimage import (
    gaussian_filter1d,
    grey_closing,
    grey_opening,
    maximum_filter1d,
)

from mimika.arrays import Floats, Mask
from mimika.motion.curves import Motion
from mimika.motion.faps import ANGLE_UNIT, HEAD_FAPS
from mimika.motion.markers import MARKERS
from mimika.vision.ordinary import REST, looks, ordinary
from mimika.vision.points import BROWS, EYES, MOUTH, measure
from mimika.vision.puppet import OPENING, fit, millimetres, total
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
_PHRASE = 0.4  # and a speaking mouth, so that its sounds even out
_BESIDE, _VISEMES = {"eyes": 0.3, "head": 0.5}, {True: 0.4, False: 0.07}
"""What else moves a face, and how far it usually goes, where a feature's error is 1 mm.

Visemes go further in speech than out of it.
"""
_EFFORT = 1.0  # millimetres of error that a whole emotion or marker is worth
_STRONGEST = 2.0
_SYLLABLE, _SPOKEN = 0.5, 1.5  # seconds at most, and millimetres of opening at least
_PLAIN = 1.2  # millimetres that a face must contribute to be named
_BESIDE_LARGEST = 0.5  # and its share of the largest contribution
_WIDE, _GAINS = 0.95, (0.7, 3.0)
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


def _basis(kind: str, numbers: Sequence[int]) -> Floats:
    """The (faces, FAPs) features of the ordinary face's looks."""
    shapes, turns = map(np.array, zip(*looks(kind).values(), strict=True))
    return (measure(shapes, turns, ordinary()) * millimetres())[:, numbers].astype(float)


def _expressions(track: Track, swings: Mapping[str, Mask]) -> tuple[Decomposition, Decomposition]:
    """Emotions and markers are fitted together, or raised brows would count for both."""
    count, speaking = len(looks("emotion")), _speaking(track)
    moves = _averaged((track.faps * millimetres())[:, FEATURES], _SLOW * track.fps)
    mouth = np.isin(FEATURES, MOUTH)
    moves[np.ix_(speaking, mouth)] = _averaged(moves[:, mouth], _PHRASE * track.fps)[speaking]
    rows = np.column_stack([moves, *(np.float32(_SWING_COUNTS) * swings[name] for name in _SWUNG)])
    strengths, sizes = np.zeros((2, len(rows), count + len(MARKERS)), np.float32)
    residual = np.zeros(len(rows))
    for frames, spoken in ((speaking, True), (~speaking, False)):
        strengths[frames], sizes[frames], residual[frames] = _fitted(rows[frames], spoken=spoken)
    least = np.maximum(_PLAIN, _BESIDE_LARGEST * sizes.max(axis=1, keepdims=True))
    sizes *= (strengths >= NAMED_FROM) & (sizes >= least)

    def part(kind: str, own: slice, otherwise: str) -> Decomposition:
        names = tuple(looks(kind))
        best = np.where(sizes[:, own].any(axis=1), sizes[:, own].argmax(axis=1), -1)
        named = _named([*names, otherwise], best, track.seen)
        return Decomposition(Motion(track.fps, names, strengths[:, own]), residual, named)

    return part("emotion", slice(count), REST), part("marker", slice(count, None), NO_MARKER)


def _averaged(curves: Floats, frames: float) -> Floats:
    averaged: Floats = gaussian_filter1d(curves, frames, axis=0, mode="nearest")
    return averaged


def _fitted(rows: Floats, *, spoken: bool) -> tuple[Floats, Floats, Floats]:
    """The strength of each emotion and marker, the millimetres it explains, and the residual."""

    def basis_of(kind: str) -> Floats:
        return np.pad(_basis(kind, FEATURES), ((0, 0), (0, len(_SWUNG))))

    markers = basis_of("marker")
    markers[:, len(FEATURES) :] = [
        [_SWING_COUNTS * (channel in MARKERS[name].swing) for channel in _SWUNG.values()]
        for name in looks("marker")
    ]
    # Generalised least squares: a feature counts for less along the ways that other things move it.
    reaches = _BESIDE | {"viseme": _VISEMES[spoken]}
    beside = np.vstack([reach * basis_of(kind) for kind, reach in reaches.items()])
    discount = np.linalg.cholesky(np.linalg.inv(np.eye(beside.shape[1]) + beside.T @ beside))
    # In speech an emotion lies between its whole face and what the mouth leaves of it.
    forms = [basis_of(kind) for kind in ("emotion", "spoken emotion")[: 1 + spoken]]
    faces = [each @ discount for each in (*np.stack(forms, axis=1), *markers[:, None])]

    basis, rows = np.vstack(faces), rows @ discount
    amounts = fit(basis, rows, np.full(len(basis), _EFFORT), most=_STRONGEST)
    owned = np.split(amounts, np.cumsum([len(each) for each in faces[:-1]]), axis=1)
    sizes = [np.linalg.norm(own @ face, axis=1) for own, face in zip(owned, faces, strict=True)]
    strengths = [own.sum(axis=1) for own in owned]
    return np.column_stack(strengths), np.column_stack(sizes), _rms(rows - amounts @ basis)


def _speaking(track: Track) -> Mask:
    """The frames around which the lips both open and close."""
    opening = total(track.faps * millimetres(), OPENING)
    size = max(round(_SYLLABLE * track.fps), 1)
    peaks = opening - grey_opening(opening, (size,))
    dips = grey_closing(opening, (size,)) - opening
    speaking: Mask = maximum_filter1d(np.maximum(peaks, dips), 2 * size) > _SPOKEN
    return speaking


def _with_constant(rows: Floats) -> Floats:
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=_SUMS_TO_ONE)


def _visemes(track: Track) -> Decomposition:
    names, basis = tuple(looks("viseme")), _with_constant(_basis("viseme", MOUTH))
    rows = _with_constant((track.faps * millimetres())[:, MOUTH] * _gain(track))
    inverse = np.linalg.pinv(basis, rcond=KEPT_SINGULAR)
    amounts = rows @ inverse
    # Visemes that are alike share their amounts. Left so, only the extreme ones would be named.
    contributions = amounts / np.sqrt(np.diag(basis @ inverse))
    return Decomposition(
        Motion(track.fps, names, amounts.astype(np.float32)),
        _rms(rows - amounts @ basis),
        _named(names, contributions.argmax(axis=1), track.seen),
    )


def _gain(track: Track) -> float:
    """What makes the person's wide openings those of the basis, if they speak for long enough."""
    opening = total(track.faps, OPENING)[_speaking(track) & track.seen]
    if len(opening) < track.fps:
        return 1.0
    widest = -_basis("viseme", list(OPENING)).sum(axis=1).min() / millimetres()[4]
    return float(np.clip(widest / max(np.quantile(opening, _WIDE), 1), *_GAINS))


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

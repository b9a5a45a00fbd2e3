"""A video or an image to the FAPs of the face in it."""

import math
import warnings
from array import array
from contextlib import closing
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Mask, smoothstep
from mimika.errors import MimikaError, VideoWarning
from mimika.face.head import angles_of, rotations
from mimika.formats.options import RATES
from mimika.formats.outputs import AnyPath
from mimika.formats.pictures import count_pictures, read_pictures
from mimika.progress import progress
from mimika.vision import points
from mimika.vision.calming import calm
from mimika.vision.following import Follower
from mimika.vision.neutral import Neutral, find_neutral
from mimika.vision.ordinary import ordinary

BRIDGED = 0.4
"""Seconds without a face that are passed over. In a longer gap the face goes to rest."""
STILL_FPS = 25.0

_EASE = 0.2  # seconds in which it does so
_AROUND = 0.1  # seconds to each side of a moment that is given as neutral
_ALIKE = 1.3  # steps between frames that are within this ratio are of one rate
_MOSTLY = 0.9
_BLOCK = 5000


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """A real face, at a steady rate. Frame `i` shows the time `i / fps`."""

    fps: float
    faps: Floats
    """(frames, 69) in the person's own units. Column `i` is FAP `i`, and 0 if it is not tracked."""
    seen: Mask
    """(frames,): where the face was found."""
    places: Floats
    """(frames, 3): the face's middle, right and down, and its size, in pixels."""
    held: str | None = None
    """An emotion that the face was never without."""

    @property
    def times(self) -> Floats:
        return np.arange(len(self.faps)) / self.fps


class _Sightings(NamedTuple):
    clock: Floats
    """The time of every picture. The rest have a row for each in which the face was found."""
    times: Floats
    shapes: Floats
    turns: Floats
    places: Floats


def track_face(
    path: Path, *, face: int | None = None, neutral: float | AnyPath | None = None
) -> Track:
    """Follow a face, and measure it against its own neutral one.

    Args:
        face: which of several, counted from the left. By default, the largest.
        neutral: a second of this video, or another file, that shows the face at rest.
    """
    rest = (
        None if neutral is None or isinstance(neutral, Real) else _posed(Path(str(neutral)), face)
    )
    found = _sight(path, face)
    if isinstance(neutral, Real):
        rest = _at_moment(found, float(neutral), path)
    rest = rest or find_neutral(found.shapes, found.turns, found.times)
    if rest.held and len(found.clock) > 1:
        _warn(
            f"the face in {path} is never at rest, and is taken to show {rest.held}: "
            "if it does not, name a neutral second or picture with --neutral"
        )
    # About the axes of the head at rest: a tilted camera would see a part of each nod as a shake.
    turns = angles_of(rotations(rest.turn).T @ rotations(found.turns))
    faps = points.measure(found.shapes, turns, rest.shape)
    return _at_steady_rate(found, faps, rest.held)


def _sight(path: Path, face: int | None) -> _Sightings:
    expected = count_pictures(path)
    follower = Follower(face)
    clock, times, picked, places = array("d"), array("d"), array("f"), array("f")
    with (
        closing(read_pictures(path)) as pictures,
        progress(follower.follow(pictures), expected, "frames") as sightings,
    ):
        for time, seen in sightings:
            clock.append(time)
            if seen:
                times.append(time)
                picked.frombytes(points.pick(seen.points).tobytes())
                places.extend((seen.square.centre.real, seen.square.centre.imag, seen.square.side))
    _tell(path, follower.most_faces, face, len(times), len(clock))

    shapes = np.frombuffer(picked, np.float32).reshape(len(times), -1, 3)
    turns = np.zeros((len(times), 3))
    for start in range(0, len(times), _BLOCK):
        span = slice(start, start + _BLOCK)
        shapes[span], matrices = points.steady(shapes[span], ordinary())
        turns[span] = angles_of(matrices)
    return _Sightings(np.array(clock), np.array(times), shapes, turns, np.reshape(places, (-1, 3)))


def _tell(path: Path, faces: int, face: int | None, seen: int, pictures: int) -> None:
    if not faces:
        raise MimikaError(
            f"no face found in {path}: film it upright, from the front, in good light"
        )
    if not seen:
        raise MimikaError(f"{path} has no face {face}: choose from 1 to {faces}, from the left")
    if faces > 1 and face is None:
        _warn(f"{path} has {faces} faces, and the largest is followed: choose one with --face")
    if seen < _MOSTLY * pictures:
        _warn(f"the face is missing from {pictures - seen} of the {pictures} frames of {path}")


def _warn(message: str) -> None:
    warnings.warn(message, VideoWarning, stacklevel=2)


def _posed(path: Path, face: int | None) -> Neutral:
    found = _sight(path, face)
    return find_neutral(found.shapes, found.turns, found.times, at_rest=True)


def _at_moment(found: _Sightings, second: float, path: Path) -> Neutral:
    near = np.abs(found.times - second) <= _AROUND
    if not near.any():
        span = f"it is seen from {found.times[0]:.1f} to {found.times[-1]:.1f} s"
        raise MimikaError(f"{path} shows no face at {second:g} s to take as neutral: {span}")
    return find_neutral(found.shapes[near], found.turns[near], found.times[near], at_rest=True)


def _at_steady_rate(found: _Sightings, faps: Floats, held: str | None) -> Track:
    fps = _rate(found.clock)
    times = np.arange(round(found.clock[-1] * fps) + 1) / fps
    # A picture stays on the screen until the next, however long a variable rate makes that.
    has_face = np.isin(found.clock, found.times)
    seen = has_face[np.maximum(np.searchsorted(found.clock, times + 0.5 / fps) - 1, 0)]
    seen[np.abs(times - found.times[0]).argmin()] = True
    edges = np.r_[-math.inf, times[seen], math.inf]
    after = np.searchsorted(edges, times)
    since, until = times - edges[after - 1], edges[after] - times
    kept = np.where(since + until <= BRIDGED, 1, smoothstep(_EASE, 0, np.minimum(since, until)))

    def resampled(table: Floats) -> Floats:
        columns = [np.interp(times, found.times, column).astype(np.float32) for column in table.T]
        return np.column_stack(columns)

    faps = calm(resampled(faps), fps)
    faps *= kept[:, None]
    return Track(fps, faps, seen, resampled(found.places), held)


def _rate(clock: Floats) -> float:
    """The frames a second of a video, or of the faster stretches where its rate varies."""
    if len(clock) < 2:
        return STILL_FPS
    steps = np.diff(clock)
    quick = np.quantile(steps, 0.25, method="lower")
    usual = steps[(steps < quick * _ALIKE) & (steps > quick / _ALIKE)].mean()
    return float(np.clip(round(1 / usual, 4), *RATES))

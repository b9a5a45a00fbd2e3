"""A head: its mesh at rest, its landmarks, and the shapes that pose it.

Lengths are millimetres. The origin is where the lips meet, +x is the face's left, +y is up and +z
is forward, as in MPEG-4.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers, Mask, Pixels
from mimika.errors import MimikaError
from mimika.face import contact
from mimika.face.shapes import Driver, Ramp, drive, lip_contacts
from mimika.face.zones import Zone
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion
from mimika.motion.faps import apart_from_faps, has_faps

HEADS = ("woman", "man", "child")
FOLDER = Path(__file__).parents[1] / "assets" / "heads"
FORMAT_VERSION = 1
SHAPE_STEP = 1 / 512
"""Shapes are stored as 16-bit counts of this many millimetres."""
BLOCK_VALUES = 2_000_000
"""Frames are posed in blocks of about this many numbers, which bounds the memory."""
WHOLE = slice(None)


class Pose(NamedTuple):
    """One frame of a head."""

    vertices: Floats
    """(n, 3), before the head's turn."""
    turn: Floats
    """Pitch, yaw and roll in radians."""


@dataclass(frozen=True, eq=False)
class Look:
    """What a head's surface is like at each of its n vertices."""

    colours: Floats
    """(n, 3) sRGB from 0 to 1."""
    finish: Floats
    """(n, 3): strength of the highlight, its sharpness, and how far light soaks in."""
    exposure: Floats
    """(n, 3): the share of the ambient, the key and the fill light that is not shadowed."""
    inside: Floats
    """(n,): 1 where light comes only through the lips."""
    solidity: Floats
    """(n,): 1 where the surface stays solid when the skin is made see-through."""
    uv: Floats
    """(n, 2) places in the texture, from its top left corner."""
    patterned: Mask
    """(n,): False where the texture is white all round the vertex, and need not be read."""
    texture: Pixels
    """The bytes of an image file, whose colours multiply those of the vertices."""
    wrinkles: Pixels
    """The bytes of a grey image of the same size, which darkens skin as far as it is squeezed.

    Empty in a user's head, whose texture has an alpha channel instead.
    """
    detail: float = 6.0
    """Texels to a millimetre of the face."""
    twins: Integers | None = None
    """(n,): the vertex whose normal each one shares, so that a seam of the texture is not seen."""


@dataclass(frozen=True, eq=False)
class Head:
    rest: Floats
    """(n, 3) vertices."""
    triangles: Integers
    """(m, 3), anticlockwise from outside."""
    triangle_parts: Integers
    """(m,) indices into `parts`."""
    parts: list[str]
    """Such as "skin", "upper_teeth" and "tongue"."""
    points: dict[str, int]
    """The vertex of each MPEG-4 feature point ("2.2") and named landmark ("larynx")."""
    upper_slit: Integers
    lower_slit: Integers
    """Facing vertices along the lips, from the right corner to the left one."""
    bite_line: Floats
    """(columns, 3): the edge of the upper teeth behind each vertex of the slit."""
    sections: list[tuple[str, list[int]]]
    """The tissues that the middle plane cuts, each with its outline, the hindmost first."""
    turning: Floats
    """(n,): the share of the head's turn that each vertex takes. It fades down the neck."""
    drivers: list[Driver]
    shapes: sparse.csc_array
    """(3 n, shapes): one column for each driver, then any of `contact.nudges`."""
    look: Look
    translate: Callable[[Motion], Motion] | None = None
    """Says a motion, frame by frame, in the channels of `drivers`, if those are not Mimika's."""
    guessed: frozenset[str] = frozenset()
    """The `points` that are on no surface, and so do not move."""
    files: tuple[Path, ...] = ()
    """Those that a user's head was read from."""
    scale: float = 1.0
    """Millimetres in the unit of those files."""
    zones: Mapping[str, Zone] = field(default_factory=dict)
    """The zone of each feature point, once the head has the shapes that play FAPs."""

    def has(self, *points: str) -> bool:
        """Whether these points are all known, and not guessed."""
        return all(name in self.points and name not in self.guessed for name in points)

    def part(self, *names: str) -> Mask:
        """Which triangles belong to these parts."""
        return np.isin(self.triangle_parts, np.flatnonzero(np.isin(self.parts, names)))

    @cached_property
    def eyeballs(self) -> Integers:
        """The vertices of the eyes, in the order of their triangles."""
        corners = self.triangles[self.part("eyes")].ravel()
        return corners[np.sort(np.unique(corners, return_index=True)[1])]

    def weights(self, motion: Motion) -> Floats:
        """The (frames, shapes) weight of every shape, contacts included."""
        driven = self._driven(motion)
        if self.shapes.shape[1] == len(self.drivers):
            return driven
        slit = np.concatenate([self.upper_slit, self.lower_slit])
        # FAPs put their points where they say, even if that presses one lip into the other.
        checked = self._driven(apart_from_faps(motion)) if has_faps(motion) else driven
        moved = (self._shapes_at(slit)[:, : len(self.drivers)] @ checked.T).T
        upper, lower = np.split(self.rest[slit] + moved.reshape(len(motion), -1, 3), 2, axis=1)
        nudges = contact.nudges(upper, lower, self.bite_line, *lip_contacts(motion))
        return np.hstack([driven, nudges.reshape(len(motion), -1)], dtype=np.float32)

    def vertices(self, motion: Motion, subset: Integers | None = None) -> Floats:
        """The (frames, vertices, 3) posed mesh before the head's turn, or a subset of it."""
        return np.concatenate(list(self._blocks(motion, subset)))

    def poses(self, motion: Motion) -> Iterator[Pose]:
        """Each frame in turn, in constant memory."""
        frames = (frame for block in self._blocks(motion, None) for frame in block)
        return map(Pose, frames, np.column_stack([motion[name] for name in HEAD_TURN]))

    def turned(self, pose: Pose, subset: Integers | slice = WHOLE) -> Floats:
        """The vertices of a pose, or a subset of them, with the head turned on the neck."""
        change = (rotations(pose.turn) - np.eye(3)).astype(np.float32)
        vertices = pose.vertices[subset]
        # With the vertices along the last axis, numpy's inner loops are long, and so quick.
        moves = change @ vertices.reshape(-1, 3).T
        moves -= change @ self.rest[self.points["7.1"], :, None]
        moves *= self.turning[subset].ravel()
        turned: Floats = vertices + np.stack([*moves], axis=1).reshape(vertices.shape)
        return turned

    def _driven(self, motion: Motion) -> Floats:
        return drive(self.drivers, self.translate(motion) if self.translate else motion)

    def _shapes_at(self, subset: Integers) -> sparse.csc_array:
        return self._rows(np.asarray(subset, np.intp).tobytes())

    @cached_property
    def _rows(self) -> Callable[[bytes], sparse.csc_array]:
        """Picking rows reads every shape, and each animation asks for the same few subsets."""
        shapes = self.shapes

        @lru_cache(maxsize=4)
        def rows(subset: bytes) -> sparse.csc_array:
            return shapes[shape_rows(np.frombuffer(subset, np.intp))]

        return rows

    def _blocks(self, motion: Motion, subset: Integers | None) -> Iterator[Floats]:
        rest = self.rest if subset is None else self.rest[subset]
        shapes = self.shapes if subset is None else self._shapes_at(subset)
        length = max(BLOCK_VALUES // max(shapes.shape), 1)
        for start in range(0, len(motion), length):
            weights = self.weights(replace(motion, values=motion.values[start : start + length]))
            used = np.flatnonzero(weights.any(axis=0))
            moved = (shapes[:, used] @ weights[:, used].T).T
            yield np.add(rest.ravel(), moved, order="C").reshape(len(weights), -1, 3)


def shape_rows(vertices: Integers) -> Integers:
    """The rows of `Head.shapes` that hold the x, y and z of some vertices."""
    return (3 * vertices[:, None] + np.arange(3)).ravel()


def rotations(turns: Floats) -> Floats:
    """The (..., 3, 3) matrices of (..., 3) pitch, yaw and roll. Roll acts first, and yaw last."""
    matrices = np.zeros((3, *turns.shape[:-1], 3, 3))
    for axis, (matrix, angle) in enumerate(zip(matrices, np.moveaxis(turns, -1, 0), strict=True)):
        one, other = (axis + 1) % 3, (axis + 2) % 3
        matrix[..., axis, axis] = 1
        matrix[..., one, one] = matrix[..., other, other] = np.cos(angle)
        matrix[..., other, one], matrix[..., one, other] = np.sin(angle), -np.sin(angle)
    pitch, yaw, roll = matrices
    whole: Floats = yaw @ pitch @ roll
    return whole


def angles_of(matrices: Floats) -> Floats:
    """The (frames, 3) pitch, yaw and roll that `rotations` makes these matrices from."""
    pitch = np.arcsin(np.clip(-matrices[:, 1, 2], -1, 1))
    yaw = np.arctan2(matrices[:, 0, 2], matrices[:, 2, 2])
    return np.column_stack([pitch, yaw, np.arctan2(matrices[:, 1, 0], matrices[:, 1, 1])])


_LISTS = ("parts", "points", "sections", "drivers")
_STORED, _LOOKS = (
    [f.name for f in fields(c) if f.default is f.default_factory is MISSING] for c in (Head, Look)
)
_ARRAYS = [name for name in _STORED if name not in (*_LISTS, "shapes", "look")]


def save_head(head: Head, path: Path) -> None:
    """Write a head as a zip of arrays, with no pickle."""
    lists = {name: getattr(head, name) for name in _LISTS} | {"version": FORMAT_VERSION}
    np.savez_compressed(
        path,
        lists=np.frombuffer(json.dumps(lists).encode(), np.uint8),
        shape_steps=np.round(head.shapes.data / SHAPE_STEP).astype(np.int16),
        shape_strides=np.diff(head.shapes.indices, prepend=0).astype(np.int32),
        shape_starts=head.shapes.indptr.astype(np.int32),
        **{name: getattr(head, name) for name in _ARRAYS},
        **{name: getattr(head.look, name) for name in _LOOKS},
    )


@cache
def load_head(name: str) -> Head:
    """One of `HEADS`."""
    if name.lower() not in HEADS:
        raise MimikaError(f"unknown head {name!r}: choose from {', '.join(HEADS)}")
    with np.load(FOLDER / f"{name.lower()}.npz") as file:
        lists = json.loads(file["lists"].tobytes())
        arrays = {key: file[key] for key in _ARRAYS}
        starts = file["shape_starts"]
        moves = file["shape_steps"] * np.float32(SHAPE_STEP)
        rows = file["shape_strides"].cumsum(dtype=np.int32)
        return Head(
            parts=lists["parts"],
            points=lists["points"],
            sections=[(tissue, outline) for tissue, outline in lists["sections"]],
            drivers=[tuple(Ramp(*map(tuple, ramp)) for ramp in d) for d in lists["drivers"]],
            shapes=sparse.csc_array((moves, rows, starts), (arrays["rest"].size, len(starts) - 1)),
            look=Look(**{name: file[name] for name in _LOOKS}),
            **arrays,
        )

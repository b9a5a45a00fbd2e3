"""Find faces in one picture, and the 478 points of each.

The crops and the detector's anchors are those that MediaPipe's networks were trained with. A place
in a picture is a complex number of pixels: x to the right, plus i times y downwards.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from mimika.arrays import Floats, Pixels
from mimika.vision.model import Network

RIGHT_EYE, LEFT_EYE = 33, 263
"""The points at the eyes' outer corners."""

_DETECTOR_SIDE, _MESH_SIDE = 128, 256
_MARGIN = 1.5  # the side of the mesh's crop, over that of the face
_GRIDS = ((16, 2), (8, 6))  # the detector's cells along a side, and the anchors in each
_ANCHORS = np.array(
    [
        complex(column + 0.5, row + 0.5) * _DETECTOR_SIDE / cells
        for cells, anchors in _GRIDS
        for row, column, _ in product(range(cells), range(cells), range(anchors))
    ]
)
_TILES = (
    1,
    1 / 2,
    1 / 4,
)  # of the longer side: the detector misses faces under a seventh of its own
_SMALLEST_TILE = 160
_ADRIFT = 0.08  # a crop that misses its face by this share of its side is made again
_MOST_CROPS = 3
_SURE = 1.0  # the detector's logit: a chance of 73%


class Square(NamedTuple):
    """A part of a picture."""

    centre: complex
    across: complex
    """From its left edge to its right one, which gives both its size and its turn."""

    @property
    def side(self) -> float:
        return abs(self.across)

    def holds(self, other: "Square") -> bool:
        """Whether the middle of another crop lies on this one's face."""
        return abs(self.centre - other.centre) < self.side / _MARGIN / 2


class Sighting(NamedTuple):
    points: Floats
    """(478, 3) pixels: right, down, and away from the camera."""
    square: Square
    """The crop that suits these points."""


class Finder:
    """Only one thread at a time may use it."""

    def __init__(self) -> None:
        self._detector = Network("face_detector")
        self._mesh = Network("face_landmarks_detector")

    def faces(self, pixels: Pixels) -> list[Sighting]:
        """Every face in a picture, from left to right."""
        found: list[Sighting] = []
        for tile in _tiles(*pixels.shape[:2]):
            for square in self._detect(pixels, tile):
                if any(face.square.holds(square) for face in found):
                    continue
                face = self.look(pixels, square)
                new = face and not any(other.square.holds(face.square) for other in found)
                if face and new and self._confirms(pixels, face.square):
                    found.append(face)
        return sorted(found, key=lambda face: face.square.centre.real)

    def look(self, pixels: Pixels, square: Square) -> Sighting | None:
        """The face that is in or near a square, if there is one."""
        for _ in range(_MOST_CROPS):
            mesh, presence, _ = self._mesh(_crop(pixels, square, _MESH_SIDE) / np.float32(255))
            if presence.item() < 0:  # a logit
                return None
            x, y, z = mesh.reshape(-1, 3).T
            places = _in_picture(x + 1j * y, square, _MESH_SIDE)
            points = np.column_stack([places.real, places.imag, z * square.side / _MESH_SIDE])
            used, square = square, _square_around(places)
            missed = max(abs(square.centre - used.centre), abs(square.across - used.across))
            if missed < _ADRIFT * used.side:
                break
        return Sighting(points, square)

    def _confirms(self, pixels: Pixels, square: Square) -> bool:
        """Both networks can see a face in hair. The detector is sure of a real one, upright."""
        around = square._replace(across=square.across * _MARGIN)
        return any(map(square.holds, self._detect(pixels, around, least=_SURE)))

    def _detect(self, pixels: Pixels, tile: Square, least: float = 0) -> Iterator[Square]:
        boxes, logits = self._detector(_crop(pixels, tile, _DETECTOR_SIDE) / np.float32(127.5) - 1)
        seen: list[Square] = []
        for index in np.argsort(-logits.ravel())[: np.count_nonzero(logits > least)]:
            centre, size, right_eye, left_eye, *_ = boxes[index, ::2] + 1j * boxes[index, 1::2]
            side = _MARGIN * max(size.real, size.imag) * tile.side / _DETECTOR_SIDE
            square = Square(
                complex(_in_picture(_ANCHORS[index] + centre, tile, _DETECTOR_SIDE)),
                side * np.exp(1j * np.angle(left_eye - right_eye)),
            )
            if side > 1 and not any(other.holds(square) for other in seen):
                seen.append(square)
                yield square


def _tiles(height: int, width: int) -> Iterator[Square]:
    """The whole picture, and then smaller squares that overlap by a third or more."""
    for share in _TILES:
        side = share * max(height, width)
        if share == 1 or side >= _SMALLEST_TILE:
            columns, rows = (
                np.linspace(side / 2, length - side / 2, int(np.ceil(1.5 * length / side - 0.5)))
                if length > side
                else [length / 2]
                for length in (width, height)
            )
            yield from (Square(complex(x, y), side) for x, y in product(columns, rows))


def _in_picture(places: np.ndarray, square: Square, side: int) -> np.ndarray:
    moved: np.ndarray = square.centre + (places / side - complex(0.5, 0.5)) * square.across
    return moved


def _square_around(places: np.ndarray) -> Square:
    turn = np.exp(1j * np.angle(places[LEFT_EYE] - places[RIGHT_EYE]))
    x, y = (places / turn).real, (places / turn).imag
    centre = complex(x.min() + x.max(), y.min() + y.max()) / 2 * turn
    return Square(centre, _MARGIN * max(np.ptp(x), np.ptp(y), 1) * turn)


def _crop(pixels: Pixels, square: Square, side: int) -> Pixels:
    """A square of a picture, upright, `side` pixels wide, and black beyond the picture's edges."""
    reach = (abs(square.across.real) + abs(square.across.imag)) / 2 + 1
    (left, right), (top, bottom) = (
        (int(np.clip(middle - reach, 0, length - 1)), max(int(middle + reach) + 1, 1))
        for middle, length in zip(
            (square.centre.real, square.centre.imag), pixels.shape[1::-1], strict=True
        )
    )
    shrink = max(int(square.side / side), 1)  # averaged first, so that fine detail does not alias
    image = Image.fromarray(pixels[top:bottom, left:right]).reduce(shrink)
    step = square.across / side / shrink
    corner = (square.centre - complex(0.5, 0.5) * square.across - complex(left, top)) / shrink
    affine = (step.real, -step.imag, corner.real, step.imag, step.real, corner.imag)
    way = Image.Resampling.BICUBIC if square.side < side else Image.Resampling.BILINEAR
    return np.asarray(image.transform((side, side), Image.Transform.AFFINE, affine, way))

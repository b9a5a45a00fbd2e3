"""The textures of several meshes, packed into the one picture that a head has."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from mimika.arrays import Floats, Pixels
from mimika.face.mesh import Mesh

LONGEST_SIDE = 2048
MOST_TEXELS = 12_000_000
"""Textures are shrunk to fit both limits."""
MARGIN = 8
"""Texels round each texture that repeat its edge, so that a shrunk atlas does not bleed."""


def pack(meshes: Sequence[Mesh]) -> tuple[Pixels, tuple[int, int], list[Floats]]:
    """The bytes of an RGBA PNG, its size, and each mesh's (m, 3, 2) corners in it."""
    white = Image.new("RGBA", (MARGIN, MARGIN), "white")
    used = [white if mesh.texture is None or mesh.uv is None else mesh.texture for mesh in meshes]
    tiles = _shrunk({id(image): image for image in used})
    corners, size = _shelve({key: tile.size for key, tile in tiles.items()})
    atlas = Image.new("RGBA", size, "white")
    for key, tile in tiles.items():
        padded = np.pad(np.asarray(tile), [(MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)], "edge")
        atlas.paste(Image.fromarray(padded), corners[key])

    places = []
    for mesh, image in zip(meshes, used, strict=True):
        uv = np.zeros((len(mesh.triangles), 3, 2)) if mesh.uv is None else mesh.uv
        # A texture repeats, so each triangle is brought back to the first copy.
        uv = np.clip(uv - np.floor(uv.mean(axis=1, keepdims=True)), 0, 1)
        places.append((uv * tiles[id(image)].size + corners[id(image)] + MARGIN) / size)
    file = io.BytesIO()
    atlas.save(file, "PNG", compress_level=1)
    return np.frombuffer(file.getvalue(), np.uint8), size, places


def _shrunk(images: dict[int, Image.Image]) -> dict[int, Image.Image]:
    steps = {key: math.ceil(max(image.size) / LONGEST_SIDE) for key, image in images.items()}
    texels = sum(math.prod(image.size) / steps[key] ** 2 for key, image in images.items())
    more = math.ceil(math.sqrt(texels / MOST_TEXELS))
    return {key: image.convert("RGBA").reduce(steps[key] * more) for key, image in images.items()}


def _shelve(
    sizes: dict[int, tuple[int, int]],
) -> tuple[dict[int, tuple[int, int]], tuple[int, int]]:
    """Lay boxes in rows, the tallest first. Gives their corners and the size of the whole."""
    boxes = {key: (w + 2 * MARGIN, h + 2 * MARGIN) for key, (w, h) in sizes.items()}
    room = 1.5 * math.sqrt(sum(map(math.prod, boxes.values())))
    corners = {}
    x = y = width = height = 0
    for key, (w, h) in sorted(boxes.items(), key=lambda item: -item[1][1]):
        if x and x + w > room:
            x, y = 0, height
        corners[key] = x, y
        x += w
        width, height = max(width, x), max(height, y + h)
    return corners, (width, height)

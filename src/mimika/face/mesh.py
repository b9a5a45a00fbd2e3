"""A model as its file gives it, before it is made into a head."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_VERTICES = 1_000_000
"""In all the meshes of a head together."""
MAX_MESHES = 1000
SKIN = (0.83, 0.66, 0.56)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material, in any unit of length. The face looks along +z, with +y up."""

    name: str
    vertices: Floats
    """(n, 3), in the file's own order."""
    triangles: Integers
    """(m, 3), anticlockwise from outside."""
    colours: Floats | tuple[float, float, float] = SKIN
    """sRGB from 0 to 1, for the whole mesh or (n, 3). It multiplies the texture."""
    uv: Floats | None = None
    """(m, 3, 2) places of the triangles' corners in the texture, from its top left corner."""
    texture: "Image | None" = None
    """If it has an alpha channel, the surface is cut away where that is clear."""
    targets: Mapping[str, Floats] = field(default_factory=dict)
    """The (n, 3) moves of each morph target. Targets of one name move together in all meshes."""
    hint: str = ""
    """Another name, such as that of its node or its material, which may tell what part it is."""
    source: str = ""
    """The name of its file, where a head has several."""
    numbers: Integers | None = None
    """(n,): each vertex's number, where the file has one list for all its meshes."""


class Point(NamedTuple):
    """A vertex of one of a model's meshes."""

    mesh: int
    vertex: int


def fan(starts: Integers, ends: Integers) -> Integers:
    """Cut polygons, each a span of one list, into triangles: (m, 3) places in that list."""
    counts = np.maximum(ends - starts - 2, 0)
    first = np.repeat(starts, counts)
    step = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    return np.column_stack([first, first + step + 1, first + step + 2])

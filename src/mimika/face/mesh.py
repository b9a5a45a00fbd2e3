"""A model as its file gives it, before it is made into a head."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from mimika.arrays import Floats, Integers

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_VERTICES = 1_000_000
"""In all the meshes of a head together."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material, in any unit of length. The face looks along +z, with +y up."""

    name: str
    vertices: Floats
    """(n, 3), in the file's own order."""
    triangles: Integers
    """(m, 3), anticlockwise from outside."""
    colours: Floats | tuple[float, float, float] = (0.83, 0.66, 0.56)
    """sRGB from 0 to 1, for the whole mesh or (n, 3). It multiplies the texture."""
    uv: Floats | None = None
    """(m, 3, 2) places of the triangles' corners in the texture, from its top left corner."""
    texture: "Image | None" = None
    """If it has an alpha channel, the surface is cut away where that is clear."""
    targets: Mapping[str, Floats] = field(default_factory=dict)
    """The (n, 3) moves of each morph target. Targets of one name move together in all meshes."""


class Point(NamedTuple):
    """A vertex of one of a model's meshes."""

    mesh: int
    vertex: int

"""Light at the vertices: a soft studio outside, and in the mouth what comes through the lips."""

import numpy as np

from mimika.arrays import Floats, Integers, unit
from mimika.render.kernel import f32, kernel, u32
from mimika.render.lanes import Lanes, greatest, lanes, least, load, root, store
from mimika.render.raster import COLOUR, GLINT, PLACE, SHADED_COLUMNS

DIRECTIONS = unit(np.array([[0.42, 0.45, 0.8], [-0.7, -0.02, 0.7], [-0.7, 0.45, -0.55]])).astype(
    "f4"
)
"""Towards the key, the fill and the rim light. The first two are low, to light the mouth."""

KEY, FILL, RIM = (0.68, 0.65, 0.61), (0.21, 0.22, 0.24), (0.34, 0.36, 0.4)
AMBIENT = (0.33, 0.33, 0.35)
FROM_ABOVE = 0.14
"""The share of the ambient light that a surface loses by standing upright."""

SOAK = (0.45, 0.24, 0.18)
"""How far red, green and blue light wrap round skin. Red travels furthest under it."""
BLEED = (0.7, 0.2, 0.05)
"""How much of each colour creeps into the edge of a shadow."""

SQUEEZE = (0.05, 0.11)
"""Wrinkles begin when skin has lost the first share of its area, and deepen over the second."""

HALF_LIT = 0.11
"""The share of a point's sky that the open lips must fill to give it half of `MOUTH_LIGHT`."""
MOUTH_LIGHT = 1.35
BOUNCED = 0.3
"""The share of it that reaches a surface which faces away from the lips."""


def normals_and_areas(vertices: Floats, triangles: Integers) -> Floats:
    """(n, 4): each vertex's unit normal, and twice the area of the triangles round it."""
    normals = np.zeros((len(vertices), 4), np.float32)
    add_normals(vertices, triangles, normals)
    return normals


@kernel
def add_normals(vertices: Floats, triangles: Integers, normals: Floats) -> None:
    for t in range(len(triangles)):
        a, b, c = u32(triangles[t, 0]), u32(triangles[t, 1]), u32(triangles[t, 2])
        ax, ay, az = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        bx, by, bz = vertices[b, 0] - ax, vertices[b, 1] - ay, vertices[b, 2] - az
        cx, cy, cz = vertices[c, 0] - ax, vertices[c, 1] - ay, vertices[c, 2] - az
        normal = lanes(by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx, 0)
        for corner in (a, b, c):
            store(normals, 4 * corner, load(normals, 4 * corner) + normal)
    for i in range(len(normals)):
        x, y, z = normals[i, 0], normals[i, 1], normals[i, 2]
        area = np.sqrt(x * x + y * y + z * z + f32(1e-20))
        store(normals, 4 * i, lanes(x, y, z, area * area) / area)


@kernel
def light(
    vertices: Floats,
    normals: Floats,
    surface: Floats,
    opening: Floats,
    lamps: Floats,
    mirror: Floats,
    texels: Floats,
    shaded: Floats,
) -> None:
    """Fill each `shaded` vertex. `texels` is its place in the texture, with no wrinkle yet.

    The columns of `surface` are those of a `Look`: colours, inside, finish and exposure; then the
    area at rest.
    `opening` is the (3, 4 k + 1) outline of the lips, ending where it starts. `lamps` are three
    directions, like `DIRECTIONS`. The rows of `mirror` are at right angles, and a surface that
    faces the last one mirrors the key light.
    """
    for i in range(len(vertices)):
        x, y, z = normals[i, 0], normals[i, 1], normals[i, 2]
        inside, gloss, sharpness, softness = (
            surface[i, 3],
            surface[i, 4],
            surface[i, 5],
            surface[i, 6],
        )
        ambient, key, fill = surface[i, 7], surface[i, 8], surface[i, 9]
        to_key = x * lamps[0, 0] + y * lamps[0, 1] + z * lamps[0, 2]
        to_fill = x * lamps[1, 0] + y * lamps[1, 1] + z * lamps[1, 2]
        to_rim = x * lamps[2, 0] + y * lamps[2, 1] + z * lamps[2, 2]

        soak, bleed = lanes(*SOAK, 0) * softness, lanes(*BLEED, 0) * softness
        direct = greatest(to_key + soak, 0) * _soften(key, bleed) * lanes(*KEY, 0)
        direct += greatest(to_fill + soak, 0) * _soften(fill, bleed) * lanes(*FILL, 0)
        lit = (
            _soften(ambient, bleed)
            * lanes(*AMBIENT, 0)
            * (f32(1 - FROM_ABOVE) + f32(FROM_ABOVE) * y)
        )
        lit += direct / (1 + soak) + max(to_rim, f32(0)) * ambient * lanes(*RIM, 0)

        outside, through = f32(1) - inside, f32(0)
        if inside > 0:
            through = inside * ambient * _through_lips(vertices, i, x, y, z, opening)
        # Colours are sRGB, which is near enough the square root of light.
        colour = least(load(surface, surface.shape[1] * i) * root(lit * outside + through), 1)
        store(shaded, SHADED_COLUMNS * i + COLOUR, lanes(colour[0], colour[1], colour[2], 1))

        off_x = x * mirror[0, 0] + y * mirror[0, 1] + z * mirror[0, 2]
        off_y = x * mirror[1, 0] + y * mirror[1, 1] + z * mirror[1, 2]
        facing = max(x * mirror[2, 0] + y * mirror[2, 1] + z * mirror[2, 2], f32(0))
        strength = gloss * facing * (key * outside + through)
        glint = lanes(sharpness * off_x, sharpness * off_y, strength, 0)
        store(shaded, SHADED_COLUMNS * i + GLINT, glint)
        squeeze = (f32(1) - normals[i, 3] / surface[i, 10] - f32(SQUEEZE[0])) * f32(1 / SQUEEZE[1])
        store(shaded, SHADED_COLUMNS * i + PLACE, load(texels, 4 * i))
        shaded[i, PLACE + 3] = min(max(squeeze, f32(0)), f32(1))


@kernel
def _soften(exposure: float, bleed: Lanes) -> Lanes:
    return exposure + bleed * (exposure * (f32(1) - exposure))


@kernel
def _through_lips(vertices: Floats, i: int, x: float, y: float, z: float, opening: Floats) -> float:
    """The light at vertex `i`, of normal x, y, z, by Lambert's sum for a glowing polygon."""
    sum_x = sum_y = sum_z = lanes(0, 0, 0, 0)
    for corner in range(0, opening.shape[1] - 1, 4):
        ax, ay, az = _towards(opening, corner, vertices, i)
        bx, by, bz = _towards(opening, corner + 1, vertices, i)
        # Close to each edge's angle over its sine, without an arc cosine.
        stretch = 0.25 + 0.75 * root(2 / (1.001 + ax * bx + ay * by + az * bz))
        sum_x += (ay * bz - az * by) * stretch
        sum_y += (az * bx - ax * bz) * stretch
        sum_z += (ax * by - ay * bx) * stretch
    to_x, to_y, to_z = _total(sum_x), _total(sum_y), _total(sum_z)
    size = np.sqrt(to_x * to_x + to_y * to_y + to_z * to_z) + f32(1e-9)
    sky = size / f32(2 * np.pi)
    facing = max((to_x * x + to_y * y + to_z * z) / size, f32(0))
    caught = f32(BOUNCED) + f32(1 - BOUNCED) * facing
    return f32(f32(MOUTH_LIGHT) * sky / (sky + f32(HALF_LIT)) * caught)


@kernel
def _towards(opening: Floats, corner: int, vertices: Floats, i: int) -> tuple[Lanes, Lanes, Lanes]:
    """Unit vectors from a vertex to four corners of the opening."""
    x = load(opening, corner) - vertices[i, 0]
    y = load(opening, corner + opening.shape[1]) - vertices[i, 1]
    z = load(opening, corner + 2 * opening.shape[1]) - vertices[i, 2]
    scale = 1 / root(x * x + y * y + z * z + 1e-4)
    return x * scale, y * scale, z * scale


@kernel
def _total(values: Lanes) -> float:
    return f32(values[0] + values[1] + values[2] + values[3])

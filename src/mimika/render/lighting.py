"""Light at the vertices: a soft studio outside, and inside the mouth what comes through the lips."""

import numpy as np

from mimika.arrays import Floats, Integers, unit
from mimika.render.kernel import f32, kernel, u32
from mimika.render.raster import GLINT, GLINT_X, GLINT_Y

DIRECTIONS = unit(np.array([[0.42, 0.45, 0.8], [-0.7, -0.02, 0.7], [-0.7, 0.45, -0.55]])).astype(
    "f4"
)
"""Towards the key, the fill and the rim light. The first two are low, to light the mouth."""

COLOURS = np.array([[0.60, 0.575, 0.54], [0.2, 0.21, 0.23], [0.34, 0.36, 0.4]], np.float32)
AMBIENT = np.array([0.36, 0.36, 0.38], np.float32)

SOAK = np.array([0.45, 0.24, 0.18], np.float32)
"""How far red, green and blue light wrap round skin. Red travels furthest under it."""
BLEED = np.array([0.7, 0.2, 0.05], np.float32)
"""How much of each colour creeps into the edge of a shadow."""

HALF_LIT = 0.11
"""The share of a point's sky that the open lips must fill to give it half of `MOUTH_LIGHT`."""
MOUTH_LIGHT = 1.35


@kernel
def vertex_normals(vertices: Floats, triangles: Integers) -> Floats:
    """(n, 3) unit normals, each triangle counting by its area."""
    normals = np.zeros_like(vertices)
    for t in range(len(triangles)):
        a, b, c = u32(triangles[t, 0]), u32(triangles[t, 1]), u32(triangles[t, 2])
        ax, ay, az = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        bx, by, bz = vertices[b, 0] - ax, vertices[b, 1] - ay, vertices[b, 2] - az
        cx, cy, cz = vertices[c, 0] - ax, vertices[c, 1] - ay, vertices[c, 2] - az
        for corner in (a, b, c):
            normals[corner, 0] += by * cz - bz * cy
            normals[corner, 1] += bz * cx - bx * cz
            normals[corner, 2] += bx * cy - by * cx
    for i in range(len(normals)):
        x, y, z = normals[i, 0], normals[i, 1], normals[i, 2]
        scale = f32(1) / np.sqrt(x * x + y * y + z * z + f32(1e-20))
        normals[i, 0], normals[i, 1], normals[i, 2] = x * scale, y * scale, z * scale
    return normals


@kernel
def light(
    vertices: Floats,
    normals: Floats,
    colours: Floats,
    finish: Floats,
    exposure: Floats,
    inside: Floats,
    opening: Floats,
    lamps: Floats,
    mirror: Floats,
    shaded: Floats,
) -> None:
    """Fill the colour and the highlight of each `shaded` vertex.

    `opening` is the (k, 3) outline of the lips. `lamps` are three directions, like `DIRECTIONS`.
    The rows of `mirror` are at right angles, and a surface that faces the last mirrors the key.
    """
    for i in range(len(vertices)):
        x, y, z = normals[i, 0], normals[i, 1], normals[i, 2]
        ambient, key, fill = exposure[i, 0], exposure[i, 1], exposure[i, 2]
        to_key = x * lamps[0, 0] + y * lamps[0, 1] + z * lamps[0, 2]
        to_fill = x * lamps[1, 0] + y * lamps[1, 1] + z * lamps[1, 2]
        to_rim = max(x * lamps[2, 0] + y * lamps[2, 1] + z * lamps[2, 2], f32(0)) * ambient

        outside, through = f32(1) - inside[i], f32(0)
        if inside[i] > 0:
            through = inside[i] * ambient * _through_lips(vertices, i, x, y, z, opening)

        for channel in range(3):
            soak, bleed = finish[i, 2] * SOAK[channel], finish[i, 2] * BLEED[channel]
            lit = _soften(ambient, bleed) * AMBIENT[channel] * (f32(0.86) + f32(0.14) * y)
            direct = max(to_key + soak, f32(0)) * _soften(key, bleed) * COLOURS[0, channel]
            direct += max(to_fill + soak, f32(0)) * _soften(fill, bleed) * COLOURS[1, channel]
            lit += direct / (f32(1) + soak) + to_rim * COLOURS[2, channel]
            # Colours are sRGB, which is near enough the square root of light.
            shaded[i, channel] = min(colours[i, channel] * np.sqrt(lit * outside + through), f32(1))

        facing = x * mirror[2, 0] + y * mirror[2, 1] + z * mirror[2, 2]
        shaded[i, GLINT] = finish[i, 0] * max(facing, f32(0)) * (key * outside + through)
        shaded[i, GLINT_X] = finish[i, 1] * (x * mirror[0, 0] + y * mirror[0, 1] + z * mirror[0, 2])
        shaded[i, GLINT_Y] = finish[i, 1] * (x * mirror[1, 0] + y * mirror[1, 1] + z * mirror[1, 2])


@kernel
def _soften(exposure: float, bleed: float) -> float:
    return exposure + bleed * exposure * (f32(1) - exposure)


@kernel
def _through_lips(vertices: Floats, i: int, x: float, y: float, z: float, opening: Floats) -> float:
    """The light at vertex `i`, of normal x, y, z, by Lambert's sum for a glowing polygon."""
    sum_x = sum_y = sum_z = f32(0)
    ax, ay, az = _towards(opening, len(opening) - 1, vertices, i)
    for corner in range(len(opening)):
        bx, by, bz = _towards(opening, corner, vertices, i)
        # Close to the edge's angle over its sine, without an arc cosine.
        stretch = (f32(2) / (f32(1.001) + ax * bx + ay * by + az * bz)) ** f32(0.5)
        stretch = stretch * f32(0.75) + f32(0.25)
        sum_x += (ay * bz - az * by) * stretch
        sum_y += (az * bx - ax * bz) * stretch
        sum_z += (ax * by - ay * bx) * stretch
        ax, ay, az = bx, by, bz
    size = np.sqrt(sum_x * sum_x + sum_y * sum_y + sum_z * sum_z) + f32(1e-9)
    sky = size / f32(2 * np.pi)
    facing = max((sum_x * x + sum_y * y + sum_z * z) / size, f32(0))
    return f32(f32(MOUTH_LIGHT) * sky / (sky + f32(HALF_LIT)) * (f32(0.3) + f32(0.7) * facing))


@kernel
def _towards(opening: Floats, corner: int, vertices: Floats, i: int) -> tuple[float, float, float]:
    x = opening[corner, 0] - vertices[i, 0]
    y = opening[corner, 1] - vertices[i, 1]
    z = opening[corner, 2] - vertices[i, 2]
    scale = f32(1) / np.sqrt(x * x + y * y + z * z + f32(1e-4))
    return x * scale, y * scale, z * scale

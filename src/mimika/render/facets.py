"""Facets: the triangles that face the camera and are in the picture, made ready for drawing."""

from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers, Mask
from mimika.render.kernel import f32, kernel, u32
from mimika.render.lanes import lanes, store

TILE_WIDTH, TILE_HEIGHT = 4, 2
"""Pixels. A row of a tile fills the lanes."""

LEFT, RIGHT, TOP, BOTTOM, VERTICES, PART = 0, 1, 2, 3, 4, 7
"""The columns of `Facets.boxes`."""
VALUE, ALONG_X, ALONG_Y, CORNER, PLANE_COLUMNS = 0, 4, 8, 12, 16
"""Where the groups of four columns start in `Facets.planes`."""


class Facets(NamedTuple):
    boxes: Integers
    """The tiles that each may touch, its three vertices and its part."""
    planes: Floats
    """The shares of the three vertices and the nearness: at a corner, and their slopes.

    The corner is its x and y, 0, and the greatest nearness of the facet.
    """
    listed: Integers
    """The facets that touch the first band of rows, then those of the second, and so on."""
    ends: Integers
    """Where each band's facets end in that list."""


def find_facets(
    screen: Floats,
    triangles: Integers,
    parts: Integers,
    two_sided: Mask,
    size: tuple[int, int],
    band: int,
) -> Facets:
    """For a picture of (width, height) that is drawn in bands of `band` rows of tiles."""
    boxes = np.empty((len(triangles), PART + 1), np.uint32)
    planes = np.empty((len(triangles), PLANE_COLUMNS), np.float32)
    counts = np.zeros(size[1] // (band * TILE_HEIGHT) + 1, np.intp)
    found = set_up(screen, triangles, parts, two_sided, *size, band, boxes, planes, counts)
    facets = Facets(boxes[:found], planes, np.empty(counts.sum(), "u4"), counts.cumsum() - counts)
    list_by_band(facets, band)
    return facets


@kernel
def set_up(
    screen: Floats,
    triangles: Integers,
    parts: Integers,
    two_sided: Mask,
    width: int,
    height: int,
    band: int,
    boxes: Integers,
    planes: Floats,
    counts: Integers,
) -> int:
    found = 0
    for t in range(len(triangles)):
        a, b, c = u32(triangles[t, 0]), u32(triangles[t, 1]), u32(triangles[t, 2])
        ax, ay, az = screen[a, 0], screen[a, 1], screen[a, 2]
        bx, by, bz = screen[b, 0] - ax, screen[b, 1] - ay, screen[b, 2] - az
        cx, cy, cz = screen[c, 0] - ax, screen[c, 1] - ay, screen[c, 2] - az
        area = bx * cy - cx * by
        if abs(area) < f32(1e-4) or (area > 0 and not two_sided[t]):
            continue
        left, right = _span(ax, bx, cx, width)
        top, bottom = _span(ay, by, cy, height)
        if left >= right or top >= bottom:
            continue
        of_b, of_c = lanes(-1, 1, 0, bz) / area, lanes(-1, 0, 1, cz) / area
        plane, box = PLANE_COLUMNS * found, boxes[u32(found)]
        store(planes, plane + VALUE, lanes(1, 0, 0, az))
        store(planes, plane + ALONG_X, of_b * cy - of_c * by)
        store(planes, plane + ALONG_Y, of_c * bx - of_b * cx)
        store(planes, plane + CORNER, lanes(ax, ay, 0, az + max(max(bz, cz), f32(0))))
        box[LEFT], box[RIGHT] = left // TILE_WIDTH, (right - 1) // TILE_WIDTH + 1
        box[TOP], box[BOTTOM] = top // TILE_HEIGHT, (bottom - 1) // TILE_HEIGHT + 1
        box[VERTICES], box[VERTICES + 1], box[VERTICES + 2], box[PART] = a, b, c, parts[t]
        for touched in _bands(box, band):
            counts[u32(touched)] += 1
        found += 1
    return found


@kernel
def list_by_band(facets: Facets, band: int) -> None:
    """Fill `listed`. Each of `ends` begins at the start of its band."""
    for facet in range(len(facets.boxes)):
        for touched in _bands(facets.boxes[facet], band):
            facets.listed[u32(facets.ends[u32(touched)])] = facet
            facets.ends[u32(touched)] += 1


@kernel
def _span(start: float, one: float, other: float, limit: int) -> tuple[int, int]:
    """The pixels whose samples a triangle may reach along one axis."""
    low, high = start + min(min(one, other), f32(0)), start + max(max(one, other), f32(0))
    return max(int(low + f32(0.125)), 0), min(int(high + f32(0.875)), limit)


@kernel
def _bands(box: Integers, band: int) -> range:
    return range(box[TOP] // u32(band), u32(box[BOTTOM] - 1) // u32(band) + 1)

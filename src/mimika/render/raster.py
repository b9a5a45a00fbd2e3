"""Triangles to pixels, with four samples a pixel for smooth edges.

`cover` finds the nearest triangle at each sample. `paint` then shades a pixel once where its
samples lie on one surface, and once for each sample at an edge. Both work on a band of rows at a
time, small enough to stay in the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers, Mask, Pixels
from mimika.render.kernel import f32, kernel, u32
from mimika.render.lanes import (
    Lanes,
    greatest,
    lanes,
    least,
    load,
    load_bytes,
    store,
    where_greater,
)

COLOUR, GLINT, PLACE = 0, 4, 8
"""Where three groups of four columns start in a shaded vertex.

They are red, green and blue times the opacity, and the opacity; how far the surface faces away from
a highlight in x and y, and that highlight's strength; the texel's u and v, 0 if it is white, and
how far its wrinkle shows.
"""
SHADED_COLUMNS = 12

WRINKLE = (0.75, 1.05, 1.15)
"""How much of each colour a wrinkle takes away. A shadow in skin is warm."""

SAMPLE_X = (0.375, 0.875, 0.125, 0.625)
SAMPLE_Y = (0.125, 0.375, 0.625, 0.875)
"""A turned grid, which gives nearly level edges, such as the lips', four steps of shade."""

SAMPLE_ALPHA = (32, 160, 96, 224)
"""How solid a texture must be to cover each sample, which gives hair and lashes soft edges."""

NEARNESS, FACET, SAMPLE_COLUMNS = 0, 4, 8
"""A pixel holds the nearness of its four samples, then their facets. Nearness 0 is empty."""
BAND_PIXELS = 40_000
OVERLAP = 1e-4
"""Triangles grow by this share, so that rounding leaves no crack between them."""
NARROW = 6
"""A box of this many columns is quicker to scan whole than to trim row by row."""


class Sheet(NamedTuple):
    """Triangles to draw, each with its part and whether it shows from behind."""

    triangles: Integers
    parts: Integers
    two_sided: Mask
    holed: bool = False
    """Whether the texture's fourth channel cuts holes, rather than holds wrinkles."""


def draw(
    screen: Floats, sheet: Sheet, shaded: Floats, texture: Pixels, step: float, picture: Pixels
) -> None:
    """Draw triangles over a picture. `screen` holds x and y in pixels, and a positive nearness."""
    height, width, _ = picture.shape
    # An odd width keeps the rows from crowding into the same lines of the cache.
    samples = np.zeros((max(BAND_PIXELS // width, 1), (width + 8) | 1, SAMPLE_COLUMNS), np.float32)
    jobs, colours = np.empty((4 * width + 1, 4), np.float32), np.zeros((width, 4), np.float32)
    boxes, planes = find_facets(screen, sheet, width, height)
    paint(boxes, planes, shaded, texture, sheet.holed, step, samples, jobs, colours, picture)


def find_facets(screen: Floats, sheet: Sheet, width: int, height: int) -> tuple[Integers, Floats]:
    """The boxes and planes of the triangles that face the camera and are in the picture.

    A box is the top, bottom, left and right, the part, and the three vertices. The planes are four
    values at the box's corner, their slopes in x, and their slopes in y. The values are the shares
    of the three vertices, and the nearness.
    """
    boxes = np.empty((len(sheet.triangles), 8), np.int32)
    planes = np.empty((len(sheet.triangles), 12), np.float32)
    count = set_up(
        screen, sheet.triangles, sheet.parts, sheet.two_sided, width, height, boxes, planes
    )
    return boxes[:count], planes[:count]


@kernel
def set_up(
    screen: Floats,
    triangles: Integers,
    parts: Integers,
    two_sided: Mask,
    width: int,
    height: int,
    boxes: Integers,
    planes: Floats,
) -> int:
    count = 0
    for t in range(len(triangles)):
        a, b, c = u32(triangles[t, 0]), u32(triangles[t, 1]), u32(triangles[t, 2])
        ax, ay, az = screen[a, 0], screen[a, 1], screen[a, 2]
        bx, by, bz = screen[b, 0] - ax, screen[b, 1] - ay, screen[b, 2] - az
        cx, cy, cz = screen[c, 0] - ax, screen[c, 1] - ay, screen[c, 2] - az
        area = bx * cy - cx * by
        if abs(area) < 1e-4 or (area > 0 and not two_sided[t]):
            continue
        left, right = _span(ax, bx, cx, width)
        top, bottom = _span(ay, by, cy, height)
        if left >= right or top >= bottom:
            continue
        of_b, of_c = lanes(-1, 1, 0, bz) / area, lanes(-1, 0, 1, cz) / area
        along_x, along_y = of_b * cy - of_c * by, of_c * bx - of_b * cx
        store(planes, 12 * count, lanes(1, 0, 0, az) + along_x * (left - ax) + along_y * (top - ay))
        store(planes, 12 * count + 4, along_x)
        store(planes, 12 * count + 8, along_y)
        box = boxes[count]
        box[0], box[1], box[2], box[3] = top, bottom, left, right
        box[4], box[5], box[6], box[7] = parts[t], a, b, c
        count += 1
    return count


@kernel
def _span(start: float, one: float, other: float, limit: int) -> tuple[int, int]:
    """The pixels whose samples a triangle may reach along one axis."""
    low, high = start + min(one, other, f32(0)), start + max(one, other, f32(0))
    return max(int(low + f32(0.125)), 0), min(int(high + f32(0.875)), limit)


@kernel
def cover(
    boxes: Integers,
    planes: Floats,
    shaded: Floats,
    texture: Pixels,
    holed: bool,
    first_row: int,
    samples: Floats,
) -> None:
    """Keep the nearest facet in the (rows, width, 8) samples of a band, which start empty."""
    rows, width, _ = samples.shape
    sample_x, sample_y = lanes(*SAMPLE_X), lanes(*SAMPLE_Y)
    for facet in range(len(boxes)):
        top, bottom = boxes[u32(facet), 0], boxes[u32(facet), 1]
        if top >= first_row + rows or bottom <= first_row:
            continue
        left, columns = boxes[u32(facet), 2], boxes[u32(facet), 3] - boxes[u32(facet), 2]
        dx, dy = load(planes, 12 * facet + 4), load(planes, 12 * facet + 8)
        corner = load(planes, 12 * facet) + lanes(OVERLAP, OVERLAP, OVERLAP, 0)
        for row in range(max(top, first_row), min(bottom, first_row + rows)):
            here = corner + dy * (row - top)
            start, stop = _reach(here, dx, dy, columns) if columns > NARROW else (0, columns)
            x = sample_x + start
            a = here[0] + dx[0] * x + dy[0] * sample_y
            b = here[1] + dx[1] * x + dy[1] * sample_y
            c = here[2] + dx[2] * x + dy[2] * sample_y
            nearness = here[3] + dx[3] * x + dy[3] * sample_y
            pixel = ((row - first_row) * width + left + start) * SAMPLE_COLUMNS
            for _ in range(stop - start):
                offered = where_greater(least(a, least(b, c)), 0, nearness, 0)
                if holed and offered[0] + offered[1] + offered[2] + offered[3] > 0:
                    alpha = _alpha(boxes, shaded, texture, u32(facet), a[0], b[0], c[0])
                    offered = where_greater(lanes(*SAMPLE_ALPHA), alpha, 0, offered)
                held, holder = load(samples, pixel + NEARNESS), load(samples, pixel + FACET)
                store(samples, pixel + FACET, where_greater(offered, held, facet, holder))
                store(samples, pixel + NEARNESS, greatest(offered, held))
                a, b, c, nearness = a + dx[0], b + dx[1], c + dx[2], nearness + dx[3]
                pixel += SAMPLE_COLUMNS


@kernel
def _alpha(
    boxes: Integers, shaded: Floats, texture: Pixels, facet: int, a: float, b: float, c: float
) -> float:
    """How solid the texture is, from 0 to 255, at these shares of a facet's vertices."""
    place = load(shaded, SHADED_COLUMNS * boxes[facet, 5] + PLACE) * a
    place += load(shaded, SHADED_COLUMNS * boxes[facet, 6] + PLACE) * b
    place += load(shaded, SHADED_COLUMNS * boxes[facet, 7] + PLACE) * c
    return f32(_texel(texture, max(place[0], f32(0)), max(place[1], f32(0)))[3])


@kernel
def _reach(here: Lanes, dx: Lanes, dy: Lanes, columns: int) -> tuple[int, int]:
    """The columns of a box's row in which all three shares can be positive."""
    crossing = (here + greatest(dy * 0.875, dy * 0.125)) / where_greater(dx * dx, 0, 0 - dx, 1)
    enter, leave = where_greater(dx, 0, crossing, 0), where_greater(0, dx, crossing, columns)
    start = min(max(enter[0], enter[1], enter[2], f32(0)), f32(columns))
    stop = min(max(min(leave[0], leave[1], leave[2]), f32(0)) + f32(0.875), f32(columns))
    return int(start + f32(0.125)), int(stop)


@kernel
def paint(
    boxes: Integers,
    planes: Floats,
    shaded: Floats,
    texture: Pixels,
    holed: bool,
    step: float,
    samples: Floats,
    jobs: Floats,
    colours: Floats,
    picture: Pixels,
) -> None:
    """Draw facets over a (height, width, 3) picture, with a texture of RGB and wrinkles.

    A row goes through three short loops, which a processor runs faster than one long one.
    """
    height, width, _ = picture.shape
    for first_row in range(0, height, len(samples)):
        cover(boxes, planes, shaded, texture, holed, first_row, samples)
        for row in range(first_row, min(first_row + len(samples), height)):
            count = _list_jobs(boxes, samples[row - first_row, :width], step, jobs)
            for job in range(count):
                facet, x, y, share = jobs[job, 0], jobs[job, 1], jobs[job, 2], jobs[job, 3]
                colour = _shade(boxes, planes, shaded, texture, u32(facet), x, y + f32(row))
                store(colours, 4 * u32(x), load(colours, 4 * u32(x)) + colour * share)
            if count:
                _lay(colours, u32(jobs[0, 1]), u32(jobs[count - 1, 1]), picture[row])


@kernel
def _list_jobs(boxes: Integers, samples: Floats, step: float, jobs: Floats) -> int:
    """List what a row needs shaded, as facet, x, y in the row and share of the pixel. Empty it.

    Samples lie on one surface if their triangles are of one part, and within `step` in nearness.
    """
    count = 0
    for column in range(len(samples)):
        pixel = column * SAMPLE_COLUMNS
        near, facets = load(samples, pixel + NEARNESS), load(samples, pixel + FACET)
        if near[0] + near[1] + near[2] + near[3] == 0:
            continue
        store(samples, pixel + NEARNESS, 0)
        store(samples, pixel + FACET, 0)
        apart = (near - near[0]) * (near - near[0])
        part = boxes[u32(facets[0]), 4]
        if (
            (max(apart[1], apart[2], apart[3]) < step * step)
            & (part == boxes[u32(facets[1]), 4])
            & (part == boxes[u32(facets[2]), 4])
            & (part == boxes[u32(facets[3]), 4])
        ):
            store(jobs, 4 * count, lanes(facets[0], f32(column) + f32(SAMPLE_X[0]), SAMPLE_Y[0], 1))
            count += 1
        else:
            for k in range(4):
                x = f32(column) + f32(SAMPLE_X[k])
                store(jobs, 4 * count, lanes(facets[k], x, SAMPLE_Y[k], 0.25))
                count += near[k] > 0
    return count


@kernel
def _lay(colours: Floats, first: int, last: int, row: Pixels) -> None:
    """Lay a row of colours over the picture's, and empty them."""
    for column in range(first, last + 1):
        x, colour = u32(column), load(colours, 4 * column)
        store(colours, 4 * column, 0)
        if colour[3] < f32(254.5):
            colour += lanes(row[x, 0], row[x, 1], row[x, 2], 0) * (
                f32(1) - colour[3] * f32(1 / 255)
            )
        colour = least(colour + 0.5, 255)
        row[x, 0], row[x, 1], row[x, 2] = u32(colour[0]), u32(colour[1]), u32(colour[2])


@kernel
def _shade(
    boxes: Integers, planes: Floats, shaded: Floats, texture: Pixels, facet: int, x: float, y: float
) -> Lanes:
    """A facet's red, green, blue and opacity at a place, from 0 to 255, opacity multiplied in."""
    shares = load(planes, 12 * facet)
    shares += load(planes, 12 * facet + 4) * (x - f32(boxes[facet, 2]))
    shares += load(planes, 12 * facet + 8) * (y - f32(boxes[facet, 0]))
    a, b, c = boxes[facet, 5], boxes[facet, 6], boxes[facet, 7]

    def blend(group: int) -> Lanes:
        return (
            load(shaded, SHADED_COLUMNS * a + group) * shares[0]
            + load(shaded, SHADED_COLUMNS * b + group) * shares[1]
            + load(shaded, SHADED_COLUMNS * c + group) * shares[2]
        )

    place, glint, colour = blend(PLACE), blend(GLINT), blend(COLOUR)
    texel = lanes(255, 255, 255, 255)
    if place[2] > 0:
        texel = _texel(texture, place[0], place[1])
        shadow = place[3] * (f32(1) - texel[3] * f32(1 / 255))
        texel = texel * (lanes(1, 1, 1, 0) - lanes(*WRINKLE, 0) * shadow) + lanes(0, 0, 0, 255)
    lit = colour * texel
    spread = f32(1) + glint[0] * glint[0] + glint[1] * glint[1]
    shine = min(glint[2] / (spread * spread), f32(1))
    return lit + (255 * colour[3] - lit) * shine


@kernel
def _texel(texture: Pixels, u: float, v: float) -> Lanes:
    height, width, _ = texture.shape
    column, row, stride = min(u32(u), width - 2), min(u32(v), height - 2), width * 4
    right, down, start = u - f32(column), v - f32(row), row * stride + column * 4
    upper, lower = load_bytes(texture, start), load_bytes(texture, start + stride)
    upper += (load_bytes(texture, start + 4) - upper) * right
    lower += (load_bytes(texture, start + stride + 4) - lower) * right
    return upper + (lower - upper) * down

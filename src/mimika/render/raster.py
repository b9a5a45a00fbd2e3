"""Triangles to pixels, with four samples a pixel for smooth edges.

`cover` finds the nearest facet at each sample, and passes over tiles where a facet is hidden.
`paint` then shades a pixel once where its samples lie on one surface, and once for each sample at
an edge. Both work on four pixels at once, and on a band of rows at a time, small enough to stay in
the processor's cache.
"""

import math
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers, Mask, Pixels
from mimika.render.facets import (
    ALONG_X,
    ALONG_Y,
    BOTTOM,
    CORNER,
    LEFT,
    PART,
    PLANE_COLUMNS,
    RIGHT,
    TILE_HEIGHT,
    TILE_WIDTH,
    TOP,
    VALUE,
    VERTICES,
    Facets,
    find_facets,
)
from mimika.render.kernel import f32, kernel, u32
from mimika.render.lanes import (
    STEPS,
    Lanes,
    Quad,
    fetch,
    greatest,
    highest,
    lanes,
    least,
    load,
    load_pixels,
    lowest,
    mark_greater,
    sample,
    store,
    store_pixels,
    transposed,
    unlike_bits,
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

BAND_PIXELS = 25_000
STRETCH = 128
"""Pixels of a row that are shaded together."""
TILE_ROW = 4 * TILE_WIDTH
"""The samples in one row of a tile."""
AHEAD = 4
"""A facet's vertices are fetched this many facets before its turn, and its planes twice as many."""
OVERLAP = 1e-4
"""Triangles grow by this share, so that rounding leaves no crack between them."""
STEEP = 1e12
"""The share of a vertex times this is above any nearness inside a facet, and below 0 outside."""
OWNERS_IN_PART = 1 << 24
"""The owner of a sample is its facet's row of `Band.slopes`, plus its part times this."""
SLOPE_COLUMNS = 3 * SHADED_COLUMNS + 4
WHITE = 255 * STEPS**2
"""As `sample` gives it."""


class Sheet(NamedTuple):
    """Triangles to draw, each with its part and whether it shows from behind.

    They are quickest to draw with the nearest first.
    """

    triangles: Integers
    parts: Integers
    two_sided: Mask
    holed: bool = False
    """Whether the texture's fourth channel cuts holes, rather than holds wrinkles."""


class Band(NamedTuple):
    """The samples of some rows of the picture. All are 0 where nothing is drawn."""

    nearness: Floats
    """(rows, tiles, samples, pixels of a tile's row)."""
    owners: Integers
    """Of the same shape."""
    farthest: Floats
    """The least nearness in each tile. What lies behind that needs no drawing."""
    slopes: Floats
    """For each facet drawn: its shaded corner, the slopes of that in x and y, and where it is."""


class Spots(NamedTuple):
    """What a stretch needs shaded: each pixel's first sample, then the other three at edges."""

    edges: Integers
    """The pixels, counted from the stretch's first, whose samples are not all on one surface."""
    shaded: Floats
    """(spots, `SHADED_COLUMNS`)."""
    colours: Floats
    """(4, spots): red, green and blue times the opacity, and the opacity."""


def draw(
    screen: Floats, sheet: Sheet, shaded: Floats, texture: Pixels, step: float, picture: Pixels
) -> None:
    """Draw triangles over a picture. `screen` holds x and y in pixels, and a positive nearness.

    Samples lie on one surface if their triangles are of one part, and within `step` in nearness.
    The arrays must be contiguous, and the texture at least 2 x 2.
    """
    height, width, _ = picture.shape
    if spare := -width % TILE_WIDTH:
        wider = np.pad(picture, ((0, 0), (0, spare), (0, 0)))
        draw(screen, sheet, shaded, texture, step, wider)
        picture[:] = wider[:, :width]
        return
    facets, band = _prepare(screen, sheet, width, height, BAND_PIXELS / width)
    room = len(SAMPLE_X) * STRETCH
    spots = Spots(
        np.empty(room, "u4"), np.zeros((room, SHADED_COLUMNS), "f4"), np.empty((4, room), "f4")
    )
    paint(facets, shaded, texture, sheet.holed, step, band, spots, picture)


def farthest_samples(screen: Floats, sheet: Sheet, width: int, height: int) -> Floats:
    """(height, width): the least nearness among each pixel's samples, and 0 where one is bare."""
    facets, band = _prepare(screen, sheet, width, height, height)
    plain = np.zeros((len(screen), SHADED_COLUMNS), "f4"), np.zeros((2, 2, 4), "u1")
    cover(facets, 0, *plain, False, band)
    least_in_pixel: Floats = band.nearness[:height].min(axis=2).reshape(height, -1)[:, :width]
    return least_in_pixel


def _prepare(
    screen: Floats, sheet: Sheet, width: int, height: int, band_height: float
) -> tuple[Facets, Band]:
    rows, columns = math.ceil(band_height / TILE_HEIGHT), math.ceil(width / TILE_WIDTH)
    facets = find_facets(screen, *sheet[:3], (width, height), rows)
    # An odd width keeps the rows from crowding into the same lines of the cache.
    shape = rows * TILE_HEIGHT, columns | 1, len(SAMPLE_X), TILE_WIDTH
    slopes = np.empty((np.diff(facets.ends, prepend=0).max() + 1, SLOPE_COLUMNS), "f4")
    slopes[0] = 0  # the owner of empty samples is clear
    farthest = np.zeros((rows, columns), "f4")
    return facets, Band(np.zeros(shape, "f4"), np.zeros(shape, "u4"), farthest, slopes)


@kernel
def cover(
    facets: Facets, index: int, shaded: Floats, texture: Pixels, holed: bool, band: Band
) -> tuple[int, int]:
    """Fill the empty samples of the band with this index. Gives the span of tiles that it used."""
    boxes, planes, listed, ends = facets
    first, last = index * len(band.farthest), (index + 1) * len(band.farthest)
    start, stop, drawn = band.farthest.shape[1], 0, 0
    steep = lanes(STEEP, STEEP, STEEP, 1)
    for entry in range(ends[index - 1] if index else 0, ends[index]):
        _look_ahead(facets, entry, shaded)
        facet = listed[u32(entry)]
        box, plane = boxes[facet], PLANE_COLUMNS * facet
        left, right, corner = int(box[LEFT]), int(box[RIGHT]), load(planes, plane + CORNER)
        dx, dy = load(planes, plane + ALONG_X) * steep, load(planes, plane + ALONG_Y) * steep
        value = (load(planes, plane + VALUE) + lanes(OVERLAP, OVERLAP, OVERLAP, 0)) * steep
        value += dx * (f32(left * TILE_WIDTH) - corner[0])
        # Added to a tile's corner, this gives the most that any of its samples can have.
        rise = greatest(dx * 0.125, dx * (TILE_WIDTH - 0.125))
        rise += greatest(dy * 0.125, dy * (TILE_HEIGHT - 0.125))
        owner, seen = drawn + 1 + box[PART] * OWNERS_IN_PART, False
        if holed:  # its holes are needed to tell whether it is seen
            _keep_slopes(facets, facet, shaded, band.slopes, drawn + 1)
        for row in range(max(box[TOP], first), min(box[BOTTOM], last)):
            here = value + dy * (f32(row * TILE_HEIGHT) - corner[1])
            for column in range(left, right):
                tile = u32(row - first), u32(column)
                if min(lowest(here + rise), corner[3]) > band.farthest[tile]:
                    if holed:  # compiled twice, so that whole surfaces do not pay for holes
                        _fill(band, tile, here, dx, dy, owner, row, texture, True)
                    else:
                        _fill(band, tile, here, dx, dy, owner, row, texture, False)
                    seen = True
                here += dx * TILE_WIDTH
        if seen:
            start, stop, drawn = min(start, left), max(stop, right), drawn + 1
            _keep_slopes(facets, facet, shaded, band.slopes, drawn)
    return start, stop


@kernel
def _look_ahead(facets: Facets, entry: int, shaded: Floats) -> None:
    """Fetch what the next facets will need, as a band's facets lie scattered in memory."""
    last = len(facets.listed) - 1
    soon = facets.listed[u32(min(entry + AHEAD, last))]
    later = facets.listed[u32(min(entry + 2 * AHEAD, last))]
    fetch(facets.boxes, facets.boxes.shape[1] * later)
    fetch(facets.planes, PLANE_COLUMNS * later + VALUE)
    fetch(facets.planes, PLANE_COLUMNS * later + CORNER)
    for corner in range(3):
        fetch(shaded, SHADED_COLUMNS * facets.boxes[soon, VERTICES + corner] + GLINT)


@kernel
def _fill(
    band: Band,
    tile: tuple[int, int],
    here: Lanes,
    dx: Lanes,
    dy: Lanes,
    owner: int,
    tile_row: int,
    texture: Pixels,
    holed: bool,
) -> None:
    """Offer a facet to each sample of a tile. `here` is its steep shares and its nearness."""
    farthest, alpha = lanes(STEEP, STEEP, STEEP, STEEP), lanes(0, 0, 0, 0)
    across = lanes(0, 1, 2, 3)
    a, b = here[0] + dx[0] * across, here[1] + dx[1] * across
    c, near = here[2] + dx[2] * across, here[3] + dx[3] * across
    for row in range(TILE_HEIGHT):
        start = TILE_ROW * ((tile[0] * TILE_HEIGHT + row) * band.nearness.shape[1] + tile[1])
        if holed:
            x, y = tile[1] * TILE_WIDTH, tile_row * TILE_HEIGHT + row
            alpha = _alpha(band.slopes, owner, x, y, texture)
        for k in range(4):
            move = dx * SAMPLE_X[k] + dy * SAMPLE_Y[k]
            offered = least(least(a + move[0], b + move[1]), least(c + move[2], near + move[3]))
            if holed:
                offered = where_greater(SAMPLE_ALPHA[k] * STEPS**2, alpha, 0, offered)
            held = load(band.nearness, start + 4 * k)
            mark_greater(band.owners, start + 4 * k, owner, offered, held)
            store(band.nearness, start + 4 * k, greatest(offered, held))
            farthest = least(farthest, greatest(offered, held))
        a, b, c, near = a + dy[0], b + dy[1], c + dy[2], near + dy[3]
    band.farthest[tile] = lowest(farthest)


@kernel
def _alpha(slopes: Floats, owner: int, column: int, row: int, texture: Pixels) -> Lanes:
    """How solid a facet's texture is at four pixels."""
    first = _between(slopes, owner, PLACE, lanes(column + SAMPLE_X[0], row + SAMPLE_Y[0], 0, 0))
    dx = load(slopes, SLOPE_COLUMNS * (owner % OWNERS_IN_PART) + SHADED_COLUMNS + PLACE)
    u, v = first[0] + dx[0] * lanes(0, 1, 2, 3), first[1] + dx[1] * lanes(0, 1, 2, 3)
    return _texels(texture, u, v)[3]


@kernel
def _keep_slopes(facets: Facets, facet: int, shaded: Floats, slopes: Floats, row: int) -> None:
    """Fill a row of `Band.slopes`."""
    box, plane, start = facets.boxes[facet], PLANE_COLUMNS * facet, SLOPE_COLUMNS * row
    dx, dy = load(facets.planes, plane + ALONG_X), load(facets.planes, plane + ALONG_Y)
    for group in range(0, SHADED_COLUMNS, 4):
        a = load(shaded, SHADED_COLUMNS * box[VERTICES] + group)
        b = load(shaded, SHADED_COLUMNS * box[VERTICES + 1] + group) - a
        c = load(shaded, SHADED_COLUMNS * box[VERTICES + 2] + group) - a
        store(slopes, start + group, a)
        store(slopes, start + group + SHADED_COLUMNS, b * dx[1] + c * dx[2])
        store(slopes, start + group + 2 * SHADED_COLUMNS, b * dy[1] + c * dy[2])
    store(slopes, start + 3 * SHADED_COLUMNS, load(facets.planes, plane + CORNER))


@kernel
def _between(slopes: Floats, owner: int, group: int, place: Lanes) -> Lanes:
    """A group of the shaded values of a facet, at the x and y in `place`."""
    start = SLOPE_COLUMNS * (owner % OWNERS_IN_PART)
    way = place - load(slopes, start + 3 * SHADED_COLUMNS)
    dx = load(slopes, start + group + SHADED_COLUMNS)
    dy = load(slopes, start + group + 2 * SHADED_COLUMNS)
    return load(slopes, start + group) + dx * way[0] + dy * way[1]


@kernel
def paint(
    facets: Facets,
    shaded: Floats,
    texture: Pixels,
    holed: bool,
    step: float,
    band: Band,
    spots: Spots,
    picture: Pixels,
) -> None:
    """Draw facets over a (height, width, 3) picture, with a texture of RGB and wrinkles.

    A stretch goes through several short loops, which a processor runs faster than one long one.
    """
    for index in range(len(facets.ends)):
        left, right = cover(facets, index, shaded, texture, holed, band)
        top = index * len(band.nearness)
        for start in range(left, right, STRETCH // TILE_WIDTH):
            stop = min(start + STRETCH // TILE_WIDTH, right)
            pixels = (stop - start) * TILE_WIDTH
            for row in range(top, min(top + len(band.nearness), len(picture))):
                nearness, owners = band.nearness[row - top], band.owners[row - top]
                edges = _find_edges(nearness, owners, start, stop, f32(step), spots.edges)
                _interpolate(band.slopes, owners, row, start, stop, edges, spots)
                _shade(texture, pixels + 3 * edges, spots)
                _merge(pixels, edges, spots)
                _lay(spots.colours, pixels, picture[row], start * TILE_WIDTH)
                for flat in range(TILE_ROW * start, TILE_ROW * stop, 4):
                    store(nearness, flat, 0)
                    store(owners, flat, 0)
        for row in range(len(band.farthest)):
            for column in range(left, right):
                band.farthest[row, u32(column)] = 0


@kernel
def _find_edges(
    nearness: Floats, owners: Integers, start: int, stop: int, step: float, edges: Integers
) -> int:
    """List the pixels at edges in some tiles of a row, and give their number."""
    count = 0
    for tile in range(start, stop):
        first = TILE_ROW * tile
        fetch(nearness, first + nearness.size)  # from the next row
        fetch(owners, first + owners.size)
        a, b = load(nearness, first), load(nearness, first + 4)
        c, d = load(nearness, first + 8), load(nearness, first + 12)
        spread = greatest(greatest(a, b), greatest(c, d)) - least(least(a, b), least(c, d))
        apart = greatest(spread - step, unlike_bits(owners, first) - (OWNERS_IN_PART - 1))
        if highest(apart) > 0:
            for lane in range(TILE_WIDTH):
                edges[u32(count)] = (tile - start) * TILE_WIDTH + lane
                count += apart[lane] > 0
    return count


@kernel
def _interpolate(
    slopes: Floats, owners: Integers, row: int, start: int, stop: int, edges: int, spots: Spots
) -> None:
    """Find the shaded values at the spots in some tiles of a row."""
    corner = lanes(start * TILE_WIDTH, row, 0, 0)
    place, spot = corner + lanes(SAMPLE_X[0], SAMPLE_Y[0], 0, 0), 0
    for tile in range(start, stop):
        for lane in range(TILE_WIDTH):
            _put(slopes, owners[u32(tile), 0, lane], place, spots.shaded, spot)
            place, spot = place + lanes(1, 0, 0, 0), spot + 1
    for edge in range(edges):
        pixel = spots.edges[edge]
        for k in range(1, 4):
            owner = owners[u32(start + pixel // TILE_WIDTH), k, pixel % TILE_WIDTH]
            place = corner + lanes(pixel, 0, 0, 0) + lanes(SAMPLE_X[k], SAMPLE_Y[k], 0, 0)
            _put(slopes, owner, place, spots.shaded, spot)
            spot += 1


@kernel
def _put(slopes: Floats, owner: int, place: Lanes, shaded: Floats, spot: int) -> None:
    colour, glint = _between(slopes, owner, COLOUR, place), _between(slopes, owner, GLINT, place)
    store(shaded, SHADED_COLUMNS * spot + PLACE, _between(slopes, owner, PLACE, place))
    store(shaded, SHADED_COLUMNS * spot + COLOUR, colour)
    store(shaded, SHADED_COLUMNS * spot + GLINT, glint)


@kernel
def _shade(texture: Pixels, count: int, spots: Spots) -> None:
    """Find the colours of the spots from their shaded values."""
    room = spots.colours.shape[1]
    for spot in range(0, count, 4):
        red, green, blue, opacity = _columns(spots.shaded, spot, COLOUR)
        u, v, patterned, wrinkled = _columns(spots.shaded, spot, PLACE)
        if highest(patterned) > 0:
            texel = _texels(texture, u, v)
            shadow = wrinkled - wrinkled * (1 / WHITE) * texel[3]
            red = where_greater(patterned, 0, _textured(red, texel, 0, shadow), red)
            green = where_greater(patterned, 0, _textured(green, texel, 1, shadow), green)
            blue = where_greater(patterned, 0, _textured(blue, texel, 2, shadow), blue)
        off_x, off_y, strength, _ = _columns(spots.shaded, spot, GLINT)
        spread = 1 + off_x * off_x + off_y * off_y
        shine = least(strength / (spread * spread), 1)
        store(spots.colours, spot, red + (opacity - red) * shine)
        store(spots.colours, spot + room, green + (opacity - green) * shine)
        store(spots.colours, spot + 2 * room, blue + (opacity - blue) * shine)
        store(spots.colours, spot + 3 * room, opacity)


@kernel
def _textured(colour: Lanes, texel: Quad, channel: int, shadow: Lanes) -> Lanes:
    return colour * texel[channel] * (1 / WHITE - WRINKLE[channel] / WHITE * shadow)


@kernel
def _columns(shaded: Floats, spot: int, group: int) -> Quad:
    """Each column of a group, for four spots."""
    start = SHADED_COLUMNS * spot + group
    a, b = load(shaded, start), load(shaded, start + SHADED_COLUMNS)
    c, d = load(shaded, start + 2 * SHADED_COLUMNS), load(shaded, start + 3 * SHADED_COLUMNS)
    columns: Quad = transposed(a, b, c, d)
    return columns


@kernel
def _texels(texture: Pixels, u: Lanes, v: Lanes) -> Quad:
    """Each channel of the texture at four places."""
    height, width, _ = texture.shape
    channels: Quad = transposed(*sample(texture, height, width, greatest(u, 0), greatest(v, 0)))
    return channels


@kernel
def _merge(pixels: int, edges: int, spots: Spots) -> None:
    """Give each pixel at an edge the mean colour of its samples."""
    for channel in range(4):
        colours = spots.colours[channel]
        for edge in range(edges):
            pixel, others = spots.edges[edge], pixels + 3 * edge
            total = colours[u32(others)] + colours[u32(others + 1)] + colours[u32(others + 2)]
            colours[pixel] = (colours[pixel] + total) * f32(0.25)


@kernel
def _lay(colours: Floats, count: int, row: Pixels, column: int) -> None:
    """Lay colours over those of a row of the picture, from a column on."""
    room = colours.shape[1]
    for spot in range(0, count, 4):
        red, green = 255 * load(colours, spot), 255 * load(colours, spot + room)
        blue, clear = 255 * load(colours, spot + 2 * room), 1 - load(colours, spot + 3 * room)
        if highest(clear) > f32(0.5 / 255):
            under = load_pixels(row, 3 * (column + spot))
            red, green, blue = (
                red + under[0] * clear,
                green + under[1] * clear,
                blue + under[2] * clear,
            )
        store_pixels(row, 3 * (column + spot), _byte(red), _byte(green), _byte(blue))


@kernel
def _byte(level: Lanes) -> Lanes:
    return least(greatest(level + 0.5, 0), 255)

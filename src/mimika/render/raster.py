"""Triangles to pixels, with 2 x 2 samples a pixel for smooth edges.

`cover` finds the nearest triangle at each sample. `paint` then shades a pixel once where its four
samples lie on one surface, and once for each sample at an edge.
"""

import numpy as np

from mimika.arrays import Floats, Integers, Mask, Pixels
from mimika.render.kernel import f32, kernel, u32

RED, GREEN, BLUE, GLINT, GLINT_X, GLINT_Y, U, V, OPACITY = range(9)
"""The columns of a shaded vertex. A highlight peaks where GLINT_X and GLINT_Y are 0."""
SHADED_COLUMNS = 9

TRIANGLE_BITS = 17
"""A sample holds its nearness in the high bits of 32, over its triangle's number plus one."""
MOST_TRIANGLES = (1 << TRIANGLE_BITS) - 1
NEAREST = (1 << (32 - TRIANGLE_BITS)) - 1


@kernel
def cover(
    screen: Floats, triangles: Integers, two_sided: Mask, samples: Integers, extents: Integers
) -> None:
    """Keep the nearest triangle in each of the (height, width) `samples`, which start at 0.

    `screen` holds each vertex's x and y in samples, and its nearness from 1 to `NEAREST`.
    `extents` widens to the first and the past-last sample that is touched in each row.
    """
    height, width = samples.shape
    for triangle in range(len(triangles)):
        a, b, c = (
            u32(triangles[triangle, 0]),
            u32(triangles[triangle, 1]),
            u32(triangles[triangle, 2]),
        )
        bx, by = screen[b, 0] - screen[a, 0], screen[b, 1] - screen[a, 1]
        cx, cy = screen[c, 0] - screen[a, 0], screen[c, 1] - screen[a, 1]
        area = bx * cy - cx * by
        if abs(area) < 1e-4 or (area > 0 and not two_sided[triangle]):
            continue
        bz, cz = screen[b, 2] - screen[a, 2], screen[c, 2] - screen[a, 2]
        slope_x, slope_y = (bz * cy - cz * by) / area, (cz * bx - bz * cx) / area

        if screen[b, 1] < screen[a, 1]:
            a, b = b, a
        if screen[c, 1] < screen[b, 1]:
            b, c = c, b
        if screen[b, 1] < screen[a, 1]:
            a, b = b, a
        # Double precision, and always from an edge's upper end, so that neighbours leave no crack.
        x0, y0 = np.float64(screen[a, 0]) - 0.5, np.float64(screen[a, 1]) - 0.5
        x1, y1 = np.float64(screen[b, 0]) - 0.5, np.float64(screen[b, 1]) - 0.5
        x2, y2 = np.float64(screen[c, 0]) - 0.5, np.float64(screen[c, 1]) - 0.5
        long_run = (x2 - x0) / max(y2 - y0, 1e-9)
        upper_run = (x1 - x0) / max(y1 - y0, 1e-9)
        lower_run = (x2 - x1) / max(y2 - y1, 1e-9)

        for row in range(max(int(np.ceil(y0)), 0), min(int(np.ceil(y2)), height)):
            y = u32(row)
            one = x0 + (row - y0) * long_run
            other = x0 + (row - y0) * upper_run if row < y1 else x1 + (row - y1) * lower_run
            start = max(int(np.ceil(min(one, other))), 0)
            stop = min(int(np.ceil(max(one, other))), width)
            extents[y, 0], extents[y, 1] = min(extents[y, 0], start), max(extents[y, 1], stop)
            nearness = f32(screen[a, 2] + (start - x0) * slope_x + (row - y0) * slope_y)
            while start < stop:
                x = u32(start)
                key = u32((u32(nearness) << TRIANGLE_BITS) + triangle + 1)
                samples[y, x] = max(samples[y, x], key)
                nearness += slope_x
                start += 1


@kernel
def paint(
    screen: Floats,
    triangles: Integers,
    parts: Integers,
    shaded: Floats,
    texture: Integers,
    step: int,
    samples: Integers,
    extents: Integers,
    picture: Pixels,
) -> None:
    """Draw what `cover` found over a (height, width, 3) picture, and clear `samples` again.

    Samples belong to one surface if they are of one part, and within `step` in nearness.
    """
    for row in range(len(picture)):
        top, bottom = u32(2 * row), u32(2 * row + 1)
        start = min(extents[top, 0], extents[bottom, 0]) // 2
        stop = (max(extents[top, 1], extents[bottom, 1]) + 1) // 2
        for column in range(start, stop):
            left, right = u32(2 * column), u32(2 * column + 1)
            keys = (
                samples[top, left],
                samples[top, right],
                samples[bottom, left],
                samples[bottom, right],
            )
            nearest, farthest = max(keys), min(keys)
            if nearest == 0:
                continue
            one_surface = (
                farthest != 0
                and (nearest - farthest) >> TRIANGLE_BITS < step
                and parts[_triangle(nearest)] == parts[_triangle(farthest)]
            )
            red = green = blue = opacity = f32(0)
            share, inset = (f32(1), f32(1)) if one_surface else (f32(0.25), f32(0.5))
            for sample in range(1 if one_surface else 4):
                y, x = u32(top + sample // 2), u32(left + sample % 2)
                if samples[y, x]:
                    triangle = _triangle(samples[y, x])
                    r, g, b, alpha = _shade(
                        screen, triangles, shaded, texture, triangle, f32(x) + inset, f32(y) + inset
                    )
                    alpha *= share
                    red, green, blue = red + r * alpha, green + g * alpha, blue + b * alpha
                    opacity += alpha
            y, x, behind = u32(row), u32(column), f32(1) - opacity
            picture[y, x, 0] = np.uint8(red + behind * f32(picture[y, x, 0]) + f32(0.4))
            picture[y, x, 1] = np.uint8(green + behind * f32(picture[y, x, 1]) + f32(0.4))
            picture[y, x, 2] = np.uint8(blue + behind * f32(picture[y, x, 2]) + f32(0.4))
        samples[top, 2 * start : 2 * stop] = 0
        samples[bottom, 2 * start : 2 * stop] = 0


@kernel
def _triangle(key: int) -> int:
    return u32((key & MOST_TRIANGLES) - 1)


@kernel
def _shade(
    screen: Floats,
    triangles: Integers,
    shaded: Floats,
    texture: Integers,
    triangle: int,
    x: float,
    y: float,
) -> tuple[float, float, float, float]:
    """A triangle's colour at a place on the screen, from 0 to 255, and its opacity."""
    a, b, c = u32(triangles[triangle, 0]), u32(triangles[triangle, 1]), u32(triangles[triangle, 2])
    bx, by = screen[b, 0] - screen[a, 0], screen[b, 1] - screen[a, 1]
    cx, cy = screen[c, 0] - screen[a, 0], screen[c, 1] - screen[a, 1]
    x, y = x - screen[a, 0], y - screen[a, 1]
    scale = f32(1) / (bx * cy - cx * by)
    # A pixel's centre may lie just outside the triangle: stay inside it, so nothing overshoots.
    of_b = min(max((x * cy - y * cx) * scale, f32(0)), f32(1))
    of_c = min(max((y * bx - x * by) * scale, f32(0)), f32(1) - of_b)
    of_a = f32(1) - of_b - of_c

    def blend(column: int) -> float:
        return f32(of_a * shaded[a, column] + of_b * shaded[b, column] + of_c * shaded[c, column])

    texel = _texel(texture, blend(U), blend(V))
    red = blend(RED) * f32(texel & 0xFF)
    green = blend(GREEN) * f32((texel >> 32) & 0xFF)
    blue = blend(BLUE) * f32((texel >> 16) & 0xFF)
    off_x, off_y = blend(GLINT_X), blend(GLINT_Y)
    spread = f32(1) + off_x * off_x + off_y * off_y
    glint = min(blend(GLINT) * f32(texel & 0xFF) / (f32(255) * spread * spread), f32(1))
    white = f32(255)
    return (
        red + (white - red) * glint,
        green + (white - green) * glint,
        blue + (white - blue) * glint,
        blend(OPACITY),
    )


@kernel
def _texel(texture: Integers, u: float, v: float) -> int:
    """Blend four RGBX texels at once, as 16-bit lanes of one integer: red, blue, green."""
    fine_u, fine_v = np.int64(u * f32(256)), np.int64(v * f32(256))
    x, y = u32(fine_u >> 8), u32(fine_v >> 8)
    lanes = 0x00FF00FF00FF

    def spread(packed: int) -> int:
        return (np.int64(packed) | np.int64(packed) << 24) & lanes  # type: ignore[return-value]

    def mix(one: int, other: int, share: int) -> int:
        return (one * (256 - share) + other * share) >> 8 & lanes

    next_x, next_y = u32(x + 1), u32(y + 1)
    upper = mix(spread(texture[y, x]), spread(texture[y, next_x]), fine_u & 0xFF)
    lower = mix(spread(texture[next_y, x]), spread(texture[next_y, next_x]), fine_u & 0xFF)
    return mix(upper, lower, fine_v & 0xFF)


@kernel
def overlay(labels: Pixels, palette: Pixels, picture: Pixels) -> None:
    """Draw flat colours over a picture from 2 x 2 labels a pixel. Label 0 draws nothing."""
    for row in range(picture.shape[0]):
        for column in range(picture.shape[1]):
            y, x, top, left = u32(row), u32(column), u32(2 * row), u32(2 * column)
            bottom, right = u32(top + 1), u32(left + 1)
            four = (
                labels[top, left],
                labels[top, right],
                labels[bottom, left],
                labels[bottom, right],
            )
            if max(four) == 0:
                continue
            for channel in range(3):
                total = 2
                for label in four:
                    total += palette[label, channel] if label else picture[y, x, channel]
                picture[y, x, channel] = total >> 2

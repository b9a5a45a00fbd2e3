"""The cut faces of the cutaway: each tissue's outline on the middle plane, filled flat."""

import numpy as np
from PIL import Image, ImageDraw

from mimika.arrays import Floats, Pixels
from mimika.render.kernel import kernel, u32

TISSUES = {
    "flesh": ((240, 196, 178), (150, 84, 78)),
    "gum": ((226, 140, 140), (150, 84, 78)),
    "velum": ((232, 146, 140), (150, 74, 74)),
    "bone": ((246, 236, 212), (190, 160, 128)),
    "tongue": ((226, 98, 108), (136, 40, 56)),
    "fibre": ((208, 82, 96), (208, 82, 96)),
    "tooth": ((255, 254, 248), (112, 100, 92)),
}
"""The colour of each tissue, and of its edge."""

PALETTE = np.array([(0, 0, 0), *(colour for pair in TISSUES.values() for colour in pair)], np.uint8)
EDGE_WIDTH = 0.35
"""Millimetres."""


def draw_sections(
    sections: list[tuple[str, list[int]]], screen: Floats, pixels_per_mm: float, picture: Pixels
) -> None:
    """Draw over a picture. `screen` holds the place of each vertex in pixels."""
    labels = Image.new("L", (2 * picture.shape[1], 2 * picture.shape[0]))
    pen = ImageDraw.Draw(labels)
    edge_width = max(round(2 * EDGE_WIDTH * pixels_per_mm), 1)
    for tissue, outline in sections:
        label = 2 * list(TISSUES).index(tissue) + 1
        corners = (2 * screen[[*outline, outline[0]], :2]).ravel().tolist()
        pen.polygon(corners, fill=label)
        pen.line(corners, fill=label + 1, width=edge_width)
    overlay(np.asarray(labels), PALETTE, picture)


@kernel
def overlay(labels: Pixels, palette: Pixels, picture: Pixels) -> None:
    """Draw flat colours over a picture from 2 x 2 labels a pixel. Label 0 draws nothing."""
    for y in range(picture.shape[0]):
        upper, lower = labels[2 * y], labels[2 * y + 1]
        for x in range(picture.shape[1]):
            left, right = u32(2 * x), u32(2 * x + 1)
            a, b, c, d = upper[left], upper[right], lower[left], lower[right]
            if (a ^ b) | (a ^ c) | (a ^ d) == 0:
                if a:
                    for k in range(3):
                        picture[y, x, k] = palette[a, k]
            else:
                bare = (a == 0) + (b == 0) + (c == 0) + (d == 0)
                for k in range(3):
                    painted = u32(palette[a, k]) + palette[b, k] + palette[c, k] + palette[d, k]
                    picture[y, x, k] = (painted + bare * picture[y, x, k] + 2) // 4

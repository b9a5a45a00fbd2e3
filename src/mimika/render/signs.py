"""The sign of each cue: a wave for voice, an arrow from the nose, a spray of dots, and a star.

Shapes are drawn in a square from 0 to 1, y down, for air that travels to the right.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from mimika.arrays import Floats
from mimika.render.fonts import NIGHT, OVERSAMPLING, Colour

OUTLINE = 0.022
"""A dark edge, which sets a sign off from any skin or backdrop."""


@dataclass(frozen=True, slots=True)
class Stroke:
    points: Floats
    """(n, 2)."""
    width: float
    filled: bool = False


@dataclass(frozen=True, slots=True)
class Sign:
    shape: Callable[[float], list[Stroke]]
    """Its strokes at a phase from 0 to 1."""
    colour: Colour


def _waves(phase: float) -> list[Stroke]:
    x = np.linspace(0.1, 0.9, 60)
    wave = 0.085 * np.sin(2 * np.pi * (x / 0.27 + phase))
    return [Stroke(np.column_stack([x, y + wave]), 0.07) for y in (0.36, 0.64)]


def _arrow(phase: float) -> list[Stroke]:
    x = np.linspace(0.08, 0.7, 30)
    shaft = np.column_stack([x, 0.5 + 0.13 * np.sin(np.pi * (x - 0.08) / 0.75) - 0.06])
    head = np.array([[0.61, 0.33], [0.92, 0.4], [0.73, 0.66]])
    return [Stroke(shaft, 0.11), Stroke(head, 0.04, filled=True)]


def _spray(phase: float) -> list[Stroke]:
    drops = []
    for row, slope in enumerate((-0.36, 0.0, 0.36)):
        for x in 0.1 + 0.26 * (np.arange(3) + (phase + row / 2) % 1):
            drops.append(Stroke(np.array([[x, 0.5 + slope * (x + 0.2)]]), 0.07 + 0.09 * x))
    return drops


def _star(phase: float) -> list[Stroke]:
    angles = np.arange(16) * np.pi / 8
    radii = np.resize([0.44, 0.22], 16)[:, None]
    points = 0.5 + radii * np.column_stack([np.cos(angles), np.sin(angles)])
    return [Stroke(points, 0.02, filled=True)]


SIGNS = {
    "cue_voice": Sign(_waves, (130, 235, 120)),
    "cue_nasal": Sign(_arrow, (110, 210, 255)),
    "cue_friction": Sign(_spray, (255, 255, 255)),
    "cue_burst": Sign(_star, (255, 170, 50)),
}


@lru_cache(maxsize=256)
def draw_sign(cue: str, side: int, *, phase: float = 0.0, leftward: bool = False) -> Image.Image:
    """A sign as an RGBA square of `side` pixels."""
    sign = SIGNS[cue]
    scale = side * OVERSAMPLING
    image = Image.new("RGBA", (scale, scale))
    pen = ImageDraw.Draw(image)
    strokes = sign.shape(phase)
    for colour, extra in ((NIGHT, 2 * OUTLINE), (sign.colour, 0.0)):
        for stroke in strokes:
            points = [(x, y) for x, y in (stroke.points * scale).tolist()]
            width = (stroke.width + extra) * scale
            if stroke.filled:
                pen.polygon(points, fill=colour)
                points.append(points[0])
            pen.line(points, fill=colour, width=round(width))
            for point in points:
                pen.circle(point, width / 2, fill=colour)
    image = image.reduce(OVERSAMPLING)
    return ImageOps.mirror(image) if leftward else image

"""The sign of each cue (waves, an arrow, wind and a star), and their legend.

Shapes are drawn in a square from 0 to 1, y down, for air that travels to the right.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from mimika.arrays import Floats
from mimika.render.fonts import NIGHT, OVERSAMPLING, Colour, draw_text, text_width

LEGENDS = {
    "en": ("voice", "nose", "hiss", "pop"),
    "pt": ("voz", "nariz", "sopro", "estouro"),
    "hu": ("zönge", "orrhang", "súrlódás", "pattanás"),
    "uk": ("голос", "ніс", "шум", "вибух"),
    "cmn": ("声带振动", "鼻音", "摩擦", "爆破"),
}
"""A name for each of `SIGNS`. The translations are model-written."""
LEGEND_SIGN, LEGEND_GAP, LEGEND_SPACE = 1.7, 0.35, 1.4
"""Ems for a sign, for the gap before its name, and for the space after that."""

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
    height: float = 1.0
    """It lies in a band of this height, across the middle of the square."""


def _waves(phase: float) -> list[Stroke]:
    x = np.linspace(0.1, 0.9, 60)
    wave = 0.085 * np.sin(2 * np.pi * (x / 0.27 + phase))
    return [Stroke(np.column_stack([x, y + wave]), 0.07) for y in (0.36, 0.64)]


def _arrow(phase: float) -> list[Stroke]:
    x = np.linspace(0.08, 0.7, 30)
    shaft = np.column_stack([x, 0.5 + 0.13 * np.sin(np.pi * (x - 0.08) / 0.75) - 0.06])
    head = np.array([[0.61, 0.33], [0.92, 0.4], [0.73, 0.66]])
    return [Stroke(shaft, 0.11), Stroke(head, 0.04, filled=True)]


def _wind(phase: float) -> list[Stroke]:
    gusts = []
    # The level of each line, where it starts to curl, and the curl's radius: upward if negative.
    for gust, (y, end, radius) in enumerate(
        [(0.36, 0.5, -0.1), (0.52, 0.78, -0.1), (0.68, 0.62, 0.08)]
    ):
        end += 0.025 * np.sin(2 * np.pi * (phase + gust / 3))
        turn = np.linspace(0, 1.45 * np.pi, 24)
        curl = np.column_stack([end + abs(radius) * np.sin(turn), y + radius * (1 - np.cos(turn))])
        gusts.append(Stroke(np.vstack([[0.08, y], curl]), 0.062))
    return gusts


def _star(phase: float) -> list[Stroke]:
    angles = np.arange(16) * np.pi / 8
    radii = np.resize([0.44, 0.22], 16)[:, None]
    points = 0.5 + radii * np.column_stack([np.cos(angles), np.sin(angles)])
    return [Stroke(points, 0.02, filled=True)]


SIGNS = {
    "cue_voice": Sign(_waves, (130, 235, 120), height=0.58),
    "cue_nasal": Sign(_arrow, (110, 210, 255), height=0.44),
    "cue_friction": Sign(_wind, (255, 255, 255), height=0.82),
    "cue_burst": Sign(_star, (255, 170, 50)),
}


@lru_cache(maxsize=256)
def draw_sign(cue: str, side: int, *, phase: float = 0.0, leftward: bool = False) -> Image.Image:
    """A sign in RGBA, `side` pixels wide."""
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
    spare = int(side * (1 - sign.height) / 2)
    image = image.reduce(OVERSAMPLING).crop((0, spare, side, side - spare))
    return ImageOps.mirror(image) if leftward else image


def draw_legend(width: int, height: int, lang: str) -> Image.Image:
    """A band that names each sign."""
    image = Image.new("RGB", (width, height), NIGHT)
    names = LEGENDS.get(lang, LEGENDS["en"])
    trimmings = len(names) * (LEGEND_SIGN + LEGEND_GAP + LEGEND_SPACE)
    ems = text_width("".join(names), 100) / 100 + trimmings
    em = max(int(min(height / (LEGEND_SIGN + LEGEND_GAP), width / ems)), 1)
    x = (width - (ems - LEGEND_SPACE) * em) / 2
    for cue, name in zip(SIGNS, names, strict=True):
        sign = draw_sign(cue, round(LEGEND_SIGN * em))
        image.paste(sign, (round(x), (height - sign.height) // 2), sign)
        x += (LEGEND_SIGN + LEGEND_GAP) * em
        draw_text(image, name, x, height / 2, em)
        x += text_width(name, em) + LEGEND_SPACE * em
    return image

"""Text in the fonts that come with Mimika, so that it looks the same on every machine."""

from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from unicodedata import combining

from PIL import Image, ImageDraw, ImageFont

FONTS = Path(__file__).parents[1] / "assets" / "fonts"
FILES = ("letters.ttf", "chinese.otf")
"""A character is drawn in the first that has it."""

Colour = tuple[int, int, int]

NIGHT: Colour = (22, 30, 42)
"""The ground of captions, legends and labels."""
CHALK: Colour = (245, 245, 242)
MARKER: Colour = (255, 221, 87)

MIDDLE = 0.36
"""Ems from the baseline up to the middle of a line."""
BELOW, ABOVE = 220, 230
"""Unicode's combining classes."""
OVERSAMPLING = 4
"""Pillow draws shapes with hard edges, so they are drawn this much larger and then reduced."""


def lacking(text: str) -> list[str]:
    """The letters of `text` that no font has. Emoji and other such signs are just left out."""
    return [letter for letter in text if letter.isalpha() and _file_with(letter) is None]


def text_width(text: str, em: int) -> float:
    """In pixels, for a font size of `em` pixels."""
    return sum(_font(file, em).getlength(run) for file, run in _runs(text))


def fitting_em(text: str, em: int, room: float) -> int:
    """`em`, or less if the text would be wider than `room`."""
    return max(1, min(em, int(em * room / max(text_width(text, em), 1))))


def draw_text(
    image: Image.Image, text: str, left: float, middle: float, em: int, colour: Colour = CHALK
) -> None:
    pen = ImageDraw.Draw(image)
    baseline = round(middle + MIDDLE * em)
    centre = left
    for file, run in _runs(text):
        font = _font(file, em)
        if _is_accent(run[0]):
            mask, (start, _) = font.getmask2(run)
            ink = start + sum((mask.getbbox() or ())[::2]) / 2
            pen.text((centre - ink, baseline), run, colour, font, anchor="ls")
        else:
            pen.text((left, baseline), run, colour, font, anchor="ls")
            left += font.getlength(run)
            centre = left - font.getlength(run[-1]) / 2


def draw_centred(
    image: Image.Image, text: str, box: tuple[int, int, int, int], em: int, colour: Colour = CHALK
) -> None:
    """Draw in the middle of (left, top, right, bottom), smaller if that is too narrow."""
    left, top, right, bottom = box
    em = fitting_em(text, em, right - left)
    draw_text(
        image, text, (left + right - text_width(text, em)) / 2, (top + bottom) / 2, em, colour
    )


def _runs(text: str) -> list[tuple[str, str]]:
    """Stretches of text in one font, and each of accents alone or of none."""
    runs = groupby(text, lambda letter: (_file_with(letter), _is_accent(letter)))
    return [(file, "".join(run)) for (file, _), run in runs if file]


def _is_accent(letter: str) -> bool:
    """Whether it belongs over or under the middle of a letter. The basic layout cannot tell."""
    return combining(letter) in (BELOW, ABOVE)


@cache
def _file_with(letter: str) -> str | None:
    # A character that one of these fonts lacks is drawn as nothing.
    for file in FILES:
        if letter.isspace() or _font(file, 32).getmask(letter).getbbox():
            return file
    return None


@lru_cache(maxsize=16)
def _font(file: str, em: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the one that needs no system library.
    return ImageFont.truetype(FONTS / file, em, layout_engine=ImageFont.Layout.BASIC)

"""A sheet of stills: a column for each sound, a row for each view, and the words above."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PIL import Image

from mimika.errors import MimikaError
from mimika.face.head import Head
from mimika.motion.curves import Motion
from mimika.motion.stills import fullest_moments
from mimika.render.cues import cue_levels, draw_cues
from mimika.render.fonts import MARKER, NIGHT, draw_centred, lacking
from mimika.render.shot import Shot
from mimika.render.signs import draw_legend
from mimika.speech.paging import written_words
from mimika.speech.timeline import Phone, Speech, Word

MAX_SOUNDS = 120
MAX_PIXELS = 80_000_000
"""In all the pictures together. Viewers refuse much more."""
MOMENTS = 16
"""The pictures of a motion that has no sounds."""
USUAL_WIDTH = 2700
"""Pixels, past which the sounds go on in a new row."""

LABEL_SHARE = 0.2
"""The height of a label's band, over the shorter side of a picture."""
EM_SHARE = 0.62
GUTTER_SHARE = 0.12
"""Font size and gutter, over the height of a label's band."""

Column = tuple[Phone, Word | None]


@dataclass(frozen=True, slots=True)
class _Grid:
    """Sizes in pixels."""

    width: int
    height: int
    views: int

    @property
    def label(self) -> int:
        return round(LABEL_SHARE * min(self.width, self.height))

    @property
    def gutter(self) -> int:
        return math.ceil(GUTTER_SHARE * self.label)

    @property
    def row_height(self) -> int:
        """A row has its words, its pictures and its sounds."""
        return 2 * self.label + self.views * (self.height + self.gutter) + self.gutter

    def left(self, column: int) -> int:
        return self.gutter + column * (self.width + self.gutter)


def check_sheet(speech: Speech, views: Sequence[str], size: tuple[int, int]) -> None:
    count = len(speech.phones) or MOMENTS
    if count > MAX_SOUNDS:
        raise MimikaError(f"a .png sheet shows up to {MAX_SOUNDS} sounds, not {count}")
    if count * len(views) * math.prod(size) > MAX_PIXELS:
        raise MimikaError(
            f"a .png sheet of {count * len(views)} pictures of {size[0]}x{size[1]} would be over "
            f"{MAX_PIXELS // 10**6} million pixels: choose a smaller size"
        )


def draw_sheet(
    head: Head,
    motion: Motion,
    speech: Speech,
    *,
    views: Sequence[str],
    size: tuple[int, int],
    cues: bool = False,
    lang: str = "en",
) -> Image.Image:
    """Each phone of `speech` at its fullest, in pictures of `size`, labelled in IPA."""
    grid = _Grid(*size, len(views))
    if speech.phones:
        stills = fullest_moments(motion, speech.phones)
    else:
        speech, stills = _moments(motion)
    rows = _rows(speech, max(USUAL_WIDTH // grid.width, 1))
    top = grid.label if cues else 0
    width = grid.left(max(map(len, rows)))
    sheet = Image.new("RGB", (width, top + len(rows) * grid.row_height), NIGHT)
    if cues:
        sheet.paste(draw_legend(width, top, lang))

    shots = [Shot(head, view, *size) for view in views]
    moments = zip(head.poses(stills), cue_levels(stills), strict=True)
    for row in rows:
        _label(sheet, row, grid, top)
        for column in range(len(row)):
            pose, levels = next(moments)
            for index, shot in enumerate(shots):
                picture = shot.draw(pose)
                if cues:
                    draw_cues(picture, shot, pose, levels, time=0)
                y = top + grid.label + grid.gutter + index * (grid.height + grid.gutter)
                sheet.paste(Image.fromarray(picture), (grid.left(column), y))
        top += grid.row_height
    return sheet


def _moments(motion: Motion) -> tuple[Speech, Motion]:
    """Frames that are spread evenly, each labelled with its time."""
    frames = np.linspace(0, len(motion) - 1, min(MOMENTS, len(motion))).round().astype(int)
    labels = tuple(Phone(f"{time:.2f} s", time, time) for time in frames / motion.fps)
    return Speech(labels, (), 0), Motion(motion.fps, motion.channels, motion.values[frames])


def _rows(speech: Speech, longest: int) -> list[list[Column]]:
    """Each phone with its word. A word is split between rows only if no row could hold it."""
    words = written_words(speech) if speech.words else []

    def word_of(phone: Phone) -> Word | None:
        middle = (phone.start + phone.end) / 2
        return next((word for word in words if word.start <= middle < word.end), None)

    rows: list[list[Column]] = []
    for word, phones in groupby(speech.phones, word_of):
        columns = [(phone, word) for phone in phones]
        if rows and len(rows[-1]) + len(columns) <= longest:
            rows[-1] += columns
        else:
            even = math.ceil(len(columns) / math.ceil(len(columns) / longest))
            rows += [columns[first : first + even] for first in range(0, len(columns), even)]
    return rows


def _label(sheet: Image.Image, row: list[Column], grid: _Grid, top: int) -> None:
    """Write each word over a rule that spans its sounds, and each sound under its pictures."""
    em = round(EM_SHARE * grid.label)
    rule, bottom = top + grid.label, top + grid.row_height
    column = 0
    for word, columns in groupby(row, lambda column: column[1]):
        left = grid.left(column)
        for phone, _ in columns:
            box = grid.left(column), bottom - grid.label, grid.left(column) + grid.width, bottom
            draw_centred(sheet, unicodedata.normalize("NFC", phone.ipa), box, em)
            column += 1
        if word:
            inset = grid.label // 2
            left, right = left + inset, grid.left(column) - grid.gutter - inset
            sheet.paste(MARKER, (left, rule - grid.gutter // 2, right, rule))
            if not lacking(word.text):
                draw_centred(sheet, word.text, (left, top, right, rule), em, MARKER)

"""Captions, in a band of their own under the picture, where they can cover nothing."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from mimika.arrays import Pixels
from mimika.errors import MimikaError
from mimika.render.fonts import (
    CHALK,
    MARKER,
    NIGHT,
    OVERSAMPLING,
    draw_text,
    fitting_em,
    lacking,
    text_width,
)
from mimika.speech.paging import Line, gaps, paginate, written_words
from mimika.speech.timeline import Speech, Word

EMS_HIGH, EMS_WIDE = 17, 16
"""The frame is at least this many font sizes high and wide."""
LINE_HEIGHT, MARK_HEIGHT = 1.4, 1.34
MARGIN = 0.18
"""Ems above and below the lines, and on either side of a marked word."""
SIDE_MARGIN = 0.6
WORD_SPACE = 0.36
"""Ems. Wider than the font's own space, so that the mark clears its neighbours."""
MARK_HOLD = 0.15
"""Seconds that a word stays marked when no other follows, so that the mark does not flash."""


def check_script(speech: Speech) -> None:
    for word in written_words(speech):
        if letters := lacking(word.text):
            raise MimikaError(
                f"cannot draw {letters[0]!r} of {word.text!r}: captions come in Latin, Greek, "
                "Cyrillic, Chinese, Japanese and IPA; a .vtt file takes any script"
            )


class Captions:
    """The band under frames of a given (width, height). It is as high as its fullest page."""

    def __init__(self, speech: Speech, size: tuple[int, int]) -> None:
        self._width, height = size
        self._em = max(1, min(height // EMS_HIGH, self._width // EMS_WIDE))
        self._room = self._width - 2 * SIDE_MARGIN * self._em
        self._pages = paginate(
            written_words(speech),
            speech.duration,
            fits=lambda line: _line_width(line, self._em) <= self._room,
        )
        lines = max((len(page.lines) for page in self._pages), default=0)
        self.height = round((lines * LINE_HEIGHT + 2 * MARGIN) * self._em)
        self._draw = lru_cache(maxsize=1)(self._draw_page)

    def band(self, time: float) -> Pixels:
        """The (height, width, 3) band at `time`. It is drawn again only when it changes."""
        if not self._pages:
            return self._draw((), None)
        # The nearest page stays up through a pause, and before and after the speech.
        page = self._pages[max(bisect_right(self._pages, time, key=lambda p: p.start) - 1, 0)]
        spoken = (w for line in page.lines for w in line if w.start <= time < w.end + MARK_HOLD)
        return self._draw(page.lines, max(spoken, key=lambda word: word.start, default=None))

    def _draw_page(self, lines: tuple[Line, ...], marked: Word | None) -> Pixels:
        image = Image.new("RGB", (self._width, self.height), NIGHT)
        for row, line in enumerate(lines):
            middle = self.height / 2 + (row - (len(lines) - 1) / 2) * LINE_HEIGHT * self._em
            self._draw_line(image, line, middle, marked)
        return np.asarray(image)

    def _draw_line(self, image: Image.Image, line: Line, y: float, marked: Word | None) -> None:
        # Only a word that is too long for a line of its own makes the letters smaller.
        em = fitting_em(line[0].text, self._em, self._room)
        x = (self._width - _line_width(line, em)) / 2
        for word, space in zip(line, _spaces(line), strict=True):
            x += space * em
            width = text_width(word.text, em)
            if word is marked:
                _draw_mark(image, x - MARGIN * em, y, width + 2 * MARGIN * em, MARK_HEIGHT * em)
            draw_text(image, word.text, x, y, em, NIGHT if word is marked else CHALK)
            x += width


def _spaces(line: Sequence[Word]) -> list[float]:
    """Ems before each word. Even Chinese words stand a little apart, to leave room for the mark."""
    return [0, *(WORD_SPACE if gap else MARGIN for gap in gaps(line)[1:])]


def _line_width(line: Sequence[Word], em: int) -> float:
    return sum(text_width(word.text, em) for word in line) + sum(_spaces(line)) * em


def _draw_mark(image: Image.Image, left: float, middle: float, width: float, height: float) -> None:
    """A rounded patch, on which the word is dark: it stands out without its colour too."""
    mask = Image.new("L", (OVERSAMPLING * max(round(width), 1), OVERSAMPLING * round(height)))
    ImageDraw.Draw(mask).rounded_rectangle(
        (0, 0, mask.width - 1, mask.height - 1), radius=mask.height // 5, fill=255
    )
    image.paste(MARKER, (round(left), round(middle - height / 2)), mask.reduce(OVERSAMPLING))

"""WebVTT subtitles, with the time of each word."""

import html
from collections.abc import Sequence
from pathlib import Path
from unicodedata import east_asian_width

from mimika.speech.paging import Page, gaps, line_text, paginate, written_words
from mimika.speech.timeline import Speech, Word

COLUMNS = 42
"""The usual length of a subtitle's line. A Chinese character takes two."""


def write(speech: Speech, path: Path) -> None:
    pages = paginate(written_words(speech), speech.duration, fits=_fits)
    blocks = ["WEBVTT", *map(_cue, pages)]
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8", newline="\n")


def _fits(words: Sequence[Word]) -> bool:
    text = line_text(words)
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text) <= COLUMNS


def _cue(page: Page) -> str:
    start = latest = round(page.start * 1000)
    end = max(round(page.end * 1000), start + 1)
    rows = [f"{_timestamp(start)} --> {_timestamp(end)}"]
    for line in page.lines:
        row = ""
        for gap, word in zip(gaps(line), line, strict=True):
            row += gap
            # The standard wants each timestamp after the one before, and inside the cue.
            if latest < (onset := round(word.start * 1000)) < end:
                row += f"<{_timestamp(onset)}>"
                latest = onset
            row += html.escape(word.text, quote=False)
        rows.append(row)
    return "\n".join(rows)


def _timestamp(milliseconds: int) -> str:
    minutes, milliseconds = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

"""A table as people save it: with any separator, and with titles, notes and empty rows."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from mimika.errors import MimikaError
from mimika.formats.reading import MAX_FRAMES, NOTE

SEPARATORS = "\t;|,"
SENTENCE_END = re.compile(r"[.?!…。？！][\"”»]?\s*$")
FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*(?:(?:[-–•·*]|\d{1,3}[.)])[ \t]+|\d{1,3}、)", re.MULTILINE)
_HEADER_WITHIN = 50  # lines
_LONGEST_HEADER = 10_000  # characters

IsHeader = Callable[[Sequence[str]], bool]


def rows(text: str, is_header: IsHeader, usual: str = "") -> Iterator[tuple[int, list[str]]]:
    """The header and each row under it, with its line.

    With no header it gives every row, parted by `usual`, or else as the first line seems to be.
    """
    lines = text.split("\n", MAX_FRAMES + _HEADER_WITHIN)
    if "\n" in lines[-1]:
        raise MimikaError(f"line {len(lines)}: there are over {MAX_FRAMES:,} rows")
    start, separator = _find_header(lines[:_HEADER_WITHIN], is_header, usual)
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    # A cell in quotes may hold line ends.
    reader, above = read(f"{line}\n" for line in islice(lines, start, None)), start
    try:
        for row in reader:
            end = start + reader.line_num
            if end > above + 1:
                _check_quotes(read(lines[above:end], strict=True))
            if any(map(str.strip, row)) and not NOTE.match(row[0]):
                yield above + 1, row
            above = end
    except csv.Error as error:
        raise MimikaError(f"line {above + 1}: {error}") from None


def _check_quotes(strict_reader: Iterator[list[str]]) -> None:
    """A stray quote would swallow the rows under it."""
    try:
        next(strict_reader)
    except csv.Error:
        raise csv.Error("a quote opens a cell, and none closes it") from None


def without_bullets(text: str) -> str:
    """A list less its bullets or numbers, if most of its lines have them."""
    lines = [line for line in text.split("\n") if line.strip() and not NOTE.match(line)]
    most = sum(bool(_BULLET.match(line)) for line in lines) > len(lines) / 2
    return _BULLET.sub("", text) if most else text


def named(header: Sequence[str], row: Sequence[str]) -> dict[str, str]:
    """The cells of a row that are not empty, by their columns' names in lower case."""
    cells = [cell.strip() for cell in row]
    if any(cells[len(header) :]):
        raise MimikaError("the row has more cells than there are columns")
    return {name: cell for name, cell in zip(columns(header), cells, strict=False) if cell}


def columns(header: Sequence[str]) -> list[str]:
    return [name.strip().lower() for name in header]


def _find_header(lines: Sequence[str], is_header: IsHeader, usual: str) -> tuple[int, str]:
    for index, line in enumerate(lines):
        for separator in SEPARATORS:
            reader = csv.reader(
                [line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True
            )
            if (names := next(reader, [])) and is_header(names) and not NOTE.match(names[0]):
                return index, separator
    first = next((line for line in lines if line.strip() and not NOTE.match(line)), "")
    separator = usual or next((s for s in SEPARATORS if s in first), ",")
    return int(first.startswith("sep=")), separator

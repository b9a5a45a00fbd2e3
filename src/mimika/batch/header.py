"""Find the header of a manifest, or give a plain list the one that it lacks."""

import re
from collections.abc import Sequence

from mimika.batch.rows import OPTIONS
from mimika.errors import MimikaError
from mimika.formats import table
from mimika.formats.headings import meaning
from mimika.formats.reading import NOTE

SOURCES = ("text", "audio", "text_file")
_KNOWN = frozenset(("name", "topic", *OPTIONS))
_LISTS = (".txt", ".csv", ".tsv")
_LONGEST_TITLE = 2  # lines
_COMMA_IN_PROSE = re.compile(r",(?= )|(?<=\d),(?=\d)")


def from_header(text: str, suffix: str) -> list[tuple[int, list[str]]]:
    """The line and the cells of the header, and of each row under it."""
    text = table.FENCE.sub("", text)
    return _table(text) or _plain_list(text, suffix)


def _table(text: str) -> list[tuple[int, list[str]]]:
    """The header and the rows under it. Nothing, if there is no header."""
    if _is_sure_header(next(table.rows(text, _is_sure_header), (1, []))[1]):
        return list(table.rows(text, _is_sure_header))
    # "Word" may be an item of a list, so it heads one only at the top, or apart from a title.
    line, first = next(table.rows(text, _is_header), (1, []))
    above = [each.strip(f" {table.SEPARATORS}") for each in text.split("\n", line)[: line - 1]]
    title = [each for each in above if each and not NOTE.match(each) and each[:4] != "sep="]
    at_top = not title or (len(title) <= _LONGEST_TITLE and not above[-1])
    if not (_is_header(first) and at_top):
        return []
    may_be_title = not _is_parted(first) and _written(first)[0] not in SOURCES
    if may_be_title and _has_columns(text, prose=True):
        return []
    return list(table.rows(text, _is_header))


def _plain_list(text: str, suffix: str) -> list[tuple[int, list[str]]]:
    """A text from each line, under the header that the file lacks."""
    text = table.without_bullets(text)
    lines = [
        (line, [item])
        for line, cells in table.rows(text, lambda _: False, "\t")
        if (item := " ".join(cells).rstrip(f" {table.SEPARATORS}"))
    ]
    if not lines or suffix not in _LISTS or _has_columns(text, prose=suffix == ".txt"):
        raise MimikaError(
            f"line {lines[0][0] if lines else 1}: expected a header such as name,text,audio,lang;"
            " for sentences with commas, the header text is enough"
        )
    return [(0, ["text"]), *lines]


def _has_columns(text: str, *, prose: bool) -> bool:
    """Whether a file with no header is a table even so, as when its header is mistyped."""
    for separator in table.SEPARATORS:
        rows = [cells for _, cells in table.rows(text, lambda _: False, separator)]
        if any(
            _may_head(cells) and _KNOWN.intersection(columns_of(cells))
            for cells in rows[: _LONGEST_TITLE + 1]
        ):
            return True
        if prose and separator == ",":
            bare = _COMMA_IN_PROSE.sub("", text)
            rows = [cells for _, cells in table.rows(bare, lambda _: False, separator)]
        if any(map(_may_head, rows[:1])) or sum(map(_is_parted, rows)) > len(rows) / 2:
            return True
    return False


def _is_parted(cells: Sequence[str]) -> bool:
    return sum(bool(cell.strip()) for cell in cells) > 1


def _may_head(cells: Sequence[str]) -> bool:
    return _is_parted(cells) and not table.SENTENCE_END.search(cells[-1])


def _written(header: Sequence[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", name.lstrip("-")) for name in table.columns(header)]


def columns_of(header: Sequence[str]) -> list[str]:
    """Mimika's own name for a column wins: beside `text`, `word` is no second one."""
    names = _written(header)
    return [name if meaning(name) in names else meaning(name) for name in names]


def _is_header(cells: Sequence[str]) -> bool:
    is_sentence = bool(cells) and table.SENTENCE_END.search(cells[-1])
    return not is_sentence and any(name in SOURCES for name in columns_of(cells))


def _is_sure_header(cells: Sequence[str]) -> bool:
    """Whether a row is the header wherever it stands."""
    columns = columns_of(cells)
    if len(_KNOWN.intersection(columns)) > 1:
        return any(name in SOURCES for name in columns)
    return _may_head(cells) and any(name in SOURCES for name in _written(cells))

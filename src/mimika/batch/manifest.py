"""Rows from a table, as a spreadsheet saves it, or from a plain list."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from mimika.batch.names import name_from
from mimika.batch.rows import OPTIONS, Row, read_option
from mimika.errors import BatchWarning, MimikaError
from mimika.formats import table
from mimika.formats.headings import meaning
from mimika.formats.reading import NOTE, naming
from mimika.formats.text import read_text

SOURCES = ("text", "audio", "text_file")
_KNOWN = frozenset(("name", "topic", *OPTIONS))
_LISTS = (".txt", ".csv", ".tsv")
_LONGEST_TITLE = 2  # lines
_COMMA_IN_PROSE = re.compile(r",(?= )|(?<=\d),(?=\d)")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def read_manifest(path: Path) -> list[Row]:
    """A fault in one row stays with that row. One in the table raises `MimikaError`."""
    if path.suffix.lower() in _WORKBOOKS:
        raise MimikaError(f'{path} is a workbook: save its sheet as "CSV UTF-8"')
    text = table.FENCE.sub("", read_text(path))
    with naming(path):
        (line, header), *lines = _table(text) or _plain_list(text, path.suffix.lower())
        columns = _columns(header)
        if twice := [name for name in ("name", *OPTIONS) if columns.count(name) > 1]:
            raise MimikaError(f"line {line}: there are two columns for {twice[0]}")
    if len(header) > 1:  # tables that were joined repeat it
        lines = [(line, cells) for line, cells in lines if cells != header]
    rows = [_row(line, columns, cells, path.parent) for line, cells in lines]
    if not rows:
        raise MimikaError(f"{path} has no rows under its header")
    unread = [
        repr(header[index].strip()) if name else f"number {index + 1}"
        for index, name in enumerate(columns)
        if name not in ("name", *OPTIONS)
        and any("".join(c[index : index + 1]).strip() for _, c in lines)
    ]
    if unread:
        left = f"{path}: these columns are not options, and are left out: {', '.join(unread)}"
        warnings.warn(left, BatchWarning, stacklevel=2)
    return rows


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
            _may_head(cells) and _KNOWN.intersection(_columns(cells))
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


def _columns(header: Sequence[str]) -> list[str]:
    """Mimika's own name for a column wins: beside `text`, `word` is no second one."""
    names = _written(header)
    return [name if meaning(name) in names else meaning(name) for name in names]


def _is_header(cells: Sequence[str]) -> bool:
    is_sentence = bool(cells) and table.SENTENCE_END.search(cells[-1])
    return not is_sentence and any(name in SOURCES for name in _columns(cells))


def _is_sure_header(cells: Sequence[str]) -> bool:
    """Whether a row is the header wherever it stands."""
    columns = _columns(cells)
    if len(_KNOWN.intersection(columns)) > 1:
        return any(name in SOURCES for name in columns)
    return _may_head(cells) and any(name in SOURCES for name in _written(cells))


def _row(line: int, columns: Sequence[str], row: Sequence[str], folder: Path) -> Row:
    cells, options, faults = table.named(columns, row[: len(columns)]), {}, []
    if any(map(str.strip, row[len(columns) :])):
        faults.append("the row has more cells than there are columns: put its text in quotes")
    for column in filter(OPTIONS.__contains__, cells):
        try:
            options[column] = read_option(column, cells[column], folder)
        except MimikaError as error:
            faults.append(str(error))
    file = options.get("audio") or options.get("text_file")
    name = cells.get("name") or name_from(file.stem if file else cells.get("text", ""))
    return Row(f"line {line}", name, options, next(iter(faults), ""))

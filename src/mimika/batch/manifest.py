"""Rows from a table, as a spreadsheet saves it, or from a plain list."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from mimika.batch.header import columns_of, from_header
from mimika.batch.names import name_from
from mimika.batch.rows import OPTIONS, Row, read_option
from mimika.errors import BatchWarning, MimikaError
from mimika.formats import table
from mimika.formats.reading import naming
from mimika.formats.text import read_text

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def read_manifest(path: Path) -> list[Row]:
    """A fault in one row stays with that row. One in the table raises `MimikaError`."""
    if path.suffix.lower() in _WORKBOOKS:
        raise MimikaError(f'{path} is a workbook: save its sheet as "CSV UTF-8"')
    text = read_text(path)
    with naming(path):
        (line, header), *lines = from_header(text, path.suffix.lower())
        columns = columns_of(header)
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

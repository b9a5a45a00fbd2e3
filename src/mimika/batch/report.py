"""What became of each row, as Python objects and as a table for a spreadsheet."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from mimika.errors import MimikaError
from mimika.formats.outputs import atomically

NAME = PurePosixPath("batch-report.csv")
_COLUMNS = ("row", "name", "status", "file", "message")
_HEADER = ",".join(_COLUMNS).encode("utf-8-sig") + b"\r\n"
_FORMULA = tuple("=+-@＝＋－＠")

Status = Literal["made", "up to date", "failed"]


@dataclass(frozen=True, slots=True)
class Result:
    row: str
    """Its line in the manifest, as "line 3", or its recording in the folder."""
    name: str
    status: Status
    file: Path | None = None
    """None if it failed."""
    message: str = ""
    """Why it failed, or its warnings."""


@dataclass(frozen=True, slots=True)
class Report:
    results: tuple[Result, ...]
    """In the order of the rows."""
    path: Path
    """The same as a CSV file."""

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.status == "failed"]


def clear_report(out: Path, *, overwrite: bool) -> None:
    """The last batch's report would mislead if this one were stopped."""
    path = out / NAME
    if path.exists() and not overwrite and not _is_report(path):
        raise MimikaError(f"'{path}' is there, and is no report: move it, or give --overwrite")
    path.unlink(missing_ok=True)


def write_report(results: Sequence[Result], out: Path) -> Report:
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    with (
        atomically(out / NAME) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        file.write(_HEADER.decode("utf-8-sig"))
        for each in results:
            made = each.file.relative_to(out).as_posix() if each.file else ""
            cells = each.row, each.name, each.status, made, each.message
            csv.writer(file, quoting=csv.QUOTE_ALL).writerow(map(_inert, cells))
    return Report(tuple(results), out / NAME)


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_HEADER)) == _HEADER


def _inert(cell: str) -> str:
    """Text that no spreadsheet runs, even one that parts its columns at semicolons."""
    pieces = " ".join(cell.split()).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(_FORMULA) else p for p in pieces)

"""What a batch is asked for: rows of options, each read from a cell or given as a default."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

from mimika.errors import MimikaError, nearest
from mimika.formats.heads import is_built_in
from mimika.formats.registry import FORMATS, Format, named_format
from mimika.formats.text import numeral

# A spreadsheet writes TRUE and FALSE in its own language.
_YES = (
    "yes",
    "y",
    "true",
    "on",
    "1",
    "x",
    "sim",
    "verdadeiro",
    "igen",
    "igaz",
    "так",
    "істина",
    "是",
)
_NO = ("no", "n", "false", "off", "0", "-", "não", "falso", "nem", "hamis", "ні", "хибність", "否")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[^\W\d_][\w/]+[!?])|Err:\d{3}")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Where the user finds it: "line 3", or the name of a recording."""
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    """Keywords of `say`, `sync` and `save`, with `audio` and `text_file`. A file is a `Path`."""
    fault: str = ""
    """Why it cannot be made. Its files are still inputs, which no other row may write over."""
    note: str = ""


def read_option(name: str, value: object, folder: Path) -> Any:
    """An option's value from its text. Paths start at `folder`."""
    if name not in OPTIONS:
        raise MimikaError(f"unknown option {name!r}: did you mean {nearest(name, OPTIONS)}?")
    if isinstance(value, os.PathLike):
        return Path(value).absolute()
    if not isinstance(value, str):
        return value
    if _SPREADSHEET_ERROR.fullmatch(value):
        raise MimikaError(f"{name} holds the spreadsheet's error {value}")
    try:
        return OPTIONS[name](value, folder)
    except ValueError as error:
        raise MimikaError(f"{name} must be {error}, not {value[:40]!r}") from None


def read_format(text: str) -> Format:
    """An extension, a format's name, or both, as in "rhubarb.json"."""
    both = (each for each in FORMATS if f"{each.name}{each.extension}" == text.lower())
    return next(both, None) or named_format(text)


def _text(cell: str, _: Path) -> str:
    return cell


def _switch(cell: str, _: Path) -> bool:
    if cell.lower() not in (*_YES, *_NO):
        raise ValueError("yes or no")
    return cell.lower() in _YES


def _number(cell: str, _: Path) -> float:
    try:
        return float(numeral(normalize("NFKC", cell)))
    except ValueError:
        raise ValueError("a number") from None


def _whole(cell: str, _: Path) -> int:
    if not (
        match := re.fullmatch(r"([-+]?\d{1,30})(?:\.0{1,2})?", numeral(normalize("NFKC", cell)))
    ):
        raise ValueError("a whole number")
    return int(match[1])


def _file(cell: str, folder: Path) -> Path:
    if "\0" in cell:
        raise ValueError("the name of a file")
    return (folder / cell.replace("\\", "/")).absolute()


def _head(cell: str, folder: Path) -> str | Path:
    return cell if is_built_in(cell) or "." not in cell else _file(cell, folder)


def _model(cell: str, folder: Path) -> str | Path:
    """A file or a folder if there is one, and else a name on the hub."""
    path = _file(cell, folder)
    return path if os.path.exists(path) else cell  # noqa: PTH110 (it takes any name, however long)


OPTIONS: dict[str, Callable[[str, Path], object]] = {
    **dict.fromkeys(("text", "lang", "emotion", "clarity", "view", "size", "format"), _text),
    **dict.fromkeys(("signing", "live", "transcribe", "still", "cues", "captions"), _switch),
    **dict.fromkeys(("audio", "text_file", "speaker"), _file),
    **dict.fromkeys(("voice", "whisper"), _model),
    **dict.fromkeys(("fps", "speed"), _number),
    "seed": _whole,
    "head": _head,
}
"""How the cell of each column is read."""

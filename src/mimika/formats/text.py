"""A user's text file."""

import json
import math
from pathlib import Path

from mimika.errors import MimikaError

MAX_BYTES = 100_000_000
"""Several times the TextGrid of a six-hour recording."""


def read_text(path: Path, *, lenient: bool = False) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with no byte-order mark and "\\n" line ends.

    Older code pages cannot be told apart with certainty, and a wrong guess would be spoken as wrong
    sounds, so they raise `MimikaError`, as an unreadable file does. `lenient` is for files of
    numbers, whose names and comments may be in any code page.
    """
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(MAX_BYTES + 1), path, lenient=lenient)
    except OSError as error:
        raise MimikaError(f"cannot read {path}: {error.strerror}") from None


def decode(data: bytes, path: Path, *, lenient: bool) -> str:
    """As `read_text`, for bytes that came from `path`."""
    if len(data) > MAX_BYTES:
        raise MimikaError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    try:
        text = data.decode(json.detect_encoding(data), "replace" if lenient else "strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        form = '"CSV UTF-8" in Excel' if Path(path).suffix.lower() == ".csv" else "UTF-8"
        raise MimikaError(f"{path}, line {line}: not Unicode text; save it as {form}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def numeral(text: str) -> str:
    """Numbers as `float` takes them, from a text with decimal commas or typeset minus signs."""
    return text.replace(",", ".").replace("−", "-")


def to_number(text: str) -> float:
    """One such number. Anything else gives NaN, which no check of a range lets by."""
    try:
        return float(numeral(text))
    except ValueError:
        return math.nan

"""A user's JSON, with the line of whatever is wrong in it."""

import json
import re
from itertools import islice
from typing import Any

from mimika.errors import MimikaError
from mimika.formats.reading import MAX_FRAMES

MAX_DEPTH = 64
MAX_GROUPS = 4 * MAX_FRAMES
"""Lists and objects. Audio2Face can write some for each frame beside its weights."""


class Document:
    """A JSON object, whose keys are all in lower case."""

    def __init__(self, text: str) -> None:
        self.text = text
        if text.count("[") + text.count("{") > MAX_GROUPS:
            raise MimikaError(f"line 1: there are over {MAX_GROUPS:,} lists and objects")
        try:
            found = json.loads(text, parse_int=float, object_pairs_hook=self._object)
        except json.JSONDecodeError as error:
            raise MimikaError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
        except RecursionError:
            raise MimikaError(f"line {self._too_deep()}: the JSON is nested too deep") from None
        if not isinstance(found, dict):
            raise MimikaError("line 1: the JSON must be one object, in braces")
        self.fields: dict[str, Any] = found

    def line(self, key: str, item: int | None = None) -> int:
        """The line of a key, or of the list or object that is an item of its list."""
        found = re.search(rf'"\s*{re.escape(key)}\s*"\s*:\s*\[?', self.text, re.IGNORECASE)
        place = found.start() if found else 0
        if found and item is not None:
            openings = re.compile(r"[\[{]").finditer(self.text, found.end())
            place = next(islice(openings, item, None), found).start()
        return self.text.count("\n", 0, place) + 1

    def fault(self, key: str, what: str, item: int | None = None) -> MimikaError:
        return MimikaError(f"line {self.line(key, item)}: {what}")

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in pairs:
            if (
                first := fields.setdefault(key.strip().lower(), value)
            ) is not value and first != value:
                raise self.fault(key, f"{key[:40]!r} has two values")
        return fields

    def _too_deep(self) -> int:
        depth = place = 0
        for bracket in re.finditer(r"[\[\]{}]", self.text):
            depth, place = depth + (1 if bracket[0] in "[{" else -1), bracket.start()
            if depth > MAX_DEPTH:
                break
        return self.text.count("\n", 0, place) + 1


def number(value: object) -> float:
    """A number, quoted or not. Anything else gives NaN, which no check of a range lets by."""
    try:
        return float(value) if isinstance(value, float | str) else float("nan")
    except ValueError:
        return float("nan")

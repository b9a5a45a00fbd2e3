"""A text with its marks set apart, and the words that each mark covers."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

from mimika.errors import MimikaError
from mimika.speech.timeline import Word

READINGS = ("phoneme", "sub")
"""The elements that say how a word is pronounced."""


@dataclass(frozen=True, slots=True)
class Mark:
    """One element of a marked text."""

    element: str
    start: int
    end: int
    """The characters of the plain text that it covers. An empty element covers none."""
    name: str = ""
    """Which emotion, marker, muscle or direction; or what to say in place of the covered text."""
    strength: float = 1.0
    speed: float = 1.0
    seconds: float | None = None
    paused: tuple[float, float] = (0.0, 0.0)
    """Seconds of all the pauses that are written before its start, and before its end."""
    line: int = 1


@dataclass(frozen=True, slots=True)
class Marked:
    """Clean plain text, and its marks in the order in which they open."""

    text: str
    marks: tuple[Mark, ...] = ()
    lang: str | None = None
    """The language that the text names for itself."""

    def of(self, *elements: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.element in elements]


class Places:
    """Where the words of a text lie in it. Gap `i` comes before word `i`."""

    def __init__(self, text: str, spans: Iterable[tuple[int, int]]) -> None:
        # Punctuation does not count, so it is all the same which side of a mark it stands on.
        letters = re.compile(r"[^\W_](?:.*[^\W_])?|(?<!\S)\S(?=\s*$)", re.DOTALL)
        self._firsts, self._lasts = [], []
        for start, end in spans:
            match = letters.search(text, start, end)
            self._firsts.append(match.start() if match else start)
            self._lasts.append(match.end() - 1 if match else start)

    @classmethod
    def of(cls, text: str, words: Sequence[Word]) -> "Places":
        """For the words that were said of a text. A recording may lack some."""
        solid = [index for index, letter in enumerate(text) if not letter.isspace()]
        spans = ((word.offset, word.offset + _size(word.text) - 1) for word in words)
        return cls(text, ((solid[first], solid[last] + 1) for first, last in spans))

    def gap(self, position: int) -> int:
        return bisect_left(self._firsts, position)

    def words(self, mark: Mark) -> range:
        """The words with a letter inside a mark. If none, the range is empty, at the mark's gap."""
        stop = self.gap(mark.end)
        return range(bisect_left(self._lasts, mark.start) if mark.end > mark.start else stop, stop)

    def pauses(self, marked: Marked) -> dict[int, tuple[float, float]]:
        """For each gap with a written pause, the seconds of all pauses up to its start and end."""
        pauses: dict[int, tuple[float, float]] = {}
        for mark in marked.of("break"):
            gap = self.gap(mark.start)
            pauses[gap] = pauses.get(gap, mark.paused)[0], mark.paused[1]
        return pauses


def offsets(written: Iterable[str]) -> list[int]:
    """The `Word.offset` of each of a text's written words."""
    return list(accumulate(map(_size, written), initial=0))[:-1]


def _size(written: str) -> int:
    return len(written) - written.count(" ")


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Put the line's number in front of any `MimikaError`."""
    try:
        yield
    except MimikaError as error:
        raise MimikaError(f"line {line}: {error}") from None

"""Words into the lines and pages of captions, whether drawn or written to a subtitle file."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from mimika.speech.timeline import Speech, Word

LINES_ON_A_PAGE = 2
LONG_PAUSE = 1.5
"""Seconds of silence that end a page. A page also stays up this long after its last word."""
LEAD = 0.3
"""Seconds by which a page comes before its first word, so that the eye can reach the lips."""
CLAUSE_BONUS = 0.3
"""The share of their length by which two lines may be more uneven, to break at a comma."""

SENTENCE_END = re.compile(r"[.!?…。！？]\W*$")
CLAUSE_END = re.compile(r"[,;:，、；：—]\W*$")
UNSPACED = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
"""Chinese and Japanese, which are written without spaces."""

Line = tuple[Word, ...]
Fits = Callable[[Sequence[Word]], bool]
"""Whether some words fit on one line."""


@dataclass(frozen=True, slots=True)
class Page:
    """The lines that are on show from `start` to `end`, in seconds."""

    lines: tuple[Line, ...]
    start: float
    end: float


def written_words(speech: Speech) -> list[Word]:
    """The words to show, each on one line. Speech that names no words shows its phones."""
    words = speech.words or [Word(phone.ipa, phone.start, phone.end) for phone in speech.phones]
    return [
        replace(word, text=unicodedata.normalize("NFC", " ".join(word.text.split())))
        for word in words
    ]


def gaps(line: Sequence[Word]) -> list[str]:
    """What stands before each word of a line: a space, or nothing."""
    return [""] + [
        "" if UNSPACED.search(before.text[-1:] + after.text[:1]) else " "
        for before, after in pairwise(line)
    ]


def line_text(line: Sequence[Word]) -> str:
    return "".join(gap + word.text for gap, word in zip(gaps(line), line, strict=True))


def paginate(words: Sequence[Word], duration: float, *, fits: Fits) -> list[Page]:
    """Lay out words as pages that never overlap."""
    groups = [lines for sentence in _sentences(words) for lines in _fill(sentence, fits)]
    pages: list[Page] = []
    for index, lines in enumerate(groups):
        first, last = lines[0][0], lines[-1][-1]
        following = groups[index + 1][0][0].start - LEAD if index + 1 < len(groups) else duration
        start = max(first.start - LEAD, pages[-1].end if pages else 0.0)
        pages.append(Page(lines, start, max(last.end, min(last.end + LONG_PAUSE, following))))
    return pages


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for index, (word, following) in enumerate(pairwise(words), start=1):
        # "Dr." and "J." are too short to deserve a page.
        ended = SENTENCE_END.search(word.text) and not (
            len(word.text) <= len("Mrs.") and word.text.istitle() and word.text.endswith(".")
        )
        if ended or following.start - word.end > LONG_PAUSE:
            yield words[first:index]
            first = index
    if words:
        yield words[first:]


def _fill(sentence: Sequence[Word], fits: Fits) -> Iterator[tuple[Line, ...]]:
    """A sentence's pages. One that cannot hold the rest ends with a clause, if it has one."""
    first = 0
    while first < len(sentence):
        last = first
        for _ in range(LINES_ON_A_PAGE):
            last = _line_end(sentence, last, fits)
        if last < len(sentence):
            later_half = range((first + last) // 2, last)
            clauses = [i + 1 for i in later_half if CLAUSE_END.search(sentence[i].text)]
            last = max(clauses, default=last)
        yield _balance(tuple(sentence[first:last]), fits)
        first = last


def _line_end(words: Sequence[Word], first: int, fits: Fits) -> int:
    """Where the line that starts at `first` ends. It takes one word, however long."""
    last = min(first + 1, len(words))
    while last < len(words) and fits(words[first : last + 1]):
        last += 1
    return last


def _balance(words: Line, fits: Fits) -> tuple[Line, ...]:
    """One line, or two of about the same length, so that no word is left alone."""
    longest = _line_end(words, 0, fits)
    if longest == len(words):
        return (words,)
    cuts = [longest, *(cut for cut in range(1, longest) if fits(words[cut:]))]

    def awkwardness(cut: int) -> float:
        upper, lower = len(line_text(words[:cut])), len(line_text(words[cut:]))
        at_clause = bool(CLAUSE_END.search(words[cut - 1].text))
        return abs(upper - lower) / (upper + lower + 1) - CLAUSE_BONUS * at_clause

    cut = min(cuts, key=awkwardness)
    return words[:cut], words[cut:]

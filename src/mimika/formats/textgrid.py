"""Praat's TextGrid: timed phones and words, in its long and short text forms."""

import math
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from mimika.errors import MimikaError
from mimika.formats.reading import MAX_SECONDS, naming
from mimika.formats.text import read_text, to_number
from mimika.speech.alphabets import alphabet_of
from mimika.speech.phonetics import features
from mimika.speech.timeline import Phone, Speech, Word

# Both forms hold the same strings and numbers. The long one adds words between them.
_VALUE = re.compile(r'"(?:[^"]+|"")*+"|!.*|\[[^\]\n]{0,20}\]|(?<![\w.])(?:[-+]?\.?\d[^\s"]*)')
_PHONE_TIER = re.compile(
    r"phon(?!.*(?:word|ation))|segment|fonem|\b(?:ipa|mau|arpa(?:bet)?)\b", re.I
)
_WORD_TIER = re.compile(r"word|palavra|\bort\b", re.I)
# What aligners write for a pause or a noise.
_PAUSE = re.compile(
    r"(?i:sil|spn|nsn|pau|epi|h#|silence|pause)(?:_[BEIS])?|sp|SP|ns|NS|\W*|_+|<.*>|\{.+\}|\[.+\]"
)
_OVERLAP = 1e-4  # seconds; a smaller overlap is a program's rounding
_LONGEST_POINT = 0.2  # seconds that a phone marked by a point lasts at most


@dataclass(frozen=True, slots=True)
class _Interval:
    start: float
    end: float
    label: str
    place: str


@dataclass(frozen=True, slots=True)
class _Tier:
    name: str
    intervals: list[_Interval]
    of_points: bool
    line: int


class _Values:
    """The strings and numbers of a TextGrid, in order."""

    def __init__(self, text: str) -> None:
        self._values = self._scan(text)
        self.line = 1

    @staticmethod
    def _scan(text: str) -> Iterator[tuple[int, str]]:
        line, seen = 1, 0
        for match in _VALUE.finditer(text):
            line, seen = line + text.count("\n", seen, match.start()), match.start()
            if match[0][0] not in "![":
                yield line, match[0]

    def _next(self) -> str:
        self.line, value = next(self._values, (self.line, ""))
        if not value:
            raise MimikaError(f"line {self.line}: the file ends too soon")
        return value

    def string(self) -> str:
        value = self._next()
        if value[0] != '"':
            raise MimikaError(f"line {self.line}: expected text in quotes, not {value[:40]}")
        return unicodedata.normalize("NFC", value[1:-1].replace('""', '"').strip())

    def number(self) -> float:
        value = self._next()
        if not math.isfinite(number := to_number(value)):
            raise MimikaError(f"line {self.line}: expected a number, not {value[:40]!r}")
        return number

    def are_spent(self) -> bool:
        self.line, value = next(self._values, (self.line, ""))
        return not value


def _read_tier(values: _Values, origin: float) -> _Tier:
    kind = values.string().lower()
    if kind not in ("intervaltier", "texttier"):
        raise MimikaError(f"line {values.line}: expected a tier, not {kind[:40]!r}")
    name, _, last = values.string(), values.number(), values.number() - origin
    line, intervals = values.line, []
    for _ in range(int(values.number())):
        start, place = values.number() - origin, f"line {values.line}"
        end = values.number() - origin if kind == "intervaltier" else start + _LONGEST_POINT
        intervals.append(_Interval(start, end, values.string(), place))
    if kind == "texttier":
        limits = [*(point.start for point in intervals[1:]), max(last, end) if intervals else 0]
        intervals = [
            replace(p, end=min(p.end, limit)) for p, limit in zip(intervals, limits, strict=False)
        ]
    return _Tier(name, intervals, of_points=kind == "texttier", line=line)


def _in_order(tier: _Tier) -> Iterator[_Interval]:
    """The intervals of a tier that last and are not pauses."""
    reached = 0.0
    for interval in tier.intervals:
        if interval.end < interval.start or interval.start < reached - _OVERLAP:
            raise MimikaError(f"{interval.place}: time runs backwards in the tier {tier.name!r}")
        if interval.end > max(reached, interval.start):
            yield replace(interval, start=max(reached, interval.start))
            reached = interval.end


def _is_pause(label: str) -> bool:
    return bool(_PAUSE.fullmatch(label)) and label not in ("@", "?", "{", "}", "&")  # X-SAMPA


def _phones(tier: _Tier) -> list[Phone]:
    intervals = [interval for interval in _in_order(tier) if not _is_pause(interval.label)]
    if not intervals:
        raise MimikaError(f"line {tier.line}: the tier {tier.name!r} holds no phones")
    read_label = cache(alphabet_of({interval.label for interval in intervals}))
    phones = []
    for interval in intervals:
        try:
            parts = read_label(interval.label)
        except MimikaError as error:
            place = f"{interval.place}, at {interval.start:.3f} s in the tier {tier.name!r}"
            raise MimikaError(f"{place}: {error}") from None
        step = (interval.end - interval.start) / len(parts)
        edges = [*(interval.start + step * index for index in range(len(parts))), interval.end]
        phones += [
            Phone(ipa, edges[k], edges[k + 1], stress) for k, (ipa, stress) in enumerate(parts)
        ]
    if not any(phone.stressed for phone in phones):
        return phones
    # Where some vowels are marked as stressed, the others are not.
    return [
        replace(phone, stressed=bool(phone.stressed))
        if any(sound.syllabic for sound in features(phone.ipa))
        else phone
        for phone in phones
    ]


def _words(tier: _Tier, phones: list[Phone]) -> list[Word]:
    """A label such as "sil" is a pause, unless phones are said during it."""
    middles = [(phone.start + phone.end) / 2 for phone in phones]
    return [
        Word(interval.label, interval.start, interval.end)
        for interval in _in_order(tier)
        if interval.label
        and not (
            _is_pause(interval.label)
            and bisect(middles, interval.start) == bisect(middles, interval.end)
        )
    ]


def _choose(tiers: list[_Tier]) -> tuple[_Tier, _Tier | None]:
    """The tier of phones and the tier of words. Of several speakers, the first is taken."""
    filled = [tier for tier in tiers if not all(_is_pause(each.label) for each in tier.intervals)]
    filled.sort(key=lambda tier: tier.of_points)
    words = [tier for tier in filled if _WORD_TIER.search(tier.name.rpartition(" - ")[2])]
    others = [tier for tier in filled if tier not in words]
    phones = [tier for tier in others if _PHONE_TIER.search(tier.name.rpartition(" - ")[2])]
    if not phones and len(others) != 1:
        names = ", ".join(repr(tier.name[:40]) for tier in filled[:10]) or "none"
        advice = f"name their tier 'phones' (tiers with labels: {names})"
        raise MimikaError(f"line {tiers[0].line if tiers else 1}: no phones found: {advice}")
    chosen = (phones or others)[0]
    speaker = chosen.name.rpartition(" - ")[0]
    return chosen, next((t for t in words if t.name.rpartition(" - ")[0] == speaker), None)


def _parse(text: str) -> Speech:
    if not re.match(r'(?i)[^"]*"ooTextFile[^"]*"[^"]*"TextGrid"', text):
        raise MimikaError("line 1: not a TextGrid; in Praat, choose 'Save as text file'")
    values = _Values(text)
    values.string(), values.string()
    origin, end = values.number(), values.number()
    count = int(values.number()) if "<absent>" not in text[:200] else 0
    tiers = [_read_tier(values, origin) for _ in range(count)]
    if not values.are_spent():
        raise MimikaError(f"line {values.line}: more intervals or tiers than the file's sizes say")
    phone_tier, word_tier = _choose(tiers)
    phones = _phones(phone_tier)
    words = _words(word_tier, phones) if word_tier else []
    duration = max(end - origin, phones[-1].end, words[-1].end if words else 0)
    if duration > MAX_SECONDS:
        limit = f"it lasts over {MAX_SECONDS // 3600} hours"
        raise MimikaError(f"line {phone_tier.line}: {limit}; times must be in seconds")
    return Speech(tuple(phones), tuple(words), duration)


def read(path: Path) -> Speech:
    """The phones of a TextGrid, in IPA, ARPAbet or X-SAMPA, and its words if it has any.

    Times count from the grid's own start. A fault raises `MimikaError`, which names the line.
    """
    text = read_text(path)
    with naming(path):
        return _parse(text)


def _tier_lines(name: str, spans: list[tuple[float, float, str]], duration: float) -> Iterator[str]:
    intervals, reached = [], 0.0
    for start, end, label in [*spans, (duration, duration, "")]:
        intervals += [(reached, start, ""), (start, end, label)]
        reached = end
    intervals = [interval for interval in intervals if interval[1] > interval[0]]
    yield f'        class = "IntervalTier"\n        name = "{name}"'
    yield f"        xmin = 0\n        xmax = {_seconds(duration)}"
    yield f"        intervals: size = {len(intervals)}"
    for number, (start, end, label) in enumerate(intervals, 1):
        quoted = label.replace('"', '""')
        yield f"        intervals [{number}]:"
        yield f"            xmin = {_seconds(start)}\n            xmax = {_seconds(end)}"
        yield f'            text = "{quoted}"'


def _seconds(time: float) -> str:
    """Every digit, so that the time reads back unchanged, and no exponent, which some misread."""
    return np.format_float_positional(time, trim="-")


def write(speech: Speech, path: Path) -> None:
    """Write the tiers "words" and "phones" in the long form. A stressed vowel starts with ˈ."""
    tiers = {
        "words": [(word.start, word.end, word.text) for word in speech.words],
        "phones": [(p.start, p.end, "ˈ" * bool(p.stressed) + p.ipa) for p in speech.phones],
    }
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0"]
    lines += [f"xmax = {_seconds(speech.duration)}", "tiers? <exists>", "size = 2", "item []:"]
    for number, (name, spans) in enumerate(tiers.items(), 1):
        lines += [f"    item [{number}]:", *_tier_lines(name, spans, speech.duration)]
    Path(path).write_text("".join(f"{line} \n" for line in lines), encoding="utf-8", newline="\n")

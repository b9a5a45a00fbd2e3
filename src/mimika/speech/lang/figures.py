"""Patterns for dates, times, sums and abbreviations, which the languages' tables share."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from mimika.speech.lang import Expansion

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

Match = re.Match[str]

START = r"(?<![0-9A-Za-z])(?<![0-9A-Za-z][.,:/])"
"""Where a figure begins: not inside another, a name or an address."""
END = r"(?![.,:/]?\d)"
DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
MONTH = r"(?P<month>1[0-2]|0?[1-9])"
YEAR = r"(?P<year>\d{4})"
ISO_DATE = rf"{START}{YEAR}[-/.]{MONTH}[-/.]{DAY}{END}"
DAY_FIRST_DATE = rf"{START}{DAY}[-/.]{MONTH}[-/.]{YEAR}{END}"
HOUR = r"(?P<hour>2[0-4]|[01]?\d)"
TIME = rf"{START}{HOUR}:(?P<minute>[0-5]\d)(?::00)?{END}"
MINUS = r"(?<![^\s(])[-−](?=(?:R?[$£€¥₴] ?)?\d)"
"""espeak reads this sign only before figures, so it is lost once they are words."""
_LONGEST_NUMBER = 15  # digits; a longer run is a code


def amount(groups: str, point: str) -> str:
    """A pattern for a number, given the marks that part its thousands and begin its fraction."""
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}}){{1,4}}|\d{{1,{_LONGEST_NUMBER}}}"
    return rf"(?P<whole>{whole})(?:[{point}](?P<part>\d{{1,{_LONGEST_NUMBER}}}))?{END}"


def whole(match: Match) -> int:
    """The whole part of an `amount`."""
    return int(re.sub(r"\D", "", match["whole"]))


def number(match: Match, point: str) -> str:
    """An `amount` in figures for espeak, with nothing between its thousands."""
    return f"{whole(match)}{point}{match['part']}" if match["part"] else str(whole(match))


def cents(match: Match) -> int | None:
    """The hundredths of an `amount`. None if it has more places than money does."""
    part = match["part"] or ""
    return int(part.ljust(2, "0")) if len(part) <= 2 else None


def any_of(words: Mapping[str, object] | list[str]) -> str:
    """A pattern for any of some words, trying the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def dates(say: Callable[[int, int, int], str], *patterns: str) -> list[Expansion]:
    """Expand the dates that some patterns match by `say(year, month, day)`."""
    return [(p, lambda m: say(int(m["year"]), int(m["month"]), int(m["day"]))) for p in patterns]


def _lookup(table: Mapping[str, str], ending: str) -> Expansion:
    lower = {short.lower(): long for short, long in table.items()}
    forms = [form for short in table for form in (short, short[0].upper() + short[1:])]
    return rf"(?<![\w./])({any_of(forms)}){ending}", lambda m: lower[m[1].lower()]


def titles(table: Mapping[str, str]) -> Expansion:
    """Abbreviations that stand before a name, so that their dot never ends a sentence."""
    return _lookup(table, r"(?:\.(?![a-z])|(?= [^\W\d]))")


def abbreviations(table: Mapping[str, str]) -> Expansion:
    """Abbreviations whose dot also ends the sentence, where a capital follows."""
    return _lookup(table, r"(?:(?=\.\s+[A-ZÀ-ÞŐŰА-ЯЄІЇҐ])|\.(?!\w))")


@cache
def _engine(language: str) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)


def in_words(number: int, language: str, style: str) -> str:
    """A number spelled out by one of Unicode CLDR's rule sets, such as "ordinal"."""
    return _engine(language).format_number(number, ruleset_names=[f"spellout-{style}"]).text

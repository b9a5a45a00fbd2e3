"""English. espeak knows its sounds well, and needs help mostly with figures."""

import re
from functools import partial

from mimika.speech.lang import Expansion, Reader
from mimika.speech.lang import figures as f
from mimika.speech.segments import Rule

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_MONTHS = _MONTH.split("|")
_AMOUNT = f.amount(",", ".")
_YEAR = r"(1[1-9]\d\d|20\d\d)"
_RANGE_END = r"(\d{1,3}(?:,\d{3}){0,4}(?:\.\d{1,15})?)"
_MONEY = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "¥": ("yen", "yen", "sen", "sen"),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_SCALE = rf"(?P<scale>(?i: (?:thousand|[mb]illion|trillion)|{f.any_of(_SCALES)}))\b"
_UNITS = {
    "km/h": "kilometer# per hour", "mph": "mile# per hour", "km": "kilometer#", "cm": "centimeter#",
    "mm": "millimeter#", "kg": "kilogram#", "mg": "milligram#", "ml": "milliliter#", "lb": "pound#",
    "lbs": "pound#", "oz": "ounce#", "min": "minute#", "°C": "degree# Celsius",
    "°F": "degree# Fahrenheit", "°": "degree#", "℃": "degree# Celsius",
}  # fmt: skip
_FRACTIONS = {"1/2": "one half", "1/3": "one third", "2/3": "two thirds", "1/4": "one quarter",
              "3/4": "three quarters"}  # fmt: skip


def _year(year: int) -> str:
    century, rest = divmod(year, 100)
    if not 1100 <= year < 2100 or 2000 <= year < 2010:
        return str(year)
    return f"{century} {'hundred' if rest == 0 else f'oh {rest}' if rest < 10 else rest}"


def _years(match: f.Match) -> str:
    """A span such as "1990-95". In "2024-03" the second figure can only be a month."""
    first, last = int(match[1]), int(match[2])
    link = "" if 0 < last <= min(12, first % 100) else "to"
    return f"{_year(first)} {link} " + (str(last) if last > 9 else f"oh {last or 'oh'}")


def _ordinal(day: int) -> str:
    return f"{day}{'th' if 10 < day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def _date(year: int, month: int, day: int, *, british: bool) -> str:
    name, nth = _MONTHS[month - 1], _ordinal(day)
    return f"the {nth} of {name} {_year(year)}" if british else f"{name} {nth} {_year(year)}"


def _time(match: f.Match) -> str:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    half = match.groupdict().get("half")
    sharp = "" if half else "o'clock" if 0 < hour <= 12 else "hundred"
    minutes = sharp if minute == 0 else f"oh {minute}" if minute < 10 else minute
    return f"{hour} {minutes} " + ({"a": "eh em", "p": "pee em"}[half.lower()] if half else "")


def _money(match: f.Match) -> str:
    unit, units, cent, cents = _MONEY[match["sign"]]
    large, small, scale = f.whole(match), f.cents(match), match.groupdict().get("scale")
    if scale or small is None:
        word = (scale or "").lower()
        return f"{f.number(match, '.')} {_SCALES.get(word, word)} {units}"
    parts = [f"{large} {unit if large == 1 else units}"] if large or not small else []
    return " and ".join(parts + [f"{small} {cent if small == 1 else cents}"] * bool(small))


def _measure(match: f.Match) -> str:
    number = f.number(match, ".")
    return f"{number} {_UNITS[match['unit']].replace('#', '' if number == '1' else 's')}"


def _decade(match: f.Match) -> str:
    """The plural goes on the last word: "nineteen nineties"."""
    words = f.in_words(int(match[1]), "en", "numbering-year")
    return re.sub("y$", "ie", words) + "s"


def _expansions(*, british: bool) -> list[Expansion]:
    month_first = rf"{f.START}{f.MONTH}[-/]{f.DAY}[-/]{f.YEAR}{f.END}"
    orders = (f.DAY_FIRST_DATE, month_first) if british else (month_first, f.DAY_FIRST_DATE)
    half = r" ?(?P<half>(?i:[ap]))(?i:m\b|\.m(?:\.(?!\s+[A-Z])|\b))"
    sum_time_or_measure = (
        rf"[$£€¥]\d|\d\d?:\d\d|\d[\d.,]{{0,20}} ?(?:{f.any_of(_UNITS)}|(?i:[ap]\.?m))(?!\w)"
    )
    return [
        *f.dates(partial(_date, british=british), f.ISO_DATE, *orders),
        (rf"{f.START}{f.HOUR}(?:[:.](?P<minute>[0-5]\d))?{half}", _time),
        (f.TIME, _time),
        (rf"(?P<sign>[$£€¥]) ?{_AMOUNT}(?:{_SCALE})?", _money),
        (rf"(?<!\d)(?P<sign>[$£€¥])[-−]{_AMOUNT}(?:{_SCALE})?", lambda m: f"minus {_money(m)}"),
        (rf"{f.START}{_AMOUNT} ?(?P<sign>[$£€¥])", _money),
        (rf"{f.START}{_AMOUNT} ?(?P<unit>{f.any_of(_UNITS)})(?!\w)", _measure),
        *(
            (rf"(?<={month} ){f.DAY}\b{f.END}", lambda m: _ordinal(int(m["day"])))
            for month in _MONTHS
        ),
        (
            rf"{f.START}(?<!the ){f.DAY}(?= (?:{_MONTH})\b)",
            lambda m: f"the {_ordinal(int(m['day']))} of",
        ),
        (rf"{f.START}(?:\d{{3}}-){{1,2}}\d{{4}}{f.END}", lambda m: " ".join(m[0])),  # a telephone
        (rf"{f.START}((?:1[1-9]|20)?\d0)['’]?s\b", _decade),
        (rf"{f.START}{_YEAR}[-–](\d\d)(?![\w%-]){f.END}", _years),
        (rf"{f.START}{_YEAR}(?![\w%]){f.END}", lambda m: _year(int(m[1]))),
        (rf"{f.START}({f.any_of(_FRACTIONS)}){f.END}", lambda m: _FRACTIONS[m[1]]),
        (rf"(?<![\w.,-]){_RANGE_END}[-–]{_RANGE_END}(?![\w-]){f.END}", r"\1 to \2"),
        (r"(?<=\d{4})[-–](?=\d{4}\b(?!-))", "to"),
        (rf"(?<=\d)[-–](?={sum_time_or_measure})", "to"),
        (f.MINUS, "minus"),
        (r"(?:#|\bNo\. ?)(?=\d)", "number"),
        (r"(?<!\S)<(?= ?\d)|(?<= )<(?= )", "less than"),
        (r"(?<!\S)>(?= ?\d)|(?<= )>(?= )", "greater than"),
        (r"(?<!\S)\.(\d+)", r"0.\1"),
        (r"\bkm/h\b", "kilometers per hour"),
        (r"\b(and|he|his|him|yes)/(or|she|her|no)\b", r"\1 \2"),
        (r"(?:(?<=[a-z]{3} )|(?<=\d(?:st|nd|rd|th) ))St\b(?!\.? ?[A-Z])\.?", "Street"),
        f.titles({
            "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Dr": "Doctor", "Prof": "Professor",
            "St": "Saint", "Mt": "Mount", "vs": "versus", "e.g": "for example", "i.e": "that is",
        }),
        f.abbreviations({
            "etc": "et cetera", "approx": "approximately", "dept": "department", "Ave": "Avenue",
            "Rd": "Road", "Jr": "Junior", "Sr": "Senior", "Ltd": "Limited", "Inc": "Incorporated",
            **{month[:3]: month for month in _MONTHS if len(month) > 4}, "Sept": "September",
        }),
        # Hums and hushes, which espeak spells out.
        (r"(?<![\w/])(?:M|mm)m+\b", "/mː/"),
        (r"\b[Ss]hh+\b", "/ʃː/"),
    ]  # fmt: skip


_RULES = (
    Rule("ᵻ", "ɪ", "not a letter of the IPA", same_sound=True),
    Rule("r", "ɹ", "English has no trill", same_sound=True),
    Rule("a", "æ", "one symbol for the vowel of 'cat' in every accent", same_sound=True),
    Rule("ʔ", "t", "the tongue still rises to the ridge in 'button'", before="n̩", same_sound=True),
    Rule("ɹ", "", "espeak doubles the r of 'four of'", after="ɹ", same_sound=True),
    Rule("ɜː", "ɝː", "the vowel of 'bird' is r-coloured in America", same_sound=True),
)
# espeak's own IPA for the vowels of "hour" is "aɪʊɹ".
_LABELS = {"aU@": "aʊ ɚ"}

AMERICAN = Reader(_expansions(british=False), labels=_LABELS, rules=_RULES)
BRITISH = Reader(_expansions(british=True), rules=[r for r in _RULES if r.target != "ɜː"])

"""The elements that a text may hold, and what their attributes mean."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from mimika.errors import MimikaError, nearest
from mimika.speech.phonetics import split_ipa

LONGEST_TIME = 60.0
"""Seconds of one pause, or of one timed gesture."""
RATES = (0.25, 2.0)
"""The slowest and the fastest speech, which are those of the option `speed`."""

PAUSES = {"none": 0.0, "x-weak": 0.1, "weak": 0.2, "medium": 0.4, "strong": 0.75, "x-strong": 1.25}
SPEEDS = {"x-slow": 0.5, "slow": 0.7, "medium": 1.0, "default": 1.0, "fast": 1.3, "x-fast": 1.7}
LEVELS = {"strong": 1.0, "moderate": 0.6, "none": 0.0, "reduced": -0.5}

_NUMBER = r"\s*([-+]?(?:\d{1,9}(?:[.,]\d{0,20})?|\.\d{1,20}))\s*"


def choose(kind: str, name: str, known: Collection[str]) -> str:
    """A known name, however its letters are cased and its words joined."""
    spellings = {each.replace("_", "-"): each for each in known}
    key = re.sub(r"[\s_/]+", "-", name.strip().casefold())
    if key not in spellings:
        hint = spellings[nearest(key, spellings)]
        raise MimikaError(f"unknown {kind} {name[:40]!r}: did you mean {hint}?")
    return spellings[key]


def _measure(value: str, units: Mapping[str, float], example: str) -> float:
    match = re.fullmatch(f"{_NUMBER}({'|'.join(units)})\\s*", value.casefold().replace("−", "-"))
    if not match:
        raise MimikaError(f"cannot read {value[:40]!r}: give {example}")
    return float(match[1].replace(",", ".")) * units[match[2]]


def _time(value: str) -> float:
    units = {"ms": 0.001, "s": 1.0} if value.strip() != "0" else {"": 1.0}
    seconds = _measure(value, units, "a time with its unit, such as 500ms or 1.5s")
    if seconds < 0:
        raise MimikaError(f"the time {value!r} runs backwards: give 0s or more")
    if seconds > LONGEST_TIME:
        raise MimikaError(f"the time {value!r} is longer than {LONGEST_TIME:g}s")
    return seconds


def _strength(value: str) -> float:
    strength = _measure(value, {"%": 0.01, "": 1.0}, "a strength from 0 to 1")
    if not 0 <= strength <= 1:
        raise MimikaError(f"the strength {value!r} is not from 0 to 1")
    return strength


def _rate(value: str) -> float:
    if value.strip()[:1].isalpha():
        return SPEEDS[choose("rate", value, SPEEDS)]
    speed = _measure(value, {"%": 0.01, "": 1.0}, "a rate such as slow or 80%")
    if re.fullmatch(r"\s*[-+−].*%\s*", value):  # a change from the usual rate
        speed += 1
    if not RATES[0] <= round(speed, 6) <= RATES[1]:
        raise MimikaError("the rate {!r} is not from {:.0%} to {:.0%}".format(value, *RATES))
    return speed


def _ipa(value: str) -> str:
    words = [word for word in value.strip(" /[]").split() if split_ipa(word)]
    return " ".join(f"/{word}/" for word in words)


def _from(kind: str, table: Mapping[str, float]) -> Callable[[str], float]:
    return lambda value: table[choose(kind, value, table)]


Attribute = tuple[str | None, Callable[[str], object]]
"""The field of `Mark` that it fills, if any, and its reader."""

_NAMED: Attribute = ("name", str.strip)
_TIMED: dict[str, Attribute] = {"strength": ("strength", _strength), "time": ("seconds", _time)}
_PAUSE: dict[str, Attribute] = {
    "strength": ("seconds", _from("strength", PAUSES)),
    "time": ("seconds", _time),  # comes last, and so wins, as in SSML
}

ELEMENTS: dict[str, dict[str, Attribute]] = {
    "emotion": {"name": _NAMED, **_TIMED},
    "marker": {"name": _NAMED, **_TIMED},
    "muscle": {"name": _NAMED, **_TIMED},
    "gaze": {"direction": _NAMED, **_TIMED},
    "nod": _TIMED,
    "blink": _TIMED,
    "emphasis": {"level": ("strength", _from("level", LEVELS))},
    "break": _PAUSE,
    "pause": _PAUSE,
    "prosody": {"rate": ("speed", _rate)},
    "rate": {"speed": ("speed", _rate)},
    "phoneme": {"ph": ("name", _ipa), "alphabet": (None, lambda v: choose("alphabet", v, ["ipa"]))},
    "sub": {"alias": _NAMED},
    "speak": {"xml:lang": _NAMED, "lang": _NAMED, "version": (None, str)},
    "p": {},
    "s": {},
}
SYNONYMS = {"pause": "break", "rate": "prosody"}

_NEEDS_ITS_FIRST = ("emotion", "marker", "muscle", "gaze", "prosody", "rate", "phoneme", "sub")
_DEFAULTS = {"break": {"seconds": PAUSES["medium"]}, "emphasis": {"strength": LEVELS["moderate"]}}
_OF_XML = ("xmlns", "xsi:", "xml:base", "xml:id")  # these say nothing about the speech


def read_attributes(element: str, attributes: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The fields of the `Mark` for an element. Anything amiss raises `MimikaError`."""
    known, given = ELEMENTS[element], {}
    for key, value in attributes:
        if key.startswith(_OF_XML):
            continue
        if key not in known:
            hint = f"it takes {'only ' + ''.join(known) if known else 'none'}"
            hint = f"did you mean {nearest(key, known)}?" if len(known) > 1 else hint
            raise MimikaError(f"unknown attribute {key!r} of <{element}>: {hint}")
        if key in given:
            raise MimikaError(f"<{element}> has {key!r} twice")
        given[key] = known[key][1](value)
    if element in _NEEDS_ITS_FIRST and not given.get(needed := next(iter(known))):
        raise MimikaError(f'<{element}> needs {needed}="..."')
    fields = {field: given[key] for key, (field, _) in known.items() if field and key in given}
    return _DEFAULTS.get(SYNONYMS.get(element, element), {}) | fields

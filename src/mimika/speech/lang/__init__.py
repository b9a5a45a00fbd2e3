"""What each first-class language adds to espeak-ng."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name

from mimika.speech.segments import Rule, Segment

Expansion = tuple[str, str | Callable[[re.Match[str]], str]]
"""A regular expression over the written text, and the words to say in its place."""


@dataclass(frozen=True, slots=True)
class Reader:
    """How a language's text becomes phones."""

    expansions: Sequence[Expansion] = ()
    """Dates, sums and abbreviations. Of two that overlap, the earlier in this list wins."""
    spell: Callable[[list[str]], list[list[Segment] | None]] | None = None
    """Letters to phones for a phrase, in espeak's place. None for a word hands it to English."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The phones, parted by spaces, for each phoneme of espeak's whose IPA is wrong."""
    rules: Sequence[Rule] = ()
    reads_latin: Callable[[str], bool] = lambda _: False
    """For a language of another script: whether a word in Latin letters is one of its own."""


# By espeak's name for the voice, or by its first part. Each is imported when it is first used.
_READERS = {
    "en-US": "english:AMERICAN",
    "en-US-nyc": "english:AMERICAN",
    "en": "english:BRITISH",
    "pt-BR": "portuguese:READER",
    "hu": "hungarian:READER",
    "uk": "ukrainian:READER",
    "cmn": "mandarin:READER",
    "ru": "others:RUSSIAN",
    "lt": "others:LITHUANIAN",
    "de": "others:GERMAN",
    "vi": "others:VIETNAMESE",
    "gn": "others:GUARANI",
    "yue": "others:CANTONESE",
}


@cache
def reader_for(voice: str) -> Reader:
    """The reader for one of espeak's voices. Most voices have one that changes nothing."""
    name = _READERS.get(voice) or _READERS.get(voice.partition("-")[0])
    reader: Reader = resolve_name(f"{__name__}.{name}") if name else Reader()
    return reader

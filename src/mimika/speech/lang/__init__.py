"""What each first-class language adds to espeak-ng. Each module defines one `READER`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module

from mimika.speech.segments import Rule, Segment

Expansion = tuple[str, str | Callable[[re.Match[str]], str]]
"""A regular expression over the written text, and the words to say in its place."""


@dataclass(frozen=True, slots=True)
class Reader:
    """How a language's text becomes phones, in the order of the fields."""

    expansions: Sequence[Expansion] = ()
    """Dates, sums and abbreviations. Of two that overlap, the earlier in this list wins."""
    spell: Callable[[list[str]], list[list[Segment] | None]] | None = None
    """Letters to phones for a phrase, in espeak's place. None for a word hands it to English."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The phones, parted by spaces, for each phoneme of espeak's whose IPA is wrong."""
    rules: Sequence[Rule] = ()


_MODULES: dict[str, str] = {}


def reader_for(voice: str) -> Reader:
    """The reader for one of espeak's voices. Most voices have one that changes nothing."""
    module = _MODULES.get(voice) or _MODULES.get(voice.partition("-")[0])
    reader: Reader = import_module(f"{__name__}.{module}").READER if module else Reader()
    return reader

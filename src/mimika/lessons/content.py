"""The built-in lists, which lie in `assets/lessons/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib import resources
from typing import Any, NamedTuple

from mimika.speech.phonetics import features

LANGUAGES = ("en", "pt-BR", "hu", "uk", "zh")
LEVELS = ("syllables", "pairs", "words", "sentences")
FOLDER = "lessons"
"""Where the files of the built-in lessons lie, under the app's `data/`."""

_NAME_LENGTH = 10  # hexadecimal digits: ample for some hundreds of clips


@dataclass(frozen=True, slots=True)
class Entry:
    """Something to say."""

    text: str
    reading: str | None = None
    """Its pinyin."""
    topic: str | None = None
    clip: str | None = None
    """The path of a built-in entry's clip, under `data/`."""
    line: int | None = None
    """Where it stands in a teacher's list."""


class SoundEntry(NamedTuple):
    ipa: str
    spelling: str
    alone: Entry
    """A vowel on its own, or a consonant between two vowels."""
    examples: list[Entry]


@cache
def load(name: str) -> dict[str, Any]:
    file = resources.files("mimika") / f"assets/lessons/{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def entries(lang: str, level: str) -> list[Entry]:
    """One level's entries, each once."""
    written = load(lang)[level]
    by_topic = written if isinstance(written, dict) else {None: written}
    found = (
        _entry(lang, each, topic)
        for topic, some in by_topic.items()
        for each in (some.split() if isinstance(some, str) else some)
    )
    return list({entry.text: entry for entry in found}.values())


def sound_entries(lang: str) -> list[SoundEntry]:
    content, sounds = load(lang), []
    carrier = content["carrier"]
    for ipa, (spelling, examples) in content["sounds"].items():
        alone = f"/ˈ{ipa}/" if features(ipa)[0].is_vowel else f"/{carrier}ˈ{ipa}{carrier}/"
        words = [_entry(lang, word) for word in examples.split()]
        sounds.append(SoundEntry(ipa, spelling, _entry(lang, alone), words))
    return sounds


def all_entries(lang: str) -> list[Entry]:
    """Whatever has a clip. A text may come more than once."""
    listed = [entry for level in LEVELS for entry in entries(lang, level)]
    return listed + [each for s in sound_entries(lang) for each in (s.alone, *s.examples)]


def _entry(lang: str, written: str, topic: str | None = None) -> Entry:
    text, _, reading = written.partition("=")
    name = sha256(text.encode()).hexdigest()[:_NAME_LENGTH]
    return Entry(text, reading or None, topic, f"{FOLDER}/{lang}/clips/{name}.json")

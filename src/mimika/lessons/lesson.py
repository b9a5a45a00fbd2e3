"""A list of things to say, with all that a page needs to set fair questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError, too_long
from mimika.lessons import content
from mimika.lessons.content import Entry
from mimika.lessons.likeness import differences
from mimika.lessons.looks import FACE, looks_of
from mimika.motion.acting import read_marked
from mimika.speech.lang.mandarin import pinyin_of
from mimika.speech.languages import find_language
from mimika.speech.synthesis import phones_of_each
from mimika.speech.timeline import Phone

MAX_SECONDS = 10 * 60
"""Of all the items, spoken. Comparing each with each grows as the square of this."""


@dataclass(frozen=True, slots=True)
class Item:
    """A syllable, a word or a sentence."""

    text: str
    reading: str | None
    topic: str | None
    phones: list[str]
    clip: str | None


@dataclass(frozen=True, slots=True)
class Lesson:
    """`pairs` has the places of each two items that differ in one sound.

    Row `i` of `plain` and of `cued` says how different item `i` looks from each item before it,
    without cues and with them. From 1 on, two can be told apart, and 10 is the most.
    """

    language: str
    items: list[Item]
    topics: dict[str, dict[str, str]]
    pairs: list[tuple[int, int]]
    plain: list[list[float]]
    cued: list[list[float]]


def built_in_lesson(lang: str, level: str) -> Lesson:
    return make_lesson(content.entries(lang, level), lang, content.load("topics"))


def make_lesson(
    entries: Sequence[Entry], lang: str, topics: dict[str, dict[str, str]] | None = None
) -> Lesson:
    """`topics` may name the entries' topics in each language of the interface."""
    items, timed = read_out(entries, lang)
    looks, used = looks_of(timed), {entry.topic for entry in entries}
    numbered = combinations(enumerate(items), 2)
    return Lesson(
        language=lang,
        items=items,
        topics={topic: names for topic, names in (topics or {}).items() if topic in used},
        pairs=[(i, j) for (i, one), (j, other) in numbered if _one_sound_apart(one, other)],
        plain=_triangle(differences(looks, FACE)),
        cued=_triangle(differences(looks)),
    )


def read_out(entries: Sequence[Entry], lang: str) -> tuple[list[Item], list[list[Phone]]]:
    """Each entry as an item, and its timed phones. One that cannot be said is named by its line."""
    is_mandarin = find_language(lang).base == "cmn"
    timed: list[list[Phone]] = []
    items, seconds = [], 0.0
    try:
        said = phones_of_each((read_marked(entry.text) for entry in entries), lang=lang)
        for phones, entry in zip(said, entries, strict=True):
            if (seconds := seconds + phones[-1].end - phones[0].start) > MAX_SECONDS:
                raise too_long("the list up to here", MAX_SECONDS)
            reading = entry.reading or (pinyin_of(entry.text) if is_mandarin else None)
            clip = entry.clip and f"data/{entry.clip}"
            sounds = [phone.ipa for phone in phones]
            items.append(Item(entry.text, reading or None, entry.topic, sounds, clip))
            timed.append(phones)
    except MimikaError as error:
        raise MimikaError(f"line {entries[len(items)].line}: {error}") from None
    return items, timed


def _one_sound_apart(one: Item, other: Item) -> bool:
    if len(one.phones) != len(other.phones):
        return False
    return sum(a != b for a, b in zip(one.phones, other.phones, strict=True)) == 1


def _triangle(square: Floats) -> list[list[float]]:
    """Rounded down to tenths, so that nothing crosses the threshold by rounding."""
    return [row[:i] for i, row in enumerate((np.floor(square * 10) / 10).tolist())]

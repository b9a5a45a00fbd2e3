"""Timed phones, laid out as steady sounds and gaps that cover the whole time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.speech.phonetics import Features, features
from mimika.speech.timeline import Phone, Speech

FOREVER = 10.0
"""Seconds of silence that stand for all time before and after the speech."""
_TOUCHING = 0.001  # seconds: a smaller gap between phones is an error of rounding
_NUCLEUS_SHARE = 1.5  # a diphthong's vowel lasts this many times as long as its glide

# Aligners hand silence to the consonant beside it. Beyond these seconds, it is not the consonant.
_LONGEST_STOP = 0.25
_LONGEST_CONSONANT = 0.4
_USUAL_CONSONANT = 0.12


class Segment(NamedTuple):
    """A steady sound, or a gap if `sound` is None."""

    sound: Features | None = None
    stressed: bool | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Score:
    """Segment `i` is `kinds[index[i]]`, and lasts from `edges[i]` to `edges[i + 1]` seconds."""

    kinds: tuple[Segment, ...]
    index: Integers
    edges: Floats

    @classmethod
    def of(cls, speech: Speech) -> "Score":
        timed = [(Segment(), -FOREVER)]
        reached = -FOREVER
        for phone in _without_silence(speech.phones):
            if len(timed) > 1 and phone.start > reached + _TOUCHING:
                timed.append((Segment(), reached))
            timed += _steady_parts(phone)
            reached = phone.end
        if speech.phones:
            timed.append((Segment(), reached))
        numbers: dict[Segment, int] = {}
        index = [numbers.setdefault(segment, len(numbers)) for segment, _ in timed]
        edges = [start for _, start in timed] + [max(reached, speech.duration) + FOREVER]
        return cls(tuple(numbers), np.array(index), np.maximum.accumulate(edges))

    def spans(self, begin: Floats | float, end: Floats | float) -> tuple[Floats, Floats]:
        """The times at two shares of the way through each segment."""
        starts, lengths = self.edges[:-1], np.diff(self.edges)
        return starts + begin * lengths, starts + end * lengths


def _without_silence(phones: tuple[Phone, ...]) -> Iterator[Phone]:
    """Cut back the consonants that have been stretched over a pause."""
    joins = [False, *(b.start - a.end < _TOUCHING for a, b in pairwise(phones)), False]
    for phone, (follows, leads) in zip(phones, pairwise(joins), strict=False):
        sound = features(phone.ipa)[0]
        length = (phone.end - phone.start) / (2 if sound.long else 1)
        if sound.manner in ("stop", "affricate"):
            stretched = length > _LONGEST_STOP
        else:  # a hum or a hiss can be held, on its own or inside a word
            stretched = length > _LONGEST_CONSONANT and follows != leads and not sound.syllabic
        if not stretched:
            yield phone
        elif follows and not leads:
            yield replace(phone, end=phone.start + _USUAL_CONSONANT)
        else:
            yield replace(phone, start=phone.end - _USUAL_CONSONANT)


def _steady_parts(phone: Phone) -> Iterator[tuple[Segment, float]]:
    """Each part of a phone with its start. An affricate is a closure and then a fricative."""
    sounds = []
    for sound in features(phone.ipa):
        sounds.append(sound)
        if sound.manner == "affricate":
            sounds.append(replace(sound, manner="fricative"))
    nucleus = next((sound for sound in sounds if sound.is_vowel and sound.syllabic), None)
    shares = [_NUCLEUS_SHARE if sound is nucleus else 1.0 for sound in sounds]
    start = phone.start
    for sound, share in zip(sounds, shares, strict=True):
        yield Segment(sound, phone.stressed if sound is nucleus else None), start
        start += (phone.end - phone.start) * share / sum(shares)

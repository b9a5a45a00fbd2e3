"""Timed phones, laid out as steady sounds and gaps that cover the whole time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers, Mask
from mimika.speech.phonetics import Features, features
from mimika.speech.timeline import Phone, Speech

FOREVER = 10.0
"""Seconds of silence that stand for all time before and after the speech."""
_TOUCHING = 0.001  # seconds: a smaller gap between phones is an error of rounding
_NUCLEUS_SHARE = 1.5  # a diphthong's vowel lasts this many times as long as its glide
_GLIDE_REACH = 0.85  # and the glide goes only this share of the way to the vowel that spells it
_EARLY_ROUNDING = 0.4  # in /oʊ/ the lips round as it goes, and start with this share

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
        timed.append((Segment(), reached))
        numbers: dict[Segment, int] = {}
        index = [numbers.setdefault(segment, len(numbers)) for segment, _ in timed]
        edges = [start for _, start in timed] + [max(reached, speech.duration) + FOREVER]
        return cls(tuple(numbers), np.array(index), np.maximum.accumulate(edges))

    def where(self, test: Callable[[Features], object]) -> Mask:
        """Which segments are sounds that pass a test."""
        passes = np.array([bool(sound and test(sound)) for sound, _ in self.kinds])
        return passes[self.index]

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
    """Each part of a phone with its start: /tʃ/ is a closure and /ʃ/, /pʰ/ a closure and /h/."""
    sounds = []
    for sound in features(phone.ipa):
        sounds.append(sound)
        if sound.manner == "affricate":
            sounds.append(replace(sound, manner="fricative"))
        elif sound.manner == "stop" and sound.aspirated:
            sounds.append(Features("fricative", "glottal", sound.voiced))
    nucleus = next((sound for sound in sounds if sound.is_vowel and sound.syllabic), None)
    shares = [_NUCLEUS_SHARE if sound is nucleus else 1.0 for sound in sounds]
    start = phone.start
    for sound, share in zip(sounds, shares, strict=True):
        if sound is nucleus:
            rounds_on = sounds[-1] is not sound and sounds[-1].rounding
            rounding = sound.rounding * (_EARLY_ROUNDING if rounds_on else 1)
            yield Segment(replace(sound, rounding=rounding), phone.stressed), start
        elif nucleus and sound.is_vowel:
            yield Segment(_glide(nucleus, sound), phone.stressed), start
        else:
            yield Segment(sound), start
        start += (phone.end - phone.start) * share / sum(shares)


def _glide(nucleus: Features, goal: Features) -> Features:
    def part_way(start: float, end: float) -> float:
        return end + (1 - _GLIDE_REACH) * (start - end)

    return replace(
        goal,
        height=part_way(nucleus.height, goal.height),
        backness=part_way(nucleus.backness, goal.backness),
        rounding=part_way(nucleus.rounding, goal.rounding),
    )

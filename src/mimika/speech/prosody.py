"""Pauses, rate and emphasis, made on finished speech so that they work in any voice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from mimika.arrays import Floats
from mimika.errors import too_long
from mimika.speech.marks import Marked, Places
from mimika.speech.tempo import stretch
from mimika.speech.timeline import Phone, Sound, Speech, Word

LONGEST = 5 * 3600.0
"""Seconds of speech, with its pauses and at its rates."""

EMPHATIC_LENGTH = 1.4
EMPHATIC_DECIBELS = 5.0
"""How much longer and louder a word is under strong emphasis."""

_FADE = 0.005  # seconds at each joint, against clicks
_Span = TypeVar("_Span", Phone, Word)


class _Stretch(NamedTuple):
    """Some of the old sound, from `start` to `end` seconds, and what becomes of it."""

    start: float
    end: float
    speed: float = 1.0
    gain: float = 1.0
    silence: float = 0.0
    """Seconds to add after it."""


def shape(speech: Speech, marked: Marked, longest: float = LONGEST) -> Speech:
    """Speech with the pauses, rates and emphases that are marked, in its phones and its sound."""
    if not (speech.sound and speech.words) or not marked.of("break", "prosody", "emphasis"):
        return speech
    places = Places.of(marked.text, speech.words)
    rates, levels = np.ones(len(speech.words)), np.zeros(len(speech.words))
    for mark in marked.of("prosody", "emphasis"):  # an inner mark comes later, and so wins
        words = places.words(mark)
        values, value = (
            (rates, mark.speed) if mark.element == "prosody" else (levels, mark.strength)
        )
        values[words.start : words.stop] = value
    pauses = {gap: after - before for gap, (before, after) in places.pauses(marked).items()}
    plan = list(_joined(_plan(speech, rates, levels, pauses)))

    starts, ends, speeds, _, silences = np.array(plan).T
    lengths = (ends - starts) / speeds
    edges = np.cumsum([0, *(lengths + silences)])
    if edges[-1] > longest:
        raise too_long("at its rates, the text", longest)

    def moved(spans: Sequence[_Span]) -> tuple[_Span, ...]:
        old = np.array([(span.start, span.end) for span in spans])
        own = np.searchsorted(starts, old.mean(axis=1), side="right")[:, None] - 1
        new: Floats = edges[own] + (old - starts[own]) / speeds[own]
        times = zip(spans, new.round(9).tolist(), strict=True)
        return tuple(replace(span, start=start, end=end) for span, (start, end) in times)

    sound = _sound(speech.sound, plan, edges)
    return Speech(moved(_stressed(speech, levels)), moved(speech.words), sound.duration, sound)


def lasting(speech: Speech, seconds: float) -> Speech:
    """The speech, with as much silence after it as makes it last `seconds`."""
    if not speech.sound or seconds <= speech.duration:
        return speech
    more = round((seconds - speech.duration) * speech.sound.rate)
    sound = Sound(np.pad(speech.sound.samples, (0, more)), speech.sound.rate)
    return replace(speech, duration=sound.duration, sound=sound)


def _plan(
    speech: Speech, rates: Floats, levels: Floats, pauses: dict[int, float]
) -> Iterator[_Stretch]:
    """Each word, and each gap. A written pause takes the place of the one that was there."""
    words = speech.words
    yield _Stretch(0, 0, silence=pauses.get(0, 0))
    yield _Stretch(0, words[0].start)
    for index, (word, rate, level) in enumerate(zip(words, rates, levels, strict=True), 1):
        gain = 10 ** (EMPHATIC_DECIBELS * level / 20)
        yield _Stretch(word.start, word.end, rate / EMPHATIC_LENGTH**level, gain)
        if index == len(words):
            yield _Stretch(word.end, speech.duration, silence=pauses.get(index, 0))
        elif index in pauses:
            # The gap's two ends stay, as they may hold the last or the first of a word's sound.
            start, end = word.end, words[index].start
            kept = min(end - start, pauses[index]) / 2
            yield _Stretch(start, start + kept, silence=pauses[index] - 2 * kept)
            yield _Stretch(end - kept, end)
        else:
            yield _Stretch(word.end, words[index].start, rate if rate == rates[index] else 1.0)


def _joined(plan: Iterator[_Stretch]) -> Iterator[_Stretch]:
    """Neighbours that are treated alike become one, so that the sound has few joints."""
    last, *others = (each for each in plan if each.end > each.start or each.silence)
    for each in others:
        alike = (last.end, last.speed, last.gain) == (each.start, each.speed, each.gain)
        if alike and not last.silence:
            last = each._replace(start=last.start)
        else:
            yield last
            last = each
    yield last


def _stressed(speech: Speech, levels: Floats) -> list[Phone]:
    """The phones, with stress on the first vowel of an emphatic word that had none, as "the"."""
    starts = [word.start for word in speech.words]
    owners = np.searchsorted(starts, [phone.start for phone in speech.phones], side="right") - 1
    vowels = [index for index, phone in enumerate(speech.phones) if phone.stressed is not None]
    words = (list(own) for word, own in groupby(vowels, owners.__getitem__) if levels[word] > 0)
    weak = {own[0] for own in words if not any(speech.phones[index].stressed for index in own)}
    return [replace(p, stressed=True) if i in weak else p for i, p in enumerate(speech.phones)]


def _sound(sound: Sound, plan: list[_Stretch], edges: Floats) -> Sound:
    """Lay each stretch at its edge. It runs on a little, and fades as the next one comes in."""
    rate, fade = sound.rate, round(_FADE * sound.rate)
    rising = np.linspace(0, 1, fade, dtype=np.float32)
    length = round(edges[-1] * rate)
    samples = np.zeros(length + 2 * fade, np.float32)
    for each, edge in zip(plan, edges, strict=False):
        count = round((each.end - each.start) / each.speed * rate)
        if count < fade:
            continue
        piece = sound.samples[round(each.start * rate) : round((each.end + 4 * _FADE) * rate)]
        if each.speed != 1:
            piece = stretch(Sound(piece, rate), each.speed).samples
        piece = piece[: count + fade] * np.float32(each.gain)
        piece[:fade] *= rising
        piece[-fade:] *= rising[::-1]
        samples[round(edge * rate) :][: len(piece)] += piece
    # Where a loud word has no room, all the rest gives way.
    samples /= max(samples.max(), -samples.min(), 1)
    return Sound(samples[:length], rate)

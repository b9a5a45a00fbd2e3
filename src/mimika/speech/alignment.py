"""A transcript's phones, laid on the sound. Where the two differ, the sound is followed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mimika.arrays import Integers
from mimika.speech.acoustic import FRAME, REST, class_of
from mimika.speech.marks import offsets
from mimika.speech.pairing import pair_up
from mimika.speech.recognition import SHORTEST, Hearing, runs
from mimika.speech.search import Row, Span, search
from mimika.speech.timeline import Phone, Word

Pronounced = tuple[str, list[Phone]]
"""A written word and its phones, whose times mean nothing yet."""

SHORTEST_PART = 2  # frames of each half of a diphthong
SLACK, REACH = 16, 150  # sounds, and then frames, that a word may lie from its rough place
REST_KEPT = 100  # frames at each end of a pause; the search leaves out its middle
_MOST_UNEVEN = 3  # words stand for other speech unless one has this many times the other's phones
_LONGEST_FLUKE = 150  # frames
_SHORTEST_WORD = 0.15  # seconds; less is a late burst or a drawl, and no speech of its own
_LEAD_IN = 4  # words that tell the reader where a mismatch is


@dataclass(frozen=True, slots=True)
class Mismatch:
    """A place where the transcript and the sound differ."""

    start: float
    end: float
    """Seconds of the speech that was heard there. The two are equal if there was none."""
    written: tuple[str, ...]
    """The transcript's words there, if any."""
    before: tuple[str, ...]
    """The few words that lead up to it."""


@dataclass(frozen=True, slots=True)
class Alignment:
    phones: list[Phone] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    """All but those for which no speech was heard."""
    mismatches: list[Mismatch] = field(default_factory=list)


def align(words: Sequence[Pronounced], hearing: Hearing, *, doubt: bool = True) -> Alignment:
    """Time the words and their phones, in time and memory that grow linearly.

    Without `doubt` the words are known to be right, and only those that cannot fit are left out.
    """
    kept = _without_long_rests(hearing.classes)
    scores = hearing.scores[kept]
    scores -= scores.max(axis=1, keepdims=True)
    rows = [_row(phones) for _, phones in words]
    frames = np.append(kept, len(hearing.classes))

    result, places = Alignment(), offsets(text for text, _ in words)
    spans = search(rows, _windows(rows, hearing.classes[kept]), scores, doubt=doubt)
    for span in _without_flukes(spans):
        span = span._replace(edges=frames[span.edges].tolist())
        if span.said:
            text, phones = words[span.words.start]
            timed = list(_timed(phones, span.edges))
            result.phones.extend(timed)
            result.words.append(Word(text, timed[0].start, timed[-1].end, places[span.words.start]))
        else:
            _follow_sound(result, words, places, span, hearing)
    return result


def _without_long_rests(classes: Integers) -> Integers:
    """The frames that are within `REST_KEPT` of speech, or of either end."""
    marks = np.concatenate([[0], np.flatnonzero(classes != REST), [len(classes)]])
    frames = np.arange(len(classes))
    following = np.searchsorted(marks, frames, side="right")
    distances = np.minimum(frames - marks[following - 1], marks[following] - frames)
    return np.flatnonzero(distances <= REST_KEPT)


def _row(phones: list[Phone]) -> Row:
    parts = [class_of(phone.ipa) for phone in phones]
    return Row(
        [sound for part in parts for sound in part],
        [SHORTEST if len(part) == 1 else SHORTEST_PART for part in parts for _ in part],
    )


def _windows(rows: list[Row], classes: Integers) -> Integers:
    """The (words, 2) first and last frame that each word may take: its rough place, and more."""
    sounds, edges = runs(classes)
    spoken = np.flatnonzero(sounds != REST)
    written = np.array([sound for row in rows for sound in row.classes], int)
    pairs = pair_up(written, sounds[spoken])
    places = np.concatenate([[-1], pairs[:, 0], [len(written)]])
    frames = np.concatenate([[0], edges[spoken[pairs[:, 1]]], [len(classes)]])
    bounds = np.cumsum([0, *(len(row.classes) for row in rows)])
    firsts, lasts = np.interp([bounds[:-1] - SLACK, bounds[1:] + SLACK], places, frames)
    return np.column_stack([firsts - REACH, lasts + REACH]).clip(0, len(classes)).astype(int)


def _without_flukes(spans: list[Span]) -> list[Span]:
    """Take for astray a few words that fit amid much that does not: any text has some by chance."""
    kept: list[Span] = []
    strays: list[int] = []  # where `kept` is astray
    for span in spans:
        while strays and not span.said:
            before = kept[strays[-1]]
            island = sum(said.frames for said in kept[strays[-1] + 1 :])
            if island > min(_LONGEST_FLUKE, (before.frames + span.frames) / 2):
                break
            words = range(before.words.start, span.words.stop)
            span = Span(words, [before.edges[0], span.edges[-1]], said=False)
            del kept[strays.pop() :]
        if not span.said:
            strays.append(len(kept))
        kept.append(span)
    return kept


def _timed(phones: list[Phone], edges: list[int]) -> Iterator[Phone]:
    first = 0
    for phone in phones:
        last = first + len(class_of(phone.ipa))
        yield replace(phone, start=_seconds(edges[first]), end=_seconds(edges[last]))
        first = last


def _seconds(frame: int) -> float:
    return round(frame * FRAME, 6)


def _follow_sound(
    result: Alignment, words: Sequence[Pronounced], places: list[int], span: Span, hearing: Hearing
) -> None:
    """Add the phones that were heard in a stretch, and share them among the words written there."""
    heard = hearing.phones(*span.edges)
    own = [words[index] for index in span.words]
    result.phones.extend(heard)
    start, end = (heard[0].start, heard[-1].end) if heard else [_seconds(span.edges[0])] * 2
    counts = np.cumsum([0, *(len(phones) for _, phones in own)])
    stands_for_them = heard and 1 / _MOST_UNEVEN <= counts[-1] / len(heard) <= _MOST_UNEVEN
    if not stands_for_them and end - start < _SHORTEST_WORD:
        if not own:
            return
        start = end
    before = words[max(span.words.start - _LEAD_IN, 0) : span.words.start]
    written, lead_in = (tuple(text for text, _ in some) for some in (own, before))
    result.mismatches.append(Mismatch(start, end, written, lead_in))

    if stands_for_them:
        times = [*(phone.start for phone in heard), end]
        edges = np.interp(counts / counts[-1] * len(heard), range(len(times)), times).round(6)
        own_places = (places[index] for index in span.words)
        result.words.extend(map(Word, written, edges.tolist(), edges[1:].tolist(), own_places))

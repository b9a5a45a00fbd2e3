"""Sound a phrase, and find where each of its phones lies in the samples."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.speech.espeak import RATE, Espeak
from mimika.speech.inventory import bare, name_of
from mimika.speech.matching import match_sounds
from mimika.speech.phonetics import features
from mimika.speech.phrases import Phrase, Spoken
from mimika.speech.segments import Segment

WORDS_PER_MINUTE = 140

_LONGEST_INPUT = 600  # bytes; espeak cuts a clause at about 700, even inside a phoneme
_LONGEST_WORD = 40  # phonemes; espeak drops the end of a longer word
_QUIET = 64  # of 32,768: a sample below this is silence
_FIRST_CLOSURE = round(0.08 * RATE)  # how long a stop after a pause is held before its burst
_SHORTEST = round(0.015 * RATE)  # of a phone


def _sounds(word: Spoken) -> Iterator[tuple[str, list[Segment]]]:
    """Each of espeak's phonemes in a word, with its stress, and the phones that share it."""
    starts = [index for index, each in enumerate(word.segments) if each.name != "" or index == 0]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        group = word.segments[start:end]
        stress = "".join(segment.stress for segment in group)[:1]
        yield stress + (group[0].name or name_of(group[0].ipa, word.voice)), group


def _runs(words: list[Spoken]) -> Iterator[tuple[str, str, list[tuple[str, list[Segment]]]]]:
    """Stretches that espeak can say at once: the voice, the input, and the sounds in it."""
    for voice, group in groupby(words, lambda word: word.voice):
        text = ""
        sounds: list[tuple[str, list[Segment]]] = []
        for word in group:
            for index, (name, segments) in enumerate(_sounds(word)):
                starts_word = index % _LONGEST_WORD == 0
                if starts_word and len(text) > _LONGEST_INPUT - 4 * _LONGEST_WORD:
                    yield voice, text, sounds
                    text, sounds = "", []
                text += (" " if starts_word else "|") + name
                sounds.append((name, segments))
        yield voice, text, sounds


def _starts(names: list[str], marks: list[tuple[str, int]], end: int) -> Floats:
    """The first sample of each phoneme. espeak may add, drop or change a few as it speaks."""
    marks = [(name, sample) for name, sample in marks if name and name[0] not in "_("]
    asked, said = list(map(bare, names)), [bare(name) for name, _ in marks]
    known = {0: marks[0][1] if marks else 0, len(names): end}
    known |= {index: marks[mark][1] for mark, index in match_sounds(asked, said).items()}
    indices = sorted(known)
    return np.interp(np.arange(len(names) + 1), indices, [known[index] for index in indices])


def _last_sound(samples: Integers, start: int, end: int) -> int:
    """Where the silence that reaches `end` begins, no earlier than `start`."""
    loud = np.flatnonzero(np.abs(samples[start:end].astype(int)) > _QUIET)
    return start + int(loud[-1]) + 1 if len(loud) else start


def _is_closure(segment: Segment) -> bool:
    return features(segment.ipa)[0].manner in ("stop", "affricate")


def sound_phrase(espeak: Espeak, phrase: Phrase, variant: str) -> tuple[Integers, Floats]:
    """The int16 samples of a phrase, and the (phones + 1,) edges of its phones among them.

    The first edge is 0 and the last is the end of the samples: there is no pause on either side.
    """
    pieces: list[Integers] = [np.zeros(_FIRST_CLOSURE, np.int16)]
    length = _FIRST_CLOSURE
    groups: list[list[Segment]] = []
    edges: list[int] = []
    runs = list(_runs(phrase.words))
    for index, (voice, text, sounds) in enumerate(runs):
        stop = phrase.stop if index == len(runs) - 1 else ","
        samples, marks = espeak.synthesize(f"[[{text} ]]{stop}", voice + variant, WORDS_PER_MINUTE)
        end = max(_last_sound(samples, 0, len(samples)), marks[0][1] if marks else 0)
        starts = _starts([name for name, _ in sounds], marks, end)
        edges += [length + min(round(start), end) for start in starts[:-1]]
        groups += [segments for _, segments in sounds]
        pieces.append(samples[:end])
        length += len(pieces[-1])
    samples = np.concatenate(pieces)
    edges.append(length)

    # espeak marks a stop at its burst. The lips or tongue close in the silence before that.
    if _is_closure(groups[0][0]):
        edges[0] -= _FIRST_CLOSURE
    for index in range(1, len(groups)):
        if _is_closure(groups[index][0]):
            edges[index] = _last_sound(samples, edges[index - 1] + _SHORTEST, edges[index])

    shared = _share(groups, edges)
    first, last = round(shared[0]), round(shared[-1])
    return np.pad(samples, (0, max(last - length, 0)))[first:last], shared - first


def _share(groups: list[list[Segment]], edges: list[int]) -> Floats:
    """Divide each phoneme's time among its phones, and leave none shorter than `_SHORTEST`."""
    starts: list[float] = []
    for group, start, end in zip(groups, edges, edges[1:], strict=False):
        weights = [2 if segment.is_syllabic else 1 for segment in group]
        starts += [
            start + (end - start) * sum(weights[:k]) / sum(weights) for k in range(len(group))
        ]
    floor = _SHORTEST * np.arange(len(starts) + 1)
    spaced: Floats = np.maximum.accumulate([*starts, edges[-1]] - floor) + floor
    return spaced

"""The phones of a recording in any language, from its sound alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.speech.acoustic import CLASSES, FRAME, RATE, REST, Heard, listen
from mimika.speech.classes import likeness
from mimika.speech.phonetics import features
from mimika.speech.timeline import Phone, Sound

SHORTEST = 3
"""Frames that a phone lasts at least."""
LENIENCE = 0.15
"""The share of its probability that a class takes from those like it."""
FLOOR = 1e-4
"""No class is less likely than this, so that one odd frame decides nothing."""

# What it costs, in nats, to pass from one kind of sound to another. All languages alternate
# consonants and vowels, and speech does not start and stop at every click.
_REST, _VOWEL, _CONSONANT = range(3)
_CHANGES = np.array([
    [0.0, 7.0, 6.0],
    [6.0, 3.5, 1.5],
    [6.0, 1.0, 2.5],
])  # fmt: skip
_KINDS = np.array(
    [_REST, *(_VOWEL if features(c)[0].is_vowel else _CONSONANT for c in CLASSES[1:])]
)
# Nats a frame in favour of shut lips. Without them, the path misses more of them than it invents.
_FAVOUR = np.float32(0.3) * np.isin(CLASSES, ("p", "b", "m"))

# The search runs on many stretches side by side, since numpy is quick only on large arrays. Each
# sees a margin of its neighbours, and a path forgets where it began in far less.
_STRETCH, _MARGIN, _SIDE_BY_SIDE = 1000, 50, 64


@dataclass(frozen=True, slots=True, eq=False)
class Hearing:
    """What the acoustic model makes of a recording, in frames of `FRAME` seconds."""

    scores: Floats
    """(frames, classes): how well each class fits, in nats."""
    classes: Integers
    """(frames,): the best path through them."""
    curves: dict[str, Floats]
    """Those of `Heard`."""

    def phones(self, first: int = 0, last: int | None = None) -> list[Phone]:
        """The phones of the path from one frame up to another."""
        sounds, edges = runs(self.classes[first:last])
        times = ((first + edges) * FRAME).round(6).tolist()
        return [
            Phone(CLASSES[sound], start, end)
            for sound, start, end in zip(sounds.tolist(), times, times[1:], strict=False)
            if sound != REST
        ]


def hear(sound: Sound) -> Hearing:
    """Listen to a recording, in time and memory that grow linearly."""
    frames = int(round(sound.duration / FRAME, 6))
    return recognise(listen(at_model_rate(sound)), frames)


def recognise(blocks: Iterable[Heard], frames: int) -> Hearing:
    """The best path through the first `frames` of some blocks."""
    lenient = (1 - LENIENCE) * np.eye(len(CLASSES)) + LENIENCE * likeness().T
    scores, filled = np.zeros((frames, len(CLASSES)), np.float32), 0
    curves: dict[str, list[Floats]] = {}
    for heard in blocks:
        block = heard.classes[: frames - filled]
        scores[filled : filled + len(block)] = np.log(np.exp(block) @ lenient + FLOOR)
        filled += len(block)
        for name, curve in heard.curves.items():
            curves.setdefault(name, []).append(curve)
    return Hearing(scores, best_path(scores), {n: np.concatenate(c) for n, c in curves.items()})


def at_model_rate(sound: Sound, rate: int = RATE) -> Iterator[Floats]:
    """The samples at `RATE` or another rate, ten seconds at a time."""
    import av

    resampler = av.AudioResampler("flt", "mono", rate)

    def frame(start: int) -> av.AudioFrame:
        samples = np.array(sound.samples[None, start : start + 10 * sound.rate], np.float32)
        frame = av.AudioFrame.from_ndarray(samples, "flt", "mono")
        frame.sample_rate = sound.rate
        return frame

    for piece in chain(map(frame, range(0, len(sound.samples), 10 * sound.rate)), [None]):
        yield from (resampled.to_ndarray()[0] for resampled in resampler.resample(piece))


def runs(values: Integers) -> tuple[Integers, Integers]:
    """The (n,) value of each run of equal values, and the (n + 1,) edges of the runs."""
    starts = np.flatnonzero(np.diff(values.astype(int), prepend=-1))
    return values[starts], np.append(starts, len(values))


def best_path(scores: Floats) -> Integers:
    """The class of each frame on the best path through (frames, classes) scores."""
    frames = len(scores)
    length = min(_STRETCH, frames) + 2 * _MARGIN
    starts = np.arange(0, frames, _STRETCH) - _MARGIN
    paths: list[Integers] = [np.zeros(0, np.uint8)]
    for first in range(0, len(starts), _SIDE_BY_SIDE):
        index = np.arange(length)[:, None] + starts[first : first + _SIDE_BY_SIDE]
        stretches = scores[index.clip(0, frames - 1)] + _FAVOUR
        stretches[(index < 0) | (index >= frames)] = 0
        paths += [path[_MARGIN:-_MARGIN] for path in _viterbi(stretches)]
    return np.concatenate(paths)[:frames]


def _viterbi(scores: Floats) -> Iterator[Integers]:
    """The best path through each stretch of (frames, stretches, classes) scores."""
    changes = _CHANGES.astype(np.float32)
    members = [np.flatnonzero(kind == _KINDS) for kind in range(len(changes))]
    # best[t] is the total of the best path through t frames that ends in each class, and began[t]
    # is where its last phone began.
    best = np.full((len(scores) + 1, *scores.shape[1:]), -np.inf, np.float32)
    best[0] = 0
    began = np.zeros(best.shape, np.int16)
    for t in range(SHORTEST, len(best)):
        start = t - SHORTEST
        kinds = np.stack([best[start][:, own].max(axis=1) for own in members], axis=1)
        entered = (kinds[:, :, None] - changes).max(axis=1) if start else kinds
        fresh = entered[:, _KINDS] + scores[start:t].sum(axis=0)
        held = best[t - 1] + scores[t - 1]
        best[t] = np.maximum(fresh, held)
        began[t] = np.where(fresh > held, start, began[t - 1])

    costs = changes[_KINDS][:, _KINDS]
    for stretch in range(scores.shape[1]):
        path, end = np.zeros(len(scores), np.uint8), len(scores)
        sound = best[end, stretch].argmax()
        while end:
            start = int(began[end, stretch, sound])
            path[start:end] = sound
            sound, end = (best[start, stretch] - costs[:, sound]).argmax(), start
        yield path

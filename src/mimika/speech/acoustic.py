"""What class of sound is heard in each 10 ms of a recording, in any language."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats
from mimika.speech.classes import CLASSES, REST, class_of
from mimika.speech.graphs import RATE, STEP, audible, load_graph

__all__ = ["CLASSES", "FRAME", "RATE", "REST", "Heard", "class_of", "listen", "log_probabilities"]

FRAME = 0.01
"""Seconds. Frame `i` covers the time from `i * FRAME` to `(i + 1) * FRAME`."""

_HOP = round(FRAME * RATE)
_BLOCK = 60 * RATE  # long, since five seconds around each block are heard twice


class Heard(NamedTuple):
    """What the network makes of a block of sound."""

    classes: Floats
    """(frames, classes) log probabilities."""
    curves: dict[str, Floats]
    """For each `STEP`: the jaw and the lips that it expects, and the sound's "brightness"."""


def log_probabilities(samples: Floats) -> Floats:
    """(frames, classes) float32 natural logarithms, for (n,) samples at `RATE`.

    Loudness does not matter, and a NaN sample is silence. The last frame may be a part of one.
    """
    blocks = (heard.classes for heard in listen([samples]))
    return np.concatenate([np.empty((0, len(CLASSES)), np.float32), *blocks])


def listen(pieces: Iterable[Floats]) -> Iterator[Heard]:
    """Hear a block at a time, in bounded memory, for sound that comes in pieces."""
    graph = load_graph("phones")
    behind, ahead = (int(graph.facts[side]) * STEP for side in ("behind", "ahead"))

    def hear(samples: Floats, start: int, end: int) -> Heard:
        frames, steps = graph.run(samples=np.pad(samples, (0, -len(samples) % STEP)))
        curves = zip(
            graph.facts["curves"].split(), steps[start // STEP : -(-end // STEP)].T, strict=True
        )
        return Heard(frames[start // _HOP : -(-end // _HOP)], dict(curves))

    held: list[Floats] = []
    length = context = 0  # the first `context` samples that are held have had their turn
    for piece in pieces:
        for start in range(0, len(piece), _BLOCK):
            held.append(audible(piece[start : start + _BLOCK]))
            length += len(held[-1])
            while length >= (end := context + _BLOCK) + ahead:
                samples = np.concatenate(held)
                yield hear(samples[: end + ahead], context, end)
                held, length, context = [samples[end - behind :]], length - end + behind, behind
    if length > context:
        yield hear(np.concatenate(held), context, length)

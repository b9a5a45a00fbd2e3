"""What class of sound is heard in each 10 ms of a recording, in any language."""

from collections.abc import Iterable, Iterator

import numpy as np

from mimika.arrays import Floats
from mimika.speech.classes import CLASSES, REST, class_of
from mimika.speech.graphs import RATE, STEP, audible, load_graph

__all__ = ["CLASSES", "FRAME", "RATE", "REST", "class_of", "listen", "log_probabilities"]

FRAME = 0.01
"""Seconds. Frame `i` covers the time from `i * FRAME` to `(i + 1) * FRAME`."""

_HOP = round(FRAME * RATE)
_BLOCK = 60 * RATE  # long, since five seconds around each block are heard twice


def log_probabilities(samples: Floats) -> Floats:
    """(frames, classes) float32 natural logarithms, for (n,) samples at `RATE`.

    Loudness does not matter, and a NaN sample is silence. The last frame may be a part of one.
    """
    return np.concatenate([np.empty((0, len(CLASSES)), np.float32), *listen([samples])])


def listen(pieces: Iterable[Floats]) -> Iterator[Floats]:
    """`log_probabilities` a block at a time, in bounded memory, for sound that comes in pieces."""
    graph = load_graph("phones")
    behind, ahead = (int(graph.facts[side]) * STEP for side in ("behind", "ahead"))

    def hear(samples: Floats, start: int, end: int) -> Floats:
        (frames,) = graph.run(samples=np.pad(samples, (0, -len(samples) % STEP)))
        return frames[start // _HOP : -(-end // _HOP)]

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

"""A stream of sound straight to mouth motion, with no speech recognition (after Pozsgay 2007)."""

import numpy as np
from numpy.typing import ArrayLike

from mimika.arrays import Floats
from mimika.motion.curves import Motion
from mimika.speech.graphs import RATE, STEP, audible, load_graph

_MOST_AT_ONCE = 500 * STEP  # so that a long piece takes no more working memory than a short one


class Live:
    """Moves the mouth as sound arrives, 80 ms behind it.

    The frames that `push` and `flush` return follow one another: frame `i` of them all shows the
    time `i / fps` of the stream. They do not depend on how the stream is cut, nor on its loudness.
    """

    rate = RATE
    """Samples a second that `push` takes."""
    fps = RATE / STEP

    _state: Floats
    _waiting: Floats
    _early: int

    def __init__(self) -> None:
        self._graph = load_graph("live")
        self.channels = self._outputs = tuple(self._graph.facts["channels"].split())
        self._lag = int(self._graph.facts["lag"])
        self._start()

    def push(self, samples: ArrayLike) -> Motion:
        """Take any number of mono samples, and return the frames that are now settled.

        A sample that is NaN or infinite counts as silence.
        """
        waiting = np.concatenate([self._waiting, audible(samples)])
        whole = len(waiting) - len(waiting) % STEP
        rows: list[Floats] = [np.empty((0, len(self._outputs)), np.float32)]
        for start in range(0, whole, _MOST_AT_ONCE):
            piece = waiting[start : min(start + _MOST_AT_ONCE, whole)]
            frames, self._state = self._graph.run(samples=piece, state=self._state)
            rows.append(frames[self._early :])
            self._early = max(self._early - len(frames), 0)
        self._waiting = waiting[whole:].copy()
        return Motion(self.fps, self._outputs, np.concatenate(rows))

    def flush(self) -> Motion:
        """End the stream, and return the frames that were still owed. A new one may follow."""
        last = self.push(np.zeros(-len(self._waiting) % STEP + self._lag * STEP, np.float32))
        self._start()
        return last

    def _start(self) -> None:
        self._state = np.zeros(int(self._graph.facts["state"]), np.float32)
        self._waiting = np.zeros(0, np.float32)
        self._early = self._lag  # the graph's first frames show times before the stream began

"""A stream of sound to motion, in Mimika's way of speaking or in a person's."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from mimika.arrays import Floats
from mimika.motion import live
from mimika.motion.curves import Motion
from mimika.speech.recognition import at_model_rate
from mimika.speech.timeline import Sound
from mimika.vision.network import tabulate


class Live(live.Live):
    """Moves the mouth as sound arrives, 80 ms behind it.

    The frames that `push` and `flush` return follow one another: frame `i` of them all shows the
    time `i / fps` of the stream. They do not depend on how the stream is cut, nor on its loudness.

    Args:
        speaker: a model made by `mimika train`, whose jaw and lips it then has.
    """

    def __init__(self, *, speaker: str | os.PathLike[str] | None = None) -> None:
        super().__init__()
        self._speaker = None
        self._past: Floats | None = None
        if speaker is not None:
            from mimika.vision.speaker import read_speaker

            self._speaker = read_speaker(Path(speaker))
            self.channels = self.push([]).channels  # a person's mouth has more

    def push(self, samples: ArrayLike) -> Motion:
        """Take any number of mono samples, and return the frames that are now settled.

        A sample that is NaN or infinite counts as silence.
        """
        motion = super().push(samples)
        if not self._speaker:
            return motion
        network = self._speaker.live
        table = tabulate({n: motion[n] for n in motion.channels}, network.inputs, len(motion))
        table = table if self._past is None else np.concatenate([self._past, table])
        self._past = table[network.taps.min() - 1 :]
        return self._speaker.restyle(motion, network(table)[len(table) - len(motion) :])

    def flush(self) -> Motion:
        """End the stream, and return the frames that were still owed. A new one may follow."""
        last = super().flush()
        self._past = None
        return last


def streamed(sound: Sound, live: Live) -> Motion:
    """The motion of a whole recording."""
    samples = at_model_rate(sound) if sound.duration > 1 / live.fps else [np.zeros(1)]  # one frame
    pieces = [*map(live.push, samples), live.flush()]
    return replace(pieces[-1], values=np.concatenate([piece.values for piece in pieces]))

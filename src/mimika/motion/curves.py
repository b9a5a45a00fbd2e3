"""Named curves, sampled at a steady rate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mimika.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    """The value of each channel in each frame. Frame `i` shows the time `i / fps`."""

    fps: float
    channels: tuple[str, ...]
    values: Floats
    """(frames, channels) float32."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, channel: str) -> Floats:
        """One channel's (frames,) curve. A channel that the motion lacks is at rest."""
        if channel in self.channels:
            return self.values[:, self.channels.index(channel)]
        return np.zeros(len(self), np.float32)

    @property
    def duration(self) -> float:
        """Seconds, to the end of the last frame."""
        return len(self) / self.fps

    @property
    def times(self) -> Floats:
        """The (frames,) seconds that the frames show."""
        return np.arange(len(self)) / self.fps

    def plus(self, curves: Mapping[str, Floats | float]) -> "Motion":
        """The motion with a number, or a value for each frame, added to some channels."""
        channels = tuple(dict.fromkeys((*self.channels, *curves)))
        values = np.zeros((len(self), len(channels)), np.float32, order="F")
        values[:, : len(self.channels)] = self.values
        for name, curve in curves.items():
            values[:, channels.index(name)] += curve
        return Motion(self.fps, channels, values)

    def only(self, wanted: Callable[[str], bool]) -> "Motion":
        """The motion without its other channels."""
        kept = [i for i, name in enumerate(self.channels) if wanted(name)]
        return Motion(self.fps, tuple(self.channels[i] for i in kept), self.values[:, kept])

    @classmethod
    def still(cls, *faces: Mapping[str, float]) -> "Motion":
        """One frame for each face, a face being the values of some channels."""
        channels = tuple(dict.fromkeys(name for face in faces for name in face))
        rows = [[face.get(name, 0.0) for name in channels] for face in faces]
        return cls(1.0, channels, np.array(rows, np.float32))

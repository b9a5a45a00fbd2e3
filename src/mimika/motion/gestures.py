"""What the face does besides speaking, and for how long."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

Face = Mapping[str, float]
"""The values of some channels."""


@dataclass(frozen=True, slots=True)
class Gesture:
    """A face that sets in before `start`, is held until `end`, and then lets go. In seconds."""

    face: Face
    start: float
    end: float
    layer: Literal["emotion", "grammar", "action"] = "action"
    """Grammar takes the brows from emotion. An action, such as a glance, is simply added."""
    onset: float = 0.18
    release: float = 0.25
    swing: Face = field(default_factory=dict)
    """Channels that go to and fro by these amounts while it lasts, as in a nod or a shake."""
    swings_a_second: float = 2.5

    def scaled(self, strength: float) -> "Gesture":
        face, swing = ({c: v * strength for c, v in f.items()} for f in (self.face, self.swing))
        return replace(self, face=face, swing=swing)


def both_sides(**values: float) -> dict[str, float]:
    """A face that is the same on both sides, from names of muscles or ARKit shapes with none."""
    return {
        name + side: value
        for name, value in values.items()
        for side in (("_left", "_right") if name.islower() else ("Left", "Right"))
    }

"""An ordinary face: the faces that synthesis uses, as the tracker sees them on Mimika's heads.

The tracker does not report a face as it is. It overstates the lips' opening, misses brows that draw
together, and takes an open mouth for a raised chin. Faces that have been through it share that.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats

FILE = Path(__file__).parents[1] / "assets" / "ordinary-face.json"
REST = "neutral"


class Look(NamedTuple):
    shape: Floats
    turn: Floats
    """Pitch, yaw and roll, from those at rest."""


@cache
def looks(kind: str) -> dict[str, Look]:
    """The faces of one kind, by name.

    The kinds are "rest", "emotion", "spoken emotion" (what speech leaves of one), "marker",
    "viseme", "eyes" and "head".
    """
    faces = json.loads(FILE.read_text(encoding="utf-8"))[kind]
    return {name: Look(np.array(shape), np.array(turn)) for name, (shape, turn) in faces.items()}


def ordinary() -> Floats:
    """The shape at rest."""
    return looks("rest")[REST].shape

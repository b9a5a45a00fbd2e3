"""The nine mouths of Rhubarb Lip Sync, to and from a motion."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats
from mimika.face.arkit import parting, to_arkit
from mimika.face.head import Head
from mimika.face.shapes import lip_contacts
from mimika.face.vocabularies import sound_face
from mimika.motion.channels import JAW, LIP_CONTACTS
from mimika.motion.curves import Motion
from mimika.motion.gestures import Face

RATE = 100
"""Rhubarb's times are hundredths of a second."""
CLOSED, BITTEN, REST = "AGX"
CONTACTS = (CLOSED, BITTEN)
SOUNDS = {"A": "m", "B": "s", "C": "e", "D": "ɑ", "E": "ɔ", "F": "u", "G": "f", "H": "l", "X": ""}
"""The sound whose face plays each shape."""

SHORTEST = 0.06
"""Seconds. A briefer shape would only flicker, unless it makes a contact or parts two."""
SLOWEST_PLAYER = 24
"""Frames a second. A contact lasts a whole one, so that no player steps over it."""
GLIDE = 0.05
"""Seconds in which a played mouth goes from one shape to the next."""

_TOUCHING = 0.9
_AJAR, _HALF_OPEN, _WIDE_OPEN = 0.02, 0.2, 0.42  # of the jaw
_ROUNDED = 0.35
_PUCKERED_BELOW = 0.25  # a rounded mouth with a wider jaw is an /o/


class Cue(NamedTuple):
    start: float
    """Seconds. It lasts until the next one starts."""
    shape: str


def find_cues(head: Head, motion: Motion) -> list[Cue]:
    """The shapes of a motion, with every contact kept, and last a rest that marks the end."""
    shapes = _shapes(head, motion)
    starts = np.flatnonzero(np.r_[True, shapes[1:] != shapes[:-1]])
    runs = list(zip(starts.tolist(), [*starts[1:].tolist(), len(motion)], strict=True))
    cues: list[Cue] = []
    since = 0
    for first, stop in runs:
        shape, following = str(shapes[first]), shapes[min(stop, len(motion) - 1)]
        after_contact = bool(cues) and cues[-1].shape in CONTACTS
        parts_two = after_contact and (following in CONTACTS or stop == len(motion))
        if shape in CONTACTS or not cues:
            since = first
        elif stop - since < SHORTEST * motion.fps and not parts_two:
            # A contact is not drawn out: what follows it starts early. Any other shape is held.
            since = since if after_contact else stop
            continue
        if not cues or cues[-1].shape != shape:
            cues.append(_after(cues, since, shape, motion.fps))
        since = stop
    return [*cues, _after(cues, len(motion), REST, motion.fps)]


def _after(cues: Sequence[Cue], frame: int, shape: str, fps: float) -> Cue:
    """A cue at this frame, or as soon as the one before has been seen."""
    if cues:
        held = math.ceil(fps / SLOWEST_PLAYER) if cues[-1].shape in CONTACTS else 1
        frame = max(frame, round(cues[-1].start * fps) + held)
    return Cue(frame / fps, shape)


def _shapes(head: Head, motion: Motion) -> np.typing.NDArray[np.str_]:
    weights = to_arkit(head, motion)
    close, bite = lip_contacts(motion)
    jaw = motion[JAW] * (1 - close)
    rounded = weights["mouthPucker"] - weights["mouthStretchLeft"] > _ROUNDED
    rules = {  # the first that holds
        "A": close >= _TOUCHING,
        "G": bite >= _TOUCHING,
        "F": rounded & (jaw < _PUCKERED_BELOW),
        "E": rounded,
        "H": (motion["tongue_lateral"] >= _TOUCHING) & (jaw >= _HALF_OPEN),
        "D": jaw >= _WIDE_OPEN,
        "C": jaw >= _HALF_OPEN,
        "B": parting(weights) >= _AJAR,
    }
    return np.select(list(rules.values()), list(rules), REST)


def play_cues(cues: Sequence[Cue], duration: float) -> Motion:
    """A mouth that glides from shape to shape, and holds each contact for its whole cue."""
    faces: list[Face] = [sound_face(ipa) for ipa in SOUNDS.values()]
    table = Motion.still(*faces)
    order = np.arange(len(cues))
    firsts = np.round(np.array([cue.start for cue in cues]) * RATE) - order
    firsts = np.maximum.accumulate(firsts) + order  # each cue has a frame at least
    frames = np.arange(max(round(duration * RATE), firsts[-1] + 1))
    rows = np.array([list(SOUNDS).index(shape) for shape in (REST, *(c.shape for c in cues))])
    held = Motion(
        RATE, table.channels, table.values[rows[np.searchsorted(firsts, frames, "right")]]
    )

    reach = round(GLIDE * RATE / 2)
    padded = np.pad(held.values, ((reach, reach), (0, 0)), "edge")
    glides: Floats = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, 0).mean(-1)
    motion = Motion(RATE, table.channels, glides)
    touching = sum(held[name] for name in LIP_CONTACTS) > 0
    for name in LIP_CONTACTS:
        np.copyto(motion[name], held[name], where=touching)
    return motion

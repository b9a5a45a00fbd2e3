"""The keys of a MACRO script, played as curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

from mimika.motion.articulation import articulate
from mimika.motion.channels import CUES, JAW, LIP_CONTACTS, VELUM
from mimika.motion.contacts import MASTER_RATE, lip_rule
from mimika.motion.curves import Motion
from mimika.motion.muscles import MINOR_SHARE, MUSCLES, THESIS_NAMES
from mimika.motion.postures import NORMAL, Posture, postures, sounds_of
from mimika.motion.stills import KEY
from mimika.speech.phonetics import features
from mimika.speech.timeline import Phone, Speech

KEY_RATE = 25.0
"""Frames in a second of a script's time. The thesis gives no unit."""

JAW_UNIT = 0.11
"""The jaw's opening at `Jaw` 1. The thesis's /o/ and /u/ then open as far as Mimika's own do."""
TONGUE_REACH = 8.0
"""The `Tongue` at which the tip touches the ridge. As far below 0, it lies flattest."""
TONGUE_UP, TONGUE_DOWN = "tongue_lateral", "tongue_low_back"

_PULLS = {name: {channel: 1.0} for name, channel in THESIS_NAMES.items()} | {
    # Waters has one depressor a side, where the thesis has two.
    f"{side}_Angular_Depressor": {
        THESIS_NAMES[f"{side}_Major_Angular_Depressor"]: 1.0,
        THESIS_NAMES[f"{side}_Minor_Angular_Depressor"]: MINOR_SHARE,
    }
    for side in ("Left", "Right")
}
NAMES = ("Jaw", "Tongue", *_PULLS)
REACHES = {"Jaw": 1 / JAW_UNIT} | {
    name: min(MUSCLES[channel] / share for channel, share in pulls.items())
    for name, pulls in _PULLS.items()
}
"""The value past which the jaw, or a muscle, goes no further. None goes below 0."""

CONTACT_JAWS = dict(zip(LIP_CONTACTS, (0.0, 0.5), strict=True))
"""Muscles alone make no exact contact. So a key that is labelled as a closure or a bite makes it,
unless its `Jaw` is wider than this, which is that of the table's m and f."""

_LAST_SOUND = 0.2  # seconds for which a script that does not end at rest holds its last key
_BLOCK = 20_000  # frames interpolated at a time, which bounds the memory


class Key(NamedTuple):
    label: str
    time: float
    """Seconds."""
    values: Posture
    """By the names in `NAMES`. What is not listed is at rest."""


@dataclass(frozen=True, slots=True, eq=False)
class KeyedMotion(Motion):
    """A motion with the keys that it was played from, so that they can be written again."""

    keys: tuple[Key, ...]


def play(keys: Sequence[Key]) -> tuple[KeyedMotion, Speech]:
    """Curves that pass through each key without overshoot, and the labels as timed phones."""
    hold = _LAST_SOUND if sounds_of(keys[-1].label) else 1 / KEY_RATE
    speech = _speech(keys, keys[-1].time + hold)
    start = [Key(NORMAL, 0, {})] if keys[0].time else []
    posed = [*start, *keys, keys[-1]._replace(time=speech.duration)]
    faces = Motion.still(*map(face_of_key, posed))

    # Each key gets a frame of its own, so that its contact is made in full.
    order = np.arange(len(posed))
    frames = np.round([key.time * MASTER_RATE for key in posed]).astype(int)
    frames = np.maximum.accumulate(frames - order) + order
    curve = PchipInterpolator(frames, faces.values)
    blocks = np.array_split(np.arange(frames[-1]), math.ceil(frames[-1] / _BLOCK))
    values = np.vstack([curve(block).astype(np.float32) for block in blocks])

    middles = [(phone.start + phone.end) / 2 * MASTER_RATE for phone in speech.phones]
    central = frames[np.round(np.interp(middles, frames[:-1], order[:-1])).astype(int)]
    marks = np.isin(np.arange(len(values)), central)

    # A script says nothing of what lips cannot show, so that comes from its phones.
    unseen = (VELUM, *CUES)
    spoken = articulate(speech)
    same = np.minimum(np.arange(len(values)), len(spoken) - 1)
    values = np.column_stack([values, marks, *(spoken[name][same] for name in unseen)])
    return KeyedMotion(MASTER_RATE, (*faces.channels, KEY, *unseen), values, tuple(keys)), speech


def face_of_key(key: Key) -> dict[str, float]:
    """The channels of one key."""
    values = {name: rest for name, rest in postures()[NORMAL].items() if rest} | dict(key.values)
    jaw, tongue = values.pop("Jaw", 0.0), values.pop("Tongue", 0.0) / TONGUE_REACH
    shares = {JAW: jaw * JAW_UNIT, TONGUE_UP: tongue, TONGUE_DOWN: -tongue}
    face = {channel: min(max(share, 0.0), 1.0) for channel, share in shares.items()}
    for name, value in values.items():
        for channel, share in _PULLS[name].items():
            face[channel] = face.get(channel, 0.0) + share * value
    if (contact := contact_of(key.label)) and jaw <= CONTACT_JAWS[contact]:
        face[contact] = 1.0
    return face


@lru_cache(maxsize=1024)
def contact_of(label: str) -> str | None:
    """The one of `LIP_CONTACTS` that the sounds of a label need, if any."""
    rules = (lip_rule(sound) for ipa in sounds_of(label) for sound in features(ipa))
    needs = (
        name for rule in rules if rule for name, (least, _) in rule.bounds.items() if least == 1
    )
    return next((name for name in needs if name in LIP_CONTACTS), None)


def _speech(keys: Sequence[Key], duration: float) -> Speech:
    """A sound lasts from halfway to its first key until halfway from its last."""
    times = np.array([key.time for key in keys])
    edges = np.r_[times[0] / 2, (times[:-1] + times[1:]) / 2, duration]
    phones: list[Phone] = []
    for sounds, run in groupby(range(len(keys)), lambda i: sounds_of(keys[i].label)):
        held = list(run)
        cuts = np.linspace(edges[held[0]], edges[held[-1] + 1], len(sounds) + 1).tolist()
        phones += map(Phone, sounds, cuts, cuts[1:])
    return Speech(tuple(phone for phone in phones if phone.end > phone.start), (), duration)

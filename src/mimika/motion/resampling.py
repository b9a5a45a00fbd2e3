"""Motion at an output's frame rate, with no contact lost between frames.

At 25 frames a second and double speed, a /b/ lasts less than half a frame. So each contact is
given a frame, and that frame takes the contact's pose.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS, TONGUE_BODY, TONGUE_TIP
from mimika.motion.curves import Motion
from mimika.motion.faps import FAP_CHANNELS, MOUTH_FAPS

_Needs = dict[str, tuple[str, ...]]

_MOUTH = (JAW, *LIPS, *LIP_CONTACTS, *(FAP_CHANNELS[number] for number in MOUTH_FAPS))
# Each contact, with the channels that it needs in its frame.
_LIP_NEEDS: _Needs = dict.fromkeys(LIP_CONTACTS, _MOUTH)
_TONGUE_NEEDS: _Needs = {
    "tongue_teeth": TONGUE_TIP,
    "tongue_ridge": TONGUE_TIP,
    "tongue_lateral": TONGUE_TIP,
    "tongue_palate": TONGUE_TIP + TONGUE_BODY,
    "tongue_velum": TONGUE_BODY,
}
_TOUCHING = 1 - 1e-6
_PARTED = 0.5  # lips with less contact than this are seen to be apart


class _Contact(NamedTuple):
    channel: str
    first: int
    last: int
    """The first and last of the source's frames in which it is made."""


def resample(motion: Motion, fps: float) -> Motion:
    """The same motion, over the same time, at `fps` frames a second.

    Every contact of lips or tongue shows in a frame within half a frame of its time, and every
    burst keeps its height. Only two different contacts inside one frame make the later one wait.
    """
    if not (math.isfinite(fps) and fps > 0):
        raise MimikaError(f"the frame rate must be a number above 0, not {fps}")
    if fps == motion.fps or not len(motion):
        return Motion(fps, motion.channels, motion.values)
    step = motion.fps / fps
    frames = np.arange(max(math.ceil(round(len(motion) / step, 6)), 1))
    shown = Motion(fps, motion.channels, _interpolate(motion.values, frames * step))
    _pin_contacts(motion, shown, _TONGUE_NEEDS, room=1)
    _part_lips(motion, shown, _pin_contacts(motion, shown, _LIP_NEEDS, room=2))
    if "cue_burst" in motion.channels:
        nearest = np.minimum(np.round(np.arange(len(motion)) / step), frames[-1]).astype(int)
        np.maximum.at(shown["cue_burst"], nearest, motion["cue_burst"])
    return shown


def _copy(motion: Motion, source: float, shown: Motion, frame: int, names: tuple[str, ...]) -> None:
    columns = [i for i, name in enumerate(motion.channels) if name in names]
    shown.values[frame, columns] = motion.values[round(source), columns]


def _pin_contacts(
    motion: Motion, shown: Motion, needs: _Needs, *, room: int
) -> list[tuple[_Contact, int]]:
    """Put each contact of `motion` into a frame of `shown`, `room` frames apart if they fit."""
    step = motion.fps / shown.fps
    contacts = _find_contacts(motion, tuple(needs))
    pins = list(zip(contacts, _choose_frames(contacts, needs, room, step, len(shown)), strict=True))
    for contact, frame in pins:
        nearest = min(max(frame * step, contact.first), contact.last)
        _copy(motion, nearest, shown, frame, needs[contact.channel])
    return pins


def _part_lips(motion: Motion, shown: Motion, pins: list[tuple[_Contact, int]]) -> None:
    """Where the lips part between two contacts, see that a frame shows it."""
    closeness, seen = (each["lips_close"] + each["lip_bite"] for each in (motion, shown))
    for (one, after), (other, before) in pairwise(pins):
        if before - after > 1 and seen[after + 1 : before].min() >= _PARTED:
            widest = one.last + int(np.argmin(closeness[one.last : max(other.first, one.last) + 1]))
            frame = min(max(round(widest * shown.fps / motion.fps), after + 1), before - 1)
            if closeness[widest] < _PARTED:
                _copy(motion, widest, shown, frame, _MOUTH)


def _interpolate(values: Floats, at: Floats) -> Floats:
    below = np.minimum(at.astype(int), len(values) - 1)
    above = np.minimum(below + 1, len(values) - 1)
    share = (at - below).astype(np.float32)[:, None]
    between: Floats = values[below] + share * (values[above] - values[below])
    return between


def _find_contacts(motion: Motion, channels: tuple[str, ...]) -> list[_Contact]:
    contacts = []
    for channel in channels:
        changes = np.diff(motion[channel] >= _TOUCHING, prepend=False, append=False)
        runs = np.flatnonzero(changes).reshape(-1, 2).tolist()
        contacts += [_Contact(channel, start, stop - 1) for start, stop in runs]
    return sorted(contacts, key=lambda contact: contact.first)


def _choose_frames(
    contacts: list[_Contact], needs: _Needs, room: int, step: float, count: int
) -> list[int]:
    """A frame for each contact in turn: the nearest to its middle that leaves room for the rest."""
    earliest = [min(math.ceil(c.first / step - 0.5), count - 1) for c in contacts]
    latest = [min(math.floor(c.last / step + 0.5), count - 1) for c in contacts]
    # Rivals must not share a frame.
    musts = [
        int(a.channel != b.channel and not set(needs[a.channel]).isdisjoint(needs[b.channel]))
        for a, b in pairwise(contacts)
    ]
    roomy = latest.copy()
    for i in reversed(range(len(musts))):
        latest[i] = max(min(latest[i], latest[i + 1] - musts[i]), earliest[i])
        roomy[i] = max(min(roomy[i], roomy[i + 1] - room), earliest[i])

    chosen: list[int] = []
    for i, contact in enumerate(contacts):
        frame = min(round((contact.first + contact.last) / 2 / step), roomy[i])
        if chosen:
            frame = min(max(frame, chosen[-1] + room), latest[i])
            frame = min(max(frame, chosen[-1] + musts[i - 1]), latest[i] + 1, count - 1)
        chosen.append(frame)
    return chosen

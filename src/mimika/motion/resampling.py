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

_MOUTH = (JAW, *LIPS, *LIP_CONTACTS)
# Each contact, with the channels that it needs in its frame.
_LIP_NEEDS: dict[str, tuple[str, ...]] = dict.fromkeys(LIP_CONTACTS, _MOUTH)
_TONGUE_NEEDS: dict[str, tuple[str, ...]] = {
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
    values = _interpolate(motion.values, frames * step)

    def copy(channels: tuple[str, ...], source: float, frame: int) -> None:
        columns = [i for i, name in enumerate(motion.channels) if name in channels]
        values[frame, columns] = motion.values[round(source), columns]

    for needs in (_TONGUE_NEEDS, _LIP_NEEDS):
        contacts = _find_contacts(motion, tuple(needs))
        chosen = _choose_frames(contacts, needs, step, len(frames))
        for contact, frame in zip(contacts, chosen, strict=True):
            copy(needs[contact.channel], min(max(frame * step, contact.first), contact.last), frame)

    # Between two lip contacts, one frame must show the lips apart.
    closeness = motion["lips_close"] + motion["lip_bite"]
    shown = Motion(fps, motion.channels, values)
    apart = shown["lips_close"] + shown["lip_bite"] < _PARTED
    for (one, after), (other, before) in pairwise(zip(contacts, chosen, strict=True)):
        if before - after > 1 and not apart[after + 1 : before].any():
            widest = one.last + int(np.argmin(closeness[one.last : other.first + 1]))
            if closeness[widest] < _PARTED:
                copy(_MOUTH, widest, min(max(round(widest / step), after + 1), before - 1))

    if "cue_burst" in motion.channels:
        nearest = np.minimum(np.round(np.arange(len(motion)) / step), frames[-1]).astype(int)
        np.maximum.at(values[:, motion.channels.index("cue_burst")], nearest, motion["cue_burst"])
    return shown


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
    contacts: list[_Contact], needs: dict[str, tuple[str, ...]], step: float, count: int
) -> list[int]:
    """A frame for each contact in turn: the nearest to its middle that leaves room for the rest."""
    earliest = [min(math.ceil(c.first / step - 0.5), count - 1) for c in contacts]
    latest = [min(math.floor(c.last / step + 0.5), count - 1) for c in contacts]
    # Rivals must not share a frame. Lips would also like a frame between contacts, to part in.
    musts = [
        int(a.channel != b.channel and not set(needs[a.channel]).isdisjoint(needs[b.channel]))
        for a, b in pairwise(contacts)
    ]
    wished = 2 if needs is _LIP_NEEDS else 1
    roomy = latest.copy()
    for i in reversed(range(len(musts))):
        latest[i] = max(min(latest[i], latest[i + 1] - musts[i]), earliest[i])
        roomy[i] = max(min(roomy[i], roomy[i + 1] - wished), earliest[i])

    chosen: list[int] = []
    for i, contact in enumerate(contacts):
        frame = min(round((contact.first + contact.last) / 2 / step), roomy[i])
        if chosen:
            frame = min(max(frame, chosen[-1] + wished), latest[i])
            frame = min(max(frame, chosen[-1] + musts[i - 1]), latest[i] + 1, count - 1)
        chosen.append(frame)
    return chosen

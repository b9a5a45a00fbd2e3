"""Lays gestures over speech, so that the speech can still be read."""

import math
from collections.abc import Iterable

import numpy as np

from mimika.arrays import Floats, Mask, smoothstep
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS
from mimika.motion.curves import Motion
from mimika.motion.gestures import Gesture
from mimika.motion.muscles import ORBICULARIS_ORIS

GRAMMAR = "grammar"
"""A channel that moves nothing: how far a marker of grammar is in force."""

_GRAMMAR_OWNS = ("frontalis", "secondary_frontalis", "lateral_corrugator", "brow", "eye", "head_")
"""The starts of the names of the channels on which emotion gives way to grammar."""
_WIDENING = ("zygomatic_major", "risorius", "major_angular_depressor", "mouthFrown")
_PARTING = (
    "zygomatic_minor",
    "labi_nasi",
    "inner_labi_nasi",
    "minor_angular_depressor",
    "noseSneer",
)
_TAKEN_BY_SPEECH = (JAW, *LIPS, "mouthShrugLower")

_LEFT_WHILE_SPEAKING = (0.9, 0.3)
"""The share that speech leaves of an emotion's pull on the corners, and on the lips' opening."""
_NARROWING = {"lips_round": 1.0, "lips_pout": 0.3, "lips_spread": -0.5}
_GIVEN_TO_ROUNDING, _KEPT_FOR_SPREADING = 0.9, 0.35
"""A good /u/ leaves an emotion none of the mouth, and spread lips leave it all."""
_SPHINCTER_ROUNDS = (1.5, 3.0)
"""A script rounds with this muscle: the thesis gives it 1.5 in /a/, and 3 in /o/ and /u/."""
_SPEECH_LINGERS = 0.15
"""Seconds. The mouth is given back to an emotion only in a pause, not between words."""
_MOVING = 0.02


def add_gestures(motion: Motion, gestures: Iterable[Gesture]) -> Motion:
    """The motion with gestures laid over it, each by its own envelope."""
    gestures = list(gestures)
    if not gestures:
        return motion
    layers: dict[str, dict[str, Floats]] = {"emotion": {}, "grammar": {}, "action": {}}
    in_force = {"emotion": np.zeros(len(motion), "f4"), "grammar": np.zeros(len(motion), "f4")}
    for gesture in gestures:
        frames, envelope, swing = _envelope(gesture, motion)
        curves = layers[gesture.layer]
        for face, shape in ((gesture.face, envelope), (gesture.swing, swing)):
            for channel, value in face.items():
                if channel not in curves:
                    curves[channel] = np.zeros(len(motion), np.float32)
                curves[channel][frames] += value * shape
        if gesture.layer in in_force:
            in_force[gesture.layer][frames] += envelope

    grammar = np.minimum(motion[GRAMMAR] + in_force["grammar"], 1)
    acted = motion.plus(layers["action"])
    room = [*_room_for_the_mouth(acted), *_room_for_the_lids(acted)]
    added = {GRAMMAR: grammar - motion[GRAMMAR]}
    for layer, curves in layers.items():
        # Faces of one layer that overlap blend, rather than pile up past what skin can do.
        crowding = np.maximum(in_force[layer], 1) if layer in in_force else 1
        for channel, curve in curves.items():
            if layer == "emotion" and channel.startswith(_GRAMMAR_OWNS):
                curve *= 1 - grammar
            if layer != "action":
                curve *= next((share for names, share in room if channel.startswith(names)), 1)
            added[channel] = added.get(channel, 0) + curve / crowding
    return motion.plus(added)


def _envelope(gesture: Gesture, motion: Motion) -> tuple[slice, Floats, Floats]:
    """The frames that a gesture touches, how far it is made in each, and its swing in each."""
    begin, finish = gesture.start - gesture.onset, gesture.end + gesture.release
    first, last = (math.ceil(min(max(t * motion.fps, 0), len(motion))) for t in (begin, finish))
    times = np.arange(first, last) / motion.fps
    rising = smoothstep(begin - 1e-9, gesture.start, times)
    envelope = (rising * smoothstep(finish + 1e-9, gesture.end, times)).astype(np.float32)
    phase = 2 * np.pi * gesture.swings_a_second * (times - gesture.start)
    return slice(first, last), envelope, envelope * np.sin(phase) if gesture.swing else envelope


def _room_for_the_mouth(motion: Motion) -> list[tuple[tuple[str, ...], Floats]]:
    """For each kind of channel round the mouth, the share of it that speech leaves."""
    contact = np.minimum(sum(motion[channel] for channel in LIP_CONTACTS), 1)
    reach = max(round(_SPEECH_LINGERS * motion.fps), 1)
    speaking = _running_mean(_running_mean(motion[JAW] + contact > _MOVING, 2 * reach) > 0, reach)
    pursed = smoothstep(*_SPHINCTER_ROUNDS, motion[ORBICULARIS_ORIS])
    # In proportion to the mouth's width, so that the shape of its curve is kept.
    narrowing = pursed + sum(share * motion[channel] for channel, share in _NARROWING.items())
    corners, opening = (1 - (1 - left) * speaking for left in _LEFT_WHILE_SPEAKING)
    unrounded = np.clip(1 - speaking * _KEPT_FOR_SPREADING - _GIVEN_TO_ROUNDING * narrowing, 0, 1)
    return [
        (_WIDENING, corners * unrounded),
        (_PARTING, opening * unrounded),
        (_TAKEN_BY_SPEECH, 1 - speaking),
    ]


def _room_for_the_lids(motion: Motion) -> list[tuple[tuple[str, ...], Floats]]:
    """A blink shuts the eye exactly, however wide or narrow it was."""
    return [
        ((f"eyeWide{side}", f"eyeSquint{side}"), 1 - np.minimum(motion[f"eyeBlink{side}"], 1))
        for side in ("Left", "Right")
    ]


def _running_mean(values: Mask, reach: int) -> Floats:
    """The mean over `reach` frames to each side."""
    totals = np.cumsum(np.pad(values, (reach + 1, reach), mode="edge"), dtype=np.float64)
    return ((totals[2 * reach + 1 :] - totals[: len(values)]) / (2 * reach + 1)).astype(np.float32)

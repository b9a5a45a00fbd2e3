"""ARKit's 52 blendshapes, to and from our channels.

Every avatar sculpts these its own way, so weights that merely fit our mesh would look wrong on the
next one. Each lip channel therefore has a recipe: the blendshapes whose meaning it shares. A head
of ours plays as much of each recipe as some weights hold with that channel, and the rest of them
with its own ARKit shapes.
"""

import numpy as np

from mimika.arrays import Floats, smoothstep
from mimika.face.head import Head
from mimika.face.retarget import INERT, SPEECH, face_vertices, only, retarget, shut
from mimika.face.shapes import lip_contacts
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion
from mimika.motion.gestures import Face

SIDES = ("Left", "Right")


def _both(*names: str) -> tuple[str, ...]:
    return tuple(name + side for name in names for side in SIDES)


_EYE = ("Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide")
ARKIT = (
    *(f"eye{name}{side}" for side in SIDES for name in _EYE),
    "jawForward", "jawRight", "jawLeft", "jawOpen",
    "mouthClose", "mouthFunnel", "mouthPucker", "mouthRight", "mouthLeft",
    *_both("mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch"),
    "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper",
    *_both("mouthPress", "mouthLowerDown", "mouthUpperUp", "browDown"),
    "browInnerUp", *_both("browOuterUp"),
    "cheekPuff", *_both("cheekSquint", "noseSneer"),
    "tongueOut",
)  # fmt: skip
"""In the order of Live Link Face's columns."""

RECIPES: dict[str, Face] = {
    "lips_press": dict.fromkeys((*_both("mouthPress"), "mouthRollLower", "mouthRollUpper"), 0.3),
    "lip_bite": {"mouthRollLower": 0.7},
    "lips_round": {"mouthPucker": 1.0},
    "lips_pout": {"mouthFunnel": 0.5},
    "lips_spread": dict.fromkeys(_both("mouthStretch"), 0.6)
    | dict.fromkeys(_both("mouthSmile"), 0.2),
    "upper_lip_raise": dict.fromkeys(_both("mouthUpperUp"), 0.7),
    "lower_lip_drop": dict.fromkeys(_both("mouthLowerDown"), 0.9),
}
"""The blendshapes of each channel at 1. Weights are read back in this order."""

PARTING = (
    {JAW: 1.0, "mouthFunnel": 0.35, "mouthPucker": 0.02}
    | dict.fromkeys(_both("mouthUpperUp"), 0.075)
    | dict.fromkeys(_both("mouthLowerDown"), 0.06)
)
"""How much `mouthClose` shuts the lips again over each blendshape that parts them."""

_FITTED = tuple(name for name in ARKIT if name != "tongueOut")
_LOPSIDED = (0.03, 0.08)
"""Sides whose fitted weights differ by less than the first are made equal, and from the second on
they are left alone. No mesh is quite symmetric."""
_ROUNDING = 2e-3  # of weights that a file has cut to a few decimals


def to_arkit(head: Head, motion: Motion) -> Motion:
    """The ARKit weights of a motion. What has no recipe, such as a muscle, is fitted on `head`."""
    close, bite = lip_contacts(motion)
    weights = Motion(motion.fps, ARKIT, np.zeros((len(motion), len(ARKIT)), np.float32, order="F"))
    for name in ARKIT:
        weights[name][:] = motion[name]
    for channel, recipe in RECIPES.items():
        amount = bite if channel == "lip_bite" else np.clip(motion[channel], 0, 1)
        for name, share in recipe.items():
            weights[name][:] += share * amount

    others = only(motion, lambda name: name not in (*ARKIT, *SPEECH, *INERT))
    if others.values.any():
        for name, curve in _fit(head, others).items():
            weights[name][:] += curve
        close = np.maximum(close, shut(head, motion))
    np.clip(weights.values, 0, 1, out=weights.values)
    sealed = np.minimum(_parting(weights), 1)
    weights["mouthClose"][:] += close * np.maximum(sealed - weights["mouthClose"], 0)
    return weights


def from_arkit(weights: Motion) -> Motion:
    """The channels that play ARKit weights. Other channels, such as the head's turn, are kept."""
    played = weights.plus(dict.fromkeys((*ARKIT, *RECIPES, "lips_close"), 0.0))
    for name in ARKIT:
        np.clip(played[name], 0, 1, out=played[name])
    closing, parting = played["mouthClose"], np.minimum(_parting(played), 1)
    sealed = (closing > 0) & (closing >= parting - _ROUNDING)
    played["lips_close"][:] = np.where(sealed, 1, closing / np.maximum(parting, _ROUNDING))
    closing[:] = 0
    for channel, recipe in RECIPES.items():
        held = np.min([played[name] / share for name, share in recipe.items()], axis=0)
        played[channel][:] = amount = np.where(held >= 1 - _ROUNDING, 1, held)
        for name, share in recipe.items():
            played[name][:] = np.maximum(played[name] - share * amount, 0)
    return only(played, lambda name: bool(played[name].any()))


def _parting(weights: Motion) -> Floats:
    total: Floats = np.sum([share * weights[name] for name, share in PARTING.items()], axis=0)
    return total


def _fit(head: Head, motion: Motion) -> dict[str, Floats]:
    # A blendshape that is a whole recipe is fitted as it will be played.
    played = {
        name: {channel: 1 / share}
        for channel in ("lips_round", "lips_pout")
        for name, share in RECIPES[channel].items()
    }
    faces = [played.get(name, {name: 1.0}) for name in _FITTED]
    amounts = retarget(head, motion, faces, vertices=face_vertices(head, "eyes"), rounds=1)
    curves = dict(zip(_FITTED, amounts.T, strict=True))
    for name in _FITTED:
        twin = name.removesuffix("Left") + "Right"
        if twin in curves and name not in ("jawLeft", "mouthLeft"):
            mean, half = (curves[name] + curves[twin]) / 2, (curves[name] - curves[twin]) / 2
            half *= smoothstep(*_LOPSIDED, 2 * np.abs(half))
            curves[name], curves[twin] = mean + half, mean - half
    return curves

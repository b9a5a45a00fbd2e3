"""ARKit's 52 blendshapes, to and from our channels.

Every avatar sculpts these its own way, so weights that merely fit our mesh would look wrong on the
next one. Each lip channel therefore has a recipe: the blendshapes whose meaning it shares. A head
of ours plays as much of each recipe as some weights hold with that channel, and the rest of them
with its own ARKit shapes.
"""

import numpy as np

from mimika.arrays import Floats, smoothstep
from mimika.face.head import Head
from mimika.face.retarget import face_vertices, retarget
from mimika.face.shapes import lip_contacts
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion
from mimika.motion.gestures import Face
from mimika.motion.muscles import MUSCLES

SIDES = ("Left", "Right")


def sided(*names: str) -> tuple[str, ...]:
    """The left and the right blendshape of each name."""
    return tuple(name + side for name in names for side in SIDES)


_EYE = ("Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide")
ARKIT = (
    *(f"eye{name}{side}" for side in SIDES for name in _EYE),
    "jawForward", "jawRight", "jawLeft", "jawOpen",
    "mouthClose", "mouthFunnel", "mouthPucker", "mouthRight", "mouthLeft",
    *sided("mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch"),
    "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper",
    *sided("mouthPress", "mouthLowerDown", "mouthUpperUp", "browDown"),
    "browInnerUp", *sided("browOuterUp"),
    "cheekPuff", *sided("cheekSquint", "noseSneer"),
    "tongueOut",
)  # fmt: skip
"""In the order of Live Link Face's columns."""

RECIPES: dict[str, Face] = {
    "lips_press": dict.fromkeys((*sided("mouthPress"), "mouthRollLower", "mouthRollUpper"), 0.3),
    "lip_bite": {"mouthRollLower": 0.7},
    "lips_round": {"mouthPucker": 1.0},
    "lips_pout": {"mouthFunnel": 0.5},
    "lips_spread": dict.fromkeys(sided("mouthStretch"), 0.6)
    | dict.fromkeys(sided("mouthSmile"), 0.2),
    "upper_lip_raise": dict.fromkeys(sided("mouthUpperUp"), 0.7),
    "lower_lip_drop": dict.fromkeys(sided("mouthLowerDown"), 0.9),
    "tongue_teeth": {"tongueOut": 0.25},
}
"""The blendshapes of each channel at 1. Weights are read back in this order."""

PARTING = (
    {JAW: 1.0, "mouthFunnel": 0.35, "mouthPucker": 0.02}
    | dict.fromkeys(sided("mouthUpperUp"), 0.075)
    | dict.fromkeys(sided("mouthLowerDown"), 0.06)
)
"""How much `mouthClose` shuts the lips again over each blendshape that parts them."""

ACTIONS = {
    "zygomatic_major": ("mouthSmile",),
    "zygomatic_minor": ("mouthUpperUp",),
    "risorius": ("mouthStretch", "mouthDimple"),
    "major_angular_depressor": ("mouthFrown",),
    "minor_angular_depressor": ("mouthLowerDown",),
    "labi_nasi": ("mouthUpperUp", "noseSneer"),
    "inner_labi_nasi": ("noseSneer",),
    "frontalis_inner": ("browInnerUp",),
    "frontalis_major": ("browInnerUp", "browOuterUp"),
    "frontalis_outer": ("browOuterUp",),
    "secondary_frontalis": ("browInnerUp",),
    "lateral_corrugator": ("browDown",),
    "orbicularis_oris": ("mouthPucker",),
}
"""The blendshapes that may stand for each muscle. A free fit would put a sneer into every smile."""
_LEEWAY = 1.2  # the most of such a blendshape, for a muscle at its strongest
_ROUNDING = 2e-3  # of weights that a file has cut to a few decimals


def to_arkit(head: Head, motion: Motion) -> Motion:
    """The ARKit weights of a motion. Its muscles are fitted on `head`."""
    close, bite = lip_contacts(motion)
    weights = Motion(motion.fps, ARKIT, np.zeros((len(motion), len(ARKIT)), np.float32, order="F"))
    for name in ARKIT:
        weights[name][:] = motion[name]
    for channel, recipe in RECIPES.items():
        amount = bite if channel == "lip_bite" else np.clip(motion[channel], 0, 1)
        for name, share in recipe.items():
            weights[name][:] += share * amount

    muscles = motion.only(lambda name: name in MUSCLES and bool(motion[name].any()))
    if muscles.channels:
        for name, curve in _fit_muscles(head, muscles).items():
            weights[name][:] += curve
    np.clip(weights.values, 0, 1, out=weights.values)
    sealed = np.minimum(parting(weights), 1)
    weights["mouthClose"][:] += close * np.maximum(sealed - weights["mouthClose"], 0)
    return weights


def from_arkit(weights: Motion) -> Motion:
    """The channels that play ARKit weights. Other channels, such as the head's turn, are kept."""
    played = weights.plus(dict.fromkeys((*ARKIT, *RECIPES, "lips_close"), 0.0))
    for name in ARKIT:
        np.clip(played[name], 0, 1, out=played[name])
    closing, apart = played["mouthClose"], np.minimum(parting(played), 1)
    sealed = (closing > 0) & (closing >= apart - _ROUNDING)
    played["lips_close"][:] += np.where(sealed, 1, closing / np.maximum(apart, _ROUNDING))
    closing[:] = 0
    for channel, recipe in RECIPES.items():
        held = np.min([played[name] / share for name, share in recipe.items()], axis=0)
        amount = np.where(held >= 1 - _ROUNDING, 1, held)
        if channel == "tongue_teeth":  # A tongue that goes on out leaves the teeth again.
            amount *= smoothstep(2, 1, held)
        played[channel][:] += amount
        for name, share in recipe.items():
            played[name][:] = np.maximum(played[name] - share * amount, 0)
    return played.only(lambda name: name == JAW or bool(played[name].any()))


def parting(weights: Motion) -> Floats:
    """How far ARKit weights open the lips, `mouthClose` aside, in units of `jawOpen`."""
    total: Floats = np.sum([share * weights[name] for name, share in PARTING.items()], axis=0)
    return total


def _fit_muscles(head: Head, motion: Motion) -> dict[str, Floats]:
    """The blendshapes that look most like the muscles, of those that mean the same as they."""
    allowed: dict[str, Floats] = {}
    for muscle in motion.channels:
        kind, _, side = muscle.rpartition("_")
        for stem in ACTIONS.get(kind) or ACTIONS[muscle]:
            name = stem if stem in ARKIT else stem + side.title()
            pull = np.maximum(motion[muscle], 0) / MUSCLES[muscle]
            allowed[name] = allowed.get(name, 0) + _LEEWAY * pull
    faces = [{"lips_round": 1.0} if name == "mouthPucker" else {name: 1.0} for name in allowed]
    most = np.minimum(np.column_stack(list(allowed.values())), 1)
    amounts = retarget(head, motion, faces, vertices=face_vertices(head), most=most, rounds=1)
    curves = dict(zip(allowed, amounts.T, strict=True))
    for left in allowed:
        right = left.removesuffix("Left") + "Right"
        if right in curves:
            # No mesh is quite symmetric, so sides differ only as far as their muscles do.
            leeway = np.abs(allowed[left] - allowed[right]) / 2
            mean = (curves[left] + curves[right]) / 2
            half = np.clip(curves[left] - mean, -leeway, leeway)
            curves[left], curves[right] = mean + half, mean - half
    return curves

"""Emotions, which add, scale and negate.

The six expressions are Waters' contractions, as Baptista (2005) prints them. The eight base
emotions and the 48 that are mixed from them follow Kryvonos, Krak, Barmak and Ternov (2012).
"""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from mimika.errors import MimikaError, nearest
from mimika.motion.channels import JAW
from mimika.motion.gestures import Face, Gesture, both_sides

_TABLE_COLUMNS = ("fear", "sadness", "surprise", "happiness", "disgust", "anger")
_TABLE = {
    # The viewer's left, then the viewer's right.
    "zygomatic_major":     ((.6, .5), (0, 0),     (.2, .2),  (1.1, 1), (.8, .1),   (0, 0)),
    "angular_depressor":   ((.5, .5), (.7, .7),   (.4, .4),  (0, 0),   (0, .5),    (.7, .6)),
    "frontalis_inner":     ((.2, .2), (3.1, 3.9), (1.4, .9), (.8, .9), (.2, 0),    (.2, 0)),
    "frontalis_major":     ((.6, .5), (0, 0),     (.5, .4),  (.2, .2), (0, 0),     (.1, 0)),
    "frontalis_outer":     ((.2, .2), (0, 0),     (.2, .7),  (.1, .3), (.4, 1.7),  (2, 2)),
    "labi_nasi":           ((.2, .2), (.2, .7),   (0, 0),    (0, 0),   (1.1, 2),   (1.8, 1.9)),
    "inner_labi_nasi":     ((.1, .1), (.2, .2),   (0, .1),   (0, 0),   (.7, .2),   (1.2, 1.1)),
    "lateral_corrugator":  ((.2, .2), (0, 0),     (0, 0),    (0, 0),   (2.3, 2.4), (1.4, 1.3)),
    "secondary_frontalis": ((.4, .3), (0, 0),     (.5, .6),  (0, 0),   (0, 0),     (.2, .3)),
}  # fmt: skip
_MINOR_SHARE = 0.4
"""Waters' one depressor is our major one, and this much of our minor one."""


def _from_table(expression: str) -> dict[str, float]:
    face: dict[str, float] = {}
    for muscle, row in _TABLE.items():
        for side, value in zip(("right", "left"), row[_TABLE_COLUMNS.index(expression)], strict=True):
            if muscle == "angular_depressor":
                face[f"major_{muscle}_{side}"] = value
                face[f"minor_{muscle}_{side}"] = value * _MINOR_SHARE
            else:
                face[f"{muscle}_{side}"] = value
    return {channel: value for channel, value in face.items() if value}


_BEYOND_THE_TABLE = {
    # Waters' muscles move no lids and no jaw, and a face without them is hard to name.
    "fear": both_sides(eyeWide=1, browDown=0.35, risorius=1.1) | {"browInnerUp": 0.7, JAW: 0.16, "head_pitch": -0.04},
    "sadness": both_sides(eyeBlink=0.22) | {"mouthShrugLower": 0.4, "head_pitch": 0.07},
    "surprise": both_sides(eyeWide=0.9) | {JAW: 0.42, "lips_round": 0.3},
    "happiness": both_sides(cheekSquint=0.55, eyeSquint=0.3) | {"upper_lip_raise": 0.3},
    "disgust": both_sides(eyeSquint=0.7, noseSneer=0.5, cheekSquint=0.4) | {"mouthShrugLower": 0.45, "head_pitch": -0.05},
    "anger": both_sides(browDown=0.8, eyeWide=0.35, eyeSquint=0.35) | {"lower_lip_drop": 0.5, "head_pitch": 0.06},
}  # fmt: skip

EXPRESSIONS: dict[str, Face] = {name: _from_table(name) | _BEYOND_THE_TABLE[name] for name in _TABLE_COLUMNS}

BASE_EMOTIONS: dict[str, Face] = {
    # A face's place holds three bits: pleasant (4), after the event (2), about oneself (1).
    "disdain": both_sides(eyeBlink=0.28, major_angular_depressor=0.3)
    | {"labi_nasi_left": 1.2, "inner_labi_nasi_left": 0.8, "frontalis_outer_right": 1.4, "head_pitch": -0.08},
    "fear": EXPRESSIONS["fear"],
    "anger": EXPRESSIONS["anger"],
    "grief": both_sides(frontalis_inner=3.4, lateral_corrugator=1.2, major_angular_depressor=0.9, risorius=0.4, eyeSquint=0.55, eyeBlink=0.25, cheekSquint=0.4)
    | {"mouthShrugLower": 0.55, "head_pitch": 0.08},
    "interest": both_sides(frontalis_major=0.25, frontalis_outer=0.9, eyeWide=0.4, zygomatic_major=0.15)
    | {JAW: 0.06, "head_pitch": 0.04, "head_roll": 0.07},
    "hope": both_sides(frontalis_inner=2.2, secondary_frontalis=0.3, zygomatic_major=0.55, eyeWide=0.3, eyeLookUp=0.25)
    | {"head_pitch": -0.04},
    "satisfaction": both_sides(zygomatic_major=0.8, cheekSquint=0.4, eyeSquint=0.3, eyeBlink=0.2)
    | {"lips_press": 0.3, "head_pitch": -0.03},
    "joy": both_sides(zygomatic_major=1.25, zygomatic_minor=0.5, risorius=0.3, cheekSquint=0.7, eyeSquint=0.35, frontalis_major=0.12, inner_labi_nasi=0.25)
    | {JAW: 0.14, "upper_lip_raise": 0.45, "lower_lip_drop": 0.4},
}  # fmt: skip

_FACES = EXPRESSIONS | BASE_EMOTIONS
_PLEASANT = 4
_OPPOSITES = {name: list(BASE_EMOTIONS)[i ^ _PLEASANT] for i, name in enumerate(BASE_EMOTIONS)} | {
    "happiness": "sadness",
    "sadness": "happiness",
    "disgust": "interest",
    "surprise": "disdain",
}

GROUPS = (
    # The shift, its share alpha, and the eight names. Group 1 is the base emotions themselves.
    ("satisfaction", 0.0, " ".join(BASE_EMOTIONS)),
    ("satisfaction", 0.4, "antipathy irresponsibility contempt guilt sympathy responsibility respect self-respect"),
    ("respect", 0.3, "disapproval shyness indignation shame approval ambition admiration pride"),
    ("admiration", 0.2, "indifference worry resentment pity care goodwill gratitude generosity"),
    ("gratitude", 0.48, "aloofness awkwardness reproach remorse liking longing affection delight"),
    ("contempt", 0.4, "scorn dread hatred humiliation suspicion envy gloating triumph"),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Emotion:
    """A mixture of expressions and base emotions. A negative share shows its opposite."""

    shares: Mapping[str, float]

    def __add__(self, other: "Emotion") -> "Emotion":
        names = dict.fromkeys([*self.shares, *other.shares])
        return Emotion({n: self.shares.get(n, 0) + other.shares.get(n, 0) for n in names})

    def __mul__(self, factor: float) -> "Emotion":
        if not math.isfinite(factor):
            raise MimikaError(f"an emotion cannot be scaled by {factor}")
        return Emotion({name: share * factor for name, share in self.shares.items()})

    __rmul__ = __mul__

    def __neg__(self) -> "Emotion":
        return self * -1

    def __sub__(self, other: "Emotion") -> "Emotion":
        return self + -other

    @property
    def face(self) -> Face:
        """The channels. Shares that come to more than 1 are scaled down to it."""
        total = max(sum(map(abs, self.shares.values())), 1)
        face: Counter[str] = Counter()
        for name, share in self.shares.items():
            shown = _FACES[name if share > 0 else _OPPOSITES[name]]
            face.update({channel: value * abs(share) / total for channel, value in shown.items()})
        return {channel: value for channel, value in face.items() if value}

    def over(self, start: float, end: float) -> Gesture:
        """The emotion held between two times, in seconds."""
        return Gesture(self.face, start, end, "emotion", onset=0.3, release=0.4)


def _mix_all() -> dict[str, Emotion]:
    emotions = {name: Emotion({name: 1.0}) for name in _FACES}
    for shift, alpha, names in GROUPS[1:]:
        for name, base in zip(names.split(), BASE_EMOTIONS, strict=True):
            emotions[name] = alpha * emotions[shift] + (1 - alpha) * emotions[base]
    return emotions


EMOTIONS = _mix_all() | {"neutral": Emotion({})}
"""The 48, the expressions that are not among them, and no emotion at all."""

_TERM = re.compile(r"(-?)\s*([^:=]+?)\s*(?:[:=]\s*([-+]?(?:\d+[.,]?\d*|\.\d+)))?")


def parse_emotion(spec: str | Emotion) -> Emotion:
    """An emotion from a name, or from a mixture such as "joy:0.6,interest:0.3" or "fear:-1"."""
    if isinstance(spec, Emotion):
        return spec
    mixture = EMOTIONS["neutral"]
    # A comma before a digit is a decimal one.
    for term in re.split(r",(?!\d)|;", str(spec)):
        match = _TERM.fullmatch(term.strip())
        if not match:
            raise MimikaError(f"write an emotion as joy, or as joy:0.6,interest:0.3, not {spec!r}")
        minus, written, number = match.groups()
        name = re.sub(r"[\s_]+", "-", written.lower())
        if name not in EMOTIONS:
            raise MimikaError(f"unknown emotion {written!r}: did you mean {nearest(name, EMOTIONS)}?")
        strength = float((number or "1").replace(",", "."))
        if abs(strength) > 1:
            raise MimikaError(f"the strength of {name} must be from -1 to 1, not {number}")
        mixture += EMOTIONS[name] * (-strength if minus else strength)
    return mixture

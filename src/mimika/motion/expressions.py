"""The faces that all emotions are mixed from.

The six expressions are Waters' contractions, as Baptista (2005) prints them. The eight base
emotions are those of Kryvonos, Krak, Barmak and Ternov (2012), with faces of our own.
"""

from mimika.motion.channels import JAW
from mimika.motion.gestures import Face, both_sides
from mimika.motion.muscles import MINOR_SHARE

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


def _from_table(expression: str) -> dict[str, float]:
    face: dict[str, float] = {}
    for muscle, row in _TABLE.items():
        for side, value in zip(
            ("right", "left"), row[_TABLE_COLUMNS.index(expression)], strict=True
        ):
            if muscle == "angular_depressor":
                face[f"major_{muscle}_{side}"] = value
                face[f"minor_{muscle}_{side}"] = value * MINOR_SHARE
            else:
                face[f"{muscle}_{side}"] = value
    return {channel: value for channel, value in face.items() if value}


_BEYOND_THE_TABLE = {
    # Waters' muscles move no lids and no jaw, and a face without them is hard to name.
    "fear": both_sides(eyeWide=1, browDown=0.35, risorius=0.9, mouthFrown=0.6)
    | {"browInnerUp": 0.85, JAW: 0.22, "head_pitch": -0.04},
    "sadness": both_sides(eyeBlink=0.16, mouthFrown=0.35)
    | {"mouthShrugLower": 0.6, "head_pitch": 0.07},
    "surprise": both_sides(eyeWide=1, browOuterUp=0.55) | {JAW: 0.42, "lips_round": 0.45},
    "happiness": both_sides(cheekSquint=0.55, eyeSquint=0.3)
    | {"upper_lip_raise": 0.75, "lower_lip_drop": 0.35, JAW: 0.05},
    "disgust": both_sides(eyeSquint=0.7, noseSneer=0.5, cheekSquint=0.4)
    | {"mouthShrugLower": 0.45, "head_pitch": -0.05},
    "anger": both_sides(browDown=0.8, eyeWide=0.35, eyeSquint=0.35)
    | {"lower_lip_drop": 0.5, "head_pitch": 0.06},
}

EXPRESSIONS: dict[str, Face] = {
    name: _from_table(name) | _BEYOND_THE_TABLE[name] for name in _TABLE_COLUMNS
}

BASE_EMOTIONS: dict[str, Face] = {
    # A face's place holds three bits: pleasant (4), after the event (2), about oneself (1).
    "disdain": both_sides(eyeBlink=0.28, major_angular_depressor=0.3)
    | {
        "labi_nasi_left": 1.2,
        "inner_labi_nasi_left": 0.8,
        "frontalis_outer_right": 1.4,
        "head_pitch": -0.08,
    },
    "fear": EXPRESSIONS["fear"],
    "anger": EXPRESSIONS["anger"],
    "grief": both_sides(
        frontalis_inner=3.4,
        lateral_corrugator=1.2,
        major_angular_depressor=0.9,
        risorius=0.4,
        eyeSquint=0.4,
        eyeBlink=0.25,
        cheekSquint=0.25,
    )
    | {"mouthShrugLower": 0.55, "head_pitch": 0.08},
    "interest": both_sides(
        frontalis_major=0.25, frontalis_outer=0.9, eyeWide=0.4, zygomatic_major=0.15
    )
    | {JAW: 0.06, "head_pitch": 0.04, "head_roll": 0.07},
    "hope": both_sides(
        frontalis_inner=2.2,
        secondary_frontalis=0.3,
        zygomatic_major=0.55,
        eyeWide=0.3,
        eyeLookUp=0.25,
    )
    | {"head_pitch": -0.04},
    "satisfaction": both_sides(zygomatic_major=0.8, cheekSquint=0.4, eyeSquint=0.3, eyeBlink=0.2)
    | {"lips_press": 0.3, "head_pitch": -0.03},
    "joy": both_sides(
        zygomatic_major=1.25,
        zygomatic_minor=0.5,
        risorius=0.3,
        cheekSquint=0.7,
        eyeSquint=0.35,
        frontalis_major=0.12,
        inner_labi_nasi=0.25,
    )
    | {JAW: 0.14, "upper_lip_raise": 0.7, "lower_lip_drop": 0.4},
}

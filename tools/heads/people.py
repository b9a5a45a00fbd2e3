"""Who the three heads are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    build: dict[str, float]
    """Weights of MakeHuman's targets. A `?` in a name stands for both `l` and `r`."""
    mouth_size: float
    """Of the teeth, tongue and throat, an adult woman's being 1."""
    lip_fullness: tuple[float, float]
    """Of the upper and the lower lip."""
    skin: str
    blush: str
    lips: str
    hair: str
    iris: str
    shirt: str
    hairstyle: str
    brow_weight: float
    lash_length: float
    wrinkle_depth: float


FRIENDLY = {
    "eyeBlinkLeft": 0.07,
    "eyeBlinkRight": 0.07,
    "eyeSquintLeft": 0.15,
    "eyeSquintRight": 0.15,
    "mouthSmileLeft": 0.14,
    "mouthSmileRight": 0.14,
    "cheekSquintLeft": 0.2,
    "cheekSquintRight": 0.2,
    "browOuterUpLeft": 0.15,
    "browOuterUpRight": 0.15,
    "browInnerUp": 0.16,
    "mouth/mouth-angles-up": 0.3,
    "neck/neck-scale-vert-decr": 0.4,
}
"""A face at rest looks stern. These make it look glad to see you."""

PEOPLE = {
    "woman": Person(
        build=FRIENDLY
        | {
            "macrodetails/caucasian-female-young": 0.6,
            "macrodetails/asian-female-young": 0.1,
            "macrodetails/african-female-young": 0.15,
            "macrodetails/caucasian-female-child": 0.15,
            "head/head-oval": 0.4,
            "mouth/mouth-scale-horiz-incr": 0.6,
            "chin/chin-prominent-incr": 0.5,
            "chin/chin-height-incr": 0.15,
            "cheek/?-cheek-bones-incr": 0.25,
            "cheek/?-cheek-volume-incr": 0.2,
            "eyes/?-eye-scale-incr": 0.6,
            "eyes/?-eye-height2-incr": 0.35,
            "eyes/?-eye-bag-decr": 0.5,
            "nose/nose-scale-horiz-decr": 0.15,
            "nose/nose-point-up": 0.2,
        },
        mouth_size=1.0,
        lip_fullness=(0.98, 0.95),
        skin="edbb9c",
        blush="ea988a",
        lips="cc6e6c",
        hair="7a4a2c",
        iris="5b7f6a",
        shirt="1f6f78",
        hairstyle="bob",
        brow_weight=1.0,
        lash_length=1.0,
        wrinkle_depth=1.0,
    ),
    "man": Person(
        build=FRIENDLY
        | {
            "macrodetails/african-male-young": 0.65,
            "macrodetails/caucasian-male-young": 0.35,
            "head/head-oval": 0.3,
            "mouth/mouth-scale-horiz-incr": 0.3,
            "chin/chin-prominent-incr": 0.55,
            "cheek/?-cheek-volume-incr": 0.25,
            "eyes/?-eye-scale-incr": 0.6,
            "eyes/?-eye-height2-incr": 0.9,
            "eyes/?-eye-bag-decr": 0.5,
            "head/head-age-decr": 0.4,
            "mouth/mouth-angles-up": 0.5,
            "eyebrows/eyebrows-trans-up": 0.3,
        },
        mouth_size=1.05,
        lip_fullness=(1.15, 1.18),
        skin="ac7654",
        blush="b4664c",
        lips="a65a58",
        hair="362b27",
        iris="5a361e",
        shirt="d9a441",
        hairstyle="curls",
        brow_weight=1.35,
        lash_length=0.6,
        wrinkle_depth=1.3,
    ),
    "child": Person(
        build=FRIENDLY
        | {
            "macrodetails/asian-female-child": 0.55,
            "macrodetails/african-female-child": 0.15,
            "macrodetails/caucasian-female-child": 0.3,
            "head/head-round": 0.25,
            "mouth/mouth-scale-horiz-incr": 0.7,
            "chin/chin-prominent-incr": 0.45,
            "chin/chin-height-incr": 0.15,
            "cheek/?-cheek-volume-incr": 0.4,
            "eyes/?-eye-scale-incr": 0.9,
            "eyes/?-eye-height2-incr": 0.6,
            "eyes/?-eye-bag-decr": 0.5,
            "nose/nose-point-up": 0.25,
        },
        mouth_size=0.86,
        lip_fullness=(0.82, 0.8),
        skin="dfa97e",
        blush="e68a74",
        lips="cf6a66",
        hair="42302a",
        iris="573520",
        shirt="d8564f",
        hairstyle="bunches",
        brow_weight=0.85,
        lash_length=0.85,
        wrinkle_depth=0.7,
    ),
}

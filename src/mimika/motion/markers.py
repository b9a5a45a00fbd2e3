"""The facial grammar of sign language, after Kryvonos, Krak, Barmak and Ternov (2012)."""

from dataclasses import replace

from mimika.motion.gestures import Gesture, both_sides

BROWS_UP = both_sides(
    frontalis_inner=1.3, frontalis_major=0.5, frontalis_outer=0.8, secondary_frontalis=0.3
)
BROWS_FURROWED = both_sides(lateral_corrugator=2.0, browDown=0.45)

_QUICK = Gesture({}, 0, 0, "grammar", onset=0.12, release=0.16)
"""Grammar starts and stops more sharply than feeling does, which is how signers tell them apart."""

MARKERS = {
    # Brows up, eyes wide, and the head towards the one who is asked.
    "yes-no-question": replace(
        _QUICK, face=BROWS_UP | both_sides(eyeWide=0.6, eyeLookUp=0.22) | {"head_pitch": 0.11}
    ),
    # Brows down and together, eyes narrowed, and the head tilted forward.
    "wh-question": replace(
        _QUICK,
        face=BROWS_FURROWED
        | both_sides(eyeSquint=0.45, eyeLookUp=0.15)
        | {"head_pitch": 0.08, "head_roll": 0.08},
    ),
    # A shake of the head, over a slight frown and turned-down corners.
    "negation": replace(
        _QUICK,
        face=both_sides(lateral_corrugator=0.9, major_angular_depressor=0.6, inner_labi_nasi=0.5),
        swing={"head_yaw": 0.15},
    ),
    # A nod, over a slight smile.
    "affirmation": replace(
        _QUICK,
        face=both_sides(zygomatic_major=0.35) | {"head_pitch": 0.04},
        swing={"head_pitch": 0.08},
    ),
    # Brows up as in a question, but the head back and the eyes at ease.
    "topic": replace(
        _QUICK, face=BROWS_UP | both_sides(eyeLookDown=0.25, eyeBlink=0.1) | {"head_pitch": -0.14}
    ),
}


def marker(name: str, start: float, end: float) -> Gesture:
    """One of `MARKERS`, held over the words between two times, in seconds."""
    return replace(MARKERS[name], start=start, end=end)

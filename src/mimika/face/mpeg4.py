"""MPEG-4 facial animation parameters (FAPs), measured on the posed mesh."""

from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Mask
from mimika.face.head import Head
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion
from mimika.motion.faps import ANGLE_UNIT, FAP_COUNT, HEAD_FAPS

STEPS_IN_A_DISTANCE = 1024

LEFT, UP, FORWARD = np.eye(3)
RIGHT, DOWN = -LEFT, -UP

_GROUP_SIZES = {2: 14, 3: 14, 4: 6, 5: 4, 6: 4, 7: 1, 8: 10, 9: 15, 10: 10, 11: 6}
POINTS = tuple(f"{group}.{i + 1}" for group, size in _GROUP_SIZES.items() for i in range(size))

MIRRORED = {
    "2.4": "2.5", "2.6": "2.7", "2.8": "2.9", "2.11": "2.12", "2.13": "2.14",
    "3.1": "3.2", "3.3": "3.4", "3.7": "3.12", "3.9": "3.10", "3.11": "3.8", "3.13": "3.14",
    "4.1": "4.2", "4.3": "4.4", "4.5": "4.6", "5.1": "5.2", "5.3": "5.4",
    "8.3": "8.4", "8.5": "8.6", "8.7": "8.8", "8.10": "8.9",
    "9.1": "9.2", "9.5": "9.4", "9.7": "9.6", "9.13": "9.14",
    "10.1": "10.2", "10.3": "10.4", "10.5": "10.6", "10.7": "10.8", "10.9": "10.10", "11.3": "11.2",
}  # fmt: skip
"""Each feature point on the face's left, and its twin on the right."""

UNIT_SPANS = {
    "IRISD": ("3.1", "3.3", UP),  # between the lids
    "ES": ("3.5", "3.6", LEFT),  # between the pupils
    "ENS": ("3.5", "9.15", UP),  # from the eyes to the nose
    "MNS": ("9.15", "2.2", UP),  # from the nose to the mouth
    "MW": ("8.3", "8.4", LEFT),  # across the mouth
}

TRANSLATIONS = {
    3: ("2.1", DOWN, "MNS"),  # open_jaw
    4: ("2.2", DOWN, "MNS"),  # lower_t_midlip
    5: ("2.3", UP, "MNS"),  # raise_b_midlip
    6: ("2.4", LEFT, "MW"),  # stretch_l_cornerlip
    7: ("2.5", RIGHT, "MW"),  # stretch_r_cornerlip
    8: ("2.6", DOWN, "MNS"),  # lower_t_lip_lm
    9: ("2.7", DOWN, "MNS"),  # lower_t_lip_rm
    10: ("2.8", UP, "MNS"),  # raise_b_lip_lm
    11: ("2.9", UP, "MNS"),  # raise_b_lip_rm
    12: ("2.4", UP, "MNS"),  # raise_l_cornerlip
    13: ("2.5", UP, "MNS"),  # raise_r_cornerlip
    14: ("2.1", FORWARD, "MNS"),  # thrust_jaw
    15: ("2.1", RIGHT, "MW"),  # shift_jaw
    16: ("2.3", FORWARD, "MNS"),  # push_b_lip
    17: ("2.2", FORWARD, "MNS"),  # push_t_lip
    18: ("2.10", UP, "MNS"),  # depress_chin
    19: ("3.1", DOWN, "IRISD"),  # close_t_l_eyelid
    20: ("3.2", DOWN, "IRISD"),  # close_t_r_eyelid
    21: ("3.3", UP, "IRISD"),  # close_b_l_eyelid
    22: ("3.4", UP, "IRISD"),  # close_b_r_eyelid
    27: ("left_eye", FORWARD, "ES"),  # thrust_l_eyeball
    28: ("right_eye", FORWARD, "ES"),  # thrust_r_eyeball
    31: ("4.1", UP, "ENS"),  # raise_l_i_eyebrow
    32: ("4.2", UP, "ENS"),  # raise_r_i_eyebrow
    33: ("4.3", UP, "ENS"),  # raise_l_m_eyebrow
    34: ("4.4", UP, "ENS"),  # raise_r_m_eyebrow
    35: ("4.5", UP, "ENS"),  # raise_l_o_eyebrow
    36: ("4.6", UP, "ENS"),  # raise_r_o_eyebrow
    37: ("4.1", RIGHT, "ES"),  # squeeze_l_eyebrow
    38: ("4.2", LEFT, "ES"),  # squeeze_r_eyebrow
    39: ("5.1", LEFT, "ES"),  # puff_l_cheek
    40: ("5.2", RIGHT, "ES"),  # puff_r_cheek
    41: ("5.3", UP, "ENS"),  # lift_l_cheek
    42: ("5.4", UP, "ENS"),  # lift_r_cheek
    43: ("6.1", RIGHT, "MW"),  # shift_tongue_tip
    44: ("6.1", UP, "MNS"),  # raise_tongue_tip
    45: ("6.1", FORWARD, "MW"),  # thrust_tongue_tip
    46: ("6.2", UP, "MNS"),  # raise_tongue
    51: ("8.1", DOWN, "MNS"),  # lower_t_midlip_o
    52: ("8.2", UP, "MNS"),  # raise_b_midlip_o
    53: ("8.3", LEFT, "MW"),  # stretch_l_cornerlip_o
    54: ("8.4", RIGHT, "MW"),  # stretch_r_cornerlip_o
    55: ("8.5", DOWN, "MNS"),  # lower_t_lip_lm_o
    56: ("8.6", DOWN, "MNS"),  # lower_t_lip_rm_o
    57: ("8.7", UP, "MNS"),  # raise_b_lip_lm_o
    58: ("8.8", UP, "MNS"),  # raise_b_lip_rm_o
    59: ("8.3", UP, "MNS"),  # raise_l_cornerlip_o
    60: ("8.4", UP, "MNS"),  # raise_r_cornerlip_o
    61: ("9.1", LEFT, "ENS"),  # stretch_l_nose
    62: ("9.2", RIGHT, "ENS"),  # stretch_r_nose
    63: ("9.3", UP, "ENS"),  # raise_nose
    64: ("9.3", RIGHT, "ENS"),  # bend_nose
    65: ("10.1", UP, "ENS"),  # raise_l_ear
    66: ("10.2", UP, "ENS"),  # raise_r_ear
    67: ("10.3", LEFT, "ENS"),  # pull_l_ear
    68: ("10.4", RIGHT, "ENS"),  # pull_r_ear
}
"""For each FAP that slides a point: the point, its positive direction, and the unit."""


SWINGS = {
    23: ("3.5", "left_eye", LEFT),  # yaw_l_eyeball
    24: ("3.6", "right_eye", LEFT),  # yaw_r_eyeball
    25: ("3.5", "left_eye", DOWN),  # pitch_l_eyeball
    26: ("3.6", "right_eye", DOWN),  # pitch_r_eyeball
    47: ("6.3", "6.2", UP),  # tongue_roll
}
"""For each FAP that swings a point about another: both points, and the positive direction."""


class Eye(NamedTuple):
    """Two points, and the four FAPs that move them."""

    pupil: str
    centre: str
    yaw: int
    pitch: int
    thrust: int
    dilation: int


EYES = (Eye("3.5", "left_eye", 23, 25, 27, 29), Eye("3.6", "right_eye", 24, 26, 28, 30))
OPEN_JAW, DEPRESS_CHIN, TONGUE_ROLL = 3, 18, 47
PUPIL_RADIUS = 0.24
"""As a share of the distance between the lids."""

POINTS_OF = (
    {number: (row[0],) for number, row in TRANSLATIONS.items()}
    | {number: (eye.pupil,) for eye in EYES for number in eye[2:]}
    | {TONGUE_ROLL: ("6.3", "6.4")}
    | dict.fromkeys(HEAD_FAPS, ("7.1",))
)
"""The feature points that each of FAPs 3 to 68 moves."""


def measure_units(head: Head) -> dict[str, float]:
    """The millimetres in one step of each FAP unit, on this head at rest."""
    at = {name: head.rest[vertex] for name, vertex in head.points.items()}
    return {
        unit: float((at[start] - at[end]) @ direction) / STEPS_IN_A_DISTANCE
        for unit, (start, end, direction) in UNIT_SPANS.items()
    }


def measurable(head: Head) -> Mask:
    """(68,): the FAPs whose points a head has."""
    needs = POINTS_OF | dict.fromkeys(HEAD_FAPS, ()) | {TONGUE_ROLL: ("6.2", "6.3", "6.4")}
    return np.array([n in needs and head.has(*needs[n]) for n in range(1, FAP_COUNT + 1)])


def pupil_rim(head: Head, pupil: str) -> int:
    """The vertex of an eye that is nearest to the edge of its pupil."""
    ball = np.r_[head.eyeballs, head.points[pupil]]
    distances = np.linalg.norm(head.rest[ball] - head.rest[head.points[pupil]], axis=1)
    radius = PUPIL_RADIUS * STEPS_IN_A_DISTANCE * measure_units(head)["IRISD"]
    return int(ball[np.where(distances > radius / 2, np.abs(distances - radius), np.inf).argmin()])


def measure_faps(head: Head, motion: Motion) -> Floats:
    """The (frames, 68) FAPs of a motion on a head. Column `i` is FAP `i + 1`.

    Those that are not `measurable` are 0.
    """
    names = {row[0] for row in (*TRANSLATIONS.values(), *SWINGS.values())}
    subset = {name: head.points[name] for name in names if name in head.points}
    subset |= {f"{eye.pupil} rim": pupil_rim(head, eye.pupil) for eye in EYES}
    vertices = np.array(list(subset.values()))
    # The face at rest comes first.
    frames = np.concatenate([head.rest[None, vertices], head.vertices(motion, vertices)])
    at, units = dict(zip(subset, frames.swapaxes(0, 1), strict=True)), measure_units(head)

    faps = np.zeros((len(frames), FAP_COUNT + 1), np.float32)
    for number, (point, direction, unit) in TRANSLATIONS.items():
        if point in at:
            faps[:, number] = (at[point] - at[point][0]) @ direction / units[unit]
    for number, (point, centre, direction) in SWINGS.items():
        if point in at and centre in at:
            faps[:, number] = _swing(at[point] - at[centre], direction) / ANGLE_UNIT
    for eye in EYES:
        radius = np.linalg.norm(at[f"{eye.pupil} rim"] - at[eye.pupil], axis=1)
        faps[:, eye.dilation] = 2 * radius / units["IRISD"]
    faps = faps[1:] - faps[0]
    for number, channel in zip(HEAD_FAPS, HEAD_TURN, strict=True):
        faps[:, number] = motion[channel] / ANGLE_UNIT
    # A player moves the chin with the jaw already, so this FAP holds only the chin's own share.
    faps[:, DEPRESS_CHIN] += faps[:, OPEN_JAW]
    measured: Floats = faps[:, 1:] * measurable(head)
    return measured


def _swing(arms: Floats, direction: Floats) -> Floats:
    """The bearing of (frames, 3) vectors from straight ahead, or their angle from the level."""
    across = arms[:, 2] if direction[0] else np.hypot(arms[:, 0], arms[:, 2])
    angle: Floats = np.arctan2(arms @ direction, across)
    return angle

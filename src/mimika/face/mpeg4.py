"""MPEG-4 facial animation parameters (FAPs), measured on the posed mesh."""

import numpy as np

from mimika.arrays import Floats
from mimika.face.head import Head
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion

FAP_COUNT = 68
ANGLE_UNIT = 1e-5
"""Radians."""
STEPS_IN_A_DISTANCE = 1024

LEFT, UP, FORWARD = np.eye(3)
RIGHT, DOWN = -LEFT, -UP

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

OPEN_JAW, DEPRESS_CHIN = 3, 18
HEAD_FAPS = (48, 49, 50)


def measure_units(head: Head) -> dict[str, float]:
    """The millimetres in one step of each FAP unit, on this head at rest."""
    at = {name: head.rest[vertex] for name, vertex in head.points.items()}
    return {
        unit: float((at[start] - at[end]) @ direction) / STEPS_IN_A_DISTANCE
        for unit, (start, end, direction) in UNIT_SPANS.items()
    }


def measure_faps(head: Head, motion: Motion) -> Floats:
    """The (frames, 68) FAPs of a motion on a head. Column `i` is FAP `i + 1`."""
    names = [row[0] for row in TRANSLATIONS.values()] + [n for r in SWINGS.values() for n in r[:2]]
    subset = {name: head.points[name] for name in names}
    frames = head.vertices(motion, np.array(list(subset.values())))
    posed = dict(zip(subset, frames.swapaxes(0, 1), strict=True))
    rest = {name: head.rest[vertex] for name, vertex in subset.items()}
    units = measure_units(head)

    faps = np.zeros((len(motion), FAP_COUNT + 1), np.float32)
    for number, (point, direction, unit) in TRANSLATIONS.items():
        faps[:, number] = (posed[point] - rest[point]) @ direction / units[unit]
    for number, (point, centre, direction) in SWINGS.items():
        now, then = (_elevation(at[point] - at[centre], direction) for at in (posed, rest))
        faps[:, number] = (now - then) / ANGLE_UNIT
    for number, channel in zip(HEAD_FAPS, HEAD_TURN, strict=True):
        faps[:, number] = motion[channel] / ANGLE_UNIT
    # A player moves the chin with the jaw already, so this FAP holds only the chin's own share.
    faps[:, DEPRESS_CHIN] += faps[:, OPEN_JAW]
    return faps[:, 1:]


def _elevation(arms: Floats, direction: Floats) -> Floats:
    """The angle by which (..., 3) vectors lean towards a direction."""
    angle: Floats = np.arcsin(arms @ direction / np.linalg.norm(arms, axis=-1))
    return angle

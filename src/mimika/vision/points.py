"""From the tracker's points to MPEG-4's: the head's movement is taken out, and FAPs are measured.

A shape is the (points, 3) places of `POINTS` and then of `STILL`, in millimetres on a face of
ordinary size, with the axes of a head.
"""

import numpy as np

from mimika.arrays import Floats
from mimika.face.mpeg4 import (
    DOWN,
    LEFT,
    STEPS_IN_A_DISTANCE,
    TRANSLATIONS,
    UNIT_SPANS,
)
from mimika.motion.faps import ANGLE_UNIT, FAP_COUNT, HEAD_FAPS

POINTS = {
    # Each feature point is midway between two of the tracker's, or is one of them.
    "2.1": (152, 152), "9.15": (2, 2),                                              # chin, nose
    "2.2": (13, 13), "2.3": (14, 14), "2.4": (308, 308), "2.5": (78, 78),           # inner lips
    "2.6": (311, 311), "2.7": (81, 81), "2.8": (402, 402), "2.9": (178, 178),
    "8.1": (0, 0), "8.2": (17, 17), "8.3": (291, 291), "8.4": (61, 61),             # outer lips
    "8.5": (269, 269), "8.6": (39, 39), "8.7": (405, 405), "8.8": (181, 181),
    "3.1": (386, 386), "3.2": (159, 159), "3.3": (374, 374), "3.4": (145, 145),     # lids
    "3.5": (473, 473), "3.6": (468, 468),                                           # pupils
    "3.7": (263, 263), "3.11": (362, 362), "3.8": (133, 133), "3.12": (33, 33),     # eyes' corners
    "4.1": (336, 285), "4.2": (107, 55), "4.3": (334, 282), "4.4": (105, 52),       # brows
    "4.5": (300, 276), "4.6": (70, 46),
}  # fmt: skip
STILL = (33, 133, 263, 362, 168, 6, 197, 195, 5, 4, 1, 127, 356, 234, 454)
"""The tracker's points that speech does not move: the eyes' corners, the nose and the temples."""
AT = {name: index for index, name in enumerate(POINTS)}

MOUTH = (*range(3, 14), 15, *range(51, 61))
EYES = tuple(range(19, 27))
BROWS = tuple(range(31, 37))
"""The FAPs that are tracked, with the head's turn. One camera gives no trustworthy depth."""

MODEL_HEAD = "woman"
"""Real faces are compared with this head's, so millimetres are hers."""

_PAIRS = np.array([*POINTS.values(), *zip(STILL, STILL, strict=True)])
_STILL = slice(len(POINTS), None)
_EYE_CORNERS = {"3.5": ("3.7", "3.11"), "3.6": ("3.8", "3.12")}
_GAZE = {23: ("3.5", LEFT), 24: ("3.6", LEFT), 25: ("3.5", DOWN), 26: ("3.6", DOWN)}
_CORNERS, _DRAWN_IN = [6, 7, 53, 54], 0.05
"""The tracker draws each corner of the mouth in by this share of the gap between the lips.

It does so on Mimika's heads, whose true width is known, and against another tracker on a real face.
"""
_EYEBALL = 12.0  # millimetres from its centre to the pupil
_LEAST_SPAN = 4.0  # millimetres, so that shut eyes do not give a unit of nothing


def pick(mesh: Floats) -> Floats:
    """The points of a shape among the tracker's 478, still in pixels, but with a head's axes."""
    picked: Floats = (mesh[_PAIRS].mean(axis=1) * (1, -1, -1)).astype(np.float32)
    return picked


def steady(picked: Floats, model: Floats) -> tuple[Floats, Floats]:
    """Move, turn and scale (frames, points, 3) so that their still points best meet a shape's.

    Gives the shapes, and the (frames, 3, 3) rotations that the head had.
    """
    centre = model[_STILL].mean(axis=0)
    wanted = model[_STILL] - centre
    centred = picked - picked[:, _STILL].mean(axis=1, keepdims=True)
    left, _, right = np.linalg.svd(centred[:, _STILL].mT @ wanted)
    left[..., -1] *= np.sign(np.linalg.det(left @ right))[:, None]  # never a mirror image
    turns = left @ right
    upright = centred @ turns
    scales = (wanted**2).sum() / (upright[:, _STILL] * wanted).sum(axis=(1, 2))
    return (upright * scales[:, None, None] + centre).astype(np.float32), turns


def units_of(neutral: Floats) -> dict[str, float]:
    """The millimetres in one step of each FAP unit, on a shape at rest."""
    return {
        unit: max(float((neutral[AT[start]] - neutral[AT[end]]) @ direction), _LEAST_SPAN)
        / STEPS_IN_A_DISTANCE
        for unit, (start, end, direction) in UNIT_SPANS.items()
    }


def measure(shapes: Floats, turn: Floats, neutral: Floats) -> Floats:
    """The (frames, 69) FAPs of shapes whose head has turned so far. Column `i` is FAP `i`."""
    moves, units = shapes - neutral.astype(np.float32), units_of(neutral)
    faps = np.zeros((len(shapes), FAP_COUNT + 1), np.float32)
    for number in (*MOUTH, *EYES, *BROWS):
        if number in TRANSLATIONS:
            point, direction, unit = TRANSLATIONS[number]
            faps[:, number] = moves[:, AT[point]] @ direction / units[unit]
        else:
            pupil, direction = _GAZE[number]
            socket = moves[:, [AT[corner] for corner in _EYE_CORNERS[pupil]]].mean(axis=1)
            faps[:, number] = (moves[:, AT[pupil]] - socket) @ direction / _EYEBALL / ANGLE_UNIT
    faps[:, _CORNERS] += (_DRAWN_IN * gap(moves) / units["MW"])[:, None]
    faps[:, HEAD_FAPS] = turn / ANGLE_UNIT
    return faps


def gap(shapes: Floats) -> Floats:
    """The millimetres between the middles of the lips."""
    return shapes[..., AT["2.2"], 1] - shapes[..., AT["2.3"], 1]

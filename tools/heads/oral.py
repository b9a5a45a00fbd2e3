"""Where the inside of the mouth sits in a head, and how its jaw moves."""

from dataclasses import dataclass

import numpy as np

from mimika.arrays import Floats, smoothstep
from tools.heads.teeth import HALF_ARCH

INCISORS = np.array([0, -2.2, -5.6])
"""The edge of the upper incisors, from where the lips meet."""

JAW_HINGE = np.array([0, 18, -92])
JAW_SWING = np.radians(17)
JAW_SLIDE = np.array([0, 0, 4.0])
"""The joint glides forward as it turns."""

ARCH_CENTRE = -30.0
"""How far forward the upright axis lies, about which the dental arch is measured."""
ENAMEL_BULGE = 0.9


def swing_jaw(points: Floats, opening: float) -> Floats:
    """Carry (..., 3) points, measured from the incisors, as the jaw does at an opening."""
    cos, sin = np.cos(JAW_SWING * opening), np.sin(JAW_SWING * opening)
    turn = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    return (points - JAW_HINGE) @ turn.T + JAW_HINGE + JAW_SLIDE * opening


def unswing_jaw(points: Floats, opening: float) -> Floats:
    return swing_jaw(points - JAW_SLIDE * opening, -opening) + JAW_SLIDE * opening


def to_polar(points: Floats) -> tuple[Floats, Floats, Floats]:
    """Angle from straight ahead, radius and height, about the arch's axis."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.arctan2(x, z - ARCH_CENTRE), np.hypot(x, z - ARCH_CENTRE), y


def from_polar(angle: Floats, radius: Floats, height: Floats) -> Floats:
    return np.stack([radius * np.sin(angle), height, ARCH_CENTRE + radius * np.cos(angle)], axis=-1)


def dental_wall(angle: Floats, height: Floats) -> Floats:
    """The radius of the outside of the shut teeth and their gums."""
    arch_angle, arch_radius, _ = to_polar(np.insert(HALF_ARCH, 1, 0, axis=1))
    front = smoothstep(1.3, 0.4, np.abs(angle))
    recess = np.interp(height, [-16, -10, -6, -2.5, 9, 16], [5.8, 3.9, 2, 0, 0, 2.2])
    return np.interp(np.abs(angle), arch_angle, arch_radius) + ENAMEL_BULGE - recess * front


@dataclass(frozen=True)
class OralFrame:
    """Converts between an adult's millimetres from the incisors, and those of one head."""

    size: float

    def to_head(self, points: Floats) -> Floats:
        return (points + INCISORS) * self.size

    def from_head(self, points: Floats) -> Floats:
        return points / self.size - INCISORS

    def jaw_moves(self, points: Floats, opening: float) -> Floats:
        """How far the jaw carries points of the head."""
        return self.to_head(swing_jaw(self.from_head(points), opening)) - points

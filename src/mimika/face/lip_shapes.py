"""The shapes of the lips on a mesh: the two-layer muscle moves the red, and the skin follows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mimika.arrays import Floats, Integers, Mask, smoothstep
from mimika.face.lips import FULL_CONTRACTION, Catenary, Slab, sphincter
from mimika.face.membrane import Membrane

NOMINAL_HALF_WIDTH = 25.0
"""Millimetres in this module are for a mouth of this half-width, and scale with the real one."""

SPHINCTER_HALF_AXES = np.array([62.0, 45.0])
WET_DEPTH = 3.5
"""How far behind the slit the lip's inner edge lies."""
RED_TURN = 0.55
"""The share of the slab's swing by which the red turns out."""
SWELLING = 6.0
"""How far from the slit the red swells to shut the sides of a rounded mouth."""


@dataclass(frozen=True, eq=False)
class Mouth:
    """The lips of a mesh whose origin is the middle of their slit."""

    vertices: Floats
    triangles: Integers
    side: Floats
    """(n,): 1 on the upper lip, -1 on the lower, and 0 elsewhere. A lip includes its wet side."""
    free: Mask
    """The skin around the lips that they drag with them."""
    slit: Floats
    """(columns, 3) points where the lips meet, from the right corner to the left one."""
    hinge_heights: tuple[float, float]
    """How far the base of the nose and the fold of the chin are from the slit."""

    @cached_property
    def membrane(self) -> Membrane:
        return Membrane(self.vertices, self.triangles, self.free)

    @cached_property
    def scale(self) -> float:
        return float(self.slit[-1, 0]) / NOMINAL_HALF_WIDTH

    @cached_property
    def across(self) -> Floats:
        """(n,): from -1 at the right corner to 1 at the left one."""
        across: Floats = np.clip(self.vertices[:, 0] / self.slit[-1, 0], -1, 1)
        return across

    @cached_property
    def arc(self) -> Floats:
        """(n,): the outline of an open lip, from 1 in the middle to 0 at the corners."""
        return (1 - self.across**2) ** 0.8

    @cached_property
    def from_slit(self) -> Floats:
        """(n, 3): where each vertex lies from the point of the slit that is level with it in x."""
        x = self.vertices[:, 0]
        nearest = [np.interp(x, self.slit[:, 0], axis) for axis in self.slit.T]
        offsets: Floats = self.vertices - np.stack(nearest, axis=-1)
        return offsets

    def drag(self, moves: Floats) -> Floats:
        """Move the lips by their rows of an (n, 3) field, and let the skin follow."""
        return self.membrane.follow(moves * (self.side != 0)[:, None])

    def part_lips(self, upper: Floats | float, lower: Floats | float) -> Floats:
        """The (n, 3) moves that take each lip away from the slit by so many millimetres."""
        away = np.where(self.side > 0, upper, -np.asarray(lower)) * self.scale
        return away[:, None] * [0, 1, 0]

    def turn_red(self, angle: Floats, thickness: float = 1.0) -> Floats:
        """The (n, 3) moves that turn the red out about the slit, and thin it."""
        _, up, forward = self.from_slit.T
        cos, sin = np.cos(angle * self.side), np.sin(angle * self.side)
        thinned = forward * thickness
        moves = [
            np.zeros_like(up),
            thinned * sin + up * cos - up,
            thinned * cos - up * sin - forward,
        ]
        return np.stack(moves, axis=-1)

    def superficial(self, effort: float, red_turn: float = RED_TURN) -> Floats:
        """The (n, 3) moves of the superficial layer. At 1 it is contracted; below 0, stretched."""
        moves = np.zeros_like(self.vertices)
        half_width, corner_depth = self.slit[-1, 0], self.slit[-1, 2]
        wet = smoothstep(0, -WET_DEPTH * self.scale, self.from_slit[:, 2])[:, None]
        for side, hinge_height in zip((1, -1), self.hinge_heights, strict=True):
            lip = self.side == side
            edge = Catenary.at_rest(half_width, self.vertices[lip, 2].max() - corner_depth)
            rest = Slab(edge, hinge_height, rest_thickness=1.0)
            slab = Slab(edge, hinge_height, 1.0, effort * FULL_CONTRACTION * half_width)
            share = edge.share_at(self.across * half_width)
            outer = slab.outer_edge(share) - rest.outer_edge(share)
            inner = slab.inner_edge(share) - rest.inner_edge(share)
            slide = outer + (inner - outer) * wet
            red = self.turn_red(slab.turn(share) * red_turn * self.arc**1.6, slab.thickness)
            moves[lip] = (slide[:, [0, 2, 1]] + red)[lip]
        return moves

    def deep(self, strength: float) -> Floats:
        """The (n, 3) moves of the sphincter."""
        moves = sphincter(self.vertices[:, :2], SPHINCTER_HALF_AXES * self.scale, strength)
        # The red keeps its height: it is the opening that shrinks.
        return np.pad(moves[:, :1], ((0, 0), (0, 2)))

    def round_opening(self, width: float, middle: float, sides: float) -> Floats:
        """The (n, 3) moves that open the slit's middle and shut its sides, by so many millimetres.

        The hole is `width` of the mouth across. The sides shut by swelling, so that the red
        stays a ring of even thickness.
        """
        hole = np.clip(1 - (self.across / width) ** 2, 0, 1) ** 0.6
        near_slit = smoothstep(SWELLING * self.scale, 0, np.abs(self.from_slit[:, 1]))
        gap = middle * self.arc - sides * np.maximum(self.arc - hole, 0) * near_slit
        return self.part_lips(gap / 2, gap / 2)


def rounding(mouth: Mouth, amount: float) -> Floats:
    """Both layers contract: the corners close in, and the lips push out round a small hole."""
    muscle = mouth.superficial(0.56 * amount) + mouth.deep(0.33 * amount)
    # The ring draws any smile out of the slit, and pulls the upper lip down over the teeth.
    muscle[:, 1] -= amount * (mouth.vertices[:, 1] - mouth.from_slit[:, 1] + 1.3 * mouth.scale)
    return mouth.drag(muscle + mouth.round_opening(0.52, middle=1.6 * amount, sides=4.6 * amount))


def rounding_open(mouth: Mouth) -> Floats:
    """What rounding adds with the jaw fully open: the sphincter holds the sides together."""
    return mouth.drag(mouth.round_opening(0.76, middle=0.0, sides=22.0))


def pouting(mouth: Mouth, amount: float) -> Floats:
    """The superficial layer alone: the lips flare forward round a squarish opening."""
    square = (1 - mouth.across**4) * 1.5 * amount
    flare = mouth.superficial(0.48 * amount, red_turn=1.0)
    return mouth.drag(flare + mouth.part_lips(square, square))


def spreading(mouth: Mouth, amount: float) -> Floats:
    """The corners are stretched back along the teeth, which the lips' middle stays in front of."""
    moves = mouth.superficial(-0.25 * amount) + mouth.deep(-0.2 * amount)
    moves[:, 2] *= 0.15 + 0.85 * mouth.across**2
    moves[:, 1] += 1.2 * amount * mouth.scale * mouth.across**2
    return mouth.drag(moves)


def pressing(mouth: Mouth, amount: float) -> Floats:
    """Pouting in reverse. The teeth stop the slab from swinging back, so the red rolls in."""
    moves = mouth.superficial(-0.2 * amount, red_turn=0.0) * [0.5, 1, 0.1]
    moves += mouth.turn_red(-0.16 * amount * mouth.arc, thickness=1 - 0.22 * amount)
    moves[:, 1] -= 0.26 * amount * mouth.from_slit[:, 1] * mouth.arc
    return mouth.drag(moves)


def upper_lip_raising(mouth: Mouth, amount: float) -> Floats:
    return mouth.drag(mouth.part_lips(4.0 * amount * (1 - np.abs(mouth.across) ** 2.6), 0))


def lower_lip_dropping(mouth: Mouth, amount: float) -> Floats:
    drop = mouth.part_lips(0, 5.0 * amount * (1 - np.abs(mouth.across) ** 2.4))
    return mouth.drag(drop + mouth.turn_red(0.1 * amount * mouth.arc * (mouth.side < 0)))


def biting(mouth: Mouth, amount: float) -> Floats:
    """The lower lip rolls in and thins, to fit under the upper teeth."""
    tuck = mouth.turn_red(-0.12 * amount * mouth.arc, thickness=1 - 0.2 * amount)
    tuck[:, 1] -= 0.22 * amount * mouth.from_slit[:, 1] * mouth.arc
    return mouth.drag(tuck * (mouth.side < 0)[:, None])


LIP_SHAPES = {
    "lips_round": rounding,
    "lips_pout": pouting,
    "lips_spread": spreading,
    "lips_press": pressing,
    "upper_lip_raise": upper_lip_raising,
    "lower_lip_drop": lower_lip_dropping,
    "lip_bite": biting,
}
"""For each channel, the (n, 3) moves of a mouth's mesh when it is at some amount from 0 to 1."""

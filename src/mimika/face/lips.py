"""The two-layer lip muscle, after "Modeling and Simulation of Lip Based on Double-Layer Muscle".

The deep layer is a sphincter. The superficial layer is a catenary when seen from above, and a
hinged slab of constant volume when seen from the side. Lengths are millimetres. `across` runs to
the side from the middle of the mouth, and `depth` forward from its corners at rest.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from mimika.arrays import Floats

FULL_CONTRACTION = 12.408 / 24.616
"""The paper's largest contraction, as a share of the half-width of its mouth."""

INNER_EDGE_AT_REST = 0.85
INNER_EDGE_LAG = 0.2
"""The inner edge is the outer one scaled by 0.85, and by a fifth less at full contraction."""

_SLAB_SAMPLES = np.linspace(0, 1, 65)


def sphincter(points: Floats, half_axes: Floats, strength: float) -> Floats:
    """How the deep layer moves (n, 2) points in the plane of the face, towards their origin.

    `strength` is the elasticity times the contraction: the share by which the middle shrinks.
    """
    reach = np.minimum(np.linalg.norm(points / half_axes, axis=-1, keepdims=True), 1)
    moves: Floats = -strength * np.cos(reach * np.pi / 2) * points
    return moves


@dataclass(frozen=True)
class Catenary:
    """The outer edge of a lip from above: `depth = height + a - a cosh(across / a)`."""

    half_width: float
    height: float
    a: float

    @classmethod
    def at_rest(cls, half_width: float, height: float) -> "Catenary":
        """The edge whose middle is `height` in front of its corners."""
        a = brentq(
            lambda a: a * (np.cosh(half_width / a) - 1) - height, half_width / 10, half_width * 100
        )
        return cls(half_width, height, a)

    @property
    def half_length(self) -> float:
        return float(self.a * np.sinh(self.half_width / self.a))

    @property
    def corner_depth(self) -> float:
        return float(self.depth(np.array(self.half_width)))

    def depth(self, across: Floats) -> Floats:
        depth: Floats = self.height + self.a * (1 - np.cosh(across / self.a))
        return depth

    def share_at(self, across: Floats) -> Floats:
        """How far along the edge a place is, from -1 at one corner to 1 at the other."""
        share: Floats = np.clip(self.a * np.sinh(across / self.a) / self.half_length, -1, 1)
        return share

    def across_at(self, share: Floats) -> Floats:
        return self.a * np.arcsinh(share * self.half_length / self.a)

    def contracted(self, contraction: float) -> "Catenary":
        """The edge once the corners are `contraction` closer together. Negative stretches it.

        The corners slide along the teeth, which the edge at rest follows. The edge keeps its
        length, and so bulges forward.
        """
        half_width = self.half_width - contraction / 2
        a = brentq(
            lambda a: a * np.sinh(half_width / a) - self.half_length,
            half_width / 10,
            half_width * 100,
        )
        corner_depth = float(self.depth(np.array(half_width)))
        return Catenary(half_width, corner_depth + a * (np.cosh(half_width / a) - 1), a)


@dataclass(frozen=True)
class Slab:
    """One lip at one contraction. Its hinge, at the nose or the chin, does not move."""

    rest: Catenary
    hinge_height: float
    """From the line of the lips to the hinge."""
    rest_thickness: float
    contraction: float = 0.0

    def hinge(self, share: Floats) -> Floats:
        """(n, 3) across, depth and height, straight over the edge at rest."""
        across = self.rest.across_at(share)
        return np.stack(
            [across, self.rest.depth(across), np.full_like(share, self.hinge_height)], -1
        )

    def outer_edge(self, share: Floats) -> Floats:
        """(n, 3) across, depth and height. The edge stays on the line of the lips."""
        edge = self.rest.contracted(self.contraction)
        across = edge.across_at(share)
        return np.stack([across, edge.depth(across), np.zeros_like(share)], axis=-1)

    def inner_edge(self, share: Floats) -> Floats:
        effort = self.contraction / (FULL_CONTRACTION * self.rest.half_width)
        return self.outer_edge(share) * [1, INNER_EDGE_AT_REST * (1 - INNER_EDGE_LAG * effort), 1]

    def turn(self, share: Floats) -> Floats:
        """Radians by which the slab has swung out about its hinge, taking the red with it."""
        _, forward, down = (self.outer_edge(share) - self.hinge(share)).T
        angle: Floats = np.arctan2(forward, -down)
        return angle

    @property
    def thickness(self) -> float:
        """The volume at rest over the area that the slab is now stretched to."""
        hinge, edge = self.hinge(_SLAB_SAMPLES), self.outer_edge(_SLAB_SAMPLES)
        diagonals = np.cross(edge[1:] - hinge[:-1], edge[:-1] - hinge[1:])
        area = np.linalg.norm(diagonals, axis=-1).sum() / 2
        return float(self.rest_thickness * self.rest.half_length * self.hinge_height / area)

"""Places the 25 muscles on any head by its feature points, and finds how each moves the skin."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from mimika.arrays import Floats, Integers, smoothstep, unit
from mimika.face import muscles
from mimika.face.membrane import Slack, edge_lengths
from mimika.face.mpeg4 import MIRRORED
from mimika.motion.muscles import ORBICULARIS_ORIS

NOMINAL_HEIGHT = 60.0
"""Millimetres here are for a face this high from the lips to the eyes, and scale with it."""

Blend = Mapping[str, float]
"""A place, as weights of feature points on the face's left."""


class Placement(NamedTuple):
    skin_end: Blend
    fixed_end: Blend
    travel: float
    """Millimetres by which the skin end moves at a contraction of 1."""
    reach: float
    """Millimetres past the skin end at which the pull has faded."""
    half_angle: float = 0
    """Degrees, for a linear muscle."""
    half_width: float = 0
    """Millimetres, for a sheet."""


PLACEMENTS = {
    # Travels keep Waters' scales, at about 10 mm to his unit, so that his numbers mean the same.
    "zygomatic_major": Placement(
        {"8.3": 1}, {"5.3": 0.4, "3.7": 0.15, "5.1": 0.2, "10.9": 0.25}, 8.5, 24, 45
    ),
    "zygomatic_minor": Placement({"8.5": 0.7, "8.3": 0.3}, {"5.3": 1}, 3.6, 14, 40),
    "risorius": Placement({"8.3": 1}, {"5.1": 0.7, "10.7": 0.3}, 3.8, 22, half_width=22),
    "major_angular_depressor": Placement(
        {"8.3": 1}, {"2.11": 0.7, "2.13": 0.2, "5.1": 0.1}, 7.0, 16, 45
    ),
    "minor_angular_depressor": Placement(
        {"8.7": 0.7, "8.2": 0.3}, {"2.11": 0.8, "2.1": 0.2}, 5.0, 20, 45
    ),
    "labi_nasi": Placement({"8.5": 0.6, "9.1": 0.4}, {"3.9": 0.7, "3.11": 0.3}, 3.0, 26, 35),
    "inner_labi_nasi": Placement({"9.1": 1}, {"9.7": 0.7, "3.11": 0.3}, 2.2, 24, 35),
    "frontalis_inner": Placement({"4.1": 1}, {"11.1": 0.85, "11.3": 0.15}, 2.0, 20, 24),
    "frontalis_major": Placement(
        {"4.3": 0.75, "4.1": 0.25}, {"11.3": 0.65, "11.1": 0.35}, 9.0, 18, half_width=32
    ),
    "frontalis_outer": Placement(
        {"4.5": 0.7, "4.3": 0.3}, {"11.3": 0.95, "10.9": 0.05}, 2.6, 18, 32
    ),
    "secondary_frontalis": Placement(
        {"4.1": 0.7, "4.2": 0.3}, {"11.1": 0.85, "11.3": 0.15}, 3.4, 22, half_width=24
    ),
    "lateral_corrugator": Placement(
        {"4.1": 0.7, "4.3": 0.3}, {"9.7": 0.3, "9.6": 0.7}, 2.6, 24, 45
    ),
}

SPHINCTER_HALF_AXES = np.array([52.0, 34.0])
SPHINCTER_GAIN, SPHINCTER_POUT = 0.24, 13.0

SKIN_SPREAD, SKULL_SPREAD = 4.5, 11.0
"""Over how many millimetres skin shares out a pull, and the bone under it is smooth."""
DETOUR = (1.35, 14.0)
"""Skin lies across a slit from a muscle if the way to it along the skin is longer than this many
straight ways. The pull is gone when it is longer by this many millimetres more."""


class Musculature:
    """The muscles under the skin of one head."""

    def __init__(self, vertices: Floats, triangles: Integers, points: Mapping[str, int]) -> None:
        self._vertices, self._triangles = vertices, triangles
        self._at = {name: vertices[vertex] for name, vertex in points.items()}
        self._scale = float(self._at["3.5"][1] - self._at["2.2"][1]) / NOMINAL_HEIGHT

    def ends(self) -> dict[str, tuple[Floats, Floats]]:
        """The skin end and the fixed end of each paired muscle, by its channel."""
        twins = MIRRORED | {right: left for left, right in MIRRORED.items()}

        def place(blend: Blend, side: str) -> Floats:
            names = [name if side == "left" else twins.get(name, name) for name in blend]
            at: Floats = np.array(list(blend.values())) @ [self._at[name] for name in names]
            return at

        return {
            f"{name}_{side}": (place(placement.skin_end, side), place(placement.fixed_end, side))
            for name, placement in PLACEMENTS.items()
            for side in ("left", "right")
        }

    def shapes(self) -> dict[str, Floats]:
        """The (n, 3) moves of each muscle at a contraction of 1, by its channel."""
        vertices, scale = self._vertices, self._scale
        skin = Slack(vertices, self._triangles, SKIN_SPREAD * scale)
        outward = unit(
            Slack(vertices, self._triangles, SKULL_SPREAD * scale).share(self._normals())
        )
        lengths = edge_lengths(vertices, self._triangles)
        on_skin = np.unique(self._triangles)
        off_the_eyes = self._off_the_eyes()[:, None]

        shapes = {}
        for channel, (skin_end, fixed_end) in self.ends().items():
            placement = PLACEMENTS[channel.rpartition("_")[0]]
            anchor = on_skin[np.linalg.norm(vertices[on_skin] - skin_end, axis=1).argmin()]
            straight = np.linalg.norm(vertices - vertices[anchor], axis=1)
            detour = dijkstra(lengths, indices=anchor) - DETOUR[0] * straight
            pull = self._pull(placement, skin_end, fixed_end)
            pull *= smoothstep(DETOUR[1] * scale, 0, detour)[:, None]
            # Skin slides over the bone, and cannot sink into it.
            pull -= np.minimum((pull * outward).sum(axis=1, keepdims=True), 0) * outward
            moves = skin.share(pull * off_the_eyes) * off_the_eyes
            shapes[channel] = moves * placement.travel * scale / np.linalg.norm(moves[anchor])

        centre = self._at["2.2"]
        ring = muscles.sphincter(
            vertices, centre, SPHINCTER_HALF_AXES * scale, SPHINCTER_POUT * scale
        )
        in_front = smoothstep(-60 * scale, -30 * scale, vertices[:, 2:] - centre[2])
        under_nose = smoothstep(self._at["9.3"][1], self._at["8.1"][1], vertices[:, 1:2])
        shapes[ORBICULARIS_ORIS] = skin.share(ring * in_front * under_nose) * SPHINCTER_GAIN
        return shapes

    def _pull(self, placement: Placement, skin_end: Floats, fixed_end: Floats) -> Floats:
        reach = placement.reach * self._scale
        if placement.half_width:
            half_width = placement.half_width * self._scale
            return muscles.sheet(self._vertices, skin_end, fixed_end, reach, half_width)
        length = float(np.linalg.norm(skin_end - fixed_end))
        zone = (length - reach / 4, length + reach)
        return muscles.linear(self._vertices, skin_end, fixed_end, zone, placement.half_angle)

    def _normals(self) -> Floats:
        a, b, c = self._vertices[self._triangles].swapaxes(0, 1)
        normals = np.zeros_like(self._vertices)
        np.add.at(normals, self._triangles, np.cross(b - a, c - a)[:, None])
        return unit(normals)

    def _off_the_eyes(self) -> Floats:
        """(n,): 0 on the lids, which only their own muscles move, and 1 away from them."""
        share = np.ones(len(self._vertices))
        for outer, inner in (("3.7", "3.11"), ("3.12", "3.8")):
            corners = self._at[outer], self._at[inner]
            width = float(np.linalg.norm(corners[0] - corners[1]))
            arms = (self._vertices - (corners[0] + corners[1]) / 2) / width
            # The opening of the eye is a flat ellipse.
            share *= smoothstep(0.3, 0.85, np.linalg.norm(arms * [0.8, 1.35, 0.25], axis=1))
        return share

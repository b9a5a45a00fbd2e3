"""The zone of each feature point on a head: how large it is, what it holds, and where it is cut."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Mask
from mimika.face.head import Head
from mimika.face.mpeg4 import MIRRORED, TRANSLATIONS, measure_units
from mimika.face.zones import BOUND, DIRECTIONS, Zone, cut, edge_graph, edges_of
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion

_LARGEST = {
    (3,): (-300, 1200),
    (4, 8, 9, 51, 55, 56): (-450, 400),
    (5, 52): (-1500, 300),
    (10, 11, 57, 58): (-1300, 300),
    (12, 13, 59, 60): (-600, 450),
    (14,): (-1250, 300),
    (16, 17): (-500, 900),
    (19, 20): (-500, 1100),
    (21, 22): (-550, 600),
    (31, 32, 35, 36, 37, 38): (-300, 450),
    (33, 34): (-300, 650),
    (44, 46): (-1250, 750),
}
RANGES = dict.fromkeys(TRANSLATIONS, (-300, 300)) | {
    number: span for numbers, span in _LARGEST.items() for number in numbers
}
"""The largest motion of each FAP that slides a point: in speech, in emotions and in real files."""

_SPREADS = {
    "2.1": (2.0, 2.0, 2.6, 1.3, 2.4, 2.4),
    "2.10": (0.6, 0.4, 0.6),
    "2.2 2.6 8.1 8.5": (1.4, 0.45, 0.9),
    "2.3 2.8 8.2 8.7": (1.6, 1.6, 0.52, 1.15, 0.9, 0.9),
    "2.4 8.3": (0.56, 0.62, 0.9),
    "3.1 3.3": (0.9, 0.26, 0.7),
    "4.1 4.3 4.5": (0.6, 0.6, 1.25, 0.56, 0.7, 0.7),
    "5.1 5.3": (0.75, 0.55, 0.75),
    "6.1 6.2": (0.9, 0.8, 0.8),
    "6.3": (0.35, 0.6, 0.6),
    "9.1 9.3": (0.55, 0.36, 0.4),
    "10.1 10.3": (0.45,),
}
SPREADS = {
    name: radii
    for names, radii in _SPREADS.items()
    for left in names.split()
    for name in (left, MIRRORED.get(left, left))
}
"""The least radii of each point that moves, in widths of the mouth. Less would leave waves."""

UPPER_LIP = ("2.2", "2.6", "2.7", "8.1", "8.5", "8.6")
LOWER_LIP = ("2.3", "2.8", "2.9", "8.2", "8.7", "8.8")
SLITS = {
    "mouth": (("2.5", "2.4"), UPPER_LIP, (*LOWER_LIP, "2.1", "2.10")),
    "left eye": (("3.11", "3.7"), ("3.1",), ("3.3",)),
    "right eye": (("3.12", "3.8"), ("3.2",), ("3.4",)),
}
"""The corners of each slit, and the points whose zones keep above it and below it."""
SOFT_PARTS, SOFT_TISSUES = ("skin", "lining", "lashes"), ("flesh",)
JAW_SHARE = 0.85
"""The lower teeth and the tongue are nearer to the hinge than the chin is, and move less."""


def reach_for(
    ranges: Mapping[int, tuple[float, float]], units: Mapping[str, float]
) -> dict[str, Floats]:
    """The six radii that each point needs for these ranges of FAPs: its largest motion over 0.6."""
    radii: dict[str, Floats] = {name: np.zeros(len(DIRECTIONS)) for name in SPREADS}
    for number, (point, direction, unit) in TRANSLATIONS.items():
        for end in ranges[number] if point in radii else ():
            reach = np.outer(direction * end * units[unit] / BOUND, [1, -1]).ravel()
            radii[point] = np.maximum(radii[point], reach)
    return radii


def usual_zones(head: Head) -> dict[str, Zone]:
    """A zone for each point that the head has, with room for its largest motion."""
    width = float(head.rest[head.points["8.3"], 0] - head.rest[head.points["8.4"], 0])
    return {
        name: Zone.of(*np.ceil(np.maximum(reach, Zone.of(*SPREADS[name]).scaled(width).radii)))
        for name, reach in reach_for(RANGES, measure_units(head)).items()
        if head.has(name)
    }


class Zones:
    """The zones of one head, laid on its mesh."""

    def __init__(self, head: Head, chosen: Mapping[str, Zone] | None = None) -> None:
        self.head = head
        self.zones = usual_zones(head) | dict(head.zones) | dict(chosen or {})
        self.soft = self.vertices_of(SOFT_PARTS, SOFT_TISSUES)
        self.tongue = self.vertices_of(("tongue",), ("tongue", "fibre"))
        graph = edge_graph(head.rest, edges_of(head.triangles))
        self.cuts = {
            name: cut(head.rest, graph, self._line(name), shut=name == "mouth") for name in SLITS
        }
        """Each vertex's side of each slit."""
        self.weights = {name: self._weights(name) for name in self.zones}
        """The (n,) weights of each zone, cut."""

    def vertices_of(self, parts: tuple[str, ...], tissues: tuple[str, ...] = ()) -> Mask:
        head = self.head
        held = np.zeros(len(head.rest), bool)
        for tissue, outline in head.sections:
            held[outline] |= tissue in tissues
        held[head.triangles] = False
        held[head.triangles[head.part(*parts)]] = True
        return held

    def side_of(self, point: str) -> tuple[str, int] | None:
        """The slit at which a point's zone is cut, and 1 if it keeps above or -1 if below."""
        for name, (_, above, below) in SLITS.items():
            if point in above + below:
                return name, 1 if point in above else -1
        return None

    @cached_property
    def edges(self) -> sparse.csr_array:
        """The mesh's edges, with the seams of its texture sewn up and its lips left apart."""
        head, side = self.head, np.sign(self.cuts["mouth"])
        numbers = np.arange(len(head.rest))
        seams = np.column_stack([numbers, numbers if head.look.twins is None else head.look.twins])
        seams = seams[side[seams[:, 0]] == side[seams[:, 1]]]
        return edge_graph(head.rest, np.vstack([edges_of(head.triangles), seams]))

    def _line(self, slit: str) -> Floats:
        head = self.head
        corners, above, below = SLITS[slit]
        pairs = [*zip(corners, corners, strict=True), *zip(above[:3], below[:3], strict=False)]
        known = [[head.points[a], head.points[b]] for a, b in pairs if {a, b} <= head.points.keys()]
        line: Floats = head.rest[known].mean(axis=1)
        return line

    def _weights(self, point: str) -> Floats:
        head, zone = self.head, self.zones[point]
        if point == "2.1" and head.sections:
            # Mimika's heads have a jaw, which knows better than a zone what hangs from it.
            drop = (head.vertices(Motion.still({JAW: 0.5}))[0] - head.rest)[:, 1]
            return np.maximum(drop / drop[head.points[point]], 0)  # type: ignore[no-any-return]
        edges = self.edges if zone.along_edges else None
        weights = zone.weights(head.rest, head.points[point], edges)
        weights *= self.tongue if point.startswith("6.") else self.soft
        if side := self.side_of(point):
            arc = np.maximum(side[1] * self.cuts[side[0]], 0)
            if point == "2.1":  # The jaw is blunter than the lip, the more so towards the chin.
                arc += (
                    arc
                    * (1 - arc)
                    * np.clip(head.rest[:, 1] / head.rest[head.points[point], 1], 0, 1)
                )
            weights *= arc
        if point == "2.1":
            weights[self.vertices_of(("lower_teeth", "tongue"))] = JAW_SHARE
        return weights

"""Pozsgay's deformation (2007): a feature point carries a raised-cosine zone of skin with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers

BOUND = 0.6
"""The share of its radius that a point may move."""
FOLD = 2 / np.pi
"""The share at which a raised cosine folds."""
DIRECTIONS = ("left", "right", "up", "down", "forward", "back")

CORE_REACH, CORE_SHARE = 2.2, 0.2
"""A zone's core reaches this many times as far as the nearest other point, and counts this much."""
SLIT_BAND = 3.0
"""Millimetres. This near to a shut slit, the mesh's edges tell the side, and not the height."""
_LOOSE = 1e-6
"""How much its height counts, which decides for a vertex with no neighbours."""
_FIRMNESS = 2
"""A vertex that is half way to one side is wholly on it."""


@dataclass(frozen=True, slots=True)
class Zone:
    radii: tuple[float, ...]
    """Millimetres in each of `DIRECTIONS`. Equal pairs give an ellipsoid, and unequal an egg."""
    along_edges: bool = False
    """Whether distance is measured along the mesh's edges, and not straight."""

    @classmethod
    def of(cls, *radii: float, along_edges: bool = False) -> "Zone":
        """A round zone from one radius, an elliptic one from three, or an egg from six."""
        return cls(tuple(np.repeat(radii, len(DIRECTIONS) // len(radii)).tolist()), along_edges)

    def scaled(self, factor: float) -> "Zone":
        return Zone(
            tuple(float(f"{radius * factor:.6g}") for radius in self.radii), self.along_edges
        )

    def radius(self, direction: Floats) -> float:
        """How far the zone reaches along a unit vector."""
        return 1 / float(self._shares(direction))

    def weights(self, vertices: Floats, centre: int, edges: sparse.csr_array | None) -> Floats:
        """(n,): 1 at the vertex `centre`, and 0 from the zone's rim on."""
        offsets = vertices - vertices[centre]
        shares = self._shares(offsets)
        if self.along_edges and edges is not None:
            far = 2 * max(self.radii)
            walked = sparse.csgraph.dijkstra(edges, directed=False, indices=[centre], limit=far)[0]
            straight = np.linalg.norm(offsets, axis=1)
            detour = np.minimum(walked, far) / np.maximum(straight, 1e-9)
            shares = np.where(np.isfinite(walked), shares * np.maximum(detour, 1), 1)
        return raised_cosine(shares)

    def _shares(self, offsets: Floats) -> Floats:
        scaled = offsets / np.where(offsets > 0, self.radii[::2], self.radii[1::2])
        shares: Floats = np.sqrt(np.einsum("...i,...i", scaled, scaled))
        return shares


def raised_cosine(shares: Floats) -> Floats:
    weights: Floats = (1 + np.cos(np.pi * np.minimum(shares, 1).astype(np.float32))) / 2
    return weights


def limit_softly(values: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """Leave values between their bounds alone. Ease the others towards the fold, never to it."""
    within = np.clip(values, low, high)
    room = (FOLD / BOUND - 1) * np.where(values > 0, high, np.negative(low))
    eased: Floats = within + room * np.tanh((values - within) / room)
    return eased


def edge_graph(vertices: Floats, pairs: Integers) -> sparse.csr_array:
    """The lengths of (k, 2) edges. One that is listed twice counts once."""
    graph = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), (len(vertices),) * 2)
    rows = np.repeat(np.arange(len(vertices)), np.diff(graph.indptr))
    graph.data = np.linalg.norm(vertices[rows] - vertices[graph.indices], axis=1) + 1e-3
    return graph.astype(float)


def edges_of(triangles: Integers) -> Integers:
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def cut(vertices: Floats, edges: sparse.csr_array, line: Floats, *, shut: bool) -> Floats:
    """(n,): each vertex's side of a slit, such as the mouth. Above is 1, and below is -1.

    `line` runs along the slit from one corner to the other. The value falls to 0 at the corners
    and beyond them, along a parabola, so a zone that it multiplies opens the slit in an arc.
    A slit that is `shut` is a mouth: its arc widens away from it, as the jaw does.
    """
    line = line[np.argsort(line[:, 0])]
    height = vertices[:, 1] - np.interp(vertices[:, 0], line[:, 0], line[:, 1])
    unsure = np.abs(height) < SLIT_BAND
    side = np.sign(height)
    if shut and unsure.any():
        # Lips touch, and overlap from the front, but no edge runs from one to the other. So each
        # of these vertices takes the mean of its neighbours, as heat would spread.
        links = (edges + edges.T).power(-1)[unsure]
        own = sparse.diags_array(links.sum(axis=1) + _LOOSE) - links[:, unsure]
        known = links @ np.where(unsure, 0, side) + _LOOSE * side[unsure]
        side[unsure] = np.clip(_FIRMNESS * sparse.linalg.spsolve(own.tocsc(), known), -1, 1)
    seen = np.array([1, shut, 0])
    one, other = (np.linalg.norm((vertices - end) * seen, axis=1) for end in line[[0, -1]])
    across = (one - other) / max(np.linalg.norm((line[0] - line[-1]) * seen), 1e-6)
    arc: Floats = (side * np.maximum(1 - across**2, 0)).astype(np.float32)
    return arc


def cores(vertices: Floats, zones: Floats, centres: Sequence[int]) -> Floats:
    """(n, k): a small part of each of (n, k) zones, which can move its point against the others."""
    places = vertices[list(centres)]
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    # Points with a slit between them do not crowd each other, and nor does a vertex itself.
    apart[(apart < 1e-3) | (zones[list(centres)] == 0)] = np.inf
    inner = np.zeros_like(zones)
    for k, reach in enumerate(CORE_REACH * apart.min(axis=0)):
        held = np.flatnonzero(zones[:, k])
        distances = np.linalg.norm(vertices[held] - places[k], axis=1)
        inner[held, k] = CORE_SHARE * zones[held, k] * raised_cosine(distances / reach)
    return inner


def blend(fields: sparse.csr_array, points: Integers, moves: Floats) -> Floats:
    """(n,): the gentlest sum of (n, k) overlapping fields that gives `points` their `moves`."""
    amounts = np.linalg.lstsq(fields[points].toarray().astype(float), moves, rcond=1e-4)[0]
    blended: Floats = fields @ amounts.astype(np.float32)
    return blended

"""Skin as an elastic sheet: it follows the parts of it that are moved, and shares out a pull."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from mimika.arrays import Floats, Integers, Mask

COTANGENT_RANGE = (0.01, 20.0)
"""Slivers and obtuse triangles would otherwise give wild or negative stiffness."""


class Membrane:
    """Bends as little as it can: the biharmonic equation over the `free` vertices of a mesh."""

    def __init__(self, vertices: Floats, triangles: Integers, free: Mask) -> None:
        laplacian, areas = _laplacian(vertices, triangles)
        bending = (laplacian @ sparse.diags_array(1 / areas) @ laplacian).tocsr()
        self._free = free
        self._pull = bending[free][:, ~free]
        self._solver = splu(bending[free][:, free].tocsc())

    def follow(self, field: Floats) -> Floats:
        """A copy of an (n, ...) field, its values at the free vertices filled in from the rest."""
        filled = field.astype(np.float64)
        filled[self._free] = self._solver.solve(-(self._pull @ filled[~self._free]))
        return filled


class Slack:
    """Smooths a field along a mesh, over about `spread` millimetres. It never crosses a slit."""

    def __init__(self, vertices: Floats, triangles: Integers, spread: float) -> None:
        laplacian, self._areas = _laplacian(vertices, triangles)
        self._solver = splu((sparse.diags_array(self._areas) + spread**2 * laplacian).tocsc())

    def share(self, field: Floats) -> Floats:
        """The (n, 3) field, smoothed."""
        shared: Floats = self._solver.solve(self._areas[:, None] * field)
        return shared


def edge_lengths(vertices: Floats, triangles: Integers) -> sparse.csr_array:
    """The (n, n) graph of a mesh."""
    sides = np.column_stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()])
    one, other = np.unique(np.vstack([sides, sides[:, ::-1]]), axis=0).T
    lengths = np.linalg.norm(vertices[one] - vertices[other], axis=1)
    return sparse.csr_array((lengths, (one, other)), shape=(len(vertices), len(vertices)))


def _laplacian(vertices: Floats, triangles: Integers) -> tuple[sparse.csr_array, Floats]:
    """The cotangent Laplacian, and the area round each vertex."""
    count = len(vertices)
    ahead, behind = np.roll(triangles, -1, axis=1), np.roll(triangles, 1, axis=1)
    a, b = vertices[ahead] - vertices[triangles], vertices[behind] - vertices[triangles]
    double_areas = np.maximum(np.linalg.norm(np.cross(a, b), axis=-1), 1e-9)
    cotangents = np.clip((a * b).sum(axis=-1) / double_areas, *COTANGENT_RANGE).astype(np.float64)
    edges = (ahead.ravel(), behind.ravel())
    one_way = sparse.csr_array((cotangents.ravel() / 2, edges), shape=(count, count))
    springs = one_way + one_way.T
    areas = np.maximum(np.bincount(triangles.ravel(), double_areas.ravel(), count) / 6, 1e-9)
    return sparse.csr_array(sparse.diags_array(springs.sum(axis=1)) - springs), areas

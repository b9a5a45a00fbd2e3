"""Skin that follows the parts of it that are moved, bending as little as it can."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from mimika.arrays import Floats, Integers, Mask

COTANGENT_RANGE = (0.01, 20.0)
"""Slivers and obtuse triangles would otherwise give wild or negative stiffness."""


class Membrane:
    """Solves the biharmonic equation over the `free` vertices of a mesh."""

    def __init__(self, vertices: Floats, triangles: Integers, free: Mask) -> None:
        count = len(vertices)
        ahead, behind = np.roll(triangles, -1, axis=1), np.roll(triangles, 1, axis=1)
        a, b = vertices[ahead] - vertices[triangles], vertices[behind] - vertices[triangles]
        double_areas = np.maximum(np.linalg.norm(np.cross(a, b), axis=-1), 1e-9)
        cotangents = np.clip((a * b).sum(axis=-1) / double_areas, *COTANGENT_RANGE)

        edges = (ahead.ravel(), behind.ravel())
        one_way = sparse.csr_array((cotangents.ravel(), edges), shape=(count, count))
        springs = one_way + one_way.T
        laplacian = sparse.diags_array(springs.sum(axis=1)) - springs
        masses = np.bincount(triangles.ravel(), double_areas.ravel(), count)
        bending = (laplacian @ sparse.diags_array(1 / np.maximum(masses, 1e-9)) @ laplacian).tocsr()

        self._free = free
        self._pull = bending[free][:, ~free]
        self._solver = splu(bending[free][:, free].tocsc())

    def follow(self, field: Floats) -> Floats:
        """A copy of an (n, ...) field, its values at the free vertices filled in from the rest."""
        filled = field.astype(np.float64)
        filled[self._free] = self._solver.solve(-(self._pull @ filled[~self._free]))
        return filled

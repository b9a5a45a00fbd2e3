"""Soft shadows, worked out once by looking at the mesh from all round."""

import numpy as np

from mimika.arrays import Floats, Integers, unit
from mimika.render import lighting, raster
from tools.heads.meshes import adjacency

DIRECTION_COUNT = 240
MAP_SIZE, MAP_SPAN = 640, 560.0
LAMP_SHARPNESS = np.array([9, 4])
"""Of the key and the fill light. Lower is larger and softer."""


def exposure(vertices: Floats, triangles: Integers, normals: Floats) -> Floats:
    """(n, 3): the share of the ambient, key and fill light that the triangles let through."""
    order = np.arange(DIRECTION_COUNT) + 0.5
    height, around = 1 - 2 * order / DIRECTION_COUNT, order * np.pi * (3 - np.sqrt(5))
    level = np.sqrt(1 - height**2)
    directions = np.column_stack([level * np.cos(around), height, level * np.sin(around)])
    centre = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    scale = np.array([MAP_SIZE, MAP_SIZE, MAP_SPAN])

    sheet = raster.Sheet(triangles, np.zeros(len(triangles), "u1"), np.ones(len(triangles), bool))
    seen, total = np.zeros((2, len(vertices), 3))
    for direction in directions:
        right = unit(np.cross([0.01, 1, 0.02], direction))
        axes = np.column_stack([right, np.cross(direction, right), direction])
        screen, probes = (
            (((points - centre) @ axes / MAP_SPAN + 0.5) * scale).astype(np.float32)
            for points in (vertices, vertices + normals * 0.6 + direction * 0.4)
        )
        x, y = probes[:, :2].astype(int).clip(0, MAP_SIZE - 1).T
        clear = probes[:, 2] >= raster.farthest_samples(screen, sheet, MAP_SIZE, MAP_SIZE)[y, x]
        lamps = np.exp((lighting.DIRECTIONS[:2] @ direction - 1) * LAMP_SHARPNESS)
        weights = np.maximum(normals @ direction, 0)[:, None] * np.append(1, lamps)
        seen += weights * clear[:, None]
        total += weights

    shares = (seen + 1e-6) / (total + 1e-6)
    links = adjacency(triangles, len(vertices))
    for _ in range(2):
        shares = (shares + links @ shares) / (1 + links.sum(axis=1))[:, None]
    return shares

"""Meshes under construction, and the small geometry that makes them."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.interpolate import CubicSpline
from scipy.ndimage import map_coordinates

from mimika.arrays import Floats, Integers

PLAIN_UV = (0.995, 0.995)
"""A white place in the texture."""


@dataclass
class Piece:
    """Vertices, the parts that they make, and their look (see `mimika.face.head.Look`)."""

    vertices: Floats
    parts: dict[str, Integers]
    colours: Floats | tuple = (1.0, 1.0, 1.0)
    finish: Floats | tuple = (0.0, 1.0, 0.0)
    inside: Floats | float = 0.0
    solidity: Floats | float = 0.0
    uv: Floats | tuple = PLAIN_UV
    on_jaw: Floats | float = 0.0
    """The share of the jaw's motion that each vertex takes."""
    marks: dict[str, Integers] = field(default_factory=dict)
    """Vertices that other pieces, landmarks and sections refer to."""


def rgb(code: str) -> Floats:
    return np.array(list(bytes.fromhex(code))) / 255


def mix(start: Floats, end: Floats, share: Floats) -> Floats:
    """Blend colours or points by an array of shares that lacks their last axis."""
    return start + (np.asarray(end) - start) * np.asarray(share)[..., None]


def curve(points: Floats, count: int) -> Floats:
    """`count` points on a smooth curve through some others, as many between each pair."""
    order = np.arange(len(points))
    return CubicSpline(order, np.array(points, float))(np.linspace(0, order[-1], count))


def noise(places: Floats, seed: int) -> Floats:
    """Smooth noise of about unit size and unit grain at (..., 1 to 3) places."""
    lattice = np.random.default_rng(seed).standard_normal((64,) * places.shape[-1])
    return map_coordinates(lattice, np.moveaxis(places, -1, 0), order=1, mode="grid-wrap")


def grid_quads(index: Integers, wrap: bool = False) -> Integers:
    """The quads over a (..., rows, columns) grid of vertex numbers."""
    if wrap:
        index = np.concatenate([index, index[..., :1]], axis=-1)
    upper, lower = index[..., :-1, :], index[..., 1:, :]
    corners = [upper[..., :-1], upper[..., 1:], lower[..., 1:], lower[..., :-1]]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def triangulate(quads: Integers, vertices: Floats) -> Integers:
    """Split quads along diagonals that mirror each other on the two sides of the head."""
    diagonals = np.linalg.norm(vertices[quads[:, :2]] - vertices[quads[:, 2:]], axis=-1)
    quads = np.where((diagonals[:, 0] > diagonals[:, 1])[:, None], np.roll(quads, 1, 1), quads)
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def numbered(grid: Floats) -> Integers:
    """The vertex numbers of a (..., 3) grid once it is flattened."""
    return np.arange(grid.size // 3).reshape(grid.shape[:-1])


def surface(grid: Floats, wrap: bool = False, hollow: bool = False) -> Integers:
    """Triangles over one or many (..., rows, columns, 3) grids, each facing away from its middle.

    A hollow surface faces its middle.
    """
    vertices = grid.reshape(-1, 3)
    sheets = []
    for index in numbered(grid).reshape(-1, *grid.shape[-3:-1]):
        triangles = triangulate(grid_quads(index, wrap), vertices)
        a, b, c = (vertices[triangles] - vertices[index].mean(axis=(0, 1))).swapaxes(0, 1)
        outward = (a * np.cross(b, c)).sum() > 0
        sheets.append(triangles if outward != hollow else triangles[:, ::-1])
    return np.concatenate(sheets)


def adjacency(faces: Integers, count: int) -> sparse.csr_array:
    """1 for each pair of vertices that share an edge."""
    edges = (faces.ravel(), np.roll(faces, 1, axis=1).ravel())
    one_way = sparse.csr_array((np.ones(faces.size), edges), shape=(count, count))
    return ((one_way + one_way.T) > 0).astype(float)


def subdivide(quads: Integers, count: int) -> tuple[sparse.csr_array, Integers]:
    """One step of Catmull and Clark: the matrix that makes the new vertices, and the new quads.

    The old vertices keep their numbers.
    """

    def incidence(rows: Integers, width: int) -> sparse.csr_array:
        places = (np.repeat(np.arange(len(rows)), rows.shape[1]), rows.ravel())
        return sparse.csr_array((np.ones(rows.size), places), shape=(len(rows), width))

    sides = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=-1).reshape(-1, 2))
    edges, edge_of, uses = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
    edge_of = edge_of.reshape(-1, 4)
    corners, ends = incidence(quads, count), incidence(edges, count)
    scale = sparse.diags_array

    face_points = corners / 4
    rim = (uses == 1).astype(float)
    beside = incidence(edge_of, len(edges)).T @ face_points
    edge_points = scale(1 - rim) @ (ends + beside) / 4 + scale(rim) @ ends / 2
    valence = np.maximum(ends.sum(axis=0), 1)
    inner = (ends.T @ rim == 0).astype(float)
    around = scale(1 / valence**2) @ (corners.T @ face_points + ends.T @ ends)
    vertex_points = scale(inner) @ (around + scale((valence - 3) / valence)) + scale(1 - inner)

    centres = np.broadcast_to(count + len(edges) + np.arange(len(quads))[:, None], quads.shape)
    finer = np.stack(
        [quads, count + edge_of, centres, count + np.roll(edge_of, 1, axis=1)], axis=-1
    )
    return sparse.vstack([vertex_points, edge_points, face_points]).tocsr(), finer.reshape(-1, 4)


def edge_loop(quads: Integers, first: int, second: int) -> Integers:
    """The closed loop of vertices that runs straight on through an edge."""
    loop = [first, second]
    while loop[-1] != first:
        previous, here = loop[-2:]
        touching = quads[(quads == here).any(axis=1)]
        neighbours = touching[np.roll(touching == here, 1, axis=1)]
        behind = touching[(touching == previous).any(axis=1)]
        (ahead,) = np.setdiff1d(neighbours, behind)
        loop.append(ahead)
    return np.array(loop[:-1])

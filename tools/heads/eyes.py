"""Eyeballs and lashes, fitted to MakeHuman's helpers so that its shapes move them."""

import numpy as np
from scipy.sparse.csgraph import shortest_path

from mimika.arrays import Floats, Integers
from tools.heads import texture
from tools.heads.makehuman import MakeHuman
from tools.heads.meshes import Piece, adjacency, grid_quads, numbered, rgb, surface, triangulate
from tools.heads.people import Person

EYE_LATITUDES = np.radians([0.01, 5, 10, 15, 20, 25, 30, 38, 48, 60, 75, 95, 115])
EYE_COLUMNS = 28
CORNEA_BULGE = 0.6
LASH_HELPERS = {"upper": 2, "lower": 1}


def eye_centre(source: MakeHuman, cage: Floats, side: str) -> Floats:
    return cage[source.members(f"helper-{side}-eye")].mean(axis=0)


def build_eye(source: MakeHuman, cage: Floats, side: str) -> tuple[Piece, Floats]:
    """An eyeball, and the matrix that carries moves of the cage to it."""
    helper = source.members(f"helper-{side}-eye")
    centre = eye_centre(source, cage, side)
    radius = np.linalg.norm(cage[helper] - centre, axis=1).mean() * 0.98
    latitude = EYE_LATITUDES[:, None]
    around = np.linspace(0, 2 * np.pi, EYE_COLUMNS, endpoint=False)
    ring = radius * np.sin(latitude)
    cornea = CORNEA_BULGE * np.clip(1 - (radius * latitude / texture.IRIS) ** 2, 0, 1)
    axes = ring * np.cos(around), ring * np.sin(around), radius * np.cos(latitude) + cornea
    ball = np.stack(np.broadcast_arrays(*axes), axis=-1)
    offsets = np.vstack([ball.reshape(-1, 3), np.zeros(3)])

    def affine(points: Floats) -> Floats:
        return np.column_stack([points, np.ones(len(points))])

    carry = np.zeros((len(offsets), len(cage)))
    carry[:, helper] = affine(offsets) @ np.linalg.pinv(affine(cage[helper] - centre))
    piece = Piece(
        centre + offsets,
        {"eyes": surface(ball, wrap=True)},
        finish=(2.5, 26, 0.3),
        solidity=1.0,
        uv=texture.eye_uv(offsets[:, :2]),
        marks={"pupil": np.array([0]), "centre": np.array([len(offsets) - 1])},
    )
    return piece, carry


def lash_strip(source: MakeHuman, cage: Floats, side: str, lid: str) -> Integers:
    """A helper strip as a grid: rows from the lid outwards, columns from the nose."""
    name = f"helper-{side}-eyelashes-{LASH_HELPERS[lid]}"
    members = source.members(name)
    links = adjacency(np.searchsorted(members, source.quads(name)), len(members))
    corners = np.flatnonzero(links.sum(axis=1) == 2)
    steps = shortest_path(links, unweighted=True, indices=corners).astype(int)
    _, short, long, _ = np.argsort(steps[0, corners])
    rows, columns = ((steps[0] - steps[k] + steps[0, corners[k]]) // 2 for k in (short, long))
    strip = np.zeros((rows.max() + 1, columns.max() + 1), int)
    strip[rows, columns] = members
    reach = np.linalg.norm(cage[strip] - eye_centre(source, cage, side), axis=-1).mean(axis=1)
    return strip[:: 1 if reach[0] < reach[-1] else -1][:, np.argsort(np.abs(cage[strip[0], 0]))]


def on_strip(strip: Integers, count: int, out: Floats, along: Floats) -> Floats:
    """The matrix that takes the cage to places on a strip, given as shares of its two sides."""

    def hats(share: Floats, size: int) -> Floats:
        return np.maximum(1 - np.abs(np.ravel(share)[:, None] * (size - 1) - np.arange(size)), 0)

    out, along = np.broadcast_arrays(out, along)
    carry = np.zeros((out.size, count))
    carry[:, strip] = hats(out, len(strip))[:, :, None] * hats(along, strip.shape[1])[:, None]
    return carry


def lid_rim(source: MakeHuman, cage: Floats, lid: str) -> Floats:
    """Points along the roots of the left eye's lashes."""
    strip = lash_strip(source, cage, "l", lid)
    return on_strip(strip, len(cage), 0.85 / (len(strip) - 1), np.linspace(0, 1, 150)) @ cage


def build_lashes(
    source: MakeHuman, cage: Floats, side: str, person: Person
) -> tuple[Piece, Floats]:
    """The upper lashes, as a fringe that is solid at the lid, and the matrix that moves it."""
    strip = lash_strip(source, cage, side, "upper")
    along = np.linspace(0.08, 0.97, 61)
    length = person.lash_length * np.sin(np.pi * np.linspace(0.05, 0.93, len(along)) ** 1.4) ** 0.6
    tufts = np.where(np.arange(len(along)) % 2, 0.75, 0.3)
    out = 0.12 + length * np.array([0 * tufts, 0.25 + 0 * tufts, tufts])
    carry = on_strip(strip, len(cage), out, along)
    vertices = carry @ cage
    triangles = triangulate(grid_quads(numbered(vertices.reshape(3, -1, 3))), vertices)
    return Piece(vertices, {"lashes": triangles}, colours=rgb(person.hair) * 0.4), carry

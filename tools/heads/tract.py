"""The walls of the vocal tract: palate, velum, floor of the mouth, pharynx and nasal cavity.

Profiles are (forward, up) in an adult's millimetres from the edge of the upper incisors.
"""

import numpy as np

from mimika.arrays import Floats, smoothstep
from tools.heads.meshes import Piece, curve, mix, noise, numbered, rgb, surface
from tools.heads.teeth import HALF_ARCH

HARD_PALATE = (
    (-5.6, 7.8), (-9, 9.4), (-13, 11.3), (-18.5, 15.6), (-27, 19.2), (-38, 20.5), (-48, 20),
)  # fmt: skip
VELUM_RAISED = (
    (-56, 18.5), (-65, 16.8), (-73, 13.5), (-77, 7), (-79.5, 1),
    (-83, 7), (-85.4, 16), (-81, 23.5), (-66, 26),
)  # fmt: skip
VELUM_LOWERED = (
    (-56, 18.4), (-63, 15), (-68, 8.5), (-70.5, 1.5), (-72.5, -5),
    (-75.5, 0), (-76, 8.5), (-72, 17.5), (-63, 24),
)  # fmt: skip
"""Along the underside to the uvula, and back over the top."""
NASAL_FLOOR = ((-48, 26.5), (-30, 27), (-12, 26.5), (1, 24))
ROWS_BETWEEN = 3
"""Rows of the mesh from one point of a profile to the next."""
UVULA_STATION = len(HARD_PALATE) + 4

AIRWAY = (
    # The far wall's rear edge, its front edge, and its half-width.
    ((12, 29), (11, 17), 4),
    ((6, 36), (1, 19), 6),
    ((-3, 45), (-8, 20), 9),
    ((-19, 52), (-20, 20), 12),
    ((-40, 53), (-34, 20), 13),
    ((-62, 45), (-42, 20), 14),
    ((-78, 33), (-44, 18), 17),
    ((-85, 17), (-42, 11), 29),
    ((-85.5, -2), (-40, -4), 32),
    ((-86, -22), (-44, -22), 25),
    ((-87, -42), (-62, -40), 14),
    ((-90, -64), (-70, -64), 9),
    ((-98, -115), (-76, -115), 9),
)
NASAL_STATIONS = 6

MOUTH_FLOOR = ((-9.5, -9), (-14, -14), (-20, -15.5), (-28, -21), (-42, -25), (-58, -31))
LARYNX = (
    (-66, -39), (-72, -39), (-77, -35), (-79, -34.5), (-78, -39), (-73, -47), (-72, -56),
    (-75, -61), (-80, -64), (-76, -68), (-76, -78), (-82, -115),
)  # fmt: skip
"""The front wall of the throat: the epiglottis, then the vocal folds."""

VOCAL_FOLDS = -64

PALATE, SOFT_PALATE, THROAT = rgb("e29a94"), rgb("dc7c7c"), rgb("b85058")


def _on_midplane(profile: Floats) -> Floats:
    forward, up = np.moveaxis(np.array(profile, float), -1, 0)
    return np.stack([np.zeros_like(up), up, forward], axis=-1)


def _half_width(forward: Floats) -> Floats:
    """Of the dental arch."""
    return np.interp(-forward, -HALF_ARCH[:, 1], HALF_ARCH[:, 0])


def roof(velum: tuple[tuple[float, float], ...]) -> Floats:
    """The (rows, columns, 3) palate and velum: a vault, then the floor of the nose above it."""
    stations = [*HARD_PALATE, *velum, *NASAL_FLOOR]
    count = (len(stations) - 1) * ROWS_BETWEEN + 1
    station = np.arange(count)[:, None] / ROWS_BETWEEN
    forward, up = curve(stations, count).T[..., None]
    across = np.linspace(-1, 1, 25)

    underside = smoothstep(UVULA_STATION + 3, UVULA_STATION, station)
    width = _half_width(forward) - 5
    width = np.where(station < 3, width * (0.5 + station / 6), width)
    width *= 1 - 0.55 * smoothstep(UVULA_STATION + 3, UVULA_STATION + 6, station)
    vault = np.maximum(up - 7.5 + 0.02 * forward, 0) * np.abs(across) ** 2.8 * underside
    # The uvula hangs in the middle, and an arch on either side runs down into the throat.
    free_edge = smoothstep(2.2, 0, np.abs(station - UVULA_STATION))
    arches = 10 * smoothstep(0.03, 0.3, np.abs(across)) - 18 * smoothstep(0.5, 1, np.abs(across))
    return np.stack(
        np.broadcast_arrays(width * across, up - vault + arches * free_edge, forward), -1
    )


def build_roof() -> Piece:
    vault = roof(VELUM_RAISED)
    index = numbered(vault)
    station = np.repeat(np.arange(len(vault)) / ROWS_BETWEEN, vault.shape[1])
    first_soft, last_soft = len(HARD_PALATE) - 1, len(HARD_PALATE) + len(VELUM_RAISED)
    triangles = surface(vault)
    hard, nasal = (
        rows[triangles].all(axis=1) for rows in (station <= first_soft, station >= last_soft - 1.5)
    )

    middle = index[:, vault.shape[1] // 2]
    # The bone lies under 2 mm of soft tissue on each face, and thickens to hold the incisors.
    under = vault.reshape(-1, 3)[middle[2 : first_soft * ROWS_BETWEEN + 1]] + [0, 2.3, 0.6]
    over = vault.reshape(-1, 3)[middle[last_soft * ROWS_BETWEEN : -1]] - [0, 1.6, 0]
    bone = np.vstack([under, over, _on_midplane([(-0.5, 22.6), (-2.6, 18), (-1.6, 12)])])
    colours = mix(PALATE, SOFT_PALATE, smoothstep(first_soft - 1, first_soft + 2, station))
    return Piece(
        np.vstack([vault.reshape(-1, 3), bone]),
        {
            "palate": triangles[hard],
            "velum": triangles[~hard & ~nasal],
            "nasal_cavity": triangles[nasal],
        },
        colours=np.vstack([colours, np.ones_like(bone)]),
        finish=(0.2, 5, 0.8),
        inside=1.0,
        marks={
            "outline": middle,
            "velum": middle[first_soft * ROWS_BETWEEN : last_soft * ROWS_BETWEEN + 1],
            "bone": index.size + np.arange(len(bone)),
            "alveolar_ridge": middle[ROWS_BETWEEN : ROWS_BETWEEN + 1],
        },
    )


def build_airway() -> Piece:
    """A gutter from the nostril to the windpipe, open towards the palate and the tongue."""
    count = (len(AIRWAY) - 1) * ROWS_BETWEEN + 1
    rear, front = (_on_midplane(curve([row[k] for row in AIRWAY], count))[:, None] for k in (0, 1))
    width = curve([row[2] for row in AIRWAY], count)[:, None]
    around = np.linspace(-np.pi / 2, np.pi / 2, 41)
    wall = mix(front, rear, np.cos(around) ** 0.85)
    station = np.arange(count)[:, None] / ROWS_BETWEEN

    # The conchae: shelves that bulge from the side wall of the nose.
    shelves = np.sin((wall[..., 1] - 27 + 0.004 * (wall[..., 2] + 30) ** 2) / 3) ** 2
    bulge = 0.4 * shelves * smoothstep(1, 2.5, station) * smoothstep(5.8, 4.5, station)
    wall[..., 0] = width * np.sin(around) * (1 - bulge)

    triangles = surface(wall, hollow=True)
    nasal = (triangles // len(around) <= NASAL_STATIONS * ROWS_BETWEEN).all(axis=1)
    vertices = wall.reshape(-1, 3)
    larynx = _on_midplane(curve(LARYNX, 45))
    return Piece(
        np.vstack([vertices, larynx]),
        {"nasal_cavity": triangles[nasal], "pharynx": triangles[~nasal]},
        colours=THROAT * 0.72,
        finish=(0.08, 4, 0.5),
        inside=1.0,
        on_jaw=np.append(np.zeros(len(vertices)), 0.4 * smoothstep(-70, -40, larynx[:, 1])),
        marks={
            "rear": numbered(wall)[:, len(around) // 2],
            "front": len(vertices) + np.arange(len(larynx)),
            "larynx": len(vertices) + np.abs(larynx[:, 1] - VOCAL_FOLDS).argsort()[:1],
        },
    )


def build_floor() -> Piece:
    """The dish between the lower gums, out of which the tongue grows."""
    middle = _on_midplane(curve(MOUTH_FLOOR, 16))[:, None]
    across = np.linspace(-1, 1, 15)
    dish = middle + np.zeros((len(across), 3))
    dish[..., 0] = (_half_width(middle[..., 2] + 4) - 5.5) * across
    dish[..., 1] += (-10 - middle[..., 1]) * np.abs(across) ** 2
    vertices = dish.reshape(-1, 3)
    return Piece(
        vertices,
        {"floor": surface(dish, hollow=True)},
        colours=THROAT * (0.85 + 0.03 * noise(vertices / 3, seed=1))[:, None],
        finish=(0.25, 5, 0.6),
        inside=1.0,
        on_jaw=1 - 0.4 * smoothstep(-35, -58, vertices[:, 2]),
        marks={"outline": numbered(dish)[:, len(across) // 2]},
    )

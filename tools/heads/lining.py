"""The wet side of the lips and cheeks, from the slit of the mouth to the folds of the gums."""

import numpy as np

from mimika.arrays import Floats, smoothstep
from tools.heads.oral import OralFrame, dental_wall, from_polar, to_polar

WET_ROWS = ((1.2, 0.2), (2.3, 0.9), (3.0, 2.2))
"""The lip's inner edge: millimetres in towards the teeth, and away from the other lip."""
SPREAD = np.array([0.06, 0.16, 0.32, 0.52, 0.76, 1.0, 1.0])
"""How far each later row has gone from the lip to the fold. The last one tucks into the gum."""
FADE = 1 - np.append(np.zeros(len(WET_ROWS)), SPREAD)[:, None, None]
"""The share of the slit's motion that each row takes."""
FOLD_HEIGHTS = (14.5, -14.5)
REAR_ANGLE = np.radians(122)
CLEARANCE = 1.5
"""Between the lining and the teeth."""


def build_lining(slit: Floats, side: Floats, frame: OralFrame) -> tuple[Floats, Floats]:
    """The (rows, columns, 3) lining behind a slit, and how far down the fold each column ends.

    That share is 0 at the upper gum and 1 at the lower one.
    """
    angle, radius, height = to_polar(frame.from_head(slit))
    across = np.abs(angle) / np.abs(angle).max()
    # Columns near a corner fan out to cover the cheek, from the upper fold round to the lower.
    rank = np.zeros(len(slit))
    for lip in (side > 0, side < 0):
        steps = np.unique(across[lip].round(6))
        rank[lip] = np.searchsorted(steps, across[lip].round(6)) / (len(steps) - (lip[0] == 1))
    away = side * np.cos(smoothstep(0.7, 1, rank) * np.pi / 2)
    sideways = np.sign(angle.round(6)) * (1 - np.abs(away)) / radius

    rows = [
        (angle + sideways * apart, radius - inward, height + away * apart)
        for inward, apart in WET_ROWS
    ]
    angle, radius, height = rows[-1]
    fold_angle = np.sign(angle.round(6)) * REAR_ANGLE * np.minimum(rank / 0.75, 1) ** 1.3
    lowness = (1 - side * np.minimum((1 - rank) / 0.25, 1)) / 2
    fold_height = np.interp(lowness, (0, 1), FOLD_HEIGHTS)
    slack = radius - dental_wall(angle, height) - CLEARANCE
    for share in SPREAD:
        here = angle + (fold_angle - angle) * share, height + (fold_height - height) * share
        standoff = CLEARANCE + slack * (1 - share) ** 2
        rows.append((here[0], dental_wall(*here) + standoff, here[1]))
    rows[-1] = (rows[-1][0], rows[-1][1] - 2 * CLEARANCE, rows[-1][2] + 1 - 2 * lowness)
    return frame.to_head(np.array([from_polar(*row) for row in rows])), lowness

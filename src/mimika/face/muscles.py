"""Waters' three kinds of muscle.

Each gives the (n, 3) moves of (n, 3) points at a contraction of 1. The linear muscle is that of
his program SimpleFace (Parke and Waters 1996).
"""

import numpy as np

from mimika.arrays import Floats, unit


def linear(
    points: Floats,
    skin_end: Floats,
    fixed_end: Floats,
    zone: tuple[float, float],
    half_angle: float,
) -> Floats:
    """Draws a cone of skin towards the fixed end.

    The pull fades between the two distances of `zone`, and to nothing at `half_angle` degrees.
    """
    arms = points - fixed_end
    angular = unit(arms) @ unit(skin_end - fixed_end) / np.cos(np.radians(half_angle)) - 1
    strength = np.maximum(angular, 0) * _fade(np.linalg.norm(arms, axis=1), *zone)
    moves: Floats = -strength[:, None] * arms
    return moves


def sheet(
    points: Floats, skin_end: Floats, fixed_end: Floats, reach: float, half_width: float
) -> Floats:
    """Parallel fibres: slides a band of skin along itself, by 1 at the skin end.

    The pull grows from the fixed end, and fades out `reach` beyond the skin end.
    """
    length = float(np.linalg.norm(skin_end - fixed_end))
    axis = (skin_end - fixed_end) / length
    along = (points - fixed_end) @ axis
    aside = np.linalg.norm(points - fixed_end - along[:, None] * axis, axis=1)
    strength = np.clip(along / length, 0, 1) * _fade(along, length, length + reach)
    moves: Floats = -(strength * _fade(aside, 0, half_width))[:, None] * axis
    return moves


def sphincter(points: Floats, centre: Floats, half_axes: Floats, pout: float) -> Floats:
    """Draws an ellipse of skin to its centre, and pushes it forward, by `pout` at the centre."""
    arms = (points - centre)[:, :2]
    strength = np.maximum(1 - np.linalg.norm(arms / half_axes, axis=1), 0)[:, None]
    return np.hstack([-strength * arms, strength * pout])


def _fade(distance: Floats, start: float, finish: float) -> Floats:
    faded: Floats = np.cos(np.pi / 2 * np.clip((distance - start) / (finish - start), 0, 1))
    return faded

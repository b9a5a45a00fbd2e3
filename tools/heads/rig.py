"""The shapes of the lips and the jaw on an assembled head."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers, smoothstep
from mimika.face.lip_shapes import LIP_SHAPES, Mouth, rounding_open
from mimika.face.membrane import Slack
from mimika.face.shapes import Driver, Ramp, in_between
from mimika.motion.channels import JAW
from tools.heads import teeth
from tools.heads.lining import WET_ROWS
from tools.heads.meshes import Piece
from tools.heads.oral import OralFrame, dental_wall, from_polar, to_polar
from tools.heads.skin import Skin


class Crease(NamedTuple):
    """Where a shape's moves are evened out, since the tiny triangles there would fold."""

    points: tuple[str, ...]
    spread: float
    zone: tuple[float, float]
    """The distances from those feature points at which the evening begins, and is whole."""


JAW_KNOTS = (0.0, 0.5, 1.0)
LIP_KNOTS = {"lips_round": (0.0, 0.5, 1.0), "lips_pout": (0.0, 0.5, 1.0)}
"""In-betweens, for the shapes in which the slab swings far."""
LIP_REACH = np.array([54.0, 36.0])
NOSE_BASE, CHIN_FOLD = 17.0, 18.0
JAW_NARROWING = 0.04
"""The share by which the corners draw in when the jaw is fully open."""
CORNERS = Crease(("2.4", "2.5", "3.7", "3.12"), spread=1.4, zone=(10.5, 5.0))
CROWS_FEET = Crease(("3.7", "3.12"), spread=3.0, zone=(20.0, 12.0))
LEAST_CLEARANCE = 1.0


def find_mouth(face: Piece, skin: Skin, frame: OralFrame) -> Mouth:
    side = np.zeros(len(face.vertices))
    side[face.marks["upper_lip"]], side[face.marks["lower_lip"]] = 1, -1
    x, y, z = face.vertices.T / frame.size
    near = (np.hypot(x / LIP_REACH[0], y / LIP_REACH[1]) < 1) & (z > -60)
    free = near & ~((y > NOSE_BASE) & (np.abs(x) < 18))
    lining = face.marks["lining"]
    free[lining] = False
    free[lining[len(WET_ROWS) : -3]] = True
    return Mouth(
        face.vertices,
        np.vstack(list(face.parts.values())),
        side,
        free & (side == 0),
        face.vertices[skin.slits()[0]],
        (NOSE_BASE * frame.size, CHIN_FOLD * frame.size),
    )


def lip_shapes(mouth: Mouth, lining: Integers, frame: OralFrame) -> dict[Driver, Floats]:
    shapes = {}
    for channel, shape in LIP_SHAPES.items():
        knots = LIP_KNOTS.get(channel, (0.0, 1.0))
        for amount in knots[1:]:
            moves = off_the_teeth(mouth.vertices, shape(mouth, amount), lining, frame)
            shapes[in_between(channel, knots, amount),] = moves
    shapes[Ramp(("lips_round",)), Ramp((JAW,))] = rounding_open(mouth)
    return shapes


def off_the_teeth(rest: Floats, moves: Floats, lining: Integers, frame: OralFrame) -> Floats:
    """The moves, with the lining kept outside the teeth and gums."""
    loose = lining[:-1]
    angle, radius, height = to_polar(frame.from_head(rest[loose] + moves[loose]))
    radius = np.maximum(radius, dental_wall(angle, height) + LEAST_CLEARANCE)
    kept = moves.copy()
    kept[loose] = frame.to_head(from_polar(angle, radius, height)) - rest[loose]
    return kept


def jaw_shapes(
    rest: Floats, on_jaw: Floats, mouth: Mouth, frame: OralFrame
) -> dict[Driver, Floats]:
    narrowing = np.zeros_like(rest)
    narrowing[: len(mouth.vertices)] = mouth.drag(mouth.vertices * [-JAW_NARROWING, 0, 0])
    return {
        (in_between(JAW, JAW_KNOTS, opening),): on_jaw[:, None] * frame.jaw_moves(rest, opening)
        + narrowing * opening
        for opening in JAW_KNOTS[1:]
    }


def smoother(face: Piece, points: dict[str, int], crease: Crease) -> Callable[[Floats], Floats]:
    """A function that evens out (n, 3) moves round a crease."""
    slack = Slack(face.vertices, np.vstack(list(face.parts.values())), crease.spread)
    corners = face.vertices[[points[name] for name in crease.points]]
    distance = np.linalg.norm(face.vertices[:, None] - corners, axis=-1).min(axis=1)
    share = smoothstep(*crease.zone, distance)[:, None]

    def smooth(moves: Floats) -> Floats:
        skin, rest = np.split(moves, [len(share)])
        return np.vstack([skin + (slack.share(skin) - skin) * share, rest])

    return smooth


def nudge_shapes(mouth: Mouth) -> list[Floats]:
    """The shapes of `mimika.face.contact.nudges`, by lip, column and axis."""
    x = mouth.vertices[:, 0]
    shapes = []
    for side in (1, -1):
        pull = np.clip(mouth.membrane.follow((mouth.side == side).astype(float)), 0, 1)
        # Past the corners the two lips pull against each other, and the cheek is left alone.
        pull *= smoothstep(1.25, 1, np.abs(x) / mouth.slit[-1, 0])
        # Skin slides freely over the jaw, but the bone stops it from being drawn back far.
        pulls = pull[:, None] ** np.array([1, 1, 4])
        for column in np.eye(len(mouth.slit)):
            share = pulls * np.interp(x, mouth.slit[:, 0], column)[:, None]
            shapes += [share * axis for axis in np.eye(3)]
    return shapes


def bite_line(mouth: Mouth, frame: OralFrame) -> Floats:
    """Where each column of the lower lip rests against the edge of the upper teeth."""
    edge = frame.to_head(teeth.UPPER.place(np.linspace(-40, 40, 81), 0.8, 0.1))
    x = mouth.slit[:, 0]
    return np.column_stack([x, *(np.interp(x, edge[:, 0], axis) for axis in edge.T[1:])])

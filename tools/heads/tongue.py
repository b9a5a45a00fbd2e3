"""The tongue's shapes: each posture at each opening of the jaw, pressed into the room it has."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from scipy.ndimage import gaussian_filter, minimum_filter

from mimika.arrays import Floats, smoothstep
from mimika.face import tongue
from mimika.face.shapes import Driver, Ramp, in_between
from mimika.motion.channels import JAW, LIP_CONTACTS, TONGUE_BODY, TONGUE_TIP
from tools.heads import teeth, tract
from tools.heads.meshes import Piece, mix, noise, numbered, rgb, surface
from tools.heads.oral import swing_jaw, unswing_jaw

JAW_KNOTS = (0.0, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)
TEETH_APART = 0.2
"""The opening of the jaw from which the tongue fits between the teeth."""

BEHIND_TEETH = replace(
    tongue.POSTURES["tongue_teeth"], tip=(-5.4, 3.9), blade=(-18, 7), pointing=10
)
BETWEEN_TEETH = replace(
    tongue.POSTURES["tongue_teeth"], tip=(1.8, -1.7), blade=(-10, 2), pointing=5
)
STUCK_OUT = replace(BETWEEN_TEETH, tip=(17, -3), blade=(-1, 0), body=(-24, 6), tip_radius=2.6)

TOP, TIP, UNDERSIDE, VEIN = rgb("e2767e"), rgb("ee8088"), rgb("dc7088"), rgb("9c5288")


class Ceiling:
    """The lowest height of some triangles over each place in the level plane."""

    CELL = 0.25
    CORNER = np.array([-40.0, -95.0])
    SIZE = (320, 480)

    def __init__(self, corners: Floats, margin: float) -> None:
        """The (n, 3, 3) triangles count as `margin` wider all round than they are."""
        steps = 24
        a, b = np.array([(i, j) for i in range(steps + 1) for j in range(steps + 1 - i)]).T / steps
        points = (np.column_stack([a, b, 1 - a - b]) @ corners).reshape(-1, 3)
        heights = np.full(self.SIZE, np.inf)
        np.minimum.at(heights, self._cells(points), points[:, 1])
        self._heights = minimum_filter(heights, 2 * round(margin / self.CELL) + 1)

    def _cells(self, points: Floats) -> tuple[Floats, ...]:
        cells = ((points[..., [0, 2]] - self.CORNER) / self.CELL).astype(int)
        return tuple(np.moveaxis(np.clip(cells, 0, np.array(self.SIZE) - 1), -1, 0))

    def excess(self, points: Floats) -> Floats:
        """How far above the ceiling points are."""
        return np.maximum(points[..., 1] - self._heights[self._cells(points)], 0)


class Room:
    """The space between the roof of the mouth, with its velum lowered, and the lower teeth."""

    FLIP = np.array([1, -1, 1])
    MIDDLE = np.array([0, 0, -34.0])

    def __init__(self) -> None:
        def corners(arch: teeth.Arch) -> list[Floats]:
            pieces = teeth.build_teeth(arch), teeth.build_gum(arch)
            return [p.vertices[triangles] for p in pieces for triangles in p.parts.values()]

        roof = tract.roof(tract.VELUM_LOWERED)
        self._roof = Ceiling(
            np.vstack([*corners(teeth.UPPER), roof.reshape(-1, 3)[surface(roof)]]), 0.25
        )
        self._lower_teeth = Ceiling(np.vstack(corners(teeth.LOWER)) * self.FLIP, 0.75)

    def fit(self, posture: tongue.Posture, opening: float) -> Floats:
        """The posture's surface, softly flattened wherever it meets something."""
        shape = tongue.loft(posture, partial(swing_jaw, opening=opening))
        for _ in range(10):
            push = self._escape(shape, opening, posture.clearance) - shape
            shape = shape + gaussian_filter(
                push, (1.3, 0.9, 0), mode=("nearest", "wrap", "nearest")
            )
        return self._escape(shape, opening, posture.clearance)

    def _escape(self, shape: Floats, opening: float, clearance: float) -> Floats:
        """Move points in from the lower teeth or up onto them, then down from the roof."""
        on_jaw = unswing_jaw(shape, opening)
        for _ in range(60):
            depth = self._lower_teeth.excess(on_jaw * self.FLIP)[..., None]
            inward = (self.MIDDLE - on_jaw) * [1, 0, 1] / 120
            on_jaw = on_jaw + np.where(depth < 1.2, depth * [0, 1, 0], inward)
        shape = swing_jaw(on_jaw, opening)
        return shape - self._roof.excess(shape + np.array([0, clearance, 0]))[..., None] * [0, 1, 0]


@cache
def build_tongue() -> tuple[Piece, dict[Driver, Floats]]:
    """The tongue at rest, and its shapes."""
    room = Room()
    rest = room.fit(tongue.NEUTRAL, 0)
    front = tongue.FRONT[:, None, None]
    tip_is_free = Ramp(TONGUE_TIP, weights=(1.0, 0.0))
    lips_apart = Ramp(LIP_CONTACTS, (0.0, 0.2), (1.0, 0.0))
    shapes = {}
    for opening in JAW_KNOTS:
        jaw = in_between(JAW, JAW_KNOTS, opening)
        neutral = room.fit(tongue.NEUTRAL, opening)
        postures = tongue.POSTURES | (
            {"tongue_teeth": BEHIND_TEETH} if opening < TEETH_APART else {}
        )
        moves = {name: room.fit(posture, opening) - neutral for name, posture in postures.items()}
        shapes[jaw,] = neutral - rest
        for name in TONGUE_BODY:
            shapes[jaw, Ramp((name,))] = moves[name] * (1 - front)
            shapes[jaw, Ramp((name,)), tip_is_free] = moves[name] * front
        for name in TONGUE_TIP:
            shapes[jaw, Ramp((name,))] = moves[name] * front
        if opening >= TEETH_APART:
            # The tip comes out only once it is lined up with the gap.
            lined_up = Ramp(("tongue_teeth",), (0.9, 1.0))
            gap = Ramp((JAW,), (TEETH_APART, 0.25))
            out = room.fit(BETWEEN_TEETH, opening) - neutral - moves["tongue_teeth"]
            shapes[jaw, lined_up, gap, lips_apart] = out * front
        if opening > TEETH_APART:
            stages = (0.0, 0.4, 1.0)
            lined, stuck = (in_between("tongueOut", stages, stage) for stage in stages[1:])
            shapes[jaw, lined, tip_is_free, lips_apart] = moves["tongue_teeth"]
            shapes[jaw, stuck, tip_is_free, lips_apart] = room.fit(STUCK_OUT, opening) - neutral
    return _paint(rest), {driver: moves.reshape(-1, 3) for driver, moves in shapes.items()}


def _paint(shape: Floats) -> Piece:
    """Velvet on top. Glossy and bluish beneath, with two veins and the pale frenulum between."""
    x = np.abs(shape[..., 0])
    station = tongue.STATIONS[:, None]
    column = np.arange(tongue.COLUMNS)
    from_keel = np.abs(column - tongue.COLUMNS // 2)
    beneath = smoothstep(7.5, 5, from_keel) * smoothstep(0.8, 1.3, station)

    colours = mix(TOP, TIP, smoothstep(2.2, 0.6, station) + 0 * x)
    colours *= (
        1 + 0.02 * noise(shape / 1.2, seed=14) - 0.1 * np.exp(-((x / 2) ** 2)) * (station > 1)
    )[..., None]
    colours = mix(colours, UNDERSIDE, beneath)
    colours = mix(colours, VEIN, 0.75 * beneath * np.exp(-(((from_keel - 2) / 0.7) ** 2)))
    colours = mix(colours, rgb("f6b4b8"), 0.8 * beneath * (from_keel == 0))
    colours *= (1 - 0.3 * beneath * smoothstep(1.3, 2.8, station))[..., None]

    index = numbered(shape)
    keel = tongue.COLUMNS // 2
    body, frenulum = np.searchsorted(tongue.STATIONS, [3, 3.5])
    fan = np.searchsorted(tongue.STATIONS, np.arange(2.5, 5.5, 0.5))
    return Piece(
        shape.reshape(-1, 3),
        {"tongue": surface(shape, wrap=True)},
        colours=colours.reshape(-1, 3),
        finish=mix(np.array([0.22, 4.5, 0.9]), (0.55, 7, 0.7), beneath).reshape(-1, 3),
        inside=1.0,
        marks={
            "outline": np.concatenate([index[:, 0], index[::-1, keel]]),
            "fibres": np.array(
                [[index[frenulum, keel - 2], *index[row : row + 2, 3]] for row in fan]
            ),
            "6.1": index[0, :1],
            "6.2": index[body, :1],
            "6.3": index[body, [tongue.COLUMNS // 4]],
            "6.4": index[body, [-tongue.COLUMNS // 4]],
        },
    )

"""Hair: a cap over the scalp, and locks combed over that."""

import numpy as np
from scipy.interpolate import RBFInterpolator

from mimika.arrays import Floats, smoothstep, unit
from tools.heads import texture
from tools.heads.meshes import Piece, mix, noise, rgb, surface
from tools.heads.people import Person

LOCK_ROWS = 17
LOCK_SECTION = np.array([(-1, 0), (-0.45, 0.14), (0.45, 0.14), (1, 0), (0, -0.1)])
"""Across a lock and out from the head, in half-widths."""
HAIR_FINISH = (0.1, 3.0, 0.15)
RIBBON = rgb("f2c14e")


def direction(azimuth: Floats, elevation: Floats) -> Floats:
    """Unit vectors from degrees round to the left, and degrees up."""
    turn, lift = np.broadcast_arrays(np.radians(azimuth), np.radians(elevation))
    return np.stack([np.sin(turn) * np.cos(lift), np.sin(lift), np.cos(turn) * np.cos(lift)], -1)


class Skull:
    """The head without its ears and face, as a distance in each direction from its centre."""

    def __init__(self, skin: Floats, eye: Floats) -> None:
        self.eye = eye
        self.centre = eye * [0, 1, 1] + [0, 10, -texture.AXIS_BEHIND_EYES]
        lowest = np.minimum(texture.hairline(texture.azimuth(skin, eye), eye) - 30, eye[1] + 22)
        arms = skin[skin[:, 1] > lowest] - self.centre
        _, spaced = np.unique((unit(arms) * 9).round(), axis=0, return_index=True)
        reach = np.linalg.norm(arms[spaced], axis=1)
        self._reach = RBFInterpolator(unit(arms[spaced]), reach, smoothing=1e-3)

    def above(self, directions: Floats, height: Floats | float) -> Floats:
        reach = self._reach(directions.reshape(-1, 3)).reshape(directions.shape[:-1])
        return self.centre + directions * (reach + height)[..., None]


def build_hair(skin: Floats, person: Person, eye: Floats) -> list[Piece]:
    skull = Skull(skin, eye)
    colour = rgb(person.hair) * 1.25
    if person.hairstyle == "curls":
        return [_cap(skull, colour, rows=40, columns=130, thickness=15, curl=1.3)]
    cap = _cap(skull, colour * 0.8, rows=12, columns=40, thickness=2.5, curl=0)
    style = _bob if person.hairstyle == "bob" else _bunches
    return [cap, *style(skull, colour)]


def _cap(
    skull: Skull, colour: Floats, rows: int, columns: int, thickness: float, curl: float
) -> Piece:
    around = np.linspace(-180, 180, columns, endpoint=False)
    elevations = np.linspace(-45, 80, 126)
    heights = skull.above(direction(around[:, None], elevations), 0)[..., 1]
    line = texture.hairline(np.radians(around), skull.eye) + 2
    edge = np.array(
        [np.interp(y, column, elevations) for y, column in zip(line, heights, strict=True)]
    )
    elevation = edge + (89.9 - edge) * np.linspace(0, 1, rows)[:, None] ** 1.3
    directions = direction(around, elevation)
    # Hair is cropped close at the sides, and stands fullest on top.
    depth = smoothstep(0, 16, elevation - edge) ** 0.7 * (0.4 + 0.6 * smoothstep(5, 50, elevation))
    lumps = noise(directions * 19, seed=11)
    grid = skull.above(directions, depth * (thickness + curl * lumps) - 0.7)
    flat = directions[..., [0, 2]] / (1.6 + directions[..., 1:2])
    return Piece(
        grid.reshape(-1, 3),
        {"hair": surface(grid, wrap=True)},
        colours=(colour * (1 + 0.1 * curl * lumps * depth)[..., None]).reshape(-1, 3),
        finish=(0.06, 2.0, 0.1),
        solidity=1.0,
        uv=texture.hair_uv(0.5 + 0.4 * flat[..., 0], 0.5 + 0.5 * flat[..., 1]).reshape(-1, 2),
    )


def _comb(skull: Skull, roots: Floats, ends: Floats, lift: Floats, drop: Floats) -> Floats:
    """(locks, rows, 3) paths over the skull between two directions, which then hang by `drop`.

    A lock rises from its root until it stands `lift` off the skull.
    """
    share = np.linspace(0, 1, 40)
    rise = 0.1 + 0.4 * smoothstep(-0.1, 0.25, share) + 0.5 * smoothstep(0.2, 1, share)
    over = skull.above(unit(mix(roots[:, None], ends[:, None], share)), lift[:, None] * rise)
    inward = unit((skull.centre - over[:, -1]) * [1, 0, 1])[:, None]
    fall = share[1:, None] * drop[:, None, None]
    hanging = over[:, -1:] + fall * [0, -1, 0] + inward * 0.2 * fall * share[1:, None] ** 2
    paths = []
    for path in np.concatenate([over, hanging], axis=1):
        travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
        stops = np.sin(np.linspace(0, 1.3, LOCK_ROWS)) / np.sin(1.3) * travelled[-1]
        paths.append(np.column_stack([np.interp(stops, travelled, axis) for axis in path.T]))
    smooth = np.array(paths)
    smooth[:, 1:-1] = 0.6 * smooth[:, 1:-1] + 0.2 * (smooth[:, :-2] + smooth[:, 2:])
    return smooth


def _locks(paths: Floats, centre: Floats, width: float, colour: Floats) -> Piece:
    """Flattened tubes along paths, each tapering to a point, their broad sides facing `centre`."""
    random = np.random.default_rng(len(paths))
    along = np.linspace(0, 1, LOCK_ROWS)
    heading = unit(np.gradient(paths, axis=1))
    across = unit(np.cross(heading, paths - centre))
    out = np.cross(across, heading)
    section = across[:, :, None] * LOCK_SECTION[:, :1] + out[:, :, None] * LOCK_SECTION[:, 1:]
    taper = (0.55 + 0.45 * smoothstep(0, 0.3, along)) * (1 - along**14) ** 0.7 + 0.12
    size = taper * random.uniform(0.85, 1.15, (len(paths), 1)) * width / 2
    grid = paths[:, :, None] + section * size[..., None, None]

    # Hair shines in a band round the head, where it faces up towards the light.
    shine = np.exp(-(((out[..., 1] - 0.5) / 0.17) ** 2))
    tone = random.uniform(0.92, 1.08, (len(paths), 1)) * (0.92 + 0.12 * along + 0.3 * shine)
    start = random.uniform(0.07, 0.93, (len(paths), 1, 1))
    return Piece(
        grid.reshape(-1, 3),
        {"hair": surface(grid, wrap=True)},
        colours=colour * np.repeat(tone.ravel(), len(LOCK_SECTION))[:, None],
        finish=HAIR_FINISH,
        solidity=1.0,
        uv=texture.hair_uv(start + LOCK_SECTION[:, 0] * 0.06, along[:, None]).reshape(-1, 2),
    )


def _bob(skull: Skull, colour: Floats) -> list[Piece]:
    """Parted on one side, and falling to the jaw well behind the cheeks."""
    random = np.random.default_rng(12)
    share, side = np.tile(np.linspace(0, 1, 19), 2), np.repeat([1, -1], 19)
    over_the_top = 2 * (share * (1 - share))[:, None] * [0, 1, 0]
    parting = unit(mix(direction(19, 33), direction(172, 48), share**1.15) + over_the_top)
    ends = direction(side * (76 + 104 * share), -2.0)
    lift = 13 + 5 * smoothstep(0, 0.15, share) + random.uniform(0, 2.2, len(share))
    drop = 100 - 14 * share + random.uniform(-4, 4, len(share))
    return [_locks(_comb(skull, parting, ends, lift, drop), skull.centre, 21, colour)]


def _bunches(skull: Skull, colour: Floats) -> list[Piece]:
    """A fringe that clears the brows, and a bunch tied above each ear."""
    random = np.random.default_rng(13)
    around = np.linspace(-180, 180, 44, endpoint=False)
    edge = np.interp(np.abs(around), [0, 35, 58, 76, 94, 112, 140], [16, 14, 6, -16, -2, -20, -36])
    ends = direction(around, edge + random.uniform(-0.9, 0.9, len(around)))
    roots = unit(direction(180, 78) + 0.03 * ends)
    lift = 6 + random.uniform(0, 2, len(around))
    paths = _comb(skull, roots, ends, lift, np.full(len(around), 2.0))
    return [
        _locks(paths, skull.centre, 15, colour),
        *(p for s in (1, -1) for p in _bunch(skull, s, colour)),
    ]


def _bunch(skull: Skull, side: int, colour: Floats) -> list[Piece]:
    along = np.linspace(0, 1, LOCK_ROWS)[:, None]
    knot = skull.above(direction(side * 100.0, 30.0)[None], 5)[0]
    spine = (
        knot + [side * 33, 0, 0] * np.sin(along * 2.2) + [0, 1, 0] * (48 * along - 128 * along**2)
    )
    heading = unit(np.gradient(spine, axis=0))
    around = np.linspace(0, 2 * np.pi, 9, endpoint=False)[:, None, None]
    ring = np.cos(around) * [0, 0, 1] + np.sin(around) * np.cross(heading, [0, 0, 1])
    girth = 3 + 10 * np.sin(np.pi * along) ** 2 - along
    turn = np.linspace(0, 2 * np.pi, 7)[:, None, None]
    band = spine[1] + ring[:, 1] * (8 + 5 * np.cos(turn)) + heading[1] * 5 * np.sin(turn)
    return [
        _locks(spine + ring * girth, spine, 13, colour),
        Piece(band.reshape(-1, 3), {"hair": surface(band, wrap=True)}, RIBBON, solidity=1.0),
    ]

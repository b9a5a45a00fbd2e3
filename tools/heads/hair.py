"""Hair: a cap over the scalp, and locks combed over that."""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.ndimage import gaussian_filter1d

from mimika.arrays import Floats, smoothstep, unit
from tools.heads import texture
from tools.heads.meshes import Piece, mix, noise, rgb, surface
from tools.heads.people import Person

LOCK_ROWS = 17
LOCK_SECTION = np.array([(-1, 0), (-0.45, 0.85), (0.45, 0.85), (1, 0), (0, -0.6)])
"""Across a lock and out from the head, in half-widths and thicknesses."""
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
        return [_cap(skull, colour, rows=40, columns=130, thickness=13, curl=1.1)]
    cap = _cap(skull, colour * 0.7, rows=14, columns=48, thickness=3, curl=0)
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
        finish=(0.04, 2.0, 0.1),
        solidity=1.0,
        uv=texture.hair_uv(0.5 + 0.4 * flat[..., 0], 0.5 + 0.5 * flat[..., 1]).reshape(-1, 2),
    )


def _comb(skull: Skull, roots: Floats, ends: Floats, lift: Floats, drop: Floats) -> Floats:
    """(locks, rows, 3) paths over the skull between two directions, which then hang by `drop`."""
    share = np.linspace(0, 1, 40)
    directions = unit(mix(roots[:, None], ends[:, None], share))
    over = skull.above(
        directions, lift[:, None] * (0.1 + 0.9 * smoothstep(-0.1, 0.3, share) ** 0.8)
    )
    inward = unit((skull.centre - over[:, -1]) * [1, 0, 1])[:, None]
    fall = share[1:, None] * drop[:, None, None]
    hanging = over[:, -1:] + fall * [0, -1, 0] + inward * 0.24 * fall * share[1:, None] ** 2
    paths = []
    for path in np.concatenate([over, hanging], axis=1):
        travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
        stops = np.linspace(0, 1, LOCK_ROWS) ** 1.15 * travelled[-1]
        paths.append(np.column_stack([np.interp(stops, travelled, axis) for axis in path.T]))
    return np.array(paths)


def _locks(paths: Floats, centre: Floats, width: float, colour: Floats, seed: int) -> Piece:
    """Flattened tubes along paths, each tapering to a point, their broad sides facing `centre`."""
    random = np.random.default_rng(seed)
    count = len(paths)
    along = np.linspace(0, 1, LOCK_ROWS)
    heading = unit(gaussian_filter1d(np.gradient(paths, axis=1), 0.7, axis=1))
    across = unit(np.cross(heading, paths - centre))
    out = np.cross(across, heading)
    taper = (0.45 + 0.55 * smoothstep(0, 0.35, along)) * (1 - along**9) ** 0.8 + 0.02
    size = (taper * random.uniform(0.8, 1.2, (count, 1)))[..., None, None]
    section = (
        across[:, :, None] * LOCK_SECTION[:, :1] + out[:, :, None] * LOCK_SECTION[:, 1:] * 0.26
    )
    grid = paths[:, :, None] + section * size * width / 2

    # Hair shines in a band where its strands lie square to the light.
    shine = np.exp(-(((heading @ unit(np.array([0.1, 0.35, 1]))) / 0.3) ** 2)) * smoothstep(
        0.2, 0.6, out[..., 1]
    )
    tone = (
        random.uniform(0.88, 1.12, (count, 1)) * (0.85 + 0.2 * smoothstep(0, 0.4, along))
        + 0.25 * shine
    )
    start = random.uniform(0.06, 0.94, (count, 1, 1))
    uv = texture.hair_uv(start + LOCK_SECTION[:, 0] * 0.05, along[:, None])
    return Piece(
        grid.reshape(-1, 3),
        {"hair": surface(grid, wrap=True)},
        colours=colour * np.repeat(tone.ravel(), len(LOCK_SECTION))[:, None],
        finish=HAIR_FINISH,
        solidity=1.0,
        uv=uv.reshape(-1, 2),
    )


def _bob(skull: Skull, colour: Floats) -> list[Piece]:
    """Parted on one side, and falling to the jaw well behind the cheeks."""
    random = np.random.default_rng(12)
    pieces = []
    for layer, count in enumerate((17, 19)):
        share = np.tile(np.linspace(0.02 * layer, 1, count), 2)
        side = np.repeat([1, -1], count)
        parting = unit(
            mix(direction(20, 31), direction(172, 52), share**1.15)
            + [0, 1, 0] * (share * (1 - share))[:, None] * 2
        )
        ends = direction(side * (70 + 112 * share + random.normal(0, 1, 2 * count)), -4 + 0 * share)
        lift = 9 + 7 * smoothstep(0, 0.15, share) + 2.5 * layer + random.uniform(0, 2, 2 * count)
        drop = 98 - 8 * layer + random.uniform(-5, 5, 2 * count)
        paths = _comb(skull, parting, ends, lift, drop)
        pieces.append(
            _locks(paths, skull.centre, 25 - 6 * layer, colour * (0.88 + 0.12 * layer), layer)
        )
    return pieces


def _bunches(skull: Skull, colour: Floats) -> list[Piece]:
    """A fringe that clears the brows, and a bunch tied behind each ear."""
    random = np.random.default_rng(13)
    pieces = []
    for layer, count in enumerate((30, 34)):
        around = np.linspace(-180, 180, count, endpoint=False) + random.normal(0, 1, count)
        edge = np.interp(
            np.abs(around), [0, 35, 58, 76, 94, 112, 140], [14, 13, 6, -16, -2, -20, -36]
        )
        ends = direction(around, edge + 2 * layer + random.uniform(-1.2, 1.2, count))
        roots = unit(direction(180, 78) + 0.03 * ends)
        lift = 4.5 + 2 * layer + random.uniform(0, 1.5, count)
        paths = _comb(skull, roots, ends, lift, np.full(count, 2.0))
        pieces.append(
            _locks(paths, skull.centre, 25 - 6 * layer, colour * (0.88 + 0.12 * layer), layer)
        )

    along = np.linspace(0, 1, LOCK_ROWS)[:, None]
    around = np.linspace(0, 2 * np.pi, 10, endpoint=False)[:, None, None]
    for side in (1, -1):
        knot = skull.above(direction(side * 104.0, 26.0)[None], 6)[0]
        spine = (
            knot
            + [side * 36, 0, 0] * np.sin(along * 2.1)
            + [0, 1, 0] * (42 * along - 125 * along**2)
        )
        heading = unit(np.gradient(spine, axis=0))
        ring = np.cos(around) * [0, 0, 1] + np.sin(around) * np.cross(heading, [0, 0, 1])
        paths = spine + ring * (4 + 11 * np.sin(np.pi * along**0.9) - 2 * along)
        pieces.append(_locks(paths, spine, 16, colour, seed=2))
        band = (
            spine[1]
            + ring[:, 1:2] * np.array([[6], [10], [11.5], [10], [6]])
            + heading[1] * np.array([[-4], [-3], [0], [3], [4]])
        )
        band = band.swapaxes(0, 1)
        pieces.append(
            Piece(band.reshape(-1, 3), {"hair": surface(band, wrap=True)}, RIBBON, solidity=1.0)
        )
    return pieces

"""The skin of the head and shoulders, shaped for one person and open at the slit of the mouth."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from mimika.arrays import Floats, Integers, smoothstep
from tools.heads.makehuman import MakeHuman
from tools.heads.meshes import adjacency, edge_loop, subdivide
from tools.heads.people import Person

MIRROR = np.array([-1, 1, 1])
BUST_BOTTOM, BUST_HALF_WIDTH = 478, 215
"""What is kept of MakeHuman's body, in its own millimetres."""
COLLAR_ROOM, COLLAR_SLOPE = 8.0, 0.45
"""The collar lies this many millimetres out from the neck, and falls forward by this slope."""

UPPER_LIP = (520, 474, 468, 509, 467, 466, 455, 362, 5342)
"""MakeHuman's vertices up the middle of the upper lip. Each starts a loop round the mouth."""
CORNER = 12
"""How many vertices along a loop the left corner is. Subdividing doubles it."""
RED_ROWS = 12
"""How many subdivided loops from the slit the red ends."""
LIP_BEVEL = 0.12
"""The least millimetres by which each loop lies further from the other lip than the last."""

UPPER_PROFILE = (
    (0, 0), (2.3, 0.35), (4.4, 1.3), (6.1, 2.7), (7.2, 4.4), (7.8, 6.1), (8, 7.4), (7.2, 9.2),
)  # fmt: skip
LOWER_PROFILE = (
    (0, 0), (2.3, -0.35), (4.3, -1.4), (5.7, -3.2), (6.3, -5.3), (5.6, -7.6), (4, -9.5), (1.6, -11),
)  # fmt: skip
"""Forward and up from the slit, loop by loop: lips that are full and round in profile."""


@dataclass(frozen=True)
class Skin:
    cage: Floats
    """All of MakeHuman's vertices in this person's shape, helpers included."""
    smoothing: sparse.csr_array
    """Carries any values at the cage's vertices to the skin's."""
    vertices: Floats
    quads: Integers
    loops: Integers
    """(rows, columns): loops round the mouth from the slit outwards, from the top to the left."""

    @property
    def side(self) -> Floats:
        """(columns,): 1 on the upper lip, and -1 on the lower."""
        column = np.arange(self.loops.shape[1])
        return np.where(np.minimum(column, len(column) - column) <= 2 * CORNER, 1.0, -1.0)

    def slits(self) -> tuple[Integers, Integers]:
        """The facing vertices of the upper and the lower lip, from the right corner to the left."""
        slit = self.loops[0]
        upper, lower = slit[self.side > 0], slit[self.side < 0][::-1]
        x = self.vertices[:, 0]
        return upper[np.abs(x[upper] - x[lower, None]).argmin(axis=1)], lower

    def above_collar(self, points: Floats) -> Floats:
        """How high points are over a plane through the foot of the neck that dips at the front."""
        x, y, _ = self.vertices.T
        neck = min(x[np.abs(y - level) < 6].max() for level in range(-20, -90, -5))
        beside_neck = (x > neck + COLLAR_ROOM) & (y < -45) & (self.vertices[:, 2] < -90)
        shoulder = self.vertices[np.where(beside_neck, y, -np.inf).argmax()]
        return points[..., 1] - shoulder[1] + COLLAR_SLOPE * (points[..., 2] - shoulder[2])

    def midline(self, start: int, end: int) -> Integers:
        """The vertices on the middle plane from one to another."""
        central = np.abs(self.vertices[:, 0]) < 1e-3
        graph = (adjacency(self.quads, len(central)) * central[:, None] * central) > 0
        _, previous = dijkstra(graph, indices=start, return_predecessors=True)
        path = [end]
        while previous[path[-1]] >= 0:
            path.append(previous[path[-1]])
        if path[-1] != start:
            raise ValueError("the skin is not symmetric about its middle plane")
        return np.array(path[::-1])


def build_skin(source: MakeHuman, person: Person) -> Skin:
    cage = source.vertices.copy()
    for name, weight in person.build.items():
        cage += sum(weight * source.target(each) for each in {name.replace("?", s) for s in "lr"})
    # Some targets are a little lopsided. The cutaway needs a true middle plane.
    _, twins = KDTree(source.vertices).query(source.vertices * MIRROR)
    cage = (cage + cage[twins] * MIRROR) / 2

    quads = source.quads("body")
    corners = source.vertices[quads]
    in_bust = (corners[..., 1] > BUST_BOTTOM) & (np.abs(corners[..., 0]) < BUST_HALF_WIDTH)
    quads = quads[in_bust.all(axis=1)]
    loops = np.array([_loop(quads, cage, start) for start in UPPER_LIP])
    cage -= cage[loops[0, [0, loops.shape[1] // 2]]].mean(axis=0)
    _fill_chin_fold(cage, person)
    _sculpt_lips(cage, loops, person)

    smoothing, quads = subdivide(quads, len(cage))
    vertices = smoothing @ cage
    links = adjacency(quads, len(vertices))
    starts = [UPPER_LIP[0]]
    for start in UPPER_LIP[1:]:
        starts += [(links[[starts[-1]]] * links[[start]]).indices[0], start]
    loops = np.array([_loop(quads, vertices, start) for start in starts])

    # MakeHuman's mouth is a balloon. Cut it off at the slit: the lining takes its place.
    off_slit = ~np.isin(np.arange(len(vertices)), loops[0])
    _, island = connected_components(links * off_slit[:, None] * off_slit > 0)
    quads = quads[(island[quads] == island[loops[1, 0]]).any(axis=1)]
    kept, quads = np.unique(quads, return_inverse=True)
    skin = Skin(
        cage, smoothing[kept], vertices[kept], quads.reshape(-1, 4), np.searchsorted(kept, loops)
    )
    _seal(skin)
    return skin


def _loop(quads: Integers, vertices: Floats, start: int) -> Integers:
    touching = quads[(quads == start).any(axis=1)]
    neighbours = touching[np.roll(touching == start, 1, axis=1)]
    return edge_loop(quads, start, neighbours[vertices[neighbours, 0].argmax()])


def _fill_chin_fold(cage: Floats, person: Person) -> None:
    """MakeHuman's fold under the lip is so deep that it leaves no flesh in front of the gum."""
    x, y, z = cage.T / person.mouth_size
    cage[:, 2] += (
        3.2 * np.exp(-((x / 22) ** 2) - ((y + 19) / 13) ** 2) * smoothstep(-40, -20, z) * (y < -6)
    )


def _sculpt_lips(cage: Floats, loops: Integers, person: Person) -> None:
    """Give each lip its profile in the middle, fading to MakeHuman's own shape at the corners."""
    column = np.arange(loops.shape[1])
    upper = np.minimum(column, len(column) - column) <= CORNER
    across = np.clip(cage[loops[0], 0] / cage[loops[0, CORNER], 0], -1, 1)
    lips = zip((upper, ~upper), (UPPER_PROFILE, LOWER_PROFILE), person.lip_fullness, strict=True)
    for (lip, profile, fullness), middle in zip(lips, (0, len(column) // 2), strict=True):
        wanted = np.array(profile)[:, ::-1] * fullness
        change = wanted - cage[loops[:-1, middle], 1:]
        change = np.vstack([change, change[-1] / 2])
        cage[loops[:, lip], 1:] += change[:, None] * (1 - across[lip, None] ** 2)


def _seal(skin: Skin) -> None:
    """Bring the two edges of the slit onto one line, with the red beside them."""
    vertices, slit = skin.vertices, skin.loops[0]
    upper, lower = skin.slits()
    line = (vertices[upper] + vertices[lower]) / 2
    line[:, 0] = vertices[upper, 0]
    x = vertices[slit, 0].copy()
    x[np.isin(slit, lower)] = line[::-1, 0]
    sealed = np.column_stack([x, *(np.interp(x, line[:, 0], axis) for axis in line.T[1:])])
    fade = smoothstep(8, 0, np.arange(len(skin.loops)))
    vertices[skin.loops] += (sealed - vertices[slit]) * fade[:, None, None]

    # Near the corners MakeHuman's lips cross. Each row keeps a little further to its own side.
    column = np.arange(len(slit))
    from_corner = np.abs(np.minimum(column, len(column) - column) - 2 * CORNER)
    rows = skin.loops[: RED_ROWS // 2 + 3]
    height = vertices[rows, 1] - sealed[:, 1]
    height -= height[:, [2 * CORNER]] * smoothstep(8, 0, from_corner)
    least = LIP_BEVEL * np.arange(len(rows))[:, None]
    change = sealed[:, 1] + skin.side * np.maximum(height * skin.side, least) - vertices[rows, 1]
    vertices[rows, 1] += change * smoothstep(len(rows), 3, np.arange(len(rows)))[:, None]

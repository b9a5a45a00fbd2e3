"""Make a user's meshes into a head that poses and draws like Mimika's own."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers, Mask, smoothstep
from mimika.errors import MimikaError
from mimika.face import atlas
from mimika.face.fap_fitting import without_faps
from mimika.face.head import HEADS, Head, Look, load_head
from mimika.face.mesh import MAX_VERTICES, Mesh, Point
from mimika.face.shapes import Ramp
from mimika.face.zones import edge_graph, edges_of
from mimika.motion.curves import Motion

FRAMING = ("2.2", "3.5", "3.6")
"""The least that places a head: where the lips meet, and the two pupils."""
GUESSED = (
    *("2.1", "2.3", "7.1", "8.3", "8.4", "9.15", "nostril", "larynx", "left_eye", "right_eye"),
    *("3.1", "3.2", "3.3", "3.4", "3.7", "3.8", "3.11", "3.12"),
)
"""Points that drawing and measuring need. One that is absent lies as on the default head."""
NECK = (-110.0, -55.0)
"""Millimetres above the lips between which the head's turn fades in, on a whole neck."""
JAW_DEPTH = 45.0
"""Millimetres behind the lips. What is further forward is chin, and not neck."""
LEAST_NECK = 10.0
"""Millimetres below the chin. Less is too short to twist."""

PARTS = {
    "lashes": r"lash|brow|blow|occlusion|tear",
    "lower_teeth": r"(?=.*(teeth|tooth|gum))(?=.*(low|down|bottom))",
    "upper_teeth": r"teeth|tooth|gum",
    "tongue": r"tongue",
    "lining": r"throat|lining|cavity|mouth",
    "eyes": r"eye(?!lid)|iris|pupil|cornea",
    "hair": r"hair",
    "collar": r"collar|cloth|shirt|glasses",
    "skin": r"",
}
"""What a mesh is, by the first pattern that its name holds."""
IN_THE_MOUTH = ("lower_teeth", "upper_teeth", "tongue", "lining")
FINISHES = {"eyes": (1.0, 26.0, 0.3)} | dict.fromkeys(IN_THE_MOUTH, (0.2, 6.0, 0.6))
MATT = (0.04, 2.9, 0.9)
"""As `Look.finish`. A photograph brings its own highlights."""
EXPOSURE, MOUTH_EXPOSURE = (1.25, 0.7, 0.8), 0.7
"""Soft light, as a photograph brings its own shadows too."""


@dataclass(frozen=True, eq=False)
class Assembly:
    """A head with no shapes yet, and where its vertices came from."""

    head: Head
    sources: Integers
    """(n,): each vertex's number, counting through the meshes. Seams of the texture repeat one."""
    starts: Integers
    """The number of each mesh's first vertex, and then the count of all."""


def part_of(mesh: Mesh) -> str:
    name = f"{mesh.name[:100]} {mesh.hint[:100]}".lower()
    return next(part for part, pattern in PARTS.items() if re.search(pattern, name))


def morph_head(
    meshes: Sequence[Mesh],
    points: Mapping[str, Point | Floats],
    translate: Callable[[Motion], Motion],
    targets: Sequence[str],
) -> Head:
    """A head that is posed by the morph targets of its meshes.

    Args:
        points: at least `FRAMING`, each as a vertex or as a place in the model.
        translate: gives the weights of `targets`, from 0 to 1, as channels of those names.
            It gets a few frames at a time, so each frame must depend on itself alone.
    """
    made = assemble(meshes, points)
    columns = []
    for name in targets:
        moves = np.zeros((made.sources.max() + 1, 3), np.float32)
        for mesh, start in zip(meshes, made.starts, strict=False):
            moves[start : start + len(mesh.vertices)] = mesh.targets.get(name, 0)
        columns.append(sparse.csc_array(made.head.scale * moves[made.sources].reshape(-1, 1)))
    return replace(
        made.head,
        drivers=[(Ramp((name,)),) for name in targets],
        shapes=sparse.hstack(columns, format="csc", dtype=np.float32),
        translate=lambda motion: translate(without_faps(motion)),
    )


def assemble(
    meshes: Sequence[Mesh],
    points: Mapping[str, Point | Floats],
    parts: Mapping[int, str] | None = None,
) -> Assembly:
    """Join meshes, in millimetres about the lips, at the size of the default head.

    A point that is a place becomes a vertex of no triangle. `parts` says what some meshes are.
    """
    if missing := [name for name in FRAMING if name not in points]:
        raise MimikaError(f"the head lacks the feature points {', '.join(missing)}")
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    if starts[-1] > MAX_VERTICES:
        raise MimikaError(f"a head has at most {MAX_VERTICES:,} vertices, not {starts[-1]:,}")
    vertices, numbers, scale = _placed(meshes, starts, points)
    triangles = np.vstack([m.triangles + at for m, at in zip(meshes, starts, strict=False)])
    texture, size, corners = atlas.pack(meshes)
    sources, uv, split = _split_at_seams(triangles, np.vstack(corners), len(vertices))

    kinds = [(parts or {}).get(i) or part_of(mesh) for i, mesh in enumerate(meshes)]
    # The vertices of no mesh come last.
    owner = np.minimum(np.searchsorted(starts, sources, side="right") - 1, len(meshes) - 1)
    colours = np.ones((len(vertices), 3))
    colours[: starts[-1]] = np.vstack(
        [np.broadcast_to(m.colours, m.vertices.shape) for m in meshes]
    )
    rest = vertices[sources].astype(np.float32)
    exposure = np.array([np.multiply(EXPOSURE, _shade(kind)) for kind in kinds])
    look = Look(
        colours=colours[sources],
        finish=np.array([FINISHES.get(kind, MATT) for kind in kinds])[owner],
        exposure=exposure[owner],
        inside=np.zeros(len(rest)),
        solidity=np.zeros(len(rest)),
        uv=uv,
        patterned=np.array([m.texture is not None and m.uv is not None for m in meshes])[owner],
        texture=texture,
        wrinkles=np.zeros(0, np.uint8),
        detail=_detail(rest[split], uv[split] * size),
        twins=_twins(rest, np.isin(np.arange(len(rest)), split)),
    )
    part_numbers = np.array([list(PARTS).index(kind) for kind in kinds], np.uint8)
    slit = np.array([numbers[name] for name in ("8.4", "2.2", "8.3")])
    head = Head(
        rest=rest,
        triangles=split.astype(np.int32),
        triangle_parts=part_numbers[owner[split[:, 0]]],
        parts=list(PARTS),
        points=numbers,
        upper_slit=slit,
        lower_slit=slit,
        bite_line=rest[slit],
        sections=[],
        turning=np.ones(len(rest), np.float32),
        drivers=[],
        shapes=sparse.csc_array((rest.size, 0), dtype=np.float32),
        look=look,
        scale=scale,
        guessed=frozenset(name for name in numbers if not isinstance(points.get(name), Point)),
    )
    return Assembly(replace(head, turning=_turning(head)), sources, starts)


def is_upright(at: Mapping[str, Floats]) -> bool:
    """Whether the places of `FRAMING` are those of a face that looks along +z, with +y up."""
    (_, height, ahead), width = at["3.5"] - at["2.2"], (at["3.5"] - at["3.6"])[0]
    return bool(0 < height < 10 * width < 100 * height and ahead < height)


def pieces_of(head: Head, edges: Integers) -> Integers:
    """(n,): the connected piece of each vertex, across the seams of the texture."""
    twins = np.arange(len(head.rest)) if head.look.twins is None else head.look.twins
    graph = edge_graph(head.rest, twins[edges])
    return sparse.csgraph.connected_components(graph, directed=False)[1][twins]


def _turning(head: Head) -> Floats:
    """(n,): each vertex's share of the head's turn. The chin has it all, the neck's foot none."""
    _, heights, depths = head.rest.T
    pieces = pieces_of(head, edges_of(head.triangles))
    skin = pieces == pieces[head.points["2.2"]]
    foot, chin = heights[skin].min(), heights[skin & (depths > -JAW_DEPTH)].min()
    if NECK[0] < foot < chin - LEAST_NECK:
        return smoothstep(foot, chin, heights)
    has_body = (heights[head.triangles[~head.part("hair")]] <= NECK[0]).any()
    return smoothstep(*NECK, heights) if has_body else np.ones_like(heights)


def _shade(part: str) -> float:
    return MOUTH_EXPOSURE if part in IN_THE_MOUTH else 1.0


def _placed(
    meshes: Sequence[Mesh], starts: Integers, points: Mapping[str, Point | Floats]
) -> tuple[Floats, dict[str, int], float]:
    """All vertices in millimetres, the number of each point, and the scale that was used."""
    vertices = np.vstack([mesh.vertices for mesh in meshes], dtype=float)
    numbers = {
        name: int(starts[point.mesh] + point.vertex)
        for name, point in points.items()
        if isinstance(point, Point)
    }
    at = {n: vertices[numbers[n]] if n in numbers else np.array(p) for n, p in points.items()}
    model = load_head(HEADS[0])
    usual = {name: model.rest[vertex] for name, vertex in model.points.items()}
    if not is_upright(at):
        raise MimikaError("the head must look along +z with +y up, and have its left eye at +x")
    height, width = (at["3.5"] - at["2.2"])[1], (at["3.5"] - at["3.6"])[0]
    scale = float((usual["3.5"][1] + 2 * usual["3.5"][0]) / (height + width))

    loose = {name: usual[name] for name in GUESSED if name not in at}
    loose |= {name: (at[name] - at["2.2"]) * scale for name in at if name not in numbers}
    numbers |= {name: len(vertices) + i for i, name in enumerate(loose)}
    placed = np.vstack([(vertices - at["2.2"]) * scale, *loose.values()])
    if not np.abs(placed).max() < 1e6:
        raise MimikaError("the model has a vertex that is not a number, or a kilometre away")
    return placed, numbers, scale


def _split_at_seams(
    triangles: Integers, corners: Floats, count: int
) -> tuple[Integers, Floats, Integers]:
    """Give each vertex one place in the texture. All keep their numbers, and copies come last."""
    keys = np.column_stack([triangles.ravel(), corners.reshape(-1, 2)])
    pairs, pair_of = np.unique(keys, axis=0, return_inverse=True)
    vertex = pairs[:, 0].astype(int)
    again = np.diff(vertex, prepend=-1) == 0
    numbers = np.where(again, count + again.cumsum() - 1, vertex)
    uv = np.zeros((count + again.sum(), 2), np.float32)
    uv[numbers] = pairs[:, 1:]
    return np.r_[np.arange(count), vertex[again]], uv, numbers[pair_of.reshape(-1, 3)]


def _twins(rest: Floats, drawn: Mask) -> Integers:
    """For each vertex, the first one at the same place."""
    keys = np.column_stack([rest, drawn])
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return first[group.ravel()].astype(np.int32)


def _detail(corners: Floats, texels: Floats) -> float:
    """Texels to a millimetre on the textured triangles nearest to the lips."""
    on_skin, in_texture = (np.linalg.norm(c[:, 0] - c[:, 1], axis=1) for c in (corners, texels))
    textured = np.flatnonzero(on_skin * in_texture)
    nearest = textured[np.linalg.norm(corners[textured, 0], axis=1).argsort()[:500]]
    return float(np.median(in_texture[nearest] / on_skin[nearest])) if len(nearest) else 1.0

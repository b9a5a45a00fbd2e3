"""Puts the pieces of a head together."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers, smoothstep, unit
from mimika.face.head import Head, Look
from mimika.face.muscle_shapes import Musculature
from mimika.face.shapes import Driver, Ramp
from mimika.motion.channels import JAW, VELUM
from mimika.motion.muscles import MUSCLES
from mimika.render.lighting import normals_and_areas
from mimika.render.views import MOUTH, OUTSIDE
from tools.heads import eyes, rig, teeth, texture, tract
from tools.heads.face import build_face
from tools.heads.hair import build_hair
from tools.heads.landmarks import find_landmarks
from tools.heads.lining import FADE
from tools.heads.makehuman import MakeHuman
from tools.heads.meshes import Piece, rgb, surface
from tools.heads.oral import OralFrame
from tools.heads.people import Person
from tools.heads.shadows import exposure
from tools.heads.skin import Skin, build_skin
from tools.heads.tongue import build_tongue

NECK_PIVOT = np.array([0, -10.0, -100])
SMALLEST_MOVE = 0.015
"""Millimetres. A shape leaves out whatever moves less."""
BOUNCE, EYE_BOUNCE = 0.14, 0.4
"""Light bounces about, so no shadow is black. Eyes are kept bright, to look alive."""
LASH_LIFT = 1.6
"""How far the lashes of a shut lid come forward, to lie over the lower lid."""
OWN_SHAPES = (JAW, "tongueOut")
"""The ARKit shapes that are made here, rather than taken from MakeHuman."""
CHEEK_SHAPES = ("cheekSquint", "zygomatic")
"""These push the cheek up against the corner of the eye."""
JAW_SHIFTS = ("jawForward", "jawLeft", "jawRight")


class Assembly:
    """Named pieces, numbered as one mesh."""

    def __init__(self, pieces: dict[str, Piece]) -> None:
        self.pieces = pieces
        counts = [len(piece.vertices) for piece in pieces.values()]
        self.starts = dict(zip(pieces, np.cumsum([0, *counts]).tolist(), strict=False))
        self.vertices = self.gather("vertices", 3)
        sheets = [
            (part, triangles + self.starts[name])
            for name, piece in pieces.items()
            for part, triangles in piece.parts.items()
        ]
        self.parts = list(dict.fromkeys([*OUTSIDE, *MOUTH, *(part for part, _ in sheets)]))
        self.triangles = np.vstack([triangles for _, triangles in sheets]).astype(np.int32)
        self.triangle_parts = np.concatenate(
            [
                np.full(len(triangles), self.parts.index(part), np.uint8)
                for part, triangles in sheets
            ]
        )

    def gather(self, quality: str, *width: int) -> Floats:
        pieces = self.pieces.values()
        values = [np.broadcast_to(getattr(p, quality), (len(p.vertices), *width)) for p in pieces]
        return np.concatenate(values).astype(np.float32)

    def marks(self, piece: str, name: str) -> Integers:
        return self.pieces[piece].marks[name] + self.starts[piece]

    def field(self, **values: Floats) -> Floats:
        """(n, 3) zeros, but for the values given for the first vertices of some pieces."""
        whole = np.zeros(self.vertices.shape)
        for piece, rows in values.items():
            whole[self.starts[piece] :][: len(rows)] = rows
        return whole

    def of_parts(self, *parts: str) -> Integers:
        return self.triangles[np.isin(self.triangle_parts, [self.parts.index(p) for p in parts])]


def build_head(source: MakeHuman, person: Person) -> Head:
    skin, frame = build_skin(source, person), OralFrame(person.mouth_size)
    eye = eyes.eye_centre(source, skin.cage, "l")
    rims = {lid: eyes.lid_rim(source, skin.cage, lid) for lid in eyes.LASH_HELPERS}
    face = build_face(source, skin, person, eye, rims)
    carried = {f"{side}_eye": eyes.build_eye(source, skin.cage, side) for side in "lr"}
    carried |= {f"{s}_lashes": eyes.build_lashes(source, skin.cage, s, person) for s in "lr"}
    hair = build_hair(np.delete(skin.vertices, face.marks["ears"], axis=0), person, eye)
    tongue, tongue_shapes = build_tongue()
    oral = {
        "upper_teeth": teeth.build_teeth(teeth.UPPER),
        "lower_teeth": teeth.build_teeth(teeth.LOWER),
        "upper_gum": teeth.build_gum(teeth.UPPER),
        "lower_gum": teeth.build_gum(teeth.LOWER),
        "mandible": teeth.build_mandible(),
        "roof": tract.build_roof(),
        "airway": tract.build_airway(),
        "floor": tract.build_floor(),
        "tongue": tongue,
    }
    whole = Assembly(
        {"face": face}
        | {name: piece for name, (piece, _) in carried.items()}
        | {name: replace(p, vertices=frame.to_head(p.vertices)) for name, p in oral.items()}
        | {f"hair_{number}": piece for number, piece in enumerate(hair)}
        | {"collar": _collar(skin, person), "pivot": Piece(NECK_PIVOT[None] * frame.size, {})}
    )
    points = _points(whole, skin, frame)

    mouth = rig.find_mouth(face, skin, frame)
    lips = rig.lip_shapes(mouth, face.marks["lining"], frame)
    velum = (tract.roof(tract.VELUM_LOWERED) - tract.roof(tract.VELUM_RAISED)).reshape(-1, 3)
    carriers = {name: carry for name, (_, carry) in carried.items()}
    shapes = [
        *_arkit_shapes(source, skin, whole, carriers, points, frame).items(),
        *_muscle_shapes(skin, whole, points, frame).items(),
        *rig.jaw_shapes(whole.vertices, whole.gather("on_jaw"), mouth, frame).items(),
        *((driver, whole.field(face=moves)) for driver, moves in lips.items()),
        *((driver, whole.field(tongue=m * frame.size)) for driver, m in tongue_shapes.items()),
        ((Ramp((VELUM,)),), whole.field(roof=velum * frame.size)),
    ]
    corners, crows_feet = (rig.smoother(face, points, c) for c in (rig.CORNERS, rig.CROWS_FEET))
    columns = [
        corners(crows_feet(moves) if driver[0].channels[0].startswith(CHEEK_SHAPES) else moves)
        for driver, moves in shapes
    ]
    columns += [whole.field(face=moves) for moves in rig.nudge_shapes(mouth)]
    upper_slit, lower_slit = skin.slits()
    look = _look(whole, skin, person, eye, frame)
    # Hair that no light reaches cannot be seen either, and would only slow the drawing.
    buried = (look.exposure[whole.triangles, 0] < BOUNCE + 0.03).all(axis=1)
    kept = ~(buried & (whole.triangle_parts == whole.parts.index("hair")))
    # Where the two lips end in one point, the triangle between them has no area.
    kept &= ~(
        np.isin(whole.triangles, upper_slit).any(1) & np.isin(whole.triangles, lower_slit).any(1)
    )
    return Head(
        rest=whole.vertices,
        triangles=whole.triangles[kept],
        triangle_parts=whole.triangle_parts[kept],
        parts=whole.parts,
        points=points,
        upper_slit=upper_slit,
        lower_slit=lower_slit,
        bite_line=rig.bite_line(mouth, frame).astype(np.float32),
        sections=_sections(whole, skin, points),
        turning=smoothstep(4, 40 * frame.size, skin.above_collar(whole.vertices)).astype(
            np.float32
        ),
        drivers=[driver for driver, _ in shapes],
        shapes=sparse.hstack([_column(moves) for moves in columns], format="csc"),
        look=look,
    )


def _column(moves: Floats) -> sparse.csc_array:
    return sparse.csc_array(np.where(np.abs(moves) > SMALLEST_MOVE, moves, 0).reshape(-1, 1))


def _arkit_shapes(
    source: MakeHuman,
    skin: Skin,
    whole: Assembly,
    carriers: dict[str, Floats],
    points: dict[str, int],
    frame: OralFrame,
) -> dict[Driver, Floats]:
    """MakeHuman's shapes at this head's size, carried on into the lining, the eyes and the jaw."""
    lining = whole.marks("face", "lining")
    on_jaw = whole.gather("on_jaw")[:, None]
    on_jaw[np.unique(whole.of_parts("tongue"))] = 1
    shapes = {}
    for name in sorted(set(source.arkit_names()) - set(OWN_SHAPES)):
        target = source.target(name) * frame.size
        moves = whole.field(
            face=skin.smoothing @ target, **{k: c @ target for k, c in carriers.items()}
        )
        moves[lining] = moves[skin.loops[0]] * FADE
        if name in JAW_SHIFTS:
            jaw = on_jaw * moves[points["2.1"]]
            moves[lining] += jaw[lining] * (1 - FADE)
            moves[lining.max() + 1 :] += jaw[lining.max() + 1 :]
        elif name.startswith("eyeBlink"):
            top, bottom = (
                points[p] for p in (("3.1", "3.3") if "Left" in name else ("3.2", "3.4"))
            )
            gap = whole.vertices[top, 1] - whole.vertices[bottom, 1]
            moves *= (gap + 0.3) / (moves[bottom, 1] - moves[top, 1])
            lashes = np.unique(whole.of_parts("lashes"))
            moves[lashes, 2] += LASH_LIFT * np.minimum(-moves[lashes, 1] / gap, 1)
        else:
            moves = rig.off_the_teeth(whole.vertices, moves, lining, frame)
        shapes[Ramp((name,)),] = moves
    return shapes


def _muscle_shapes(
    skin: Skin, whole: Assembly, points: dict[str, int], frame: OralFrame
) -> dict[Driver, Floats]:
    lining = whole.marks("face", "lining")
    shapes = {}
    for channel, moves in (
        Musculature(whole.vertices, whole.of_parts("skin"), points).shapes().items()
    ):
        strongest = whole.field(face=moves[: len(skin.vertices)]) * MUSCLES[channel]
        strongest[lining] = strongest[skin.loops[0]] * FADE
        driver = Ramp((channel,), (0.0, MUSCLES[channel]))
        shapes[driver,] = rig.off_the_teeth(whole.vertices, strongest, lining, frame)
    return shapes


def _points(whole: Assembly, skin: Skin, frame: OralFrame) -> dict[str, int]:
    normals = normals_and_areas(whole.vertices, whole.triangles)[: len(skin.vertices), :3]
    eyeball = whole.pieces["l_eye"].vertices
    points = find_landmarks(skin, normals, whole.marks("face", "ears"), eyeball, frame.size)
    marked = {
        "3.5": ("l_eye", "pupil"),
        "3.6": ("r_eye", "pupil"),
        "left_eye": ("l_eye", "centre"),
        "right_eye": ("r_eye", "centre"),
        "9.8": ("upper_gum", "margin"),
        "9.9": ("lower_gum", "margin"),
        "9.10": ("upper_teeth", "edge"),
        "9.11": ("lower_teeth", "edge"),
        "alveolar_ridge": ("roof", "alveolar_ridge"),
        "larynx": ("airway", "larynx"),
    } | {name: ("tongue", name) for name in ("6.1", "6.2", "6.3", "6.4")}
    points |= {name: int(whole.marks(*mark)[0]) for name, mark in marked.items()}
    hair = np.unique(whole.of_parts("hair"))
    off_crown = (whole.vertices[hair] - whole.vertices[points["11.4"]] - [0, 30, 0]) * [8, 1, 1]
    points["11.5"] = int(hair[np.linalg.norm(off_crown, axis=1).argmin()])
    return points | {"7.1": whole.starts["pivot"]}


def _sections(whole: Assembly, skin: Skin, points: dict[str, int]) -> list[tuple[str, list[int]]]:
    """The air parts the flesh in three: the skull and spine, the upper jaw, and the lower jaw."""
    _, y, z = skin.vertices.T
    central = np.flatnonzero(np.abs(skin.vertices[:, 0]) < 1e-3)
    in_front = z[central] > whole.vertices[points["7.1"], 2]
    chest, back = (half[y[half].argmin()] for half in (central[in_front], central[~in_front]))
    lining = whole.marks("face", "lining")
    roof = whole.marks("roof", "outline")
    outlines = [
        ("flesh", [*skin.midline(points["nostril"], back), *whole.marks("airway", "rear")[::-1]]),
        ("flesh", [*skin.midline(points["9.15"], points["2.2"]), *lining[:, 0], *roof]),
        (
            "flesh",
            [
                *skin.midline(chest, points["2.3"]),
                *lining[:, lining.shape[1] // 2],
                *whole.marks("floor", "outline"),
                *whole.marks("airway", "front"),
            ],
        ),
        ("velum", whole.marks("roof", "velum")),
        ("gum", whole.marks("upper_gum", "outline")),
        ("gum", whole.marks("lower_gum", "outline")),
        ("bone", whole.marks("roof", "bone")),
        ("tongue", whole.marks("tongue", "outline")),
        *(("fibre", fibre) for fibre in whole.marks("tongue", "fibres")),
        ("bone", whole.marks("mandible", "outline")),
        ("tooth", whole.marks("lower_teeth", "outline")),
        ("tooth", whole.marks("upper_teeth", "outline")),
    ]
    return [(tissue, [int(vertex) for vertex in outline]) for tissue, outline in outlines]


def _collar(skin: Skin, person: Person) -> Piece:
    """A ribbed band round the neck, over the edge of the painted shirt."""
    edges = np.column_stack([skin.quads.ravel(), np.roll(skin.quads, 1, axis=1).ravel()])
    ends = skin.vertices[edges]
    level = skin.above_collar(ends)
    ends, level = (a[level[:, 0] * level[:, 1] < 0] for a in (ends, level))
    crossings = ends[:, 0] + (ends[:, 1] - ends[:, 0]) * level[:, :1] / (
        level[:, :1] - level[:, 1:]
    )
    middle = crossings.mean(axis=0)
    angle = np.arctan2(crossings[:, 0], crossings[:, 2] - middle[2])
    around = np.linspace(-np.pi, np.pi, 64, endpoint=False)
    ring = np.column_stack(
        [np.interp(around, angle, axis, period=2 * np.pi) for axis in crossings.T]
    )
    turn = np.linspace(0, 2 * np.pi, 9)[:, None, None]
    band = ring + unit(ring - middle) * 5 * np.cos(turn) + np.array([0, 5, 0]) * np.sin(turn)
    triangles = surface(band, wrap=True)
    return Piece(band.reshape(-1, 3), {"collar": triangles}, rgb(person.shirt) * 0.88)


def _look(whole: Assembly, skin: Skin, person: Person, eye: Floats, frame: OralFrame) -> Look:
    """Shadows are cast with the jaw a little open, as it mostly is in speech."""
    on_jaw, inside = whole.gather("on_jaw")[:, None], whole.gather("inside")
    posed = (whole.vertices + on_jaw * frame.jaw_moves(whole.vertices, 0.25)).astype(np.float32)
    normals = normals_and_areas(posed, whole.triangles)[:, :3]
    outer = exposure(posed, whole.of_parts("skin", "lining", "eyes", "hair", "collar"), normals)
    dental = whole.of_parts("upper_teeth", "lower_teeth", "upper_gum", "lower_gum")
    inner = np.ones((len(posed), 1))
    inner[dental] = 0.35 + 0.65 * exposure(posed, dental, normals)[dental, :1]
    bounce = np.full((len(posed), 1), BOUNCE)
    bounce[whole.of_parts("eyes")] = EYE_BOUNCE
    outer = bounce + (1 - bounce) * outer
    atlas = texture.paint_texture(skin.vertices, person, eye)
    wrinkles = texture.paint_wrinkles(skin.vertices, person, eye)
    return Look(
        colours=whole.gather("colours", 3).clip(0, 1).astype(np.float16),
        finish=whole.gather("finish", 3).astype(np.float16),
        exposure=(outer + (inner - outer) * inside[:, None]).astype(np.float16),
        inside=inside.astype(np.float16),
        solidity=whole.gather("solidity").astype(np.float16),
        uv=whole.gather("uv", 2),
        patterned=texture.patterned(atlas * wrinkles[..., None], whole.gather("uv", 2)),
        texture=texture.encode(atlas),
        wrinkles=texture.encode(wrinkles),
    )

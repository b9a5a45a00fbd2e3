"""The skin and the lining of the mouth as one painted piece."""

import numpy as np
from scipy.spatial import KDTree

from mimika.arrays import Floats, smoothstep
from mimika.face.membrane import Membrane
from tools.heads import texture
from tools.heads.lining import FADE, WET_ROWS, build_lining
from tools.heads.makehuman import MakeHuman
from tools.heads.meshes import PLAIN_UV, Piece, grid_quads, mix, noise, numbered, rgb, triangulate
from tools.heads.oral import OralFrame
from tools.heads.people import Person
from tools.heads.skin import RED_ROWS, Skin

LINING = rgb("c05c64")
SKIN_FINISH, LIP_FINISH, WET_FINISH = (0.13, 3.0, 1), (0.34, 4.5, 1), (0.25, 6, 0.7)
CLOTH_FINISH = (0.0, 1, 0.2)
CORNER_JAW_SHARE = 0.48


def build_face(
    source: MakeHuman, skin: Skin, person: Person, eye: Floats, lash_roots: dict[str, Floats]
) -> Piece:
    """`eye` is the centre of the left eye, and `lash_roots` the rims of its two lids."""
    frame = OralFrame(person.mouth_size)
    lining, lowness = build_lining(skin.vertices[skin.loops[0]], skin.side, frame)
    inner = len(skin.vertices) + numbered(lining)
    vertices = np.vstack([skin.vertices, lining.reshape(-1, 3)])
    lining_quads = grid_quads(np.vstack([inner[::-1], skin.loops[:1]]), wrap=True)
    parts = {
        "skin": triangulate(skin.quads, vertices),
        "lining": triangulate(lining_quads, vertices),
    }

    loops = np.vstack([inner[::-1], skin.loops])
    row = np.full(len(vertices), np.inf)
    row[loops] = np.arange(-len(inner), len(skin.loops))[:, None]
    side = np.zeros(len(vertices))
    side[loops] = skin.side
    across = np.zeros(len(vertices))
    across[loops] = np.abs(vertices[skin.loops[0], 0]) / vertices[skin.loops[0], 0].max()

    border = RED_ROWS - 7 * across**7
    red = smoothstep(1, -0.8, row - border)
    wet = smoothstep(1.5, -2.5, row)
    ears = np.pad(skin.smoothing @ source.mask("ears"), (0, inner.size))
    colours = _complexion(vertices, person, eye, lash_roots, ears)
    lips = rgb(person.lips) * (1 + 0.04 * (side > 0))[:, None]
    colours = mix(mix(colours, lips, red), LINING, wet)
    finish = mix(mix(np.array(SKIN_FINISH), LIP_FINISH, red), WET_FINISH, wet)
    cloth = smoothstep(2, -2, skin.above_collar(vertices))

    lip = (row >= -len(WET_ROWS)) & (row <= RED_ROWS - 2)
    on_jaw = _jaw_shares(vertices, parts["skin"], side * lip, across, person.mouth_size)
    on_jaw[inner] = lowness + (on_jaw[skin.loops[0]] - lowness) * FADE[..., 0]
    from_mouth = np.hypot(vertices[:, 1] + 12, (vertices[:, 2] + 40) * 0.75) / frame.size
    return Piece(
        vertices,
        parts,
        colours=mix(colours, rgb(person.shirt), cloth),
        finish=mix(finish, CLOTH_FINISH, cloth),
        inside=smoothstep(3.2, -0.5, row),
        solidity=np.maximum(0.4 * red, smoothstep(55, 85, from_mouth)),
        uv=np.where((row < 0)[:, None], PLAIN_UV, texture.skin_uv(vertices, eye)),
        on_jaw=on_jaw,
        marks={
            "lining": inner,
            "upper_lip": np.flatnonzero(lip & (side > 0)),
            "lower_lip": np.flatnonzero(lip & (side < 0)),
            "ears": np.flatnonzero(ears > 0.3),
        },
    )


def _complexion(
    vertices: Floats, person: Person, eye: Floats, lash_roots: dict[str, Floats], ears: Floats
) -> Floats:
    """Skin that is warmer where blood is near it, and darker round the eyes."""
    mirrored = np.column_stack([np.abs(vertices[:, 0]), vertices[:, 1:]])
    x, y, z = mirrored.T
    front = smoothstep(-80, -55, z)

    def patch(across: float, up: float, width: float, height: float) -> Floats:
        """Places and sizes are shares of the eye's distance from the middle and from the lips."""
        wide, high = (x / eye[0] - across) / width, (y / eye[1] - up) / height
        return front * np.exp(-(wide**2) - high**2)

    tone = rgb(person.skin)
    cheeks, nose, chin = (
        patch(1.45, 0.45, 0.7, 0.28),
        patch(0, 0.47, 0.4, 0.16),
        patch(0, -0.5, 0.5, 0.15),
    )
    colours = mix(tone, rgb(person.blush), 0.6 * cheeks + 0.35 * nose + 0.2 * chin + 0.45 * ears)
    colours = mix(colours, tone * [0.88, 0.8, 0.8], 0.55 * patch(1.05, 1.1, 0.55, 0.11))
    colours *= 1 + 0.006 * noise(vertices / 6, seed=2)[:, None] * [0.7, 1.1, 1.2]

    away_from_nose = smoothstep(0.5 * eye[0], 0.85 * eye[0], x)
    upper, lower = (KDTree(lash_roots[lid]).query(mirrored)[0] for lid in ("upper", "lower"))
    colours = mix(colours, tone * [0.8, 0.58, 0.58], 0.6 * smoothstep(2.2, 0.6, lower))
    return mix(colours, rgb(person.hair) * 0.5, 0.85 * smoothstep(2.1, 0.9, upper) * away_from_nose)


def _jaw_shares(
    vertices: Floats, triangles: Floats, side: Floats, across: Floats, size: float
) -> Floats:
    """The chin and the lower lip ride on the jaw, and the cheeks and the throat stretch."""
    x, y, z = vertices.T / size
    arc = (1 - across**2) ** 0.7
    shares = (CORNER_JAW_SHARE + (np.where(side > 0, 0, 1) - CORNER_JAW_SHARE) * arc) * (side != 0)
    chin = (y < -19) & (y > -52) & (z > -32) & (np.abs(x) < 20)
    shares[chin] = 1
    on_skin = np.isin(np.arange(len(x)), triangles)
    nose = (y > 13) & (np.abs(x) < 16)
    loose = on_skin & (y < 30) & (y > -85) & (z > -105) & ~chin & ~nose & (side == 0)
    return np.clip(Membrane(vertices, triangles, loose).follow(shares), 0, 1)

"""Teeth, gums and the jaw bone.

Lengths are an adult's millimetres from the edge of the upper incisors. A place on an arch is its
distance `along` from the middle, `out` from the line of the biting edges, and `deep` to the roots.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from mimika.arrays import Floats, smoothstep, unit
from tools.heads.meshes import Piece, mix, numbered, rgb, surface

HALF_ARCH = np.array(
    [
        (0, 0),
        (8.4, -1.5),
        (14.6, -5),
        (19, -10.5),
        (22.5, -18),
        (25.5, -27.5),
        (28, -39),
        (29.5, -56),
    ]
)
"""The biting edges of the upper teeth: to the side, and forward."""

CROWN_LEVELS = np.array([0, 0.015, 0.09, 0.3, 0.55, 0.8, 1.15])
"""Shares of a crown's height, from its edge to under the gum. The rows below go with them."""
INCISOR = ([-0.4, 0.05, 0.4, 0.8, 0.9, 0.6, -0.2], [-0.4, -0.85, -1.3, -2.4, -4, -5.5, -5.8])
MOLAR = ([-4, -1, 0.1, 0.8, 0.9, 0.6, -0.2], [-4, -7, -8.1, -8.7, -8.7, -8.4, -7.8])
"""How far out the outer and the inner face of a crown are."""
CROWN_WIDTHS = np.array([0.5, 0.8, 0.97, 1.02, 1, 0.86, 0.62])
CROWN_COLUMNS = 12
LIKE_A_MOLAR = np.array([0, 0, 0.15, 0.75, 0.8, 1, 1])

ENAMEL, NECK, GUM, BONE = rgb("fbf6ea"), rgb("eedcbc"), rgb("e08888"), rgb("f0e2c4")


@dataclass(frozen=True)
class Arch:
    name: str
    up: int
    """The direction of the roots."""
    widths: tuple[float, ...]
    heights: tuple[float, ...]
    """Of the seven crowns of one side, from the central incisor back."""
    inset: tuple[float, float]
    """How far inside the upper arch it lies, at the front and at the back."""
    overbite: float
    lean: float
    """How far in the front teeth run for each millimetre towards their roots."""

    def place(self, along: Floats, out: Floats, deep: Floats) -> Floats:
        along, out, deep = np.broadcast_arrays(along, out, deep)
        front = smoothstep(24, 8, np.abs(along))
        out = out - self.inset[1] - (self.inset[0] - self.inset[1] + self.lean * deep) * front
        heading = unit(_LINE(along, 1))
        x, z = np.moveaxis(_LINE(along) + heading[..., ::-1] * [-1, 1] * out[..., None], -1, 0)
        rise = self.overbite * smoothstep(20, 10, np.abs(along))
        return np.stack([x, self.up * deep + rise + 0.05 * -z, z], axis=-1)


def _line() -> CubicSpline:
    points = np.vstack([HALF_ARCH[:0:-1] * [-1, 1], HALF_ARCH])
    lengths = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    return CubicSpline(lengths - lengths[-1] / 2, points)


_LINE = _line()

UPPER = Arch(
    "upper", 1, (8.6, 6.7, 7.5, 6.9, 6.6, 10, 9.2), (10.3, 9.2, 10, 8.3, 7.6, 7, 6.6),
    inset=(0, 0), overbite=0, lean=0,
)  # fmt: skip
LOWER = Arch(
    "lower", -1, (5.9, 6.4, 7.2, 7.2, 7.3, 11, 10.3), (8.8, 9, 9.6, 8.2, 7.8, 7.2, 6.8),
    inset=(2.7, 1.3), overbite=1.2, lean=0.16,
)  # fmt: skip


def build_teeth(arch: Arch) -> Piece:
    """Fourteen single crowns."""
    tooth = np.concatenate([np.arange(7)[::-1], np.arange(7)])
    widths, heights = (np.array(row)[tooth, None, None] for row in (arch.widths, arch.heights))
    middles = np.cumsum(widths, axis=0) - widths / 2 - sum(arch.widths)
    outer, inner = np.moveaxis(mix(np.ravel(INCISOR), np.ravel(MOLAR), LIKE_A_MOLAR[tooth])
                               .reshape(14, 2, -1, 1), 1, 0)  # fmt: skip

    around = np.linspace(0, 2 * np.pi, CROWN_COLUMNS, endpoint=False)
    sideways, outwards = (np.sign(v) * np.abs(v) ** 0.6 for v in (np.sin(around), np.cos(around)))
    sideways = sideways.round(6) * CROWN_WIDTHS[:, None]
    levels = CROWN_LEVELS[:, None]
    # Canines and premolars come to a point, and the lateral incisors stop short of the central.
    point = np.array([0.25, 0.5, 1.5, 1.1, 1, 0.4, 0.4])[tooth, None, None] * sideways**2
    short = np.array([0, 0.45 * (arch is UPPER), 0.1, 0.1, 0.1, 0.1, 0.1])[tooth, None, None]
    deep = levels * heights + (point + short) * np.clip(1 - 2 * levels, 0, 1)
    out = (outer + inner) / 2 + (outer - inner) / 2 * outwards
    crowns = arch.place(middles + sideways * widths / 2, out, deep)

    colours = mix(ENAMEL, NECK, smoothstep(0.45, 1.15, levels) + 0.2 * (tooth >= 2)[:, None, None])
    colours = colours * (1 - 0.16 * np.abs(sideways) ** 5)[..., None]
    index = numbered(crowns)
    incisor = index[7]
    # The cutaway shows the left central incisor with its root.
    root = arch.place(middles[7, 0], np.array([-1.8, -5.2, -6.2]), np.array([15.5, 20.5, 16.0]))
    outline = [*incisor[:, 0], *(index.size + np.arange(3)), *incisor[::-1, CROWN_COLUMNS // 2]]
    return Piece(
        np.vstack([crowns.reshape(-1, 3), root]),
        {f"{arch.name}_teeth": surface(crowns, wrap=True)},
        colours=np.vstack([colours.reshape(-1, 3), [NECK] * 3]),
        finish=(0.5, 7, 0.4),
        inside=1.0,
        on_jaw=float(arch is LOWER),
        marks={"outline": np.array(outline), "edge": incisor[1, -3:-2]},
    )


def build_gum(arch: Arch) -> Piece:
    """A ridge that dips between the teeth and rises in a scallop over each."""
    half = np.append(np.arange(0, 7, 0.25), [7, 7.3])
    count = np.concatenate([half[:0:-1], half])
    borders = np.append(0, np.cumsum([*arch.widths, 10]))
    along = np.interp(count, np.arange(9), borders) * np.sign(np.arange(len(count)) - len(half) + 1)
    centres = np.arange(7) + 0.5
    margin = np.interp(count, centres, arch.heights) - 0.6
    margin -= 2.8 * (1 - np.abs(np.sin(np.pi * count))) ** 1.5
    inner = np.interp(count, centres, -5.3 - 3.1 * LIKE_A_MOLAR)
    rows = [
        (-3, 17), (-0.7, 14), (0.7, margin + 2), (0.9, margin + 0.6), (0.2, margin - 0.2),
        (inner / 2, margin - 1.4), (inner, margin * 0.4 + 4), (inner - 1.2, 9), (inner - 2.5, 12),
        (inner, 17),
    ]  # fmt: skip
    ridge = np.stack([arch.place(along, out, deep) for out, deep in rows], axis=1)
    middle = numbered(ridge)[len(half) - 1]
    return Piece(
        ridge.reshape(-1, 3),
        {f"{arch.name}_gum": surface(ridge, wrap=True)},
        colours=GUM,
        finish=(0.3, 6, 0.8),
        inside=1.0,
        on_jaw=float(arch is LOWER),
        marks={"outline": middle, "margin": middle[4:5]},
    )


def build_mandible() -> Piece:
    """The body of the jaw bone, which is deepest at the chin."""
    profile = [
        (-1.2, 11), (-0.6, 15), (0.6, 20), (2.6, 25), (3, 29), (1, 32.5), (-3.5, 33), (-7.5, 29),
        (-8, 23), (-6.8, 16), (-5.2, 11),
    ]  # fmt: skip
    out, deep = np.transpose(profile)
    along = np.linspace(-56, 56, 25)[:, None]
    bone = LOWER.place(along, out, 11 + (deep - 11) * (1 - 0.35 * smoothstep(5, 56, np.abs(along))))
    return Piece(
        bone.reshape(-1, 3),
        {"mandible": surface(bone, wrap=True)},
        colours=BONE,
        inside=1.0,
        on_jaw=1.0,
        marks={"outline": numbered(bone)[len(bone) // 2]},
    )

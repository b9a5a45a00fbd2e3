"""The texture: fine detail that multiplies the colours of the vertices.

It holds one half of the skin, unrolled about the head's axis, then a strip of hair and an iris.
"""

import io

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline, LinearNDInterpolator
from scipy.ndimage import gaussian_filter, maximum_filter

from mimika.arrays import Floats, Mask, Pixels, smoothstep
from tools.heads.meshes import curve, mix, noise, rgb
from tools.heads.people import Person

WIDTH, SKIN_HEIGHT, STRIP_HEIGHT, HAIR_WIDTH = 1536, 1280, 384, 1056
HEIGHT = SKIN_HEIGHT + STRIP_HEIGHT
SKIN_SPAN = (105.0, -105.0)
"""The top and the bottom of the skin's picture, in millimetres above the eyes."""
AXIS_BEHIND_EYES = 58.0
EYE_SPAN = 12.0
"""Millimetres from the pupil to the edge of the eye's picture."""
PUPIL, IRIS = 2.3, 6.3

HAIRLINE = CubicSpline(
    np.radians([0, 20, 38, 52, 64, 74, 81, 89, 102, 118, 140, 180]),
    [62, 62, 57, 44, 28, 10, -4, 10, 12, -18, -42, -50],
    bc_type="clamped",
)
"""Millimetres above the eyes, at each angle from the front."""


WRINKLES = (
    # Across the forehead.
    (((0, 1.5), (0.45, 1.52), (1, 1.56), (1.6, 1.5)), 0.22),
    (((0, 1.63), (0.45, 1.645), (1, 1.68), (1.55, 1.63)), 0.22),
    (((0, 1.76), (0.45, 1.77), (0.9, 1.79), (1.35, 1.76)), 0.16),
    # Upright, between the brows.
    (((0.13, 1.09), (0.15, 1.18), (0.18, 1.27), (0.21, 1.34)), 0.34),
    # Over the nose, at the corner of the eye, and from the nose round the mouth.
    (((0, 1.03), (0.12, 1.025), (0.26, 0.99)), 0.25),
    (((0.1, 0.9), (0.25, 0.87), (0.4, 0.8)), 0.22),
    (((1.58, 1.0), (1.72, 1.01), (1.88, 1.04)), 0.2),
    (((1.55, 0.95), (1.7, 0.92), (1.85, 0.87)), 0.2),
    (((0.62, 0.46), (0.85, 0.32), (1.08, 0.13), (1.15, -0.1)), 0.15),
)
"""Each line and its darkness, in shares of the eye's distance from the middle and the lips."""


def azimuth(points: Floats, eye: Floats) -> Floats:
    return np.arctan2(points[..., 0], points[..., 2] - eye[2] + AXIS_BEHIND_EYES)


def hairline(angle: Floats, eye: Floats) -> Floats:
    return eye[1] + HAIRLINE(np.abs(angle))


def skin_uv(points: Floats, eye: Floats) -> Floats:
    down = np.interp(eye[1] - points[:, 1], -np.array(SKIN_SPAN), (0, (SKIN_HEIGHT - 8) / HEIGHT))
    return np.column_stack([np.abs(azimuth(points, eye)) / np.pi, down])


def hair_uv(across: Floats, along: Floats) -> Floats:
    """A place on the strip of hair, whose strands run along it. Both run from 0 to 1."""
    u = (8 + across * (HAIR_WIDTH - 16)) / WIDTH
    v = (SKIN_HEIGHT + 8 + along * (STRIP_HEIGHT - 16)) / HEIGHT
    return np.stack(np.broadcast_arrays(u, v), axis=-1)


def eye_uv(from_pupil: Floats) -> Floats:
    """A place on the eye, from (n, 2) millimetres to the side and up."""
    texels = STRIP_HEIGHT / 2 * (1 + 0.95 * np.clip(from_pupil / EYE_SPAN, -1, 1) * [1, -1])
    return (texels + np.array([HAIR_WIDTH, SKIN_HEIGHT])) / [WIDTH, HEIGHT]


def brow_line(share: Floats, eye: Floats) -> Floats:
    """(..., 2) places along the left brow, from the nose at 0 to the temple at 1."""
    height = CubicSpline([0, 0.3, 0.62, 1], [16.4, 19.4, 20.6, 16.6])(share)
    return np.stack([eye[0] * (0.4 + 1.38 * share), eye[1] + height * eye[0] / 30], axis=-1)


def paint_texture(skin: Floats, person: Person, eye: Floats) -> Floats:
    atlas = np.ones((HEIGHT, WIDTH, 3))
    atlas[:SKIN_HEIGHT] = _skin(skin, person, eye)
    atlas[SKIN_HEIGHT:, :HAIR_WIDTH] = _hair(person)[..., None]
    atlas[SKIN_HEIGHT:, HAIR_WIDTH : HAIR_WIDTH + STRIP_HEIGHT] = _eye(person)
    return atlas


def patterned(atlas: Floats, uv: Floats) -> Mask:
    """Which (n, 2) places have anything but white near them."""
    marked = maximum_filter(atlas.min(axis=-1) < 0.995, 21)
    u, v = np.minimum(uv * [WIDTH, HEIGHT], [WIDTH - 1, HEIGHT - 1]).astype(int).T
    return marked[v, u]


def encode(atlas: Floats) -> Pixels:
    """The bytes of a JPEG file."""
    file = io.BytesIO()
    Image.fromarray((atlas.clip(0, 1) * 255).round().astype(np.uint8)).save(
        file, "JPEG", quality=90
    )
    return np.frombuffer(file.getvalue(), np.uint8)


def _skin(skin: Floats, person: Person, eye: Floats) -> Floats:
    texels = np.moveaxis(np.mgrid[:SKIN_HEIGHT, :WIDTH], 0, -1).astype(float)
    angle = texels[..., 1] / WIDTH * np.pi
    y = eye[1] + np.interp(texels[..., 0], (0, SKIN_HEIGHT - 8), SKIN_SPAN)

    on_lips = smoothstep(9, 5, np.abs(y + 1)) * smoothstep(0.3, 0.2, angle)
    creases = 0.03 * noise(texels / [30, 2.6], seed=4) * on_lips
    colours = (1 - np.abs(creases))[..., None] * np.ones(3)

    darkening = rgb(person.hair) / rgb(person.skin)
    wisps = 1.3 * noise(texels / [22, 2], seed=5) + 0.7 * noise(texels / 3, seed=6)
    colours = mix(colours, darkening * 0.8, smoothstep(-4, 5, y - hairline(angle, eye) + wisps))
    return mix(colours, darkening * 0.85, _brow(skin, person, eye))


def _from_the_front(skin: Floats, eye: Floats) -> LinearNDInterpolator:
    """Takes x and y on the left half of the face to texels."""
    off_the_eye = np.linalg.norm(skin - eye, axis=1) > 19
    face = skin[(skin[:, 2] > eye[2] - 25) & off_the_eye & (skin[:, 0] >= 0)]
    return LinearNDInterpolator(face[:, :2], skin_uv(face, eye) * [WIDTH, HEIGHT])


def paint_wrinkles(skin: Floats, person: Person, eye: Floats) -> Floats:
    """A grey picture like the atlas, dark along the lines in which squeezed skin folds."""
    to_texels = _from_the_front(skin, eye)
    depth = np.zeros((HEIGHT, WIDTH))
    for line, darkness in WRINKLES:
        u, v = to_texels(curve(line, 400) * eye[:2]).T
        taper = np.linspace(0 if line[0][0] else 1, 2, len(u))
        seen = np.isfinite(u)
        np.maximum.at(
            depth,
            (v[seen].astype(int), u[seen].astype(int)),
            darkness * np.sin(taper * np.pi / 2)[seen] ** 0.6,
        )
    soft = 2.4 * gaussian_filter(depth, 2.4) + 10 * gaussian_filter(depth, 8)
    return 1 - person.wrinkle_depth * soft


def _brow(skin: Floats, person: Person, eye: Floats) -> Floats:
    """How much of each texel the brow's hairs cover."""
    to_texels = _from_the_front(skin, eye)
    random = np.random.default_rng(7)
    count, fine = int(750 * person.brow_weight), 3
    share, offset = random.random(count) ** 1.1, random.normal(0, 0.4, count).clip(-0.9, 0.9)
    breadth = np.interp(share, [0, 0.2, 0.6, 1], [3.4, 3.7, 3, 1]) * person.brow_weight**0.7
    roots = brow_line(share, eye) + np.column_stack([np.full(count, -1.5), offset * breadth - 0.6])
    # Hairs stand up by the nose, then lie over towards the temple and lean in to the brow's line.
    lean = np.interp(share, [0, 0.15, 0.6, 1], [65, 28, 2, -32]) - 20 * offset
    lean = np.radians(lean + random.normal(0, 6, count))
    tips = roots + random.uniform(2.4, 4.4, (count, 1)) * np.column_stack(
        [np.cos(lean), np.sin(lean)]
    )

    canvas = Image.new("L", (WIDTH * fine, SKIN_HEIGHT * fine))
    pen = ImageDraw.Draw(canvas)
    for stroke, place in zip(np.hstack([to_texels(roots), to_texels(tips)]), share, strict=True):
        if np.isfinite(stroke).all():
            pen.line((stroke * fine).tolist(), fill=int(140 + 115 * min(place * 5, 1)), width=2)
    hairs = np.array(canvas.reduce(fine)) / 255
    return (0.8 * gaussian_filter(hairs, 0.5) + 0.5 * gaussian_filter(hairs, 4)).clip(0, 0.93)


def _hair(person: Person) -> Floats:
    texels = np.moveaxis(np.mgrid[:STRIP_HEIGHT, :HAIR_WIDTH], 0, -1).astype(float)
    if person.hairstyle == "curls":
        return 0.72 + 0.17 * noise(texels / 2.6, seed=8) + 0.08 * noise(texels / 7, seed=9)
    return 0.8 + 0.1 * noise(texels / [170, 3.3], seed=8) + 0.07 * noise(texels / [260, 11], seed=9)


def _eye(person: Person) -> Floats:
    down, right = (np.mgrid[:STRIP_HEIGHT, :STRIP_HEIGHT] / STRIP_HEIGHT * 2 - 1) * EYE_SPAN / 0.95
    radius, angle = np.hypot(right, down), np.arctan2(right, down)
    fibres = noise(np.stack([angle * 64 / (2 * np.pi) * 2, radius / 2.5], axis=-1), seed=10)
    # Light through the cornea pools in the lower half of the iris.
    colours = rgb(person.iris) * (1.05 + 0.13 * fibres + 0.32 * down / IRIS)[..., None]
    colours = mix(colours, rgb("8a5c2e"), 0.5 * smoothstep(PUPIL + 1.8, PUPIL, radius))
    colours = mix(colours, rgb(person.iris) * 0.35, smoothstep(IRIS - 1.2, IRIS - 0.2, radius))
    colours = mix(colours, rgb("faf6f2"), smoothstep(IRIS - 0.25, IRIS + 0.35, radius))
    colours = mix(colours, rgb("f2d4cc"), smoothstep(9, 14, radius))
    return mix(colours, rgb("0c0a0a"), smoothstep(PUPIL + 0.2, PUPIL - 0.15, radius))

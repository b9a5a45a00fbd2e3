"""The renderer, against geometry and against what a reader must be able to see."""

import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mimika.face.head import HEADS, load_head
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS
from mimika.motion.visemes import MAIN_VISEMES, face_of
from mimika.render import raster
from mimika.render.shot import Shot
from mimika.render.views import VIEWS


def pictures(shot, *faces):
    return [shot.draw(pose).astype(float) for pose in shot.head.poses(Motion.still(*faces))]


def is_backdrop(picture):
    red, _, blue = picture.T
    return (blue > red + 30).T


def filled(screen, triangles, size, scale=8):
    """The share of each pixel that triangles cover, by Pillow."""
    mask = Image.new("L", (size * scale, size * scale))
    for corners in screen[triangles, :2] * scale - 0.5:
        ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), 255)
    return np.asarray(mask.reduce(scale)) / 255


def draw_flat(screen, triangles, shades, size, parts=0):
    shaded = np.zeros((len(screen), raster.SHADED_COLUMNS), np.float32)
    shaded[:, raster.COLOUR : raster.COLOUR + 4] = np.c_[
        np.outer(shades, [1] * 3), [1] * len(shades)
    ]
    count = len(triangles)
    sheet = raster.Sheet(
        triangles.astype(np.int32), np.full(count, parts, np.uint8), np.ones(count, bool)
    )
    picture = np.zeros((size, size, 3), np.uint8)
    texture = np.full((2, 2, 4), 255, np.uint8)
    raster.draw(screen.astype(np.float32), sheet, shaded, texture, 1.0, picture)
    return picture[..., 0] / 255


@pytest.mark.parametrize("seed", range(8))
def test_a_triangle_covers_the_pixels_that_pillow_fills_with_smooth_edges(seed):
    screen = np.c_[np.random.default_rng(seed).uniform(-20, 84, (3, 2)), [5, 5, 5]]
    triangle = np.array([[0, 1, 2]])
    drawn, truth = draw_flat(screen, triangle, np.ones(3), 64), filled(screen, triangle, 64)
    assert np.abs(drawn - truth).mean() < 0.02
    assert (drawn[truth == 0] == 0).all()
    assert len(np.unique(drawn)) >= 4


def test_the_nearer_of_two_crossing_squares_shows_in_any_order():
    square = np.array([[0, 0], [32, 0], [32, 32], [0, 32]])
    screen = np.vstack([np.c_[square, 10 + square[:, 0]], np.c_[square, 42 - square[:, 0]]])
    triangles = np.array([[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]])
    for order in triangles, triangles[::-1]:
        drawn = draw_flat(screen, order, np.repeat([1, 0], 4), 32)
        assert (drawn[:, :15] == 0).all() and (drawn[:, 17:] > 0.9).all()


@pytest.mark.parametrize("name", HEADS)
def test_the_open_mouth_is_lit_and_no_backdrop_shows_through_it(name):
    shot = Shot(load_head(name), "mouth", 200, 200)
    for picture in pictures(shot, {"jawOpen": 1}, *map(face_of, "aliθ"), EMOTIONS["joy"].face):
        mouth = picture[55:150, 45:155]
        assert not is_backdrop(mouth).any()
        assert (mouth.min(axis=-1) > 190).sum() > 60, "white teeth"
        assert np.percentile(mouth.max(axis=-1), 5) > 35, "nothing is black"


@pytest.mark.parametrize("name", HEADS)
def test_the_main_visemes_differ_from_the_front(name):
    drawn = pictures(Shot(load_head(name), "mouth", 160, 160), *map(face_of, MAIN_VISEMES))
    for (one, a), (other, b) in combinations(zip(MAIN_VISEMES, drawn, strict=True), 2):
        assert (np.abs(a - b).max(axis=-1) > 40).sum() > 300, (one, other)


@pytest.mark.parametrize("view", VIEWS)
def test_only_the_section_and_the_glass_show_the_tongue_behind_shut_lips(view):
    shot = Shot(load_head("woman"), view, 161, 121)
    front, back = pictures(shot, {"tongue_high_front": 1}, {"tongue_low_back": 1})
    changed = (np.abs(front - back).max(axis=-1) > 12).sum()
    assert changed > 100 if view in ("cutaway", "glass") else changed < 5


def test_the_forehead_wrinkles_across_for_raised_brows_and_upright_for_a_frown():
    head = load_head("man")
    blank = io.BytesIO()
    Image.new("L", Image.open(io.BytesIO(head.look.wrinkles)).size, 255).save(blank, "png")
    unwrinkled = replace(head, look=replace(head.look, wrinkles=np.array(blank.getbuffer())))
    faces = {}, EMOTIONS["surprise"].face, {f"lateral_corrugator_{s}": 3 for s in ("left", "right")}
    shots = [Shot(each, "front", 600, 800) for each in (head, unwrinkled)]
    brows = int(shots[0].project(head.rest[[head.points["4.1"]]])[0, 1]) + 20
    rest, raised, knit = (
        (a - b)[:brows, :, 0] for a, b in zip(*(pictures(s, *faces) for s in shots), strict=True)
    )
    assert np.abs(rest).max() <= 2
    for lines, axis in (raised, 0), (knit, 1):
        assert lines.min() < -15
        assert (
            np.square(np.diff(lines, axis=axis)).sum()
            > np.square(np.diff(lines, axis=1 - axis)).sum()
        )


def nearest_shades(screen, triangles, shades, size):
    """Each pixel's mean over its samples of the nearest triangle's shade, by brute force."""
    y, x = np.mgrid[:size, :size]
    places = np.stack(
        np.broadcast_arrays(x[..., None] + raster.SAMPLE_X, y[..., None] + raster.SAMPLE_Y, 1), -1
    )
    nearest, shown = np.zeros((2, size, size, 4))
    for corners, shade in zip(screen[triangles], shades, strict=True):
        shares = places @ np.linalg.inv(np.c_[corners[:, :2], np.ones(3)])
        nearness = np.where((shares > 0).all(axis=-1), shares @ corners[:, 2], 0)
        shown[nearness > nearest] = shade
        nearest = np.maximum(nearest, nearness)
    return shown.mean(axis=-1)


@pytest.mark.parametrize(("seed", "size"), list(enumerate([1, 7, 50, 133, 200])))
def test_a_heap_of_triangles_shows_the_nearest_at_every_sample(seed, size):
    random, count = np.random.default_rng(seed), 60
    centres = random.uniform([0, 0, 200], [size, size, 300], (count, 1, 3))
    reaches = random.choice([2, 10, 60], (count, 1, 1))
    screen = (centres + reaches * random.uniform(-1, 1, (count, 3, 3))).reshape(-1, 3)
    triangles, shades = np.arange(3 * count).reshape(-1, 3), random.uniform(0.1, 1, count)
    drawn = draw_flat(screen, triangles, shades.repeat(3), size, parts=range(count))
    wrong = np.abs(drawn - nearest_shades(screen, triangles, shades, size)) > 1 / 255
    assert wrong.mean() < 0.005, "only samples that lie right on an edge"


@pytest.mark.parametrize("holed", [False, True])
def test_a_texture_is_stretched_as_pillow_stretches_it_and_may_have_holes(holed):
    texture = np.random.default_rng(0).integers(0, 256, (9, 9, 4), np.uint8)
    texture[..., 3] = np.where(np.arange(9) < 4, 0, 255)
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    # Moved so that the first sample of each pixel is where Pillow has its middle.
    moved = square * 64 + [raster.SAMPLE_X[0] - 0.5, raster.SAMPLE_Y[0] - 0.5]
    shaded = np.zeros((4, raster.SHADED_COLUMNS), np.float32)
    shaded[:, raster.COLOUR : raster.COLOUR + 4] = 1
    shaded[:, raster.PLACE : raster.PLACE + 3] = np.c_[square * 8, np.ones(4)]
    halves = np.array([[0, 1, 2], [0, 2, 3]], np.int32)
    sheet = raster.Sheet(halves, np.zeros(2, np.uint8), np.ones(2, bool), holed)
    picture = np.zeros((64, 64, 3), np.uint8)
    raster.draw(np.c_[moved, np.ones(4)].astype(np.float32), sheet, shaded, texture, 1.0, picture)

    stretched = Image.fromarray(texture[..., :3]).resize(
        (64, 64), Image.Resampling.BILINEAR, box=(0.5, 0.5, 8.5, 8.5)
    )
    error = np.abs(picture - np.array(stretched, int))[:-1, :-1]
    assert error[:, 32:].max() <= 2
    assert not picture[:, :24].any() if holed else error.max() <= 2

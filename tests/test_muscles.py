"""Waters' muscles: his own figures, and what they do on our heads."""

import numpy as np
import pytest
from geometry import triangles_of

from mimika.face import muscles
from mimika.face.head import HEADS, load_head
from mimika.face.muscle_shapes import Musculature
from mimika.motion.curves import Motion
from mimika.motion.muscles import MUSCLES, THESIS_NAMES

WATERS_TRAVELS = {
    # Of the skin end and of the vertex that moves most, in his mesh's units.
    "Zygomatic_Major": (0.44, 0.71),
    "Angular_Depressor": (1.73, 2.23),
    "Frontalis_Inner": (0.23, 0.27),
    "Frontalis_Major": (1.52, 1.75),
    "Frontalis_Outer": (0.43, 0.52),
    "Labi_Nasi": (0.42, 0.38),
    "Inner_Labi_Nasi": (0.35, 0.36),
    "Lateral_Corigator": (0.48, 0.37),
    "Secondary_Frontalis": (0.64, 0.71),
}
X, Y, Z = np.eye(3)
ACTIONS = {
    # A feature point on the face's left, and the way that anatomy says it goes.
    "zygomatic_major": ("8.3", X + Y),
    "zygomatic_minor": ("8.5", Y),
    "risorius": ("8.3", X),
    "major_angular_depressor": ("8.3", -Y),
    "minor_angular_depressor": ("8.7", -Y),
    "labi_nasi": ("8.5", Y),
    "inner_labi_nasi": ("9.1", Y),
    "frontalis_inner": ("4.1", Y),
    "frontalis_major": ("4.3", Y),
    "frontalis_outer": ("4.5", Y),
    "secondary_frontalis": ("4.1", Y),
    "lateral_corrugator": ("4.1", -X - Y),
}


@pytest.fixture(params=HEADS)
def head(request):
    return load_head(request.param)


def moves_of(head, channel):
    return head.vertices(Motion.still({channel: MUSCLES[channel]}))[0] - head.rest


@pytest.mark.shared
def test_the_linear_muscle_travels_as_on_waters_mesh(shared):
    folder = shared / "mpeg4" / "files" / "waters"
    half = np.loadtxt(folder / "faceline.dat", skiprows=1)[:256]
    mesh = np.vstack([half, half * [-1, 1, 1]])
    rows = np.reshape((folder / "muscle.dat").read_text().split()[1:], (18, 11))
    for name, *numbers in rows:
        skin_end, fixed_end, (start, finish, angle, _) = np.split(np.array(numbers, float), [3, 6])
        moves = muscles.linear(
            np.vstack([skin_end, mesh]), skin_end, fixed_end, (start, finish), angle
        )
        travel = np.linalg.norm(moves, axis=1)
        expected = WATERS_TRAVELS[name.partition("_")[2]]
        assert (travel[0], travel[1:].max()) == pytest.approx(expected, rel=0.02), name


def test_a_sheet_slides_a_band_along_itself():
    points = np.array([[0, 0, 0], [5, 0, 0], [0, 10, 0], [11, 0, 0], [0, -6, 0], [0, 21, 0]])
    moves = muscles.sheet(points, 0 * Y, 20 * Y, reach=5, half_width=10)
    np.testing.assert_allclose(moves, np.outer([1, 0.5**0.5, 0.5, 0, 0, 0], Y), atol=1e-9)


def test_a_sphincter_draws_in_and_pushes_forward():
    points = np.array([[0, 0, 0], [20, 0, 0], [0, -10, 0], [41, 0, 0]])
    moves = muscles.sphincter(points, 0 * X, np.array([40, 20]), pout=4)
    np.testing.assert_allclose(moves, [[0, 0, 4], [-10, 0, 2], [0, 5, 2], [0, 0, 0]])


def test_each_of_the_25_pulls_as_anatomy_says(head):
    assert len(MUSCLES) == 25
    for name, (point, way) in ACTIONS.items():
        left, right = (moves_of(head, f"{name}_{side}") for side in ("left", "right"))
        move = left[head.points[point]]
        assert move @ way / np.linalg.norm(way) > max(0.5 * np.linalg.norm(move), 1.5), name
        assert np.linalg.norm(right[head.points[point]]) < np.linalg.norm(move), name
    ring = moves_of(head, "orbicularis_oris")
    assert ring[head.points["8.3"], 0] < -5 < 5 < ring[head.points["8.1"], 2]


def test_the_left_of_waters_is_the_viewers(head):
    moves = moves_of(head, THESIS_NAMES["Left_Zygomatic_Major"])
    assert head.rest[np.linalg.norm(moves, axis=1).argmax(), 0] < 0


def test_no_muscle_pulls_across_the_mouth_or_an_eye(head):
    upper, lower, lower_lid = "2.2 2.6", "2.3 2.8", "3.3 3.9"
    across = {"zygomatic_minor": (upper, lower), "labi_nasi": (upper, lower)}
    across |= {"minor_angular_depressor": (lower, upper)}
    across |= {name: ("4.1 4.3 4.5", lower_lid) for name in ACTIONS if ACTIONS[name][0][0] == "4"}
    for name, sides in across.items():
        travel = np.linalg.norm(moves_of(head, f"{name}_left"), axis=1)
        near, far = (max(travel[head.points[point]] for point in side.split()) for side in sides)
        assert far < 0.15 * near, name


def test_muscles_find_their_places_on_a_head_of_another_size_and_origin():
    head = load_head("child")
    skin = triangles_of(head, "skin")
    own, other = (
        Musculature(vertices, skin, head.points).shapes()
        for vertices in (head.rest.astype(float), head.rest * 1.5 + [10, -300, 40])
    )
    assert set(own) == set(MUSCLES)
    for name in MUSCLES:
        np.testing.assert_allclose(other[name], 1.5 * own[name], atol=0.05, err_msg=name)

"""What every head has, and how it moves."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from geometry import slit_gaps, triangles_of, vertices_of
from scipy.sparse.csgraph import connected_components

from mimika.face.head import HEADS, load_head, save_head
from mimika.face.membrane import edge_lengths
from mimika.face.mpeg4 import measure_faps, measure_units
from mimika.motion.curves import Motion

PAIRED = """
    eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint eyeWide jaw mouth mouthSmile
    mouthFrown mouthDimple mouthStretch mouthPress mouthLowerDown mouthUpperUp browDown
    browOuterUp cheekSquint noseSneer
"""
SINGLE = """
    jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower mouthRollUpper
    mouthShrugLower mouthShrugUpper browInnerUp cheekPuff tongueOut
"""
ARKIT = [name + side for name in PAIRED.split() for side in ("Left", "Right")] + SINGLE.split()
POINTS_IN_GROUP = {2: 14, 3: 14, 4: 6, 5: 4, 6: 4, 7: 1, 8: 10, 9: 15, 10: 10, 11: 6}


@pytest.fixture(params=HEADS)
def head(request):
    return load_head(request.param)


def posed(head, **face):
    return head.vertices(Motion.still(face))[0]


def test_no_channel_leaves_the_head_at_rest(head):
    np.testing.assert_allclose(posed(head), head.rest, atol=0.05)
    assert not measure_faps(head, Motion.still({})).round().any()


def test_there_are_28_single_teeth(head):
    teeth = ("upper_teeth", "lower_teeth")
    _, pieces = connected_components(edge_lengths(head.rest, triangles_of(head, *teeth)))
    assert len(set(pieces[vertices_of(head, *teeth)])) == 28


def test_each_of_the_52_arkit_shapes_moves_its_own_side(head):
    assert len(ARKIT) == 52
    moves = head.vertices(Motion.still(*({name: 1} for name in ARKIT))) - head.rest
    for name, move in zip(ARKIT, moves, strict=True):
        travel = np.linalg.norm(move, axis=1)
        assert travel.max() > 0.8, name
        if name.endswith(("Left", "Right")):
            slides = name.removesuffix("Left").removesuffix("Right") in ("jaw", "mouth")
            leftward = move[:, 0].sum() if slides else travel @ head.rest[:, 0]
            assert (leftward > 0) == name.endswith("Left"), name


def test_the_84_feature_points_are_there(head):
    names = [f"{group}.{i + 1}" for group, count in POINTS_IN_GROUP.items() for i in range(count)]
    assert len(names) == 84
    assert set(names) <= set(head.points)
    assert all(step > 0 for step in measure_units(head).values())


@pytest.mark.shared
def test_each_feature_point_is_on_its_side(head, shared):
    with (shared / "mpeg4" / "feature_points.csv").open() as table:
        for row in csv.DictReader(table):
            x = head.rest[head.points[row["id"]], 0]
            side = "left" if x > 2.5 else "right" if x < -2.5 else "centre"
            assert side == row["side"], row


@pytest.mark.shared
def test_faps_follow_the_standard_table(head, shared):
    """A shape that moves one point of the rest mesh gives that point's FAPs, with their signs."""
    face = {"jawOpen": 0.4, "jawLeft": 0.5, "mouthSmileLeft": 1, "browInnerUp": 1, "lips_pout": 1}
    moves = posed(head, **face) - head.rest
    faps, units = measure_faps(head, Motion.still(face))[0], measure_units(head)
    with (shared / "mpeg4" / "faps.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["unit"] in units and row["axis"]]
    for row in rows:
        if row["feature_point"] in head.points and row["name"] != "depress_chin":
            sign, axis = row["axis"]
            move = moves[head.points[row["feature_point"]], "xyz".index(axis)] * int(f"{sign}1")
            assert faps[int(row["number"]) - 1] == pytest.approx(move / units[row["unit"]], abs=1)


def test_the_lower_teeth_ride_rigidly_on_the_jaw_and_take_the_tongue(head):
    lower, upper = (vertices_of(head, f"{side}_teeth")[::40] for side in ("lower", "upper"))
    for opening in 0.2, 0.5, 0.8:
        frame = posed(head, jawOpen=opening)
        drops = (head.rest - frame)[[head.points["9.11"], head.points["6.1"]], 1]
        assert drops.min() > 15 * opening
        before, after = (np.linalg.norm(v[lower] - v[lower[0]], axis=1) for v in (head.rest, frame))
        np.testing.assert_allclose(after, before, atol=0.2)
        np.testing.assert_array_equal(frame[upper], head.rest[upper])


def test_the_velum_opens_the_way_to_the_nose(head):
    velum = vertices_of(head, "velum")
    velum = velum[np.abs(head.rest[velum, 0]) < 1]
    rearmost = [posed(head, velum_open=amount)[velum, 2].min() for amount in (0, 1)]
    assert rearmost[1] - rearmost[0] > 4


def test_a_blink_brings_the_lids_together(head):
    frame = posed(head, eyeBlinkLeft=1)
    left, right = (
        frame[head.points[f"3.{i}"], 1] - frame[head.points[f"3.{i + 2}"], 1] for i in (1, 2)
    )
    assert -0.6 < left <= 0 < 6 < right


def test_the_lips_shut_whatever_else_the_face_does(head):
    values = np.random.default_rng(0).uniform(-2, 1, (20, len(ARKIT))).clip(0)
    motion = Motion(1, tuple(ARKIT), values).plus({"lips_close": 1})
    assert slit_gaps(head, head.vertices(motion)).max() < 0.1


def test_the_head_turns_on_its_neck(head):
    nose, shoulder = head.points["9.3"], head.rest[:, 1].argmin()
    for channel, axis, sign in ("head_pitch", 1, -1), ("head_yaw", 0, 1), ("head_roll", 0, -1):
        moves = head.turned(next(head.poses(Motion.still({channel: 0.2})))) - head.rest
        assert sign * moves[nose, axis] > 3
        assert np.abs(moves[shoulder]).max() < 0.05


def test_a_head_survives_its_file(tmp_path, monkeypatch):
    head = load_head("child")
    save_head(replace(head, rest=head.rest + 1), tmp_path / "child.npz")
    monkeypatch.setattr("mimika.face.head.FOLDER", tmp_path)
    again = load_head.__wrapped__("child")
    face = {"jawOpen": 0.5, "lips_round": 0.7, "tongue_ridge": 1}
    np.testing.assert_allclose(posed(again, **face), posed(head, **face) + 1, atol=1e-3)

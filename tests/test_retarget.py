import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

from mimika.face.head import load_head
from mimika.face.retarget import retarget, solve_bounded
from mimika.motion.curves import Motion


def test_only_keeps_the_wanted_channels():
    kept = Motion.still({"a": 1, "b": 2, "c": 3}).only(lambda name: name != "b")
    assert (kept.channels, kept.values.tolist()) == (("a", "c"), [[1, 3]])


@given(seed=st.integers(0, 1000), count=st.integers(1, 25), likeness=st.floats(0, 20))
def test_the_solver_agrees_with_scipy(seed, count, likeness):
    random = np.random.default_rng(seed)
    shapes = random.normal(size=(40, count)) + likeness * random.normal(size=(40, 1))
    wanted = random.normal(size=(4, 40)) * 5
    low, high = -random.random((4, count)), random.random((4, count))
    fitted = solve_bounded(shapes.T @ shapes, wanted @ shapes, low, high)
    for row, goal, *bounds in zip(fitted, wanted, low, high, strict=True):
        assert row == pytest.approx(lsq_linear(shapes, goal, bounds, "bvls", 1e-14).x, abs=1e-6)


def test_a_mixture_of_faces_is_found_again():
    head = load_head("woman")
    faces = [{"jawOpen": 0.8}, {"lips_round": 1.0}, {"risorius_left": 1.0, "risorius_right": 1.0}]
    amounts = np.array([[0, 0, 0], [0.5, 0.6, 0], [0.2, 0, 0.9]])
    table = Motion.still(*faces)
    motion = Motion(25, table.channels, (amounts @ table.values).astype(np.float32))
    skin = np.unique(head.triangles[head.part("skin")])
    assert retarget(head, motion, faces, vertices=skin) == pytest.approx(amounts, abs=0.03)

"""The two-layer lip muscle against its paper, and the shapes that it gives a head."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import trapezoid

from mimika.face.head import HEADS, load_head
from mimika.face.lips import Catenary, Slab, sphincter
from mimika.motion.curves import Motion

REST = Catenary.at_rest(half_width=24.616, height=15.177)
TABLE_1 = [
    # contraction, the corner's x and y, and a
    (0, 24.616, 0, 22.208),
    (1.890, 23.671, 1.324, 17.532),
    (4.190, 22.521, 2.727, 16.465),
    (5.938, 21.647, 3.722, 14.667),
    (7.782, 20.725, 4.711, 13.674),
    (12.408, 18.412, 6.925, 10.764),
]


def volume(slab):
    """The slab's thickness over its ruled surface, integrated on a fine grid."""
    along, down = np.linspace(0, 1, 400), np.linspace(0, 1, 50)
    hinge, edge = slab.hinge(along), slab.outer_edge(along)
    surface = hinge + down[:, None, None] * (edge - hinge)
    patches = np.linalg.norm(np.cross(*np.gradient(surface, down, along, axis=(0, 1))), axis=-1)
    return trapezoid(trapezoid(patches, along), down) * slab.thickness


@pytest.mark.parametrize(("contraction", "x", "y", "a"), TABLE_1)
def test_table_1_follows_from_the_rest_shape(contraction, x, y, a):
    edge = REST.contracted(contraction)
    assert np.hypot(edge.half_width - x, edge.corner_depth - y) < 0.25
    assert edge.a == pytest.approx(a, abs=2)
    rest, contracted = (Slab(REST, 17.0, 10.0, amount) for amount in (0, contraction))
    assert volume(contracted) == pytest.approx(volume(rest), rel=0.02)


@given(st.floats(15, 35), st.floats(0.3, 0.8), st.floats(0.01, 0.5))
def test_any_lip_keeps_its_length_and_bulges_as_it_contracts(half_width, depth, effort):
    rest = Catenary.at_rest(half_width, depth * half_width)
    edge = rest.contracted(effort * half_width)

    def length(curve):
        across = np.linspace(0, curve.half_width, 500)
        return np.hypot(np.diff(across), np.diff(curve.depth(across))).sum()

    assert length(edge) == pytest.approx(length(rest), rel=1e-4)
    assert edge.height > rest.height


def test_the_inner_edge_goes_from_85_to_68_percent_of_the_outer():
    middle = np.zeros(1)
    for contraction, share in (0, 0.85), (12.408, 0.68):
        slab = Slab(REST, 17.0, 10.0, contraction)
        inner, outer = slab.inner_edge(middle)[0, 1], slab.outer_edge(middle)[0, 1]
        assert inner / outer == pytest.approx(share)


def test_the_sphincter_draws_in_along_radii_and_spares_what_is_outside():
    points = np.array([[15.0, 0], [0, -10], [30, 0], [25, 25]])
    moves = sphincter(points, np.array([30.0, 20.0]), 0.5)
    halfway = -0.5 * np.cos(np.pi / 4)
    np.testing.assert_allclose(moves, points * [[halfway], [halfway], [0], [0]], atol=1e-9)


def measure(head, face):
    """The mouth's width, how far forward each lip is, and the height of each lip's red."""
    frame = head.vertices(Motion.still(face))[0]
    at = {name: frame[vertex] for name, vertex in head.points.items()}
    red = [at["8.1"][1] - at["2.2"][1], at["2.3"][1] - at["8.2"][1]]
    return at["8.3"][0] - at["8.4"][0], np.array([at["2.2"][2], at["2.3"][2]]), np.array(red)


@pytest.mark.parametrize("name", HEADS)
def test_both_lips_round_pout_and_press_in_proportion_to_the_mouth(name):
    head = load_head(name)
    width, forward, red = measure(head, {})
    rounded, pouted, spread, pressed = (
        measure(head, {f"lips_{shape}": 1}) for shape in ("round", "pout", "spread", "press")
    )
    assert 0.55 < rounded[0] / width < 0.7
    assert rounded[0] < pouted[0] < width < spread[0] / 1.15
    assert (rounded[1] > forward + 0.04 * width).all()
    assert (pouted[1] > forward + 0.04 * width).all()
    assert (pouted[2] > red).all(), "the red turns out"
    assert (pressed[2] < 0.85 * red).all(), "the red turns in"

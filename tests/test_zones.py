"""Pozsgay's experiments, on a sheet."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimika.face.faults import folds, tears, waviness
from mimika.face.zones import Zone, cut, edge_graph, edges_of, limit_softly
from tools.make_zone_figure import HALF_MOUTH, RADIUS, lower_lip, opened, pulled, sheet


def spacings(rest, posed):
    """Between the vertices of the column that is pulled, over what they were."""
    column = rest[:, 0] == 0
    return np.diff(posed[column, 1]) / np.diff(rest[column, 1])


@pytest.mark.parametrize(
    ("share", "folded", "stretched"), [(0.6, False, False), (0.8, True, False), (1.0, True, True)]
)
def test_the_sheet_holds_at_60_percent_and_folds_beyond(share, folded, stretched):
    rest, posed, triangles = pulled(share)
    # The steepest slope of a raised cosine is pi / 2 over its radius.
    assert spacings(rest, posed).min() == pytest.approx(1 - share * np.pi / 2, abs=0.01)
    assert folds(rest[triangles], posed[triangles]).any() == folded
    assert tears(5 * rest[triangles], 5 * posed[triangles]).any() == stretched


@pytest.mark.parametrize("share", [0.8, 1, 50, -50])
def test_a_limited_point_never_folds_the_sheet(share):
    rest, posed, _ = pulled(share, limited=True)
    assert spacings(rest, posed).min() > 0
    assert np.abs(posed - rest).max() > 0.6 * RADIUS


@given(st.floats(-1e6, 1e6), st.floats(0, 10))
def test_the_limit_is_exact_within_its_bounds_and_never_jumps(value, step):
    near, far = limit_softly(np.array([value, value + step]), -3.0, 6.0)
    assert -1e-9 <= far - near <= step + 1e-9
    assert near == value or not -3 <= value <= 6


def test_small_zones_make_the_lip_a_wave_and_long_ones_an_arc():
    def drop(zone):
        rest, posed, _ = opened(zone)
        lip = lower_lip(rest)
        upper = np.setdiff1d(np.flatnonzero(rest[:, 1] >= 0), lip)
        assert np.array_equal(posed[upper], rest[upper])
        return rest[lip, 0], -posed[lip, 1]

    x, wave = drop(Zone.of(9))
    assert np.count_nonzero(np.diff(np.sign(np.diff(wave[wave > 0]))) < 0) == 3
    assert waviness(x, wave) > 0.25
    for zone in (Zone.of(70, 20, 20), Zone.of(70, 70, 10, 36, 16, 16)):
        x, arc = drop(zone)
        assert arc == pytest.approx(9 * (1 - (x / HALF_MOUTH) ** 2), abs=0.3)
        assert waviness(x, arc) < 0.02


def test_an_egg_reaches_its_own_radius_each_way():
    zone = Zone.of(10, 20, 30, 40, 50, 60)
    half_way = np.array([[5, 0, 0], [-10, 0, 0], [0, 15, 0], [0, -20, 0], [0, 0, 25], [0, 0, -30]])
    places = np.vstack([[0, 0, 0], half_way, 2 * half_way])
    assert zone.weights(places, 0, None) == pytest.approx([1] + [0.5] * 6 + [0] * 6, abs=1e-6)


def test_distance_along_edges_goes_round_a_slit():
    rest, triangles = sheet(slit=True)
    middle = lower_lip(rest)[HALF_MOUTH - 1]
    edges = edge_graph(rest, edges_of(triangles))
    straight, walked = (Zone.of(20, along_edges=e).weights(rest, middle, edges) for e in (0, 1))
    above, under = rest[:, 1] > 0, (rest[:, 0] == 0) & (rest[:, 1] < 0)
    assert straight[above].max() > 0.9
    assert not walked[above].any()
    assert walked[under] == pytest.approx(straight[under], abs=0.01)


def test_a_lips_edge_that_is_a_mesh_of_its_own_keeps_its_side():
    rest, triangles = sheet(slit=True)
    middles = rest[triangles].mean(axis=1)
    strip = (np.abs(middles[:, 0]) < HALF_MOUTH) & (np.abs(middles[:, 1] + 1) < 1)
    triangles[strip] += len(rest)
    rest, line = np.vstack([rest, rest]), np.array([[-HALF_MOUTH, 0, 0], [HALF_MOUTH, 0, 0]])
    sides = cut(rest, edge_graph(rest, edges_of(triangles)), line, shut=True)
    assert np.all(sides[triangles[strip & (np.abs(middles[:, 0]) < 10)]] < -0.7)

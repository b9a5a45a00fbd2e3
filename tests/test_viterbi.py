from itertools import combinations_with_replacement
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

TOOL = Path(__file__).parents[1] / "tools" / "acoustic" / "viterbi.py"
best_edges = run_path(str(TOOL))["best_edges"]

ENTRIES = st.tuples(st.integers(0, 2), st.integers(1, 3), st.booleans())


def total(scores, entries, edges):
    """The score of one way to cut the frames, straight from the definition."""
    result = 0.0
    for (sound, least, optional), start, end in zip(entries, edges, edges[1:], strict=False):
        if end - start < least and not (optional and end == start):
            return -np.inf
        result += scores[start:end, sound].sum()
    return result


@given(st.lists(ENTRIES, min_size=1, max_size=4), st.integers(0, 9), st.integers(0, 999))
def test_no_way_of_cutting_scores_better(entries, frames, seed):
    scores = np.random.default_rng(seed).normal(size=(frames, 3))
    row, shortest, optional = zip(*entries, strict=True)
    edges, found = best_edges(scores, row, shortest=shortest, optional=optional)
    cuts = combinations_with_replacement(range(frames + 1), len(row) - 1)
    assert found == pytest.approx(max(total(scores, entries, (0, *cut, frames)) for cut in cuts))
    if found > -np.inf:
        assert (edges[0], edges[-1]) == (0, frames)
        assert total(scores, entries, edges) == pytest.approx(found)


def test_a_pause_is_taken_only_where_it_is_heard():
    scores = np.log(np.eye(3)[[1, 1, 0, 0, 0, 2, 2, 1]] + 0.01)
    pauses = [False, True, False, True, False]
    edges, _ = best_edges(scores, [1, 0, 2, 0, 1], shortest=[1] * 5, optional=pauses)
    assert edges.tolist() == [0, 2, 5, 7, 7, 8]

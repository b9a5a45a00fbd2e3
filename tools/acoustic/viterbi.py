"""The best way to lay a known row of sounds over the frames of a recording."""

from collections.abc import Sequence

import numpy as np

from mimika.arrays import Floats, Integers


def best_edges(
    scores: Floats, row: Sequence[int], *, shortest: Sequence[int], optional: Sequence[bool]
) -> tuple[Integers, float]:
    """Cut the frames into one stretch for each entry of `row`, so that the scores add up best.

    `scores` is (frames, classes), finite, and `row` lists classes. Entry `i` lasts `shortest[i]`
    frames or more, or none at all if `optional[i]`. Returns the (len(row) + 1,) edges of the
    stretches, from 0 to `frames`, and their total, which is -inf if the row does not fit.

    Time and memory go as frames times entries, so give it a sentence and not an hour.
    """
    frames = len(scores)
    running = np.zeros((scores.shape[1], frames + 1))
    np.cumsum(scores.T, axis=1, dtype=float, out=running[:, 1:])

    # best[i, t] is the best total of the first i entries over the first t frames. A stretch from s
    # to t adds running[t] - running[s], so the best s for every t is one running maximum.
    best = np.full((len(row) + 1, frames + 1), -np.inf)
    best[0, 0] = 0
    for i, (sound, least) in enumerate(zip(row, shortest, strict=True)):
        starts = np.maximum.accumulate(best[i] - running[sound])
        best[i + 1, least:] = starts[: max(frames + 1 - least, 0)] + running[sound, least:]
        if optional[i]:
            np.maximum(best[i + 1], best[i], out=best[i + 1])

    edges = np.full(len(row) + 1, frames)
    if best[-1, -1] > -np.inf:
        for i in reversed(range(len(row))):
            end = edges[i + 1]
            if optional[i] and best[i + 1, end] == best[i, end]:
                edges[i] = end
            else:
                edges[i] = (best[i] - running[row[i]])[: end - shortest[i] + 1].argmax()
    return edges, float(best[-1, -1])

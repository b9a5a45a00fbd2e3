"""Coarticulation by dominance functions, after Cohen and Massaro (1993).

At each moment a channel is the mean of all segments' targets, weighted by their dominance. A
segment's dominance is flat while it lasts, and falls exponentially on both sides.
"""

import numpy as np

from mimika.arrays import Floats


def blend(
    edges: Floats, targets: Floats, strengths: Floats, times: Floats, *, before: float, after: float
) -> Floats:
    """Give (channels, frames) values at `times`, in time linear in segments and frames.

    `edges` (n + 1,) are the segments' bounds in seconds, `targets` (channels, n) are at least 0,
    and `strengths` (n,) are above 0. Dominance falls by a factor of e in `before` seconds ahead of
    a segment, and in `after` seconds behind it.
    """
    own = np.vstack([targets * strengths, strengths])
    past = _carried(own, edges, after)
    future = _carried(own[:, ::-1], -edges[::-1], before)[:, ::-1]
    now = np.searchsorted(edges[1:-1], times, side="right")
    since = np.exp((edges[now] - times) / after).astype(np.float32)
    until = np.exp((times - edges[now + 1]) / before).astype(np.float32)
    own, past, future = (part.astype(np.float32).take(now, axis=1) for part in (own, past, future))
    total = own + past * since + future * until
    blended: Floats = total[:-1] / total[-1]
    return blended


def _carried(weights: Floats, edges: Floats, fade: float) -> Floats:
    """What is left of all earlier segments' (rows, n) weights at the start of each segment."""
    carried = np.zeros_like(weights)
    clock = edges[1:-1] / fade
    with np.errstate(divide="ignore"):  # in logarithms, since exp(clock) would overflow
        running = np.logaddexp.accumulate(np.log(weights[:, :-1]) + clock, axis=1)
    carried[:, 1:] = np.exp(running - clock)
    return carried

"""Say a motion in another vocabulary, by bounded least squares over a head's shapes.

A vocabulary is any list of faces: muscles, blendshapes, visemes or emotions.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers, Mask, smoothstep
from mimika.face.head import Head, shape_rows
from mimika.motion import channels
from mimika.motion.curves import Motion
from mimika.motion.gestures import Face
from mimika.motion.layers import GRAMMAR
from mimika.motion.stills import KEY

BLOCK = 2000
"""Frames are solved this many at a time, which bounds the memory."""
EFFORT = 0.1
"""Millimetres of mean error that are worth a whole face: rivals then do not pull in vain."""
SLIT_SHARE = 0.5
"""How much the opening of the lips counts, beside all the vertices together. It is what is read."""
ROUNDS = 2
"""Shapes are not quite linear, so the fit is posed, and what it missed is fitted again."""
SHUT = (1.0, 0.5)
"""Millimetres between the lips at which they begin to count as shut, and are wholly so."""

SPEECH = (
    channels.JAW,
    *channels.LIPS,
    *channels.LIP_CONTACTS,
    *channels.TONGUE_BODY,
    *channels.TONGUE_TIP,
    channels.VELUM,
)
INERT = (*channels.CUES, *channels.HEAD_TURN, GRAMMAR, KEY)
"""The channels that change no shape."""

_BOLD_PIVOTS, _MAX_PIVOTS = 12, 500
_FEW_ROWS = 100
_SLACK = 1e-9


def retarget(
    head: Head,
    motion: Motion,
    faces: Sequence[Face],
    *,
    vertices: Integers,
    least: Floats | float = 0.0,
    most: Floats | float = 1.0,
    rounds: int = ROUNDS,
) -> Floats:
    """The (frames, faces) amounts of `faces` whose sum looks most like each frame of `motion`.

    Args:
        vertices: the part of the head that is to match.
        least, most: bounds of the amounts, broadcast to (frames, faces).
    """
    table = Motion.still(*faces)

    def weights_of(amounts: Floats) -> Floats:
        return head.weights(replace(table, values=(amounts @ table.values).astype(np.float32)))

    # Only products of shapes are needed, so no frame's vertices are ever posed.
    seen = _seen(head, vertices)
    rest = weights_of(np.zeros((1, len(faces))))
    steps = weights_of(np.eye(len(faces))) - rest
    onto = seen.T @ (seen @ steps.T)
    overlaps = steps @ onto
    gram = overlaps + EFFORT**2 * np.eye(len(faces))

    amounts = np.zeros((len(motion), len(faces)))
    low, high = (np.broadcast_to(bound, amounts.shape) for bound in (least, most))
    for start in range(0, len(motion), BLOCK):
        span = slice(start, start + BLOCK)
        wanted = head.weights(replace(motion, values=motion.values[span]))
        fitted = solve_bounded(gram, (wanted - rest) @ onto, low[span], high[span])
        for _ in range(rounds - 1):
            pulls = (wanted - weights_of(fitted)) @ onto + fitted @ overlaps
            fitted = solve_bounded(gram, pulls, low[span], high[span], fitted)
        amounts[span] = fitted
    return amounts


def face_vertices(head: Head, *more: str) -> Integers:
    """The skin in front of the ears, the lower teeth, which show the jaw, and `more` parts."""
    vertices = np.unique(head.triangles[head.part("skin", "lower_teeth", *more)])
    return np.compress(head.rest[vertices, 2] > head.rest[head.points["10.9"], 2], vertices)


def shut(head: Head, motion: Motion) -> Floats:
    """For each frame, 1 where the lips meet all along, and 0 where they are seen to be apart."""
    slit = np.concatenate([head.upper_slit, head.lower_slit])
    upper, lower = np.split(head.vertices(motion, slit)[..., 1], 2, axis=1)
    return smoothstep(*SHUT, (upper - lower).max(axis=1))


def _seen(head: Head, vertices: Integers) -> sparse.csr_array:
    """What each shape does to the things that count, scaled so that squares sum to a mean."""

    def moves(subset: Integers) -> sparse.csc_array:
        shapes = head.shapes[shape_rows(subset)].astype(float)
        return sparse.csc_array(shapes / math.sqrt(max(len(subset), 1)))

    watched = np.isin(head.upper_slit, vertices)
    opening = moves(head.upper_slit[watched]) - moves(head.lower_slit[watched])
    return sparse.csr_array(sparse.vstack([moves(vertices), np.sqrt(SLIT_SHARE) * opening]))


def solve_bounded(
    gram: Floats, pulls: Floats, low: Floats, high: Floats, guess: Floats | None = None
) -> Floats:
    """For each of n rows, the x between `low` and `high` that minimises |A x - b|.

    `gram` is the (k, k) positive definite AᵀA, `pulls` the (n, k) rows Aᵀb, and the bounds are
    (n, k). This is block principal pivoting: guess which values lie at a bound, solve for the
    others, and correct the guess. All rows go together, where scipy would take them in turn.
    A good `guess` of the answers only saves time.
    """
    if guess is None and len(pulls) > _FEW_ROWS:  # Rows are frames, and like their neighbours.
        guess = solve_bounded(gram, pulls[::2], low[::2], high[::2]).repeat(2, axis=0)[: len(pulls)]
    fitted = np.zeros(pulls.shape)
    side = np.full(pulls.shape, -1)  # -1 at the lower bound, 1 at the upper, and 0 free
    if guess is not None:
        side[(guess > low) & (low < high)] = 0
        side[(guess >= high) & (low < high)] = 1
    rows = np.arange(len(pulls))
    for pivot in range(_MAX_PIVOTS):
        at, least, most = side[rows], low[rows], high[rows]
        free = at == 0
        held = np.where(free, 0, np.where(at < 0, least, most))
        fitted[rows] = x = held + _solve_free(gram, pulls[rows] - held @ gram, free)

        beyond = np.sign(x - np.clip(x, least - _SLACK, most + _SLACK))
        drawn_in = (at * (x @ gram - pulls[rows]) > _SLACK) & (least < most)
        wrong = np.where(free, beyond != 0, drawn_in)
        if pivot >= _BOLD_PIVOTS:  # Changing only the first wrong guess cannot go round in circles.
            wrong &= wrong.cumsum(axis=1) == 1
        side[rows] = np.where(wrong, beyond, at)
        rows = rows[wrong.any(axis=1)]
        if not len(rows):
            break
    return np.clip(fitted, low, high)


def _solve_free(gram: Floats, pulls: Floats, free: Mask) -> Floats:
    """Solve each row for its free values alone. Rows with as many of them go together."""
    solved = np.zeros(pulls.shape)
    counts = free.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)[:, None]
        columns = np.nonzero(free[rows[:, 0]])[1].reshape(-1, count)
        systems = gram[columns[:, :, None], columns[:, None]]
        solved[rows, columns] = np.linalg.solve(systems, pulls[rows, columns, None])[..., 0]
    return solved

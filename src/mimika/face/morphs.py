"""A head's motion as plain morph targets, for players that know nothing but weights.

Each channel that the motion uses is a target of its name, and its weight is the channel's curve.
What their sum misses (the arc of the jaw, the contacts of lips and tongue) is packed by principal
components into a few correctives, which belong to this motion alone.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers
from mimika.face.head import Head, shape_rows
from mimika.face.retarget import INERT
from mimika.motion.curves import Motion

CORRECTIVE = "corrective_"
CLOSING = "lips_close"
"""Always a target, so that a reader can tell these channels from ARKit's, which share names."""
TOLERANCE = 0.05
"""Millimetres that the correctives which are left out may come to."""
NEGLIGIBLE = 0.002
"""Millimetres. A smaller move of a vertex is none."""
_RANK = 1e-9  # the smallest eigenvalue that counts, as a share of the largest


@dataclass(frozen=True, eq=False)
class Morphs:
    """Some n vertices of a head, and the k targets that move them."""

    rest: Floats
    """(n, 3)"""
    names: list[str]
    moves: Floats
    """(k, n, 3)"""
    weights: Floats
    """(frames, k)"""


class Baker:
    """Makes the `Morphs` of any part of one head in one motion."""

    def __init__(self, head: Head, motion: Motion) -> None:
        self._head = head
        self._curves = curves = motion.plus({CLOSING: 0}).only(
            lambda name: name == CLOSING or (name not in INERT and bool(motion[name].any())),
        )
        # Each channel is posed alone at its fullest, where a straight line best stands for it.
        peaks = curves.values[np.abs(curves.values).argmax(axis=0), range(len(curves.channels))]
        peaks = np.where(np.abs(peaks) < NEGLIGIBLE, 1, peaks)
        alone = np.vstack([np.zeros_like(peaks), np.diag(peaks)])
        posed = head.weights(Motion(1.0, curves.channels, alone))
        self._neutral, self._steps = posed[0], (posed[1:] - posed[0]) / peaks[:, None]
        self._missed = head.weights(motion) - self._neutral - curves.values @ self._steps
        self._worst = np.abs(self._missed).max(axis=0)

    def morphs(self, vertices: Integers) -> Morphs:
        head = self._head
        shapes = sparse.csc_array(head.shapes[shape_rows(vertices)])
        moves, weights = [(shapes @ self._steps.T).T], [self._curves.values]
        reach = abs(shapes).max(axis=0).toarray().ravel()
        wrong = np.flatnonzero(self._worst * reach > NEGLIGIBLE)
        # Shapes of contact are narrow. Kept from the wide ones, they give narrow correctives.
        for columns in np.split(wrong, [np.searchsorted(wrong, len(head.drivers))]):
            if len(columns):
                directions, amounts = _principal(shapes[:, columns], self._missed[:, columns])
                moves.append(directions)
                weights.append(amounts)

        amounts = np.hstack(weights, dtype=np.float32)
        stacked = np.vstack(moves, dtype=np.float32).reshape(-1, len(vertices), 3)
        fullest = np.maximum(np.abs(amounts).max(axis=0), 1)[:, None]
        stacked[np.einsum("knc,knc->kn", stacked, stacked) < (NEGLIGIBLE / fullest) ** 2] = 0
        count = len(stacked) - len(self._curves.channels)
        names = [*self._curves.channels, *(f"{CORRECTIVE}{i + 1}" for i in range(count))]
        rest = head.rest[vertices] + (shapes @ self._neutral).reshape(-1, 3)
        return Morphs(rest, names, stacked, amounts)


def _principal(shapes: sparse.csc_array, weights: Floats) -> tuple[Floats, Floats]:
    """Fewer (k, 3 n) shapes, with (frames, k) weights from -1 to 1, that give the same sum."""
    shapes = shapes.astype(float)
    sizes, axes = np.linalg.eigh((shapes.T @ shapes).toarray())
    real = sizes > _RANK * sizes[-1]
    sizes, axes = np.sqrt(sizes[real]), axes[:, real]
    # In these units, the distance between two rows of weights is that between their faces.
    even = weights @ (axes * sizes).astype(np.float32)
    components = np.linalg.eigh((even.T @ even).astype(float))[1]  # the least first
    amounts = even @ components.astype(np.float32)
    peaks = np.abs(amounts).max(axis=0)
    directions = (shapes @ (axes / sizes @ components * peaks)).T
    kept = np.flatnonzero(np.cumsum(np.abs(directions).max(axis=1) ** 2) > TOLERANCE**2)[::-1]
    kept = kept[peaks[kept] > 0]
    return directions[kept], amounts[:, kept] / peaks[kept]

"""Find a person's face at rest, in a video that nobody posed for.

It is the face that is most often there, among those that hold still and look like an ordinary
face at rest. People differ smoothly and symmetrically, and that tells a build from an expression.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.ndimage import maximum_filter1d
from scipy.special import softmax

from mimika.arrays import Floats
from mimika.vision.ordinary import REST, Look, looks, ordinary
from mimika.vision.points import POINTS, gap

SHUT = 0.4
"""Millimetres that the tracker leaves between lips that touch."""

# How people's points differ from the ordinary: by so many millimetres, over so many.
_BUILD = ((5.0, 50.0), (1.3, 14.0))
_LOPSIDED = (1.0, 30.0)
_OWN = 0.8  # and each point by itself
# And in the height of the brows, and of the upper lids.
_SET = {("4.1", "4.2", "4.3", "4.4", "4.5", "4.6"): 2.5, ("3.1", "3.2"): 1.0}
_PASSING = {"viseme": 0.1, "eyes": 0.25}  # the share of these that a face at rest may show
_STIR = 25.0  # millimetres a second at which the lips are no longer still
_PAUSE = 5  # frames around a face in which they must be so
# Student's t, so that a face which is far from every look is not taken for the least distant one.
_FREEDOM = 24
# A close match settles which look it is, but many frames must share in the face, or it trembles.
_CLOSE_MISS, _USUAL_MISS = 1.0, 8.0
_AT_REST = 4.0  # squared standard deviations within which a frame shows the neutral face
_SURE = 3.5  # nats by which an emotion that never leaves must explain a video better than rest
_MOST_FRAMES = 20_000


class Neutral(NamedTuple):
    shape: Floats
    turn: Floats
    """Pitch, yaw and roll."""
    held: str | None = None
    """The emotion that had to be taken off, since the face was never without it."""


def find_neutral(shapes: Floats, turns: Floats, times: Floats, *, at_rest: bool = False) -> Neutral:
    """The neutral face among shapes, each with its turn and its time.

    Args:
        at_rest: the user says that these show no expression.
    """
    speed = np.abs(np.gradient(gap(shapes), times)) if len(times) > 1 else np.zeros(1)
    stir = 2 * np.log1p((maximum_filter1d(speed, _PAUSE) / _STIR) ** 2)
    some = slice(None, None, len(times) // _MOST_FRAMES + 1)
    shapes, turns, stir = shapes[some], turns[some], stir[some]
    whitened = _whitened(shapes)

    def likelihoods(name: str, look: Look, usual: float = _CLOSE_MISS) -> Floats:
        """Of each frame, in nats, if it shows this look."""
        misses = whitened - _whitened(look.shape[None])
        oddness = _FREEDOM / 2 * np.log1p((misses**2).sum(axis=1) / usual)
        nats: Floats = -oddness - stir - _SURE * (name != REST)
        return nats

    kinds = ["rest"] if at_rest else ["rest", "emotion", "spoken emotion"]
    guesses = [guess for kind in kinds for guess in looks(kind).items()]
    name, look = max(guesses, key=lambda guess: np.logaddexp.reduce(likelihoods(*guess)))
    weights = softmax(likelihoods(name, look, _USUAL_MISS))
    shape = _middle(shapes, weights) - (look.shape - ordinary())
    # Some people rest with their lips apart, but in MPEG-4's neutral face they touch.
    opened = looks("viseme")["а"].shape - ordinary()
    shape -= opened * (gap(shape) - SHUT) / gap(opened)
    nearest = ((whitened - _whitened(shape[None])) ** 2).sum(axis=1).min()
    held = name if name != REST and nearest > _AT_REST else None
    return Neutral(shape, _middle(turns, weights) - look.turn, held)


def _middle(values: Floats, weights: Floats) -> Floats:
    """The weighted mean of the middle half: as firm as a median, and it does not jump."""
    shares = np.linspace(0.25, 0.75, 11)
    quantiles = np.quantile(values, shares, axis=0, weights=weights, method="inverted_cdf")
    mean: Floats = quantiles.mean(axis=0)
    return mean


def _whitened(shapes: Floats) -> Floats:
    """How far (n, points, 3) shapes are from the ordinary, in standard deviations among people."""
    return _flat(shapes) @ _whitener()


def _flat(shapes: Floats) -> Floats:
    """Every x, and then every y."""
    return (shapes - ordinary())[:, : len(POINTS), :2].mT.reshape(len(shapes), -1)


@cache
def _whitener() -> Floats:
    places = ordinary()[: len(POINTS), :2]

    def together(size: float, reach: float, others: Floats) -> Floats:
        shared: Floats = size**2 * np.exp(-((places[:, None] - others) ** 2).sum(-1) / reach**2 / 2)
        return shared

    direct, mirrored = (
        sum(together(*part, places * (side, 1)) for part in _BUILD) for side in (1, -1)
    )
    own = together(*_LOPSIDED, places) + _OWN**2 * np.eye(len(places))
    sets = np.array([[size * (name in names) for name in POINTS] for names, size in _SET.items()])
    across, up = (direct - mirrored) / 2 + own, (direct + mirrored) / 2 + own + sets.T @ sets
    passing = np.vstack(
        [
            share * _flat(np.array([look.shape for look in looks(kind).values()]))
            for kind, share in _PASSING.items()
        ]
    )
    return np.linalg.cholesky(np.linalg.inv(block_diag(across, up) + passing.T @ passing))

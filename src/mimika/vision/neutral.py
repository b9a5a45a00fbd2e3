"""Find a person's face at rest, in a video that nobody posed for.

It is the face that is most often there, among those that hold still and look like an ordinary
face at rest. People differ smoothly and symmetrically, and that tells a build from an expression.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.ndimage import maximum_filter1d
from scipy.special import softmax

from mimika.arrays import Floats
from mimika.motion.channels import HEAD_TURN, JAW
from mimika.motion.expressions import BASE_EMOTIONS
from mimika.motion.gestures import both_sides
from mimika.motion.markers import MARKERS
from mimika.vision.points import AT, POINTS, REST, gap, moves_of, ordinary

SHUT = 0.4
"""Millimetres that the tracker leaves between lips that touch."""
HELD = BASE_EMOTIONS | {name: each.face for name, each in MARKERS.items() if not each.swing}
"""The expressions that a face may keep from start to end."""

# How people's points differ from the ordinary: by so many millimetres, over so many.
_BUILD = ((5.0, 50.0), (1.3, 14.0))
_LOPSIDED = (1.0, 30.0)
_OWN = 0.8  # and each point by itself
_PASSING = (
    # What a face may be doing even at rest.
    {JAW: 0.12},
    {"lips_round": 0.15},
    {"upper_lip_raise": 0.2, "lower_lip_drop": 0.2},
    both_sides(eyeBlink=0.08),
    both_sides(eyeLookDown=0.2),
    {"eyeLookOutLeft": 0.3, "eyeLookInRight": 0.3},
)
_STIR = 25.0  # millimetres a second at which the lips are no longer still
_PAUSE = 7  # frames around a face in which they must be so
_SURE = 5.0  # nats by which a held expression must explain a video better than rest does
_STRENGTHS = (0.7, 1.0)
_MOST_FRAMES = 20_000


class Neutral(NamedTuple):
    shape: Floats
    turn: Floats
    """Pitch, yaw and roll."""
    held: str | None = None
    """The expression that had to be taken off, since the face was never without it."""


def find_neutral(shapes: Floats, turns: Floats, times: Floats, *, at_rest: bool = False) -> Neutral:
    """The neutral face among shapes, each with its turn and its time.

    Args:
        at_rest: the user says that these show no expression.
    """
    speed = np.abs(np.gradient(gap(shapes), times)) if len(times) > 1 else np.zeros(1)
    stir = np.log1p((maximum_filter1d(speed, _PAUSE) / _STIR) ** 2) * 2
    shapes, turns, stir = (
        each[:: len(times) // _MOST_FRAMES + 1] for each in (shapes, turns, stir)
    )
    departures = _whitened(shapes - ordinary())

    def change(name: str, strength: float) -> Floats:
        return strength * (ordinary(name) - ordinary())

    def likelihoods(name: str, strength: float) -> Floats:
        """Of each frame, in nats, if it shows an expression."""
        misses = departures - _whitened(change(name, strength)[None])
        nats: Floats = -(misses**2).sum(axis=1) / 2 - stir - _SURE * (name != REST)
        return nats

    guesses = [(REST, 0.0), *product([] if at_rest else HELD, _STRENGTHS)]
    name, strength = max(guesses, key=lambda guess: np.logaddexp.reduce(likelihoods(*guess)))
    weights = softmax(likelihoods(name, strength))
    shape = _middle(shapes, weights) - change(name, strength)
    tilt = np.array([HELD.get(name, {}).get(channel, 0) for channel in HEAD_TURN])
    jaw = moves_of([{JAW: 0.2}])[0]
    return Neutral(
        shape - jaw * (gap(shape) - SHUT) / gap(jaw),
        _middle(turns, weights) - strength * tilt,
        None if name == REST else name,
    )


def _middle(values: Floats, weights: Floats) -> Floats:
    """The weighted mean of the middle half: as firm as a median, and it does not jump."""
    shares = np.linspace(0.25, 0.75, 11)
    quantiles = np.quantile(values, shares, axis=0, weights=weights, method="inverted_cdf")
    mean: Floats = quantiles.mean(axis=0)
    return mean


def _whitened(moves: Floats) -> Floats:
    """(n, points, 3) changes of shape as rows, in standard deviations among people at rest."""
    return _flat(moves) @ _whitener()


def _flat(moves: Floats) -> Floats:
    return moves[:, : len(AT), :2].mT.reshape(len(moves), -1)


@cache
def _whitener() -> Floats:
    places = ordinary()[: len(POINTS), :2]

    def together(size: float, reach: float, others: Floats) -> Floats:
        shared: Floats = size**2 * np.exp(-((places[:, None] - others) ** 2).sum(-1) / reach**2 / 2)
        return shared

    direct, mirrored = (
        sum(together(*part, places * (side, 1)) for part in _BUILD) for side in (1, -1)
    )
    rest = together(*_LOPSIDED, places) + _OWN**2 * np.eye(len(places))
    passing = _flat(moves_of(_PASSING))
    spread = block_diag((direct - mirrored) / 2 + rest, (direct + mirrored) / 2 + rest)
    return np.linalg.cholesky(np.linalg.inv(spread + passing.T @ passing))

"""How channels become the weights of shapes.

A shape's weight is a product of ramps. One ramp gives an ordinary morph. Ramps that peak in turn
give the in-betweens of a motion that is not linear, such as the jaw's turn. Two ramps give a shape
that depends on two things at once, such as a tongue that holds its contact while the jaw drops.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats
from mimika.motion.channels import JAW, TONGUE_BODY, TONGUE_TIP
from mimika.motion.curves import Motion

ROOM_FOR_THE_TONGUE = ((0.0, 0.4), (0.0, 0.32))
"""As the tongue comes out this far, the jaw opens at least this far."""


class Ramp(NamedTuple):
    """A piecewise linear function of the sum of some channels, level beyond its ends."""

    channels: tuple[str, ...]
    knots: tuple[float, ...] = (0.0, 1.0)
    weights: tuple[float, ...] = (0.0, 1.0)


Driver = tuple[Ramp, ...]


def in_between(channel: str, knots: Sequence[float], peak: float) -> Ramp:
    """The ramp that is 1 when the channel is at `peak`, and 0 at its other knots."""
    return Ramp((channel,), tuple(knots), tuple(float(knot == peak) for knot in knots))


def drive(drivers: Sequence[Driver], motion: Motion) -> Floats:
    """The (frames, shapes) weights that a motion gives to shapes with these drivers."""
    curves = _within_reach(motion)
    rest = np.zeros(len(motion), np.float32)

    @cache
    def follow(ramp: Ramp) -> Floats:
        total = sum((curves.get(channel, rest) for channel in ramp.channels), rest)
        return np.interp(total, ramp.knots, ramp.weights)

    weights = np.ones((len(drivers), len(motion)), np.float32)
    for row, driver in zip(weights, drivers, strict=True):
        for ramp in driver:
            row *= follow(ramp)
    return weights.T


def _within_reach(motion: Motion) -> dict[str, Floats]:
    """The curves, with rival postures held to a total of 1, so that none overshoots."""
    curves = {channel: motion[channel] for channel in motion.channels}
    for rivals in (TONGUE_BODY, TONGUE_TIP):
        shares = np.clip([motion[channel] for channel in rivals], 0, 1)
        curves.update(zip(rivals, shares / np.maximum(shares.sum(axis=0), 1), strict=True))
    if "tongueOut" in curves:
        curves[JAW] = np.maximum(motion[JAW], np.interp(curves["tongueOut"], *ROOM_FOR_THE_TONGUE))
    curves["lip_bite"] = lip_contacts(motion)[1]
    return curves


def lip_contacts(motion: Motion) -> tuple[Floats, Floats]:
    """How far the lips close, and how far the lower one goes to the teeth. Closing wins."""
    close = np.clip(motion["lips_close"], 0, 1)
    return close, np.clip(motion["lip_bite"], 0, 1 - close)

"""Channels that a user sets by name, to a number or a curve."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mimika.arrays import Floats
from mimika.errors import MimikaError, nearest
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion
from mimika.motion.muscles import MUSCLES, THESIS_NAMES

Setting = ArrayLike | Mapping[float, float]
"""A number, values that are spread evenly over all frames, or values by their time in seconds."""

FURTHEST_TURN = 0.8
"""Radians, which is about as far as a person turns the head in talking."""

# In jawLeft and mouthLeft, the last word is a direction and not a side.
_SIDED = re.compile(r"(?!(?:jaw|mouth)[LR][a-z]+$)(\w+?)(?:_left|_right|Left|Right)")
_RANGES = {name: (0.0, most) for name, most in MUSCLES.items()} | dict.fromkeys(
    HEAD_TURN, (-FURTHEST_TURN, FURTHEST_TURN)
)


class Curve(NamedTuple):
    """Straight between its values, and level before the first and after the last."""

    values: Floats
    times: Floats | None
    """Seconds. None spreads the values from the first frame to the last."""


def read_settings(settings: Mapping[str, Setting], known: Collection[str]) -> dict[str, Curve]:
    """The curve of each channel. An unknown name or a bad value raises `MimikaError`."""
    if not isinstance(settings, Mapping):
        raise MimikaError('give the channels by name, as in {"zygomatic_major": 0.8}')
    return {
        channel: _curve(name, setting, _RANGES.get(channel, (0.0, 1.0)))
        for name, setting in settings.items()
        for channel in _channels(str(name), known)
    }


def posed(motion: Motion, curves: Mapping[str, Curve]) -> Motion:
    """The motion with these curves in place of its own."""
    if not curves:
        return motion
    times = motion.times
    result = motion.plus(dict.fromkeys(curves, 0.0))
    for channel, (values, keys) in curves.items():
        spread = np.linspace(0, times.max(initial=0), len(values))
        result[channel][:] = np.interp(times, spread if keys is None else keys, values)
    return result


def _channels(name: str, known: Collection[str]) -> Collection[str]:
    """The channel of a name, or the two of a name that leaves out the side."""
    names = {channel: [channel] for channel in sorted(known)}
    names |= {theirs: [ours] for theirs, ours in THESIS_NAMES.items()}
    for channel in sorted(known):
        if pair := _SIDED.fullmatch(channel):
            names.setdefault(pair[1], []).append(channel)
    if name not in names:
        hint = nearest(name, names)
        raise MimikaError(f"unknown channel or muscle {name[:40]!r}: did you mean {hint}?")
    return names[name]


def _curve(name: str, setting: Setting, limits: tuple[float, float]) -> Curve:
    forms = f"{name} takes a number, a list of numbers, or a dict from seconds to numbers"
    try:
        if isinstance(setting, Mapping):
            times, values = np.array(sorted(setting.items()), float).T
        else:
            times, values = None, np.array(setting, float, ndmin=1)
    except (TypeError, ValueError):
        raise MimikaError(forms) from None
    if values.ndim != 1 or not values.size:
        raise MimikaError(forms)
    if times is not None and not np.all(np.isfinite(times) & (times >= 0)):
        raise MimikaError(f"the times of {name} must be 0 seconds or more")
    low, high = limits
    # In single precision, so that a motion's own curve at its limit is within it.
    outside = ~((np.float32(low) <= np.float32(values)) & (np.float32(values) <= np.float32(high)))
    if outside.any():
        raise MimikaError(f"{name} must be from {low:g} to {high:g}, not {values[outside][0]:g}")
    return Curve(values, times)

"""A small network over a window of named curves, and its training in numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mimika.arrays import Floats, Integers

HIDDEN = 128
EPOCHS = 20
_FEWEST_STEPS, _MOST_STEPS, _BATCH = 300, 20_000, 256
_RATE, _DECAY = 3e-3, 0.1
_MOMENTA = (0.9, 0.99)
_DROPOUT = 0.2
_LEAST_SPREAD = 0.1  # so that a sound which was hardly heard is not magnified
_BLOCK = 5000


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """One hidden layer of rectified units."""

    inputs: tuple[str, ...]
    taps: Integers
    """The frames that it reads, counted from the one that it answers for."""
    first: Floats
    """(taps x inputs + 1, hidden). The last row is the bias."""
    second: Floats
    """(hidden + 1, outputs)."""

    def __call__(self, table: Floats) -> Floats:
        """The (frames, outputs) answers to (frames, inputs) curves, which are level at the ends."""
        answers = np.zeros((len(table), self.second.shape[1]), np.float32)
        for start in range(0, len(table), _BLOCK):
            frames = np.arange(start, min(start + _BLOCK, len(table)))
            rows = _windows(table, frames, self.taps)
            answers[frames] = _biased(np.maximum(rows @ self.first, 0)) @ self.second
        return answers


def tabulate(curves: Mapping[str, Floats], names: Sequence[str], frames: int) -> Floats:
    """(frames, names). A curve that is missing or short is 0."""
    table = np.zeros((frames, len(names)), np.float32)
    for column, name in zip(table.T, names, strict=True):
        curve = curves.get(name, column)[:frames]
        column[: len(curve)] = curve
    return table


def learn(
    inputs: Sequence[str], taps: Integers, table: Floats, frames: Integers, wanted: Floats
) -> Network:
    """Fit (frames, outputs) answers at some frames of a table, by AdamW. It is repeatable."""
    random = np.random.default_rng(0)
    mean, spread = table.mean(axis=0), np.maximum(table.std(axis=0), _LEAST_SPREAD)
    table = (table - mean) / spread
    # Halfway to equal weights: the first component would otherwise be all that counts.
    sizes = np.sqrt(wanted.std(axis=0) * wanted.std(axis=0).max()) + 1e-6
    wanted = (wanted / sizes).astype(np.float32)
    shapes = ((len(taps) * len(inputs) + 1, HIDDEN), (HIDDEN + 1, wanted.shape[1]))
    layers = [(random.normal(size=s) / np.sqrt(4 * s[0])).astype(np.float32) for s in shapes]
    moments = [np.zeros((2, *shape), np.float32) for shape in shapes]

    def dropped(values: Floats) -> Floats:
        kept = random.random(values.shape, np.float32) > _DROPOUT
        return values * kept / np.float32(1 - _DROPOUT)

    steps = int(np.clip(EPOCHS * len(frames) / _BATCH, _FEWEST_STEPS, _MOST_STEPS))
    for step in range(steps):
        batch = random.integers(len(frames), size=_BATCH)
        rows = _biased(dropped(_windows(table, frames[batch], taps)[:, :-1]))
        sums = rows @ layers[0]
        gates = dropped((sums > 0).astype(np.float32))
        hidden = _biased(sums * gates)
        errors = (hidden @ layers[1] - wanted[batch]) / _BATCH
        slopes = (rows.T @ (errors @ layers[1][:-1].T * gates), hidden.T @ errors)
        rate = _RATE * min(10 * (step + 1) / steps, 1 - step / steps)
        for layer, moment, slope in zip(layers, moments, slopes, strict=True):
            moment[0] += (1 - _MOMENTA[0]) * (slope - moment[0])
            moment[1] += (1 - _MOMENTA[1]) * (slope**2 - moment[1])
            layer -= rate * (moment[0] / (np.sqrt(moment[1]) + 1e-8) + _DECAY * layer)

    first, second = layers
    first[:-1] /= np.tile(spread, len(taps))[:, None]
    first[-1] -= np.tile(mean, len(taps)) @ first[:-1]
    return Network(tuple(inputs), taps, first, (second * sizes).astype(np.float32))


def _windows(table: Floats, frames: Integers, taps: Integers) -> Floats:
    return _biased(
        table[np.clip(frames[:, None] + taps, 0, len(table) - 1)].reshape(len(frames), -1)
    )


def _biased(rows: Floats) -> Floats:
    return np.concatenate([rows, np.ones((len(rows), 1), np.float32)], axis=1)

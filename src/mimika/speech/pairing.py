"""Roughly where each written sound lies among the sounds that were heard.

Two rows of classes are compared as two genes are, in a band that follows the best match so far. So
the work grows linearly, and whole passages may be missing from either row.
"""

from functools import cache

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.speech.classes import CLASSES, likeness

AHEAD, BEHIND = 3000, 600
"""The band, in written sounds. About four minutes of text that nobody says can be passed over."""

_HEARD_RIGHT, _HEARD_ALIKE = 0.35, 0.35  # how often; the other times, a sound is heard as anything
_CHANCE = 0.6  # nats off every pair, since any two texts of one language are somewhat alike
_SLIP = 1.5  # nats for one sound that only one row has
_LEAP = 12.0  # nats for leaving the match, for any number of sounds in either row
_RELUCTANCE = 0.1  # nats a sound, so that the band keeps to the first of passages that repeat
_BLOCK = 256  # heard sounds for which the band stays in place


@cache
def _odds() -> Floats:
    """(heard, written): the log odds that the one is the other, against chance."""
    count = len(CLASSES)
    alike = _HEARD_RIGHT * np.eye(count) + _HEARD_ALIKE * likeness().T
    odds: Floats = np.log(alike * count + 1 - _HEARD_RIGHT - _HEARD_ALIKE) - _CHANCE
    return odds.astype(np.float32)


def pair_up(written: Integers, heard: Integers) -> Integers:
    """(pairs, 2) indices into the two rows of classes, rising in both."""
    # A cell's column is the number of written sounds that are used up. It has two totals: that of
    # the best path which is following the match, and that of the best which is leaping.
    totals = np.full((2, len(written) + 1), -np.inf, np.float32)
    totals[:, 0] = 0, -_LEAP / 2
    odds = _odds()[:, np.append(0, written)]
    blocks, low = [], 0
    for first in range(0, len(heard), _BLOCK):
        band = slice(low, low + BEHIND + AHEAD + _BLOCK)
        np.maximum.accumulate(totals[1, band], out=totals[1, band])
        blocks.append((first, band, totals[:, band].copy()))
        totals[:, band] = _fill(totals[:, band], odds[heard[first : first + _BLOCK], band])[-1]
        reached = totals[:, band].max(axis=0)
        lead = int(np.argmax(reached - _RELUCTANCE * np.arange(len(reached))))
        low += max(lead - BEHIND, 0)

    # Only each block's first row was kept, so the way back fills the blocks again, as far as the
    # path reaches.
    pairs: list[tuple[int, int]] = []
    leaping, column = divmod(int(totals.argmax()), totals.shape[1])
    for first, band, top in reversed(blocks):
        gains = odds[heard[first : first + _BLOCK], band.start : column + 1]
        table = _fill(top[:, : gains.shape[1]], gains)
        leaping, column, found = _trace(table, leaping, gains)
        pairs += [(band.start + at - 1, first + row) for row, at in found]
        column += band.start
    return np.array(pairs[::-1], int).reshape(-1, 2)


def _fill(top: Floats, gains: Floats) -> Floats:
    """The (rows + 1, 2, columns) totals below a first row, for (rows, columns) gains of a pair."""
    table = np.empty((len(gains) + 1, *top.shape), np.float32)
    table[0] = top
    for (following, leaping), (follows, leaps), gain in zip(table, table[1:], gains, strict=False):
        slipped = following - _SLIP
        follows[0] = -np.inf
        np.maximum(following[:-1], leaping[:-1], out=follows[1:])
        np.maximum(follows[2:], slipped[:-2], out=follows[2:])  # a written sound was not heard
        np.maximum(follows + gain, slipped, out=follows)  # a heard sound was not written
        np.maximum(leaping, np.maximum.accumulate(follows) - _LEAP, out=leaps)
    return table


def _trace(table: Floats, leaping: int, gains: Floats) -> tuple[int, int, list[tuple[int, int]]]:
    """Walk from a table's last cell to its first row: the state and column there, and the pairs."""
    pairs, column = [], table.shape[2] - 1
    for row in reversed(range(len(gains))):
        (following, leapt), (follows, leaps) = table[row], table[row + 1]
        if leaping:
            if leaps[column] == leapt[column]:
                continue
            leaping, column = 0, int(follows[: column + 1].argmax())
        if follows[column] == following[column] - _SLIP:
            continue
        pairs.append((row, column))
        ways = following[column - 1], leapt[column - 1], following[max(column - 2, 0)] - _SLIP
        leaping, step = ((0, 1), (1, 1), (0, 2))[ways.index(max(ways))]
        column -= step
    return leaping, column, pairs

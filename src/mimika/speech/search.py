"""The Viterbi search that finds when each word of a transcript is said, if it is.

Each word is kept to a window, so that time and memory grow linearly. Between words the path may
pause, or go astray: pass over words that are not said, and over speech that is not written.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.speech.acoustic import REST

SHORTEST_PAUSE = 6
"""Frames. A shorter silence is part of a stop."""

# What it costs to go astray, in nats: at all, for each sound passed over, and for each frame of
# speech. An accent or careless speech must cost less.
ASTRAY, UNSAID_SOUND, UNWRITTEN_FRAME = 28.0, 3.0, 2.0
_CERTAINTY = 100  # how many times dearer it is where the transcript is known to be right

_DIRECT, _PAUSING, _STRAYING = range(3)  # the ways from one word to the next


class Row(NamedTuple):
    """The classes of a word's sounds, and the fewest frames of each."""

    classes: list[int]
    shortest: list[int]


class Span(NamedTuple):
    """One word that is said, with the edges of its sounds; or a stretch astray, with its two."""

    words: range
    edges: list[int]
    said: bool

    @property
    def frames(self) -> int:
        return self.edges[-1] - self.edges[0]


class _After(NamedTuple):
    """The best totals of paths that have just said a word, or passed it, at frames from `first`."""

    first: int
    said: Floats
    passed: Floats


def search(rows: Sequence[Row], windows: Integers, scores: Floats, *, doubt: bool) -> list[Span]:
    """The best path, for (frames, classes) scores whose best in each frame is 0.

    `windows` (words, 2) holds the first and last frame at which each word may have an edge. Both
    columns rise. Without `doubt`, the path strays only where the words cannot fit.
    """
    return list(_Search(rows, windows, scores, 1 if doubt else _CERTAINTY).trace())[::-1]


class _Search:
    def __init__(self, rows: Sequence[Row], windows: Integers, scores: Floats, dear: int) -> None:
        self.rows, self.scores, self.leaving = rows, scores, ASTRAY * dear
        self.paused = _running(scores[:, REST])
        self.strayed = _running(np.maximum(scores[:, REST], -UNWRITTEN_FRAME * dear))
        # The start counts as a word that ends anywhere in the silence before the speech.
        self.afters = [_After(0, self.paused, np.full_like(self.paused, -np.inf))]
        for row, (first, last) in zip(rows, windows.tolist(), strict=True):
            ways = self._ways(self.afters[-1], first, last)
            said, _ = self._say(row, first, ways.max(axis=0))
            passed = ways[_STRAYING] - UNSAID_SOUND * dear * len(row.classes)
            self.afters.append(_After(first, said, passed))

    def _ways(self, after: _After, first: int, last: int) -> Floats:
        """The (3, frames) totals with which each way from `after` reaches `first` to `last`."""
        frames = slice(after.first, last + 1)
        ways = np.full((3, last + 1 - after.first), -np.inf)
        said, passed = after.said[: ways.shape[1]], after.passed[: ways.shape[1]]
        ways[_DIRECT, : len(said)] = said
        ways[_STRAYING, : len(said)] = np.maximum(said - self.leaving, passed)
        ways[_PAUSING] = _hold(ways[_DIRECT], self.paused[frames], SHORTEST_PAUSE)
        ways[_STRAYING] = _hold(ways[_STRAYING], self.strayed[frames], 0)
        return ways[:, first - after.first :]

    def _say(self, row: Row, first: int, totals: Floats) -> tuple[Floats, list[Floats]]:
        """The totals after a word, and what each frame is worth as the start of each sound."""
        sounds = _running(self.scores[first : first + len(totals) - 1, row.classes].T)
        starts = []
        for running, shortest in zip(sounds, row.shortest, strict=True):
            starts.append(totals - running)
            totals = _hold(totals, running, shortest)
        return totals, starts

    def trace(self) -> Iterator[Span]:
        """The spans of the best path, from the last to the first."""
        word, frame = len(self.rows), len(self.scores)
        while True:
            way = self._ways(self.afters[word], frame, frame).argmax()
            if way == _STRAYING:
                next_word, end = word, frame
                word, frame = self._left(word, frame)
                yield Span(range(word, next_word), [frame, end], said=False)
            elif way == _PAUSING:
                frame = _best_start(*self.afters[word][:2], self.paused, frame - SHORTEST_PAUSE)
            if not word:
                return
            first, row = self.afters[word].first, self.rows[word - 1]
            ways = self._ways(self.afters[word - 1], first, frame)
            _, starts = self._say(row, first, ways.max(axis=0))
            edges = [frame]
            for worth, shortest in zip(starts[::-1], row.shortest[::-1], strict=True):
                edges.append(first + int(worth[: edges[-1] - first - shortest + 1].argmax()))
            word, frame = word - 1, edges[-1]
            yield Span(range(word, word + 1), edges[::-1], said=True)

    def _left(self, word: int, frame: int) -> tuple[int, int]:
        """After how many words, and at which frame, a path that is astray left the transcript."""
        while True:
            first, said, passed = self.afters[word]
            left = said[: frame + 1 - first] - self.leaving
            frame = _best_start(first, np.maximum(left, passed[: len(left)]), self.strayed, frame)
            if left[frame - first] >= passed[frame - first]:
                return word, frame
            word -= 1


def _running(scores: Floats) -> Floats:
    """Running totals along the last axis, which start with 0."""
    totals = np.zeros((*scores.shape[:-1], scores.shape[-1] + 1))
    np.cumsum(scores, axis=-1, dtype=float, out=totals[..., 1:])
    return totals


def _hold(totals: Floats, running: Floats, shortest: int) -> Floats:
    """The best totals after one more stretch, of `shortest` frames or more.

    A stretch from s to t adds running[t] - running[s], so the best s is a running maximum.
    """
    held = np.full(len(totals), -np.inf)
    count = max(len(totals) - shortest, 0)
    held[shortest:] = np.maximum.accumulate(totals - running)[:count] + running[shortest:]
    return held


def _best_start(first: int, totals: Floats, running: Floats, latest: int) -> int:
    """The frame, up to `latest`, at which a stretch that `_hold` added began."""
    totals = totals[: latest + 1 - first]
    return first + int((totals - running[first : first + len(totals)]).argmax())

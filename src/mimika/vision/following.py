"""Follow one face through a video, in constant working memory."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import cycle, starmap

from mimika.errors import MimikaError
from mimika.formats.pictures import Picture
from mimika.vision.finder import Finder, Sighting, Square

THREADS = 2
"""So many frames are looked at together. It is fixed, so that no result depends on the machine."""
SEARCH_EVERY = 0.3
"""Seconds between searches of the whole picture for a face that is missing."""


class Follower:
    """Keeps to one face. When that is lost, none that was seen beside it takes its place.

    Args:
        face: which one, counted from the left where that many are first seen. By default, the
            largest.
    """

    def __init__(self, face: int | None = None) -> None:
        if face is not None and not (isinstance(face, int) and face >= 1):
            raise MimikaError(f"faces are counted from the left, from 1: there is no face {face!r}")
        self.most_faces = 0
        """The most that any search has found."""
        self._wanted = face
        self._searcher, *self._finders = (Finder() for _ in range(1 + THREADS))
        self._square: Square | None = None
        self._others: list[Square] = []
        self._searched = -math.inf

    def follow(self, pictures: Iterable[Picture]) -> Iterator[tuple[float, Sighting | None]]:
        """The time of each picture, and the face in it."""
        pending: deque[tuple[Picture, Future[Sighting | None] | None]] = deque()
        with ThreadPoolExecutor(THREADS) as pool:
            for picture, finder in zip(pictures, cycle(self._finders)):
                while pending and (len(pending) == THREADS or not self._square):
                    yield self._settle(*pending.popleft())
                work = self._square and pool.submit(finder.look, picture.pixels, self._square)
                pending.append((picture, work))
            yield from starmap(self._settle, pending)

    def _settle(
        self, picture: Picture, work: Future[Sighting | None] | None
    ) -> tuple[float, Sighting | None]:
        """Take the face that was seen at the last place, or else search for it."""
        face = work.result() if work else None
        face = face and self._nearest([face])
        if not face and picture.time >= self._searched + SEARCH_EVERY:
            self._searched = picture.time
            faces = self._searcher.faces(picture.pixels)
            self.most_faces = max(self.most_faces, len(faces))
            if face := self._choose(faces):
                self._others = [o.square for o in faces if o is not face] or self._others
        if face:
            self._square = face.square
        return picture.time, face

    def _choose(self, faces: list[Sighting]) -> Sighting | None:
        if self._square is None:
            if self._wanted:
                return faces[self._wanted - 1] if len(faces) >= self._wanted else None
            return max(faces, key=lambda face: face.square.side, default=None)
        return self._nearest(faces)

    def _nearest(self, faces: list[Sighting]) -> Sighting | None:
        """The nearest to the last place, of those that are not nearer to a neighbour's."""
        assert self._square

        def distance(face: Sighting, square: Square = self._square) -> float:
            return abs(face.square.centre - square.centre)

        own = (f for f in faces if all(distance(f) < distance(f, other) for other in self._others))
        return min(own, key=distance, default=None)

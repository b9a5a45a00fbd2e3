"""Whole frames: views side by side, with cues, their legend above and captions below."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
from PIL import Image, ImageOps

from mimika.arrays import Floats, Integers, Pixels
from mimika.face.head import Head, Pose
from mimika.motion.curves import Motion
from mimika.render.captions import Captions
from mimika.render.cues import cue_levels, draw_cues
from mimika.render.fonts import NIGHT
from mimika.render.shot import Shot
from mimika.render.signs import draw_legend
from mimika.render.views import SOURCE

LEGEND_SHARE = 0.06
"""Of the frame's shorter side."""
GUTTER_SHARE = 0.005

Box = tuple[slice, slice]
"""Rows and columns of a frame."""


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """All that one frame shows."""

    time: float
    pose: Pose
    cues: Floats
    caption: Pixels | None
    source: Pixels | None = None


class Film:
    """Draws frames of one (width, height). Take `moments` in one thread, and `draw` in any.

    For the view `SOURCE`, `source` gives a video's pictures at some rising times.
    """

    def __init__(
        self,
        head: Head,
        views: Sequence[str],
        size: tuple[int, int],
        *,
        captions: Captions | None = None,
        cues: bool = False,
        lang: str = "en",
        source: Callable[[Floats], Iterator[Pixels]] | None = None,
    ) -> None:
        self._head, self._captions, self._cues = head, captions, cues
        self._source = source if SOURCE in views else None
        width, height = size
        top = round(LEGEND_SHARE * min(size)) if cues else 0
        self._bottom = height - (captions.height if captions else 0)
        self._ground = np.full((height, width, 3), NIGHT, np.uint8)
        if cues:
            self._ground[:top] = np.asarray(draw_legend(width, top, lang))
        self._panels = [
            (
                None if view == SOURCE else Shot(head, view, *_size((rows, columns))),
                (rows, columns),
            )
            for view, (rows, columns) in zip(
                views, grid(len(views), width, top, self._bottom), strict=True
            )
        ]

    def moments(self, motion: Motion, *, frames: Integers | None = None) -> Iterator[Moment]:
        """Lazily, for every frame of `motion`, or for the given ones."""
        times = (np.arange(len(motion)) if frames is None else frames) / motion.fps
        if frames is not None:
            motion = replace(motion, values=motion.values[frames])
        cues = cue_levels(motion)
        filmed = self._source(times) if self._source else repeat(None)
        for time, pose, levels in zip(times, self._head.poses(motion), cues, strict=True):
            caption = self._captions.band(time) if self._captions else None
            yield Moment(time, pose, levels, caption, next(filmed))

    def draw(self, moment: Moment) -> Pixels:
        """One (height, width, 3) frame."""
        pictures = [self._picture(shot, box, moment) for shot, box in self._panels]
        if pictures[0].shape == self._ground.shape:
            return pictures[0]
        frame = self._ground.copy()
        for picture, (_, box) in zip(pictures, self._panels, strict=True):
            frame[box] = picture
        if moment.caption is not None:
            frame[self._bottom :] = moment.caption
        return frame

    def _picture(self, shot: Shot | None, box: Box, moment: Moment) -> Pixels:
        if shot is None:  # whole, since a signer's hands are at its edges
            assert moment.source is not None
            return np.array(ImageOps.pad(Image.fromarray(moment.source), _size(box), color=NIGHT))
        picture = shot.draw(moment.pose)
        if self._cues:
            draw_cues(picture, shot, moment.pose, moment.cues, moment.time)
        return picture


def _size(box: Box) -> tuple[int, int]:
    rows, columns = box
    return columns.stop - columns.start, rows.stop - rows.start


def grid(count: int, width: int, top: int, bottom: int) -> list[Box]:
    """Share the rows from `top` to `bottom` among panels, so that a head is as large as can be."""
    height = bottom - top
    rows = max(range(1, count + 1), key=lambda n: min(height / n, width / math.ceil(count / n)))
    gutter = int(GUTTER_SHARE * min(width, height))
    return [
        (band, column)
        for band, row in zip(
            _share(top, bottom, rows, gutter), np.array_split(range(count), rows), strict=True
        )
        for column in _share(0, width, len(row), gutter)
    ]


def _share(start: int, stop: int, parts: int, gutter: int) -> list[slice]:
    edges = np.linspace(start, stop + gutter, parts + 1).astype(int).tolist()
    return [slice(edges[i], edges[i + 1] - gutter) for i in range(parts)]

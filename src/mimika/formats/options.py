"""What can be asked of an output, and within which limits."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from mimika.errors import MimikaError
from mimika.face.head import HEADS
from mimika.formats.heads import find_head
from mimika.motion.acting import Span
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS, Emotion
from mimika.motion.key_poses import KeyPose
from mimika.motion.resampling import resample
from mimika.render.views import SOURCE, VIEWS
from mimika.speech.timeline import Speech

Size = tuple[int, int]

DEFAULT_HEAD = HEADS[0]
DEFAULT_FPS = 30.0
SIDES = (16, 4096)
RATES = (1, 240)
SPEEDS = (0.25, 2)
FOR_OUTPUT = ("head", "view", "size", "fps", "speed", "cues", "captions")
"""The keywords of `check_options`."""


@dataclass(frozen=True, slots=True)
class Options:
    """The checked options of `Animation.save`. None leaves the choice to the format."""

    head: str
    views: tuple[str, ...]
    size: Size | None
    fps: float | None
    speed: float
    cues: bool
    captions: bool


class Layers(NamedTuple):
    """A motion taken apart into what the editor can change."""

    base: Motion
    spans: tuple[Span, ...] = ()
    emotion: Emotion = EMOTIONS["neutral"]
    poses: tuple[KeyPose, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    """An animation at its final speed, as a format receives it."""

    motion: Motion
    speech: Speech
    lang: str
    options: Options
    source: Path | None = None
    sound_file: Path | None = None
    """A file with the same sound, for formats that name one."""
    layers: Layers | None = None
    """None where they would not give all of `motion`."""

    def frames(self, *, usual_fps: float = DEFAULT_FPS, max_fps: float = RATES[1]) -> Motion:
        """The motion at the rate that was asked for, or else at the format's usual one."""
        return resample(self.motion, min(self.options.fps or usual_fps, max_fps))


def check_options(
    *,
    head: str | os.PathLike[str],
    view: str | Sequence[str] = "front",
    size: str | Size | None = None,
    fps: float | None = None,
    speed: float = 1.0,
    cues: bool = False,
    captions: bool = False,
) -> Options:
    """Read options as people give them, and refuse those that are out of range."""
    found, views = find_head(head), _views(view)
    if not found.sections and (
        inner := [name for name in VIEWS if name in views and VIEWS[name].x_ray]
    ):
        others = ", ".join(name for name in VIEWS if not VIEWS[name].x_ray)
        raise MimikaError(f"only Mimika's heads have the view {inner[0]}: choose from {others}")
    return Options(
        head=os.fspath(head),
        views=views,
        size=None if size is None else _size(size),
        fps=None if fps is None else _number("fps", fps, RATES),
        speed=_number("speed", speed, SPEEDS),
        cues=cues,
        captions=captions,
    )


def _views(view: str | Sequence[str]) -> tuple[str, ...]:
    names = view.split(",") if isinstance(view, str) else view
    views = tuple(dict.fromkeys(name.strip().lower() for name in names))
    for name in views or ("",):
        if name not in (*VIEWS, SOURCE):
            raise MimikaError(f"unknown view {name!r}: choose from {', '.join(VIEWS)}")
    return views


def _size(size: str | Size) -> Size:
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise MimikaError(f"size must be a width and a height in pixels, as in 1280x720: {size!r}")
    width, height = map(int, match.groups())
    _number("the width", width, SIDES)
    _number("the height", height, SIDES)
    return width, height


def _number(name: str, value: object, limits: tuple[float, float]) -> float:
    low, high = limits
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise MimikaError(f"{name} must be from {low} to {high}, not {value!r}")
    return float(value)

"""What a file gives to animate."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from mimika.errors import MimikaError
from mimika.formats.options import RATES
from mimika.motion.acting import Span
from mimika.motion.curves import Motion
from mimika.motion.emotions import Emotion
from mimika.motion.gestures import Gesture
from mimika.motion.key_poses import KeyPose
from mimika.speech.timeline import Speech

MAX_SCRIPT_SECONDS = 3600
"""Of a MACRO or a SiGML file. Real ones last seconds."""
MAX_SECONDS = 6 * 3600
"""Of any other file."""
MAX_FRAMES = 1_000_000
"""Of a file of weights or cues: over four hours at 60 frames a second."""
NOTE = re.compile(r"#+(?:\s|\w[^\W\dA-Z])")
"""How a comment starts in a table. A spreadsheet's #DIV/0! is none."""


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    speech: Speech
    motion: Motion | None = None
    """The file's own curves. None where the phones are to be articulated."""
    gestures: tuple[Gesture, ...] = ()
    unplayed: str = ""
    """One line on what was left out, if anything was."""
    alive: bool = False
    """Whether the motion has its own blinks and head movement, and so is given no more."""
    lang: str = "en"
    head: str | None = None
    """The head that the file was made for."""
    spans: tuple[Span, ...] = ()
    emotion: Emotion | None = None
    poses: tuple[KeyPose, ...] = ()


def silence(motion: Motion) -> Speech:
    """The speech of a file that holds only curves."""
    return Speech((), (), motion.duration)


def check_script_fps(fps: float) -> None:
    if not (isinstance(fps, Real) and RATES[0] <= fps <= RATES[1]):
        raise MimikaError(f"script_fps must be from {RATES[0]} to {RATES[1]}, not {fps!r}")


@contextmanager
def naming(place: Path | str, joint: str = ", ") -> Iterator[None]:
    """Put a file's name before the line that a fault names."""
    try:
        yield
    except MimikaError as error:
        raise MimikaError(f"{place}{joint}{error}") from None


def at_line(line: int) -> AbstractContextManager[None]:
    """Put a line before a fault."""
    return naming(f"line {line}", ": ")

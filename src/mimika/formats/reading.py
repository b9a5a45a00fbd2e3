"""What a file gives to animate."""

from dataclasses import dataclass

from mimika.motion.curves import Motion
from mimika.motion.gestures import Gesture
from mimika.speech.timeline import Speech

MAX_SCRIPT_SECONDS = 3600
"""Of a MACRO or a SiGML file. Real ones last seconds."""


class UnplayedWarning(UserWarning):
    """What a file asks for that a head cannot do. The message is one line."""


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    speech: Speech
    motion: Motion | None = None
    """The file's own curves. None where the phones are to be articulated."""
    gestures: tuple[Gesture, ...] = ()
    unplayed: str = ""
    """One line on what was left out, if anything was."""

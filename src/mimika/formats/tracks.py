"""What the files of blendshape and viseme weights share, whether CSV or JSON."""

from collections.abc import Callable, Sequence

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.face.head import load_head
from mimika.face.vocabularies import ARKIT, OCULUS, VRM, play, translate
from mimika.formats.heads import built_in
from mimika.formats.options import Take
from mimika.formats.reading import MAX_FRAMES, MAX_SECONDS, Reading, silence
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion
from mimika.motion.stills import FIDGETS

FURTHEST = 3.2
"""Of any value. Trackers overshoot 1 a little, and an angle may be half a turn."""
MAX_NAMES = 1000
_MAX_NAMED = 20  # in one warning


def plain(name: str) -> str:
    """A name without the case, separators and prefix in which programs differ."""
    return "".join(filter(str.isalnum, name.lower())).removeprefix("blendshapes")


_CHANNELS = {plain(name): name for name in (*ARKIT, *OCULUS, *VRM, *HEAD_TURN)} | {
    "visemeih": "viseme_I",
    "visemeoh": "viseme_O",
    "visemeou": "viseme_U",
}
# The gaze is in the eyeLook weights as well.
_REDUNDANT = {"", "blendshapecount", "neutral"} | {
    f"{side}eye{axis}" for side in ("left", "right") for axis in ("yaw", "pitch", "roll")
}


def weights_of(take: Take, frames: Motion, vocabulary: str) -> Motion:
    return translate(frames, vocabulary, load_head(built_in(take.options.head)))


def spell_rows(values: Floats) -> list[str]:
    """Each row as numbers with four decimals and commas between."""
    moving = values.any(axis=0)
    row = ",".join(np.where(moving, "%.4f", "0.0000"))
    # Adding 0 turns -0.0 into 0.0.
    return [row % tuple(each) for each in (values[:, moving].round(4) + 0.0).tolist()]


def is_known(name: str) -> bool:
    return plain(name) in _CHANNELS


def choose_columns(names: Sequence[str]) -> tuple[dict[str, int], str]:
    """The column of each channel that is named, and a line on the names that cannot be played."""
    if len(names) > MAX_NAMES:
        raise MimikaError(f"there are over {MAX_NAMES:,} names")
    columns: dict[str, int] = {}
    unknown = []
    for column, name in enumerate(names):
        if channel := _CHANNELS.get(plain(name)):
            if columns.setdefault(channel, column) != column:
                raise MimikaError(f"{channel} is named twice")
        elif plain(name) not in _REDUNDANT:
            unknown.append(repr(name[:40]))
    if not columns:
        raise MimikaError("no name is one of ARKit's 52, an Oculus viseme or a VRM preset")
    if len(unknown) > _MAX_NAMED:
        unknown[_MAX_NAMED:] = [f"and {len(unknown) - _MAX_NAMED} more"]
    return columns, f"not played: {', '.join(unknown)}" if unknown else ""


def check_values(values: Floats, names: Sequence[str], line_of: Callable[[int], int]) -> None:
    """Refuse what cannot be a weight. `line_of` gives the line of a row."""
    wrong = ~(np.abs(values) <= FURTHEST)
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), len(names))
        value = values[row, column]
        why = f"{value:g}, but weights run from 0 to 1 and angles are radians"
        why = "not a number" if np.isnan(value) else why
        raise MimikaError(f"line {line_of(row)}: {names[column]} is {why}")


def check_length(frames: float, fps: float, line: int) -> None:
    if frames > MAX_FRAMES or frames > MAX_SECONDS * fps:
        limits = f"{MAX_SECONDS // 3600} hours or {MAX_FRAMES:,} frames"
        raise MimikaError(f"line {line}: the motion lasts over {limits}")


def reading_of(weights: Motion, unplayed: str) -> Reading:
    motion = play(weights)
    alive = any(name.startswith(FIDGETS) and motion[name].any() for name in motion.channels)
    return Reading(silence(motion), motion, unplayed=unplayed, alive=alive)

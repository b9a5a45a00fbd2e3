"""MPEG-4 facial animation parameters, as text.

Players disagree on a parameter that a frame leaves out, so every frame that is written has them
all, but for the two high-level ones: visemes and expressions.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.face.fap_playing import EMOTIONS, FULL, VISEMES, Stream, play
from mimika.face.fap_shapes import shown_faps
from mimika.formats.heads import find_head
from mimika.formats.options import DEFAULT_FPS, RATES, Take
from mimika.formats.reading import Reading, naming, silence
from mimika.formats.text import numeral, read_text
from mimika.motion.faps import FAP_COUNT, has_faps

VERSION = "2.1"
HIGH_LEVEL, LOW_LEVEL = 2, 66
MASK = " ".join("0" * HIGH_LEVEL + "1" * LOW_LEVEL)

READ_RATES = (0.1, 1000)
MAX_FRAMES, MAX_SECONDS = 500_000, 5 * 3600
LARGEST = 1e6
"""Larger values are read as this one, which is far past what any face can do."""
_XFACE = re.compile(r"Xface::|exml2fap", re.IGNORECASE)
_VISEME_LIMITS = (len(VISEMES) - 1, len(VISEMES) - 1, FULL, 1)
_EXPRESSION_LIMITS = (len(EMOTIONS) - 1, FULL, len(EMOTIONS) - 1, FULL, 1, 1)
_FIELDS = len(_VISEME_LIMITS) + len(_EXPRESSION_LIMITS)

_Line = tuple[int, str]


def write(take: Take, path: Path) -> None:
    own_rate = has_faps(take.motion) and take.motion.fps >= RATES[0]
    motion = take.frames(usual_fps=take.motion.fps if own_rate else DEFAULT_FPS)
    faps = shown_faps(find_head(take.options.head), motion)[:, HIGH_LEVEL:]
    frame = f"{MASK}\n%d{' %d' * LOW_LEVEL}\n"
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(f"{VERSION} mimika {motion.fps:g} {len(motion)}\n")
        for number, values in enumerate(np.rint(faps).astype(np.int32)):
            file.write(frame % (number, *values.tolist()))


def read(path: Path) -> Reading:
    text = read_text(path, lenient=True)
    with naming(path):
        stream, left_out = parse(text)
    motion = play(stream)
    return Reading(silence(motion), motion, unplayed=left_out, alive=True)


def parse(text: str) -> tuple[Stream, str]:
    """The frames of a file, and a line that says what was left out of them, if anything."""
    lines = _lines(text)
    top, header = next(lines, (1, ""))
    fps, count = _header(top, header)
    # Frames that are alike in layout are converted together.
    layouts: dict[tuple[str, int], list[tuple[int, int, Floats]]] = defaultdict(list)
    frames = 0
    for frames, (line, mask) in enumerate(lines, 1):
        values = next(lines, None)
        if values is None or frames > MAX_FRAMES:
            reason = "flags with no values after them" if values is None else "too many frames"
            raise MimikaError(f"line {line}: {reason}")
        numbers = _numbers(*values)
        layouts[mask, len(numbers)].append((frames - 1, line, numbers))

    table = np.full((frames, 1 + _FIELDS + LOW_LEVEL), np.nan, np.float32)
    unreadable = []
    for (mask, _), alike in layouts.items():
        rows, places, numbers_of = zip(*alike, strict=True)
        block = np.array(numbers_of)
        table[list(rows)] = _spread(block, _flags(places[0], mask, block))
        unreadable += np.compress(~np.isfinite(block).all(axis=1), places).tolist()
    if not frames or count not in (0, frames):
        raise MimikaError(f"line {top}: the header counts {count} frames, and there are {frames}")

    table = _in_time(table, top, fps)
    visemes, expressions, faps = np.split(table, [len(_VISEME_LIMITS), _FIELDS], axis=1)
    notes = [f"values that are not numbers, from line {min(unreadable)}"] if unreadable else []
    for number, fields, limits in (
        (1, visemes, _VISEME_LIMITS),
        (2, expressions, _EXPRESSION_LIMITS),
    ):
        wrong = ((fields < 0) | (fields > limits)).any(axis=1)
        fields[wrong | np.isnan(fields).any(axis=1)] = np.nan
        if wrong.any():
            notes.append(f"FAP {number} where it is out of range, from frame {wrong.argmax()}")
    faps = np.pad(faps, [(0, 0), (HIGH_LEVEL, 0)], constant_values=np.nan)
    stream = Stream(fps, faps, visemes, expressions, like_xface=bool(_XFACE.search(header)))
    return stream, f"left out {' and '.join(notes)}" if notes else ""


def _lines(text: str) -> Iterator[_Line]:
    for number, line in enumerate(text.split("\n"), 1):
        # Ctrl-Z ends a file from DOS.
        if (line := line.strip().strip("\x1a")) and not line.startswith("#"):
            yield number, line


def _header(line: int, text: str) -> tuple[float, int]:
    """The rate and the count of frames. The name before them may hold spaces, or be absent."""
    try:
        version, *_, rate, count = numeral(text).split()
        float(version)
        fps, frames = float(rate), int(count)
    except ValueError:
        example = "a version, a name, a rate and a count of frames, as in '2.1 hello 25 100'"
        raise MimikaError(f"line {line}: an MPEG-4 .fap begins with {example}") from None
    if not READ_RATES[0] <= fps <= READ_RATES[1]:
        raise MimikaError(f"line {line}: the rate must be from {READ_RATES[0]} to {READ_RATES[1]}")
    return fps, frames


def _numbers(line: int, text: str) -> Floats:
    try:
        return np.array(numeral(text.partition("#")[0]).split(), float)
    except ValueError:
        raise MimikaError(f"line {line}: expected numbers, and found {text[:40]!r}") from None


def _flags(line: int, mask: str, block: Floats) -> tuple[Floats, int, int]:
    """The low-level FAPs that frames send, and how many numbers FAPs 1 and 2 take."""
    flags = _numbers(line, mask)
    # Greta has a 69th flag, which is no FAP.
    if len(flags) not in (FAP_COUNT, FAP_COUNT + 1):
        raise MimikaError(f"line {line}: expected {FAP_COUNT} flags, and found {len(flags)}")
    count = block.shape[1] - 1
    # A flag of 2 may mean that the player is to infer a value, and that none is sent.
    for sent in (flags != 0, flags == 1):
        for viseme in (1, len(_VISEME_LIMITS)) if sent[0] else (0,):
            for expression in (1, len(_EXPRESSION_LIMITS)) if sent[1] else (0,):
                if viseme + expression + sent[HIGH_LEVEL:].sum() == count:
                    return sent[HIGH_LEVEL:FAP_COUNT], viseme, expression
    reason = (
        f"{np.count_nonzero(flags)} flags are set, and {count} values follow the frame's number"
    )
    raise MimikaError(f"line {line}: {reason}")


def _spread(block: Floats, layout: tuple[Floats, int, int]) -> Floats:
    """Each frame as its number, the fields of FAPs 1 and 2, and the 66 other FAPs."""
    sent, viseme, expression = layout
    block = np.where(np.isfinite(block), block.clip(-LARGEST, LARGEST), np.nan)
    number, visemes, expressions, values = np.split(
        block, np.cumsum([1, viseme, expression]), axis=1
    )
    zero = np.zeros_like(number)
    if viseme == 1:
        # Xface once packed the fields into one number: 100000 + 10000 a + 1000 + 100 b + 10 + c.
        first, rest = np.divmod(visemes - 101_010, 10_000)
        packed = np.hstack([first, *np.divmod(rest, 100), zero])
        visemes = np.where(first >= 0, packed, np.hstack([visemes, zero, zero + FULL, zero]))
    if expression == 1:
        expressions = np.hstack([expressions, zero + FULL, zero, zero, zero, zero])
    spread = np.full((len(block), 1 + _FIELDS + LOW_LEVEL), np.nan)
    spread[:, :1] = number
    for start, fields in ((1, visemes), (1 + len(_VISEME_LIMITS), expressions)):
        spread[:, start : start + fields.shape[1]] = fields
    spread[:, 1 + _FIELDS + np.flatnonzero(sent)] = values[:, : np.count_nonzero(sent)]
    return spread


def _in_time(table: Floats, top: int, fps: float) -> Floats:
    """A row for every frame. One whose number is skipped repeats the one before."""
    numbers = np.floor(table[:, 0])
    if not np.all(np.diff(numbers) > 0) or math.isnan(numbers[0]):
        numbers = np.arange(len(table))
    length = int(numbers[-1] - numbers[0]) + 1
    if length > min(MAX_FRAMES, MAX_SECONDS * fps):
        raise MimikaError(
            f"line {top}: over {MAX_FRAMES:,} frames, or over {MAX_SECONDS // 3600} hours"
        )
    return table[np.searchsorted(numbers - numbers[0], np.arange(length), side="right") - 1, 1:]

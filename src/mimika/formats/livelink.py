"""Weights as CSV: Live Link Face's columns, or a time in seconds and the names of visemes."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.face.arkit import ARKIT, SIDES
from mimika.formats import table, tracks
from mimika.formats.options import DEFAULT_FPS, Take
from mimika.formats.reading import Reading, at_line, naming
from mimika.formats.text import numeral, read_text
from mimika.motion.curves import Motion

TIMECODE_RATE = 60
TIMECODE_RATES = (TIMECODE_RATE, 30, 24, 25, 50, 48, 100, 120)
"""A file does not say which its timecodes count in. The likelier come first."""
FULL_LOOK = 0.61
"""Radians that an eye turns at an eyeLook weight of 1, as measured on a take of the app."""
FASTEST = 1000
"""Rows in a second."""

_ANGLES = [
    part + axis for part in ("Head", "LeftEye", "RightEye") for axis in ("Yaw", "Pitch", "Roll")
]
_TIMES = ("timecode", "time", "times", "seconds")
_TIMECODE = re.compile(
    r"(\d\d?):([0-5]?\d):([0-5]?\d)[:;]((?:1[01]|0?\d)?\d(?:[.,]\d{1,9})?)", re.ASCII
)
_DAY = 24 * 3600


def write(take: Take, path: Path) -> None:
    frames = take.frames(usual_fps=TIMECODE_RATE)
    weights = tracks.weights_of(take, frames, "arkit")
    angles = [-frames["head_yaw"], frames["head_pitch"], frames["head_roll"]]
    for side, sign in zip(SIDES, (1, -1), strict=True):
        yaw = sign * (weights[f"eyeLookIn{side}"] - weights[f"eyeLookOut{side}"])
        pitch = weights[f"eyeLookDown{side}"] - weights[f"eyeLookUp{side}"]
        angles += [FULL_LOOK * yaw, FULL_LOOK * pitch, np.zeros_like(yaw)]
    names = [*(name[0].upper() + name[1:] for name in ARKIT), *_ANGLES]
    starts = (f"{_timecode(frame / frames.fps)},{len(names)}" for frame in range(len(frames)))
    values = np.column_stack([weights.values, *angles])
    _write(path, ["Timecode", "BlendShapeCount", *names], starts, values)


def write_oculus(take: Take, path: Path) -> None:
    _write_visemes(tracks.weights_of(take, take.frames(), "oculus"), path)


def write_vrm(take: Take, path: Path) -> None:
    _write_visemes(tracks.weights_of(take, take.frames(), "vrm"), path)


def _write_visemes(weights: Motion, path: Path) -> None:
    starts = (f"{frame / weights.fps:.6f}" for frame in range(len(weights)))
    _write(path, ["Time", *weights.channels], starts, weights.values)


def _write(path: Path, header: Sequence[str], starts: Iterable[str], values: Floats) -> None:
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(",".join(header) + "\n")
        file.writelines(map("{},{}\n".format, starts, tracks.spell_rows(values)))


def _timecode(time: float) -> str:
    seconds, thousandths = divmod(round(time * TIMECODE_RATE * 1000), TIMECODE_RATE * 1000)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}:{thousandths / 1000:06.3f}"


def read(path: Path) -> Reading:
    """Play columns by their names. A timecode counts from the first row, and seconds from 0."""
    text = read_text(path)
    with naming(path):
        return parse(text)


def parse(text: str) -> Reading:
    rows = table.rows(text, _is_header)
    line, header = next(rows, (1, []))
    if not _is_header(header):
        raise MimikaError(
            "line 1: there is no header with Timecode or Time, and names of ARKit, Oculus or VRM"
        )
    clock = next(i for i, name in enumerate(header) if tracks.plain(name) in _TIMES)
    header[clock] = ""
    with at_line(line):
        columns, unplayed = tracks.choose_columns(header)

    needed = max(clock, *columns.values()) + 1
    lines, stamps, numbers = [], [], array("d")
    for line, row in rows:
        if len(row) < needed or "".join(row[len(header) :]).strip():
            raise MimikaError(f"line {line}: {len(row)} values, for {len(header)} columns")
        cells = list(map(row.__getitem__, columns.values()))
        try:
            numbers.fromlist(list(map(float, cells)))
        except ValueError:
            numbers.extend(map(_number, cells, columns, [line] * len(cells)))
        lines.append(line)
        stamps.append(row[clock].strip())
    if not lines:
        raise MimikaError(f"line {line}: there are no rows under the header")
    values = np.reshape(numbers, (len(lines), -1))
    tracks.check_values(values, list(columns), lines.__getitem__)
    weights = _steady(_times(stamps, lines), values, lines)
    weights = replace(weights, channels=tuple(columns))
    weights["head_yaw"][:] *= -1
    return tracks.reading_of(weights, unplayed)


def _is_header(names: Sequence[str]) -> bool:
    return any(tracks.plain(name) in _TIMES for name in names) and any(map(tracks.is_known, names))


def _number(cell: str, name: str, line: int) -> float:
    try:
        return float(numeral(cell))
    except ValueError:
        raise MimikaError(f"line {line}: {name} needs a number, not {cell[:40]!r}") from None


def _times(stamps: Sequence[str], lines: Sequence[int]) -> Floats:
    if ":" not in stamps[0]:
        return np.array(list(map(_number, stamps, ["the time"] * len(lines), lines)))
    parts = []
    for stamp, line in zip(stamps, lines, strict=True):
        if not (match := _TIMECODE.fullmatch(stamp)):
            raise MimikaError(f"line {line}: a timecode is HH:MM:SS:FF, not {stamp[:40]!r}")
        parts.append((*map(int, match.groups()[:3]), float(numeral(match[4]))))
    hours, minutes, seconds, frames = np.array(parts).T
    whole = np.unwrap(3600 * hours + 60 * minutes + seconds, period=_DAY)

    def unevenness(rate: int) -> float:
        steps = np.diff(whole * rate + frames)
        return round(float(np.abs(np.diff(steps)).sum()), 3)

    times: Floats = whole + frames / min(
        (r for r in TIMECODE_RATES if r > frames.max()), key=unevenness
    )
    times -= times[0]
    return times


def _steady(times: Floats, values: Floats, lines: Sequence[int]) -> Motion:
    """Rows at a steady rate. Each keeps a frame of its own, and dropped frames are filled in."""
    steps = np.diff(times, prepend=0)
    if (wrong := ~(np.isfinite(times) & (steps >= 0))).any():
        line = lines[int(wrong.argmax())]
        raise MimikaError(f"line {line}: the time runs backwards or is no number")
    tracks.check_length(times[-1], 1, lines[-1])
    steps = steps[1:][steps[1:] > 0]
    fps = DEFAULT_FPS
    if len(steps):
        usual = max(float(np.quantile(steps, 0.5, method="lower")), 1 / FASTEST)
        if steps.sum() * FASTEST < len(steps) or usual > 1 + 1 / FASTEST:
            raise MimikaError(
                f"line {lines[1]}: rows are {np.median(steps):g} s apart; times must be in seconds"
            )
        fps = round(float(np.maximum(np.round(steps / usual), 1).sum() / steps.sum()), 3)
    tracks.check_length(times[-1] * fps, fps, lines[-1])
    # Of rows that share a time, the last stays.
    last = np.diff(times, append=np.inf) > 0
    order = np.arange(last.sum())
    frames = np.maximum.accumulate(np.round(times[last] * fps) - order) + order
    curves = [np.interp(np.arange(frames[-1] + 1), frames, curve[last]) for curve in values.T]
    return Motion(fps, (), np.array(curves, np.float32).T)

"""The cues of Rhubarb Lip Sync: TSV, XML, JSON, and Moho's switch data."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from mimika.errors import MimikaError
from mimika.face.cartoon import RATE, REST, SOUNDS, Cue, find_cues, play_cues
from mimika.face.head import load_head
from mimika.formats.heads import built_in
from mimika.formats.json_text import Document, number
from mimika.formats.options import Take
from mimika.formats.reading import (
    MAX_FRAMES,
    MAX_SECONDS,
    NOTE,
    Reading,
    check_script_fps,
    naming,
    silence,
)
from mimika.formats.text import read_text, to_number
from mimika.formats.xml_parser import parse_text, strict_parser
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample

MOHO_HEADER = "MohoSwitch1"
MOHO_RATE = 24
PRESTON_BLAIR = dict(zip(SOUNDS, "MBP etc E AI O U FV L rest".split(), strict=True))  # noqa: SIM905
MAX_DEPTH = 16

_BLAIR_SHAPES = {name.upper(): shape for shape, name in PRESTON_BLAIR.items()} | {"WQ": "F"}
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_ROW = re.compile(r'"?([-+]?[\d.,]*\d(?:e[-+]?\d+)?)"?[\s,;|]+"?\s*([^\s,;|"]+)[\s,;|"]*', re.I)
_LIKE_A_ROW = re.compile(r'^"?[-+.\d]|[\t,;]"?[A-HX]"?$')  # and so is no title
_HEADER_WITHIN = 10  # lines


class _Row(NamedTuple):
    """A cue as a file gives it. `place` is its line, or whatever finds that."""

    start: float
    end: float | None
    name: str
    place: int


def sound_name(take: Take) -> str:
    """The whole path of the sound, as plug-ins expect it, or "" if it is in no file."""
    return _NOT_IN_XML.sub("\ufffd", str(take.sound_file.absolute())) if take.sound_file else ""


def _cues(take: Take, frames: Motion) -> list[Cue]:
    return find_cues(load_head(built_in(take.options.head)), frames)


def _spans(take: Take) -> list[tuple[float, float, str]]:
    cues = _cues(take, resample(take.motion, RATE))
    return [(cue.start, following.start, cue.shape) for cue, following in pairwise(cues)]


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def write_tsv(take: Take, path: Path) -> None:
    cues = _cues(take, resample(take.motion, RATE))
    _write(path, (f"{start:.2f}\t{shape}" for start, shape in cues))


def write_xml(take: Take, path: Path) -> None:
    spans = _spans(take)
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        "<rhubarbResult>",
        "  <metadata>",
        f"    <soundFile>{escape(sound_name(take), quote=False)}</soundFile>",
        f"    <duration>{spans[-1][1]:.2f}</duration>",
        "  </metadata>",
        "  <mouthCues>",
        *('    <mouthCue start="{:.2f}" end="{:.2f}">{}</mouthCue>'.format(*s) for s in spans),
        "  </mouthCues>",
        "</rhubarbResult>",
    ]
    _write(path, lines)


def write_json(take: Take, path: Path) -> None:
    spans = _spans(take)
    cue = '    {{ "start": {:.2f}, "end": {:.2f}, "value": "{}" }}'
    lines = [
        "{",
        '  "metadata": {',
        f'    "soundFile": {json.dumps(sound_name(take))},',
        f'    "duration": {spans[-1][1]:.2f}',
        "  },",
        '  "mouthCues": [',
        ",\n".join(cue.format(*span) for span in spans),
        "  ]",
        "}",
    ]
    _write(path, lines)


def write_dat(take: Take, path: Path, names: dict[str, str] | None = None) -> None:
    """Cues are found at the file's own rate, where every contact has a frame."""
    frames = take.frames(usual_fps=MOHO_RATE)
    rows = [(round(cue.start * frames.fps), cue.shape) for cue in _cues(take, frames)]
    _write(path, [MOHO_HEADER, *(f"{n + 1} {names[s] if names else s}" for n, s in rows)])


def write_preston_blair(take: Take, path: Path) -> None:
    write_dat(take, path, PRESTON_BLAIR)


def read(path: Path, *, script_fps: float = MOHO_RATE) -> Reading:
    """Play cues. Moho's files count frames, `script_fps` of them in a second."""
    check_script_fps(script_fps)
    text = read_text(path)
    with naming(path):
        if path.suffix.lower() == ".xml":
            return from_xml(text)
        return from_rows(text, fps=script_fps if path.suffix.lower() == ".dat" else None)


def from_rows(text: str, *, fps: float | None = None) -> Reading:
    """Rows of a time and a shape. With `fps`, the times are Moho's frames."""
    rows: list[_Row] = []
    for line, content in _lines(text):
        if match := _ROW.fullmatch(content[:200]):
            time = to_number(match[1])
            rows.append(_Row(time if fps is None else (time - 1) / fps, None, match[2], line))
        elif content.lower() == MOHO_HEADER.lower() and fps is None:
            raise MimikaError(f"line {line}: this is Moho's switch data: name the file .dat")
        elif rows or line > _HEADER_WITHIN or _LIKE_A_ROW.search(content):
            raise MimikaError(f"line {line}: expected a time and a shape, not {content[:40]!r}")
    # Papagayo may put its opening rest on frame 0.
    rows = [row._replace(start=0) if fps and -1 / fps <= row.start < 0 else row for row in rows]
    return _reading(rows)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = text.split("\n", MAX_FRAMES)
    if "\n" in lines[-1]:
        raise MimikaError(f"line {len(lines)}: there are over {MAX_FRAMES:,} lines")
    for line, content in enumerate(map(str.strip, lines), 1):
        if content.strip(',;\t" ') and not NOTE.match(content):
            yield line, content


def from_json(document: Document) -> Reading:
    cues = document.fields["mouthcues"]
    if not isinstance(cues, list):
        raise document.fault("mouthCues", "mouthCues must be a list")
    rows = []
    for index, cue in enumerate(cues):
        if not (isinstance(cue, dict) and isinstance(cue.get("value"), str)):
            raise document.fault("mouthCues", "a cue needs start, end and value", index)
        rows.append(_Row(number(cue.get("start")), number(cue.get("end")), cue["value"], index))
    return _reading(rows, document)


def from_xml(text: str) -> Reading:
    parser = strict_parser()
    parser.buffer_text = True
    rows: list[_Row] = []
    inside: list[str] = []

    def start(element: str, attributes: dict[str, str]) -> None:
        inside.append(element.lower().rpartition(":")[2])
        if inside[0] != "rhubarbresult":
            raise MimikaError(f"Rhubarb's XML starts with <rhubarbResult>, not <{element[:40]}>")
        if len(inside) > MAX_DEPTH or len(rows) > MAX_FRAMES:
            raise MimikaError(
                f"over {MAX_DEPTH} elements are nested, or over {MAX_FRAMES:,} listed"
            )
        if inside[-1] == "mouthcue":
            times = {k.lower(): to_number(v) for k, v in attributes.items()}
            first, last = (times.get(key, math.nan) for key in ("start", "end"))
            rows.append(_Row(first, last, "", parser.CurrentLineNumber))
        elif len(inside) > 2 and inside[1] == "mouthcues":
            raise MimikaError(f"<{element[:40]}> cannot stand among the cues")

    def letters(data: str) -> None:
        if inside[-1] == "mouthcue":
            rows[-1] = rows[-1]._replace(name=(rows[-1].name + data.strip())[:40])

    parser.StartElementHandler, parser.CharacterDataHandler = start, letters
    parser.EndElementHandler = lambda _: inside.pop()
    parse_text(parser, text)
    return _reading(rows)


def _reading(rows: list[_Row], document: Document | None = None) -> Reading:
    def fault(row: _Row, what: str) -> MimikaError:
        line = document.line("mouthCues", row.place) if document else row.place
        return MimikaError(f"line {line}: {what}")

    if not rows:
        raise MimikaError("line 1: there are no cues of Rhubarb's")
    # E is in both sets, and is not the same mouth.
    names = [row.name.strip().upper() for row in rows]
    blair = any(name in _BLAIR_SHAPES and name not in SOUNDS for name in names)
    shapes = _BLAIR_SHAPES if blair else {shape: shape for shape in SOUNDS}
    cues: list[Cue] = []
    reached = 0.0
    for row, name in zip(rows, names, strict=True):
        end = row.start if row.end is None else row.end
        if name not in shapes:
            raise fault(row, f"unknown shape {row.name[:40]!r}: the others are {' '.join(shapes)}")
        if not (0 <= row.start <= MAX_SECONDS and 0 <= end <= MAX_SECONDS):
            raise fault(row, f"a cue's times must be from 0 to {MAX_SECONDS:,} seconds")
        if not reached - 1 / RATE / 2 <= row.start <= end:
            raise fault(row, "time runs backwards")
        if row.end is not None and row.start >= reached + 1 / RATE / 2:
            cues.append(Cue(reached, REST))
        cues.append(Cue(row.start, shapes[name]))
        reached = end
    if rows[-1].end is None and len(cues) > 1 and cues[-1].shape == REST:
        cues.pop()  # It only marks the end.
    motion = play_cues(cues, reached)
    return Reading(silence(motion), motion)

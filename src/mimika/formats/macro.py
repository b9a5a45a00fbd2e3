"""Baptista's MACRO scripts: blocks of a label, a key time, and names with their values.

{MACRO} l 68 Jaw 3.0 Tongue 10.0 Obicularis_Oris 0.6 {/MACRO}
"""

import re
from collections.abc import Iterator, Sequence
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mimika.errors import MimikaError, nearest
from mimika.face.head import load_head
from mimika.face.keying import fit_keys, own_keys
from mimika.formats.heads import built_in
from mimika.formats.options import RATES, Take
from mimika.formats.reading import MAX_SCRIPT_SECONDS, Reading
from mimika.formats.text import read_text
from mimika.motion.keys import KEY_RATE, NAMES, REACHES, Key, play
from mimika.motion.postures import Posture, posture_of, postures

OPEN, CLOSE = "{MACRO}", "{/MACRO}"
MAX_KEYS = 100_000
"""A key in every frame of an hour is 90,000."""
MAX_VALUE = 100
"""The thesis's largest is 10."""
UNTIMED_STEP = 6
"""Frames from the key before, for a block with no time: slow enough to follow each sound."""
NO_TIME = "<tempo>"
"""What the thesis's appendix prints in place of a time."""

_TOKEN = re.compile(r"\{ ?/? ?macro ?\}|[^\s{}]+|[{}]", re.IGNORECASE)
_NUMBER = re.compile(r"[-+−]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_SPELLINGS = {
    spelling.lower(): name
    for name in NAMES
    for spelling in (name, name.replace("Obic", "Orbic").replace("Corig", "Corrug"))
}
_LONGEST_BLOCK = 4 * len(NAMES)  # tokens: twice what a block with every name has


class _Token(NamedTuple):
    text: str
    line: int

    def fault(self, what: str) -> MimikaError:
        return MimikaError(f"line {self.line}: {what}")

    @property
    def shown(self) -> str:
        return repr(self.text[:40])

    @property
    def number(self) -> float | None:
        if not _NUMBER.fullmatch(self.text):
            return None
        return float(self.text.replace(",", ".").replace("−", "-"))


class _Block(NamedTuple):
    label: _Token
    frame: float | None
    values: Posture


def read(path: Path, *, script_fps: float = KEY_RATE) -> Reading:
    """Play a script whose times count `script_fps` frames a second."""
    if not (isinstance(script_fps, Real) and RATES[0] <= script_fps <= RATES[1]):
        raise MimikaError(f"script_fps must be from {RATES[0]} to {RATES[1]}, not {script_fps!r}")
    text = read_text(path)
    try:
        keys = parse(text, fps=script_fps)
    except MimikaError as error:
        raise MimikaError(f"{path}, {error}") from None
    motion, speech = play(keys)
    return Reading(speech, motion, unplayed=_out_of_reach(keys))


def _out_of_reach(keys: Sequence[Key]) -> str:
    """A line that names what some key asks more of than a head can give."""
    names = {
        name: f"{name} (0 to {REACHES[name]:.3g})"
        for key in keys
        for name, value in key.values.items()
        if name in REACHES and not 0 <= value <= REACHES[name]
    }
    return f"held within reach: {', '.join(names.values())}" if names else ""


def parse(text: str, *, fps: float = KEY_RATE) -> list[Key]:
    """The keys of a script, each with its time in seconds and its values."""
    blocks = list(map(_block, _bodies(text)))
    if not blocks:
        raise MimikaError(f"line 1: not a MACRO script: it has no {OPEN} ... {CLOSE} block")
    keys = []
    for (label, _, values), frame in zip(blocks, _frames(blocks), strict=True):
        if frame / fps > MAX_SCRIPT_SECONDS:
            raise label.fault(f"the time {frame:g} is past {MAX_SCRIPT_SECONDS // 60} minutes")
        keys.append(Key(label.text, frame / fps, values))
    return keys


def _tokens(text: str) -> Iterator[_Token]:
    line, counted = 1, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", counted, counted := match.start())
        yield _Token(match[0], line)


def _bodies(text: str) -> Iterator[list[_Token]]:
    """The tokens in each block. Words between blocks are notes, and a bare {MACRO} is a stray."""
    opening: _Token | None = None
    body: list[_Token] = []
    count = notes = 0
    for token in _tokens(text):
        tag = token.text.upper().replace(" ", "")
        if opening and body and (tag == OPEN or len(body) > _LONGEST_BLOCK):
            break
        if tag == OPEN:
            opening, count = token, count + 1
        elif opening and tag == CLOSE:
            if body:
                yield body
            opening, body = None, []
        elif opening:
            body.append(token)
        elif tag == CLOSE or tag.lower() in _SPELLINGS:
            raise token.fault(f"{token.shown} has no {OPEN} before it")
        else:
            notes += 1
        if max(count, notes) > MAX_KEYS:
            raise token.fault(f"over {MAX_KEYS:,} blocks, or words outside them")
    if opening and body:
        raise opening.fault(f"the block {body[0].shown} is not closed: {CLOSE} is missing")


def _block(body: Sequence[_Token]) -> _Block:
    label, *rest = body
    if label.number is not None or label.text.lower() in _SPELLINGS:
        raise label.fault(f"a block begins with a label, such as 'a', not with {label.shown}")
    frame = rest[0].number if rest else None
    if frame is not None or (rest and rest[0].text.lower() == NO_TIME):
        del rest[0]

    values: dict[str, float] = {}
    for index in range(0, len(rest), 2):
        name, value = _pair(*rest[index : index + 2])
        if values.setdefault(name, value) != value:
            raise rest[index].fault(f"{name} has two values in one block")
    posture = values or posture_of(label.text)
    if posture is None:
        raise label.fault(
            f"{label.shown} has no values and is not in the table of postures: "
            f"the nearest is {nearest(label.text.strip('/')[:40], postures())!r}"
        )
    return _Block(label, frame, posture)


def _pair(word: _Token, figure: _Token | None = None) -> tuple[str, float]:
    name = _SPELLINGS.get(word.text.lower())
    if word.number is not None:
        raise word.fault(f"the number {word.shown} has no name before it")
    if name is None:
        close = nearest(word.text[:40], NAMES)
        raise word.fault(f"unknown muscle {word.shown}: the nearest is {close!r}")
    if figure is None:
        raise word.fault(f"{name} has no value")
    value = figure.number
    if value is None or abs(value) > MAX_VALUE:
        raise figure.fault(f"{name} needs a number within ±{MAX_VALUE}, not {figure.shown}")
    return name, value


def _frames(blocks: Sequence[_Block]) -> list[float]:
    """The time of each block. Those with none go at a steady pace, or faster where they must."""
    frames: list[float] = []
    waiting = 0
    for label, frame, _ in [*blocks, _Block(blocks[-1].label, None, {})]:
        if frame is None and len(frames) + waiting < len(blocks):
            waiting += 1
            continue
        last, first = (frames[-1], 1) if frames else (0.0, 0)
        if frame is not None and frame < last:
            raise label.fault(f"time runs backwards: {label.shown} at {frame:g} follows {last:g}")
        room = np.inf if frame is None else (frame - last) / max(waiting + first, 1)
        frames += [last + (first + i) * min(UNTIMED_STEP, room) for i in range(waiting)]
        frames += [] if frame is None else [frame]
        waiting = 0
    return frames


def check(take: Take) -> None:
    """Refuse a script that could not be read again."""
    seconds = len(take.motion) / take.motion.fps / take.options.speed
    if seconds > MAX_SCRIPT_SECONDS or seconds * (take.options.fps or KEY_RATE) > MAX_KEYS:
        raise MimikaError(
            f"a .macro script holds at most {MAX_SCRIPT_SECONDS // 60} minutes "
            f"and {MAX_KEYS:,} frames"
        )


def write(take: Take, path: Path) -> None:
    keys = own_keys(take.motion) or fit_keys(
        load_head(built_in(take.options.head)), take.frames(usual_fps=KEY_RATE), take.speech
    )
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(_spell, keys))


def _spell(key: Key) -> str:
    time = np.format_float_positional(key.time * KEY_RATE, precision=6, trim="-")
    values = "".join(f"{name} {value}\n" for name, value in key.values.items())
    return f"{OPEN}\n{key.label} {time}\n{values}{CLOSE}\n"

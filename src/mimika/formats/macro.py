"""Baptista's MACRO scripts: blocks of a label, a key time, and names with their values.

{MACRO} l 68 Jaw 3.0 Tongue 10.0 Obicularis_Oris 0.6 {/MACRO}
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mimika.errors import MimikaError, nearest
from mimika.face.head import load_head
from mimika.face.keying import fit_keys, with_own_keys
from mimika.formats.heads import built_in
from mimika.formats.options import Take
from mimika.formats.reading import MAX_SCRIPT_SECONDS, Reading, check_script_fps, naming
from mimika.formats.text import numeral, read_text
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

_TAG = re.compile(r"\{ ?(/?) ?macro ?\}|\Z", re.IGNORECASE)
_WORD = re.compile(r"[^\s{}]+|[{}]")
_LABEL = re.compile(r"[^\s{}\ud800-\udfff]+")
_NUMBER = re.compile(r"[-+−]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_SPELLINGS = {
    spelling.lower(): name
    for name in NAMES
    for spelling in (name, name.replace("Obic", "Orbic").replace("Corig", "Corrug"))
}
_BREAK = "\n"
_LONGEST_BLOCK = 4 * len(NAMES)  # words: twice what a block with every name has


class _Words(NamedTuple):
    """The text between two tags. A word's line is counted only when it is at fault."""

    text: str
    line: int
    words: list[str]

    def fault(self, index: int, what: str) -> MimikaError:
        word = next(islice(_WORD.finditer(self.text), index, None))
        return MimikaError(f"line {self.line + self.text.count(_BREAK, 0, word.start())}: {what}")


class _Block(NamedTuple):
    body: _Words
    frame: float | None
    values: Posture


def _shown(word: str) -> str:
    return repr(word[:40])


@lru_cache(maxsize=4096)
def _number(word: str) -> float | None:
    return float(numeral(word)) if _NUMBER.fullmatch(word) else None


def read(path: Path, *, script_fps: float = KEY_RATE) -> Reading:
    """Play a script whose times count `script_fps` frames a second."""
    check_script_fps(script_fps)
    text = read_text(path)
    with naming(path):
        keys = parse(text, fps=script_fps)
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
    for (body, _, values), frame in zip(blocks, _frames(blocks), strict=True):
        if frame / fps > MAX_SCRIPT_SECONDS:
            raise body.fault(0, f"the time {frame:g} is past {MAX_SCRIPT_SECONDS // 60} minutes")
        keys.append(Key(body.words[0], frame / fps, values))
    return keys


def _bodies(text: str) -> Iterator[_Words]:
    """The words in each block. Those between blocks are notes, and a bare {MACRO} is a stray."""
    line, start, inside = 1, 0, False
    count = notes = 0
    for tag in _TAG.finditer(text):
        between, closes = text[start : tag.start()], bool(tag[1])
        most = _LONGEST_BLOCK if inside else MAX_KEYS
        words = between.replace("{", " { ").replace("}", " } ").split(maxsplit=most)
        body = _Words(between, line, words)
        if inside and words:
            if not closes or len(words) > most:
                missing = f"the block {_shown(words[0])} is not closed: {CLOSE} is missing"
                raise MimikaError(f"line {line}: {missing}")
            yield body
        elif words:
            notes += len(words)
            for index, word in enumerate(words):
                if word.lower() in _SPELLINGS:
                    raise body.fault(index, f"{_shown(word)} has no {OPEN} before it")
        line, start = line + between.count(_BREAK), tag.end()
        if closes and not inside:
            raise MimikaError(f"line {line}: {_shown(tag[0])} has no {OPEN} before it")
        inside = bool(tag[0]) and not closes
        count += inside
        if max(count, notes) > MAX_KEYS:
            raise MimikaError(f"line {line}: over {MAX_KEYS:,} blocks, or words outside them")


def is_label(word: str) -> bool:
    """Whether a block may begin with this word."""
    return bool(_LABEL.fullmatch(word)) and _number(word) is None and word.lower() not in _SPELLINGS


def _block(body: _Words) -> _Block:
    words, label = body.words, body.words[0]
    if not is_label(label):
        raise body.fault(0, f"a block begins with a label, such as 'a', not with {_shown(label)}")
    second = words[1] if len(words) > 1 else ""
    frame = _number(second)
    values: dict[str, float] = {}
    for index in range(1 + (frame is not None or second.lower() == NO_TIME), len(words), 2):
        name = _SPELLINGS.get(words[index].lower())
        value = _number(words[index + 1]) if index + 1 < len(words) else None
        if name is None or value is None or abs(value) > MAX_VALUE:
            raise _bad_pair(body, index)
        if values.setdefault(name, value) != value:
            raise body.fault(index, f"{name} has two values in one block")
    posture = values or posture_of(label)
    if posture is None:
        raise body.fault(
            0,
            f"{_shown(label)} has no values and is not in the table of postures: "
            f"the nearest is {nearest(label.strip('/')[:40], postures())!r}",
        )
    return _Block(body, frame, posture)


def _bad_pair(body: _Words, index: int) -> MimikaError:
    word, *figures = body.words[index : index + 2]
    name = _SPELLINGS.get(word.lower())
    if _number(word) is not None:
        return body.fault(index, f"the number {_shown(word)} has no name before it")
    if name is None:
        close = nearest(word[:40], NAMES)
        return body.fault(index, f"unknown muscle {_shown(word)}: the nearest is {close!r}")
    if not figures:
        return body.fault(index, f"{name} has no value")
    return body.fault(
        index + 1, f"{name} needs a number within ±{MAX_VALUE}, not {_shown(figures[0])}"
    )


def _frames(blocks: Sequence[_Block]) -> list[float]:
    """The time of each block. Those with none go at a steady pace, or faster where they must."""
    frames: list[float] = []
    waiting = 0
    for body, frame, _ in [*blocks, _Block(blocks[-1].body, None, {})]:
        if frame is None and len(frames) + waiting < len(blocks):
            waiting += 1
            continue
        last, first = (frames[-1], 1) if frames else (0.0, 0)
        if frame is not None and frame < last:
            label = _shown(body.words[0])
            raise body.fault(0, f"time runs backwards: {label} at {frame:g} follows {last:g}")
        room = np.inf if frame is None else (frame - last) / max(waiting + first, 1)
        frames += [last + (first + i) * min(UNTIMED_STEP, room) for i in range(waiting)]
        frames += [] if frame is None else [frame]
        waiting = 0
    return frames


def check(take: Take) -> None:
    """Refuse a script that could not be read again."""
    seconds = take.motion.duration / take.options.speed
    if seconds > MAX_SCRIPT_SECONDS or seconds * (take.options.fps or KEY_RATE) > MAX_KEYS:
        raise MimikaError(
            f"a .macro script holds at most {MAX_SCRIPT_SECONDS // 60} minutes "
            f"and {MAX_KEYS:,} frames"
        )


def write(take: Take, path: Path) -> None:
    def fitted() -> list[Key]:
        head = load_head(built_in(take.options.head))
        return fit_keys(head, take.frames(usual_fps=KEY_RATE), take.speech)

    keys = with_own_keys(take.motion, fitted)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(_spell, keys))


def _spell(key: Key) -> str:
    time = np.format_float_positional(key.time * KEY_RATE, precision=6, trim="-")
    values = "".join(f"{name} {value}\n" for name, value in key.values.items())
    return f"{OPEN}\n{key.label} {time}\n{values}{CLOSE}\n"

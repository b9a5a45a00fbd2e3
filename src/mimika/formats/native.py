"""Mimika's own file: a zip that holds a JSON description, and the curves and sound as raw floats.

Nothing is compressed, so a file cannot unpack to more than its own size. The curves lie under the
spans, the emotion and the poses, which are laid over them again when the file is played.
"""

import json
import struct
import zipfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.face.head import HEADS
from mimika.formats.heads import built_in
from mimika.formats.json_text import Document
from mimika.formats.macro import MAX_KEYS, MAX_VALUE, is_label
from mimika.formats.options import Layers, Take
from mimika.formats.reading import MAX_SCRIPT_SECONDS, Reading, naming
from mimika.formats.text import MAX_BYTES
from mimika.motion.acting import Span, check_span
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion
from mimika.motion.emotions import Emotion
from mimika.motion.key_poses import KeyPose, check_pose
from mimika.motion.keys import NAMES, Key, KeyedMotion
from mimika.speech.phonetics import features
from mimika.speech.timeline import Phone, Sound, Speech, Word

VERSION = 1
DESCRIPTION, CURVES, SOUND = "animation.json", "motion.f32", "sound.f32"
LONGEST = 24 * 3600
"""Seconds: the longest recording, at the slowest speed."""
RATES = (0.025, 2000)
"""Frames a second: those of a .fap, at the slowest speed and at the fastest."""
FURTHEST = 1e7
"""Of any value. FAPs that count angles run to hundreds of thousands."""

_FLOAT = np.dtype("<f4")
_OVERLAP = 1e-6  # seconds of rounding between one phone and the next
_DAMAGE = (
    zipfile.BadZipFile,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    struct.error,
)


_Amounts = dict[str, Annotated[float, Meta(ge=-FURTHEST, le=FURTHEST)]]


class _Description(msgspec.Struct):
    """Later versions may add fields. The version rises only when an older Mimika would misread."""

    version: int
    head: str
    lang: Annotated[str, Meta(pattern=r"^[\w-]{1,40}\Z")]
    duration: Annotated[float, Meta(ge=0, le=LONGEST)]
    fps: Annotated[float, Meta(ge=RATES[0], le=RATES[1])]
    frames: Annotated[int, Meta(ge=1)]
    channels: Annotated[tuple[str, ...], Meta(min_length=1, max_length=1000)]
    rate: Annotated[int, Meta(ge=1000, le=768_000)] | None
    phones: tuple[tuple[str, float, float, bool | None], ...]
    words: tuple[tuple[str, float, float, int], ...]
    spans: tuple[Span, ...] = ()
    emotion: _Amounts = {}
    poses: tuple[KeyPose, ...] = ()
    script: Annotated[tuple[Key, ...], Meta(max_length=MAX_KEYS)] = ()


def check(take: Take) -> None:
    """Refuse what could not be read again, as each change of speed builds on the last."""
    own_rate = take.motion.fps * take.options.speed
    if len(take.motion) / own_rate > LONGEST:
        raise MimikaError(f"a .mimika file holds at most {LONGEST // 3600} hours")
    if not RATES[0] <= (take.options.fps or own_rate) <= RATES[1]:
        raise MimikaError(
            f"a .mimika file holds {RATES[0]} to {RATES[1]} frames a second, "
            f"not {own_rate:g}: choose an fps"
        )


def write(take: Take, path: Path) -> None:
    layers = Layers(take.frames()) if take.options.fps else take.layers or Layers(take.motion)
    motion, speech = layers.base, take.speech
    motion = motion if motion.channels else motion.plus({JAW: 0.0})
    description = _Description(
        version=VERSION,
        head=built_in(take.options.head),
        lang=take.lang,
        duration=float(speech.duration),
        fps=float(motion.fps),
        frames=len(motion),
        channels=motion.channels,
        rate=speech.sound.rate if speech.sound else None,
        phones=tuple((p.ipa, p.start, p.end, p.stressed) for p in speech.phones),
        words=tuple((w.text, w.start, w.end, w.offset) for w in speech.words),
        spans=layers.spans,
        emotion={name: float(share) for name, share in layers.emotion.shares.items()},
        poses=layers.poses,
        script=motion.keys if isinstance(motion, KeyedMotion) else (),
    )
    text = json.dumps(msgspec.to_builtins(description, enc_hook=lambda value: value.item()))
    arrays = {CURVES: motion.values} | ({SOUND: speech.sound.samples} if speech.sound else {})
    with zipfile.ZipFile(path, "w") as archive:
        # A ZipInfo has a fixed date, so the same animation gives the same bytes.
        archive.writestr(zipfile.ZipInfo(DESCRIPTION), text)
        for name, values in arrays.items():
            archive.writestr(zipfile.ZipInfo(name), values.astype(_FLOAT, copy=False).tobytes())


def read(path: Path) -> Reading:
    try:
        with naming(path), zipfile.ZipFile(path) as archive:
            return _unpack(archive)
    except OSError as error:
        raise MimikaError(f"cannot read {path}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise MimikaError(f"{path} is not a .mimika file, or is damaged: {error}") from None


def _unpack(archive: zipfile.ZipFile) -> Reading:
    about = _describe(_member(archive, DESCRIPTION, MAX_BYTES))
    values = _floats(archive, CURVES)
    if values.size != about.frames * len(about.channels):
        raise MimikaError(f"{CURVES}: it does not hold {about.frames:,} frames of each channel")
    motion = Motion(about.fps, about.channels, values.reshape(about.frames, len(about.channels)))
    if about.script:
        motion = KeyedMotion(motion.fps, motion.channels, motion.values, about.script)
    sound = Sound(_floats(archive, SOUND), about.rate) if about.rate else None
    phones, words = [Phone(*each) for each in about.phones], [Word(*each) for each in about.words]
    speech = Speech(tuple(phones), tuple(words), about.duration, sound)
    return Reading(
        speech,
        motion,
        alive=True,
        lang=about.lang,
        head=about.head,
        spans=about.spans,
        emotion=Emotion(about.emotion),
        poses=about.poses,
    )


def _describe(data: bytes) -> _Description:
    try:
        text = data.decode()
        version = Document(text).fields.get("version")
        if isinstance(version, float) and version > VERSION:
            raise MimikaError(f"version {version:g} needs a newer Mimika; this one reads {VERSION}")
        about = msgspec.convert(json.loads(text), _Description)
        if about.head not in HEADS:
            raise MimikaError(f"unknown head {about.head[:40]!r}")
        if len(set(about.channels)) < len(about.channels) or about.frames > LONGEST * about.fps:
            raise MimikaError("a channel is named twice, or there are too many frames")
        for spans in (about.phones, about.words):
            times = [0, *(time for _, start, end, _ in spans for time in (start, end)), LONGEST]
            if not all(one <= other + _OVERLAP for one, other in pairwise(times)):
                raise MimikaError("the times of phones or words are out of order")
        for ipa in {phone[0] for phone in about.phones}:
            features(ipa)
        for span in about.spans:
            check_span(span, LONGEST)
        for pose in about.poses:
            check_pose(pose, LONGEST)
        _check_script(about.script)
    except (MimikaError, msgspec.ValidationError, UnicodeDecodeError) as error:
        raise MimikaError(f"{DESCRIPTION}: {error}") from None
    return about


def _check_script(keys: Sequence[Key]) -> None:
    times = [0, *(key.time for key in keys), MAX_SCRIPT_SECONDS]
    values = (pair for key in keys for pair in key.values.items())
    if not (
        all(one <= other for one, other in pairwise(times))
        and all(name in NAMES and abs(value) <= MAX_VALUE for name, value in values)
        and all(is_label(key.label) for key in keys)
    ):
        raise MimikaError("the keys of its script are out of order or out of range")


def _member(archive: zipfile.ZipFile, name: str, most: float = np.inf) -> bytes:
    if name not in archive.namelist():
        raise MimikaError(f"{name}: it is missing")
    member = archive.getinfo(name)
    if member.compress_type != zipfile.ZIP_STORED:
        raise MimikaError(f"{name}: it is compressed, and Mimika's files never are")
    if max(member.file_size, member.compress_size) > min(most, archive.start_dir):
        raise MimikaError(f"{name}: it claims {member.file_size:,} bytes, which is too many")
    return archive.read(member)


def _floats(archive: zipfile.ZipFile, name: str) -> Floats:
    values = np.frombuffer(_member(archive, name), _FLOAT).astype(np.float32)
    if not -FURTHEST <= values.min(initial=0) <= values.max(initial=0) <= FURTHEST:
        raise MimikaError(f"{name}: it holds values that are out of range or are not numbers")
    return values

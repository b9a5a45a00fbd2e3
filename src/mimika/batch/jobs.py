"""The work of one row: what it needs, what it is made from, and making it."""

import errno
import hashlib
import warnings
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import mimika
from mimika.batch.ledger import digest
from mimika.errors import MimikaError
from mimika.formats.heads import find_head
from mimika.formats.options import FOR_OUTPUT
from mimika.formats.registry import Format
from mimika.formats.text import read_text

_FOR_FACE = ("lang", "signing", "head", "emotion", "clarity", "seed", "still")
_FOR_TEXT = ("voice",)
_FOR_RECORDING = ("speaker",)
_FOR_NO_TRANSCRIPT = ("live", "transcribe", "whisper")
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True, slots=True)
class Job:
    options: dict[str, Any]
    """Those of a `Row`, less the ones that it has no use for."""
    format: Format
    draft: Path
    """The file to write."""
    sound_file: Path | None = None
    """The recording as its owner knows it, for the formats that name it."""


class Outcome(NamedTuple):
    fault: str = ""
    note: str = ""
    """The warnings that the work gave."""
    disk_full: bool = False


def make_job(options: dict[str, Any], format: Format, draft: Path) -> Job:
    if "text" in options and "text_file" in options:
        raise MimikaError("the row has both a text and a text_file")
    has_words = "text" in options or "text_file" in options
    names = ["text", "text_file", "audio", *_FOR_FACE, *FOR_OUTPUT]
    if "audio" in options:
        names += _FOR_RECORDING if has_words else _FOR_RECORDING + _FOR_NO_TRANSCRIPT
    elif has_words:
        names += _FOR_TEXT
    else:
        raise MimikaError("the row has no text and no audio")
    if options.get("transcribe") is False and "whisper" in names:
        names.remove("whisper")
    # A switch that is off is the same as none, and must not make a file out of date.
    kept = {name: options[name] for name in names if options.get(name, False) is not False}
    if not (has_words or kept.keys() & {"transcribe", "whisper"}):
        kept.pop("signing", None)  # it is read from the words
    if kept.keys() & {"live", "speaker"}:
        kept.pop("clarity", None)  # each has its own
    return Job(kept, format, draft, options.get("audio") if format.home == "rhubarb" else None)


class Inputs:
    """The files behind each option, and their digests. Each is looked at once."""

    def __init__(self) -> None:
        self.files = cache(_files)
        self._digest = cache(digest)
        self._version = version("mimika")

    def recipe(self, job: Job) -> str:
        """A digest of all that a job's file depends on. Where its inputs lie is no part of it."""
        options = {
            name: self._contents(name, value) if isinstance(value, Path) else value
            for name, value in sorted(job.options.items())
        }
        whole = self._version, job.format.name, job.format.extension, job.sound_file, options
        return hashlib.sha256(ascii(whole).encode()).hexdigest()

    def _contents(self, option: str, path: Path) -> list[str]:
        try:
            if not (path.is_file() or (path.is_dir() and option in ("voice", "whisper"))):
                path.stat()
                raise MimikaError(f"cannot read {path}: it is a folder or a device")
            return [self._digest(file) for file in self.files(option, path) if file.is_file()]
        except OSError as error:
            raise MimikaError(f"cannot read {error.filename or path}: {error.strerror}") from None


def _files(option: str, path: Path) -> tuple[Path, ...]:
    """All lie in the folder of `path`, or below it. Some may not exist."""
    if option == "head":
        return find_head(path).files
    if option in ("voice", "whisper") and path.is_dir():
        return tuple(sorted(path.iterdir()))
    return (path, Path(f"{path}.json")) if option == "voice" else (path,)


def run(job: Job) -> Outcome:
    """Write the job's draft. Only one thread of a process may do so at a time."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        try:
            animation = _animate(job.options)
            if job.sound_file:
                animation = replace(animation, inputs=(job.sound_file,))
            animation.save(job.draft, format=job.format.name, **some(job.options, FOR_OUTPUT))
        except MimikaError as error:
            if getattr(error.__cause__, "errno", None) in NO_ROOM:
                return Outcome(str(error).rpartition(": ")[2], disk_full=True)
            return Outcome(str(error))
        except Exception as error:
            return Outcome(f"a fault in Mimika: {error!r}")
    notes = (str(each.message) for each in caught or () if issubclass(each.category, UserWarning))
    return Outcome(note="; ".join(notes))


def _animate(options: dict[str, Any]) -> "mimika.Animation":
    if "audio" not in options:
        text = options["text"] if "text" in options else read_text(options["text_file"])
        return mimika.say(text, **some(options, _FOR_FACE + _FOR_TEXT))
    return mimika.sync(
        options["audio"],
        text=options.get("text_file") or options.get("text"),
        transcribe=options.get("whisper") or "transcribe" in options,
        **some(options, (*_FOR_FACE, *_FOR_RECORDING, "live")),
    )


def some(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}

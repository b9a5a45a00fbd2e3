"""The formats that Mimika reads and writes.

A format's module is imported when it is used, as some are slow to load. One that draws or
measures the head has `write(take, path)`, and the others have `write(speech, path)`. A module
may also have `check(take)`, which refuses what it could not write, and `read(path)`, which
gives a `Reading`, or a `Speech` if that is all the format holds.
"""

import warnings
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mimika.errors import MimikaError
from mimika.formats.options import Take
from mimika.formats.reading import Reading, UnplayedWarning
from mimika.speech.timeline import Speech


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    """What `--format` takes, and the name of its module."""
    extension: str
    has_head: bool = False
    has_sound: bool = False
    readable: bool = False
    writable: bool = True

    @property
    def module(self) -> ModuleType:
        return import_module(f"mimika.formats.{self.name}")

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() == self.extension.lower()

    def check(self, take: Take) -> None:
        if hasattr(self.module, "check"):
            self.module.check(take)

    def write(self, take: Take, path: Path) -> None:
        self.module.write(take if self.has_head else take.speech, path)


_ALL = (
    Format("mp4", ".mp4", has_head=True, has_sound=True),
    Format("webm", ".webm", has_head=True, has_sound=True),
    Format("gif", ".gif", has_head=True),
    Format("png", ".png", has_head=True),
    Format("wav", ".wav", has_sound=True),
    Format("vtt", ".vtt"),
    Format("textgrid", ".TextGrid", readable=True),
    Format("fap", ".fap", has_head=True),
    Format("macro", ".macro", has_head=True, readable=True),
    Format("sigml", ".sigml", readable=True, writable=False),
)
FORMATS = tuple(format for format in _ALL if format.writable)
READABLE = tuple(format for format in _ALL if format.readable)


def named_format(name: str) -> Format:
    for format in FORMATS:
        if format.name == name.lower().removeprefix("."):
            return format
    raise MimikaError(f"unknown format {name!r}: choose from {', '.join(f.name for f in FORMATS)}")


def output_format(path: Path, wanted: Format | None) -> Format:
    """The format that the extension of `path` picks. `wanted` settles what that leaves open."""
    claimants = [format for format in FORMATS if format.claims(path)]
    if wanted and (wanted in claimants or not claimants):
        return wanted
    if not claimants:
        extensions = ", ".join(format.extension for format in FORMATS)
        if any(format.claims(path) for format in READABLE):
            raise MimikaError(f"Mimika reads {path.suffix} but writes only {extensions}")
        raise MimikaError(f"cannot tell a format from the name '{path}': use one of {extensions}")
    return claimants[0]


def read(path: Path, *, script_fps: float | None = None) -> Reading:
    """Read a file in the format that its extension names, with one warning at most."""
    for format in READABLE:
        if format.claims(path):
            options = {} if script_fps is None else {"script_fps": script_fps}
            if options and format.name != "macro":
                raise MimikaError(f"script_fps is for .macro scripts, and '{path}' is not one")
            found: Reading | Speech = format.module.read(path, **options)
            reading = Reading(found) if isinstance(found, Speech) else found
            if reading.unplayed:
                warnings.warn(f"{path}: {reading.unplayed}", UnplayedWarning, stacklevel=3)
            return reading
    extensions = ", ".join(format.extension for format in READABLE)
    raise MimikaError(f"cannot read '{path}': Mimika reads {extensions} files")

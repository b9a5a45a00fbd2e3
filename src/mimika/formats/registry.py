"""The formats that Mimika reads and writes.

A format's module is imported when it is used, as some are slow to load. One that draws or
measures the head has `write(take, path)`, and the others have `write(speech, path)`. A module
may also have `check(take)`, which refuses what it could not write, and `read(path)`, which
gives a `Reading`, or a `Speech` if that is all the format holds.
"""

import warnings
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mimika.errors import MimikaError, UnplayedWarning
from mimika.face.fap_fitting import without_faps
from mimika.formats.options import Take
from mimika.formats.reading import Reading
from mimika.speech.timeline import Speech


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    """What `--format` takes. Formats of one name differ in their extensions."""
    extension: str
    has_head: bool = False
    has_sound: bool = False
    readable: bool = False
    writable: bool = True
    plays_faps: bool = False
    """Whether it takes the channels of a .fap as they are. Others get Mimika's own channels."""
    home: str = ""
    """The name of its module, if that is not its own."""
    writer: str = "write"
    """The function that writes it, in a module with several formats."""

    @property
    def module(self) -> ModuleType:
        return import_module(f"mimika.formats.{self.home or self.name}")

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() == self.extension.lower()

    def check(self, take: Take) -> None:
        if hasattr(self.module, "check"):
            self.module.check(take)

    def write(self, take: Take, path: Path) -> None:
        if self.has_head and not self.plays_faps:
            take = replace(take, motion=without_faps(take.motion))
        getattr(self.module, self.writer)(take if self.has_head else take.speech, path)


def _exchanged(name: str, extension: str, home: str, writer: str) -> Format:
    return Format(name, extension, has_head=True, readable=True, home=home, writer=writer)


# Of those that share an extension, the first is written by default, and its module reads them all.
_ALL = (
    Format("mp4", ".mp4", has_head=True, has_sound=True, plays_faps=True),
    Format("webm", ".webm", has_head=True, has_sound=True, plays_faps=True),
    Format("gif", ".gif", has_head=True, plays_faps=True),
    Format("png", ".png", has_head=True, plays_faps=True),
    Format("wav", ".wav", has_sound=True),
    Format("vtt", ".vtt"),
    Format("textgrid", ".TextGrid", readable=True),
    Format("fap", ".fap", has_head=True, readable=True, plays_faps=True),
    Format("macro", ".macro", has_head=True, readable=True),
    Format("glb", ".glb", has_head=True, readable=True),
    Format("glb", ".gltf", readable=True, writable=False),
    Format("sigml", ".sigml", readable=True, writable=False),
    _exchanged("livelink", ".csv", "livelink", "write"),
    _exchanged("oculus", ".csv", "livelink", "write_oculus"),
    _exchanged("vrm", ".csv", "livelink", "write_vrm"),
    _exchanged("audio2face", ".json", "audio2face", "write"),
    _exchanged("oculus", ".json", "audio2face", "write_oculus"),
    _exchanged("vrm", ".json", "audio2face", "write_vrm"),
    _exchanged("rhubarb", ".tsv", "rhubarb", "write_tsv"),
    _exchanged("rhubarb", ".xml", "rhubarb", "write_xml"),
    _exchanged("rhubarb", ".json", "rhubarb", "write_json"),
    _exchanged("rhubarb", ".dat", "rhubarb", "write_dat"),
    _exchanged("preston-blair", ".dat", "rhubarb", "write_preston_blair"),
    replace(_exchanged("mimika", ".mimika", "native", "write"), has_sound=True, plays_faps=True),
)
FORMATS = tuple(format for format in _ALL if format.writable)
READABLE = tuple(format for format in _ALL if format.readable)
EXTENSIONS = tuple(dict.fromkeys(format.extension for format in FORMATS))


def named_format(name: str) -> Format:
    """The first format that has this name or this extension."""
    wanted = name.lower().removeprefix(".")
    names = dict.fromkeys(format.name for format in FORMATS)
    for format in FORMATS:
        if wanted == (format.name if wanted in names else format.extension[1:]):
            return format
    raise MimikaError(f"unknown format {name!r}: choose from {', '.join(names)}")


def output_format(path: Path, wanted: Format | None) -> Format:
    """The format that the extension of `path` picks. `wanted` settles what that leaves open."""
    claimants = [format for format in FORMATS if format.claims(path)]
    if path.suffix.lower() == ".vrm" and not (wanted and wanted.name == "glb"):
        raise MimikaError(f"to write '{path}', give a VRM as --head, and add --format glb")
    if wanted:
        namesakes = [format for format in claimants if format.name == wanted.name]
        return (namesakes or claimants or [wanted])[0]
    if not claimants:
        extensions = ", ".join(EXTENSIONS)
        if any(format.claims(path) for format in READABLE):
            raise MimikaError(f"Mimika reads {path.suffix} but writes only {extensions}")
        raise MimikaError(f"cannot tell a format from the name '{path}': use one of {extensions}")
    return claimants[0]


def read(path: Path, *, script_fps: float | None = None) -> Reading:
    """Read a file in the format that its extension names, with one warning at most."""
    for format in READABLE:
        if format.claims(path):
            options = {} if script_fps is None else {"script_fps": script_fps}
            if options and format.extension not in (".macro", ".dat"):
                raise MimikaError(f"script_fps is for .macro scripts and Moho's .dat, not '{path}'")
            found: Reading | Speech = format.module.read(path, **options)
            reading = Reading(found) if isinstance(found, Speech) else found
            if reading.unplayed:
                warnings.warn(f"{path}: {reading.unplayed}", UnplayedWarning, stacklevel=3)
            return reading
    extensions = ", ".join(dict.fromkeys(format.extension for format in READABLE))
    raise MimikaError(f"cannot read '{path}': Mimika reads {extensions} files")

"""Names of outputs. They stay in their folder, and mean one file each on every system."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from mimika.errors import MimikaError

_FORBIDDEN = re.compile('[<>:"|?*/\\\\\x00-\x1f\x7f]')
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.I)
_MARKS = re.compile("<[^<>]*>")
_LONGEST = 255  # bytes in a name
_LONGEST_FROM_TEXT = 60  # characters


def folded(name: str) -> str:
    """The same for any two names that Windows or macOS would take for one."""
    plain = unicodedata.normalize("NFD", name).upper().casefold()
    return "".join(
        c for c in unicodedata.normalize("NFD", plain) if unicodedata.category(c) != "Cf"
    )


def legal(text: str) -> str:
    """The nearest name that every system allows."""
    return _DEVICE.sub(r"\1_", _plain(text))


def name_from(text: str) -> str:
    """A name for a row that has none."""
    return legal(_plain(_MARKS.sub(" ", text[:1000]))[:_LONGEST_FROM_TEXT])


def _plain(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in _FORBIDDEN.sub(" ", text))
    return " ".join(shown.split()).strip(". ")


def file_name(name: str, extension: str) -> PurePosixPath:
    """Where a row's file goes within the output folder. Slashes make folders."""
    if not name:
        raise MimikaError("the row has no name")
    if not name.lower().endswith(extension.lower()):
        name += extension
    parts = re.split(r"[/\\]", name)
    for part in parts:
        if part in ("", "..") or re.fullmatch("[A-Za-z]:", part):
            raise MimikaError("the name must be a path within the output folder")
        if found := _FORBIDDEN.search(part):
            raise MimikaError(f"a name cannot hold {found[0]!r}")
        if folded(part).startswith(".") or part.endswith((".", " ")):
            raise MimikaError(
                "a name cannot start with a dot, nor a folder's end in a dot or space"
            )
        if device := _DEVICE.match(part):
            raise MimikaError(f"Windows keeps the name {device[1]!r} for a device: choose another")
        if len(os.fsencode(part)) > _LONGEST:
            raise MimikaError(f"the name is longer than {_LONGEST} bytes")
    return PurePosixPath(*parts)


class Claims:
    """Gives each file of a folder to the first that asks for it, and no input to any."""

    def __init__(self, out: Path, inputs: Iterable[Path]) -> None:
        self._out = out.resolve()
        self._inputs = {mark for path in set(inputs) for mark in _marks(path)}
        self._files: dict[str, str] = {}
        self._folders: dict[str, str] = {}

    def claim(self, file: PurePosixPath, owner: str) -> None:
        key, folders = folded(str(file)), [folded(str(each)) for each in file.parents]
        rivals = [self._folders.get(key), *map(self._files.get, (key, *folders))]
        if rival := next(filter(None, rivals), None):
            raise MimikaError(f"the name {file} is taken by {rival}")
        self.check(file)
        self._files[key] = owner
        self._folders |= dict.fromkeys(folders, owner)

    def check(self, file: PurePosixPath) -> None:
        path = self._out / file
        # The second test finds Windows' junctions too.
        linked = any(os.path.islink(self._out / step) for step in (file, *file.parents))  # noqa: PTH114
        if linked or folded(os.path.realpath(path)) != folded(str(path)):
            raise MimikaError(f"{file} leads through a link, which a batch does not follow")
        if self._inputs.intersection(_marks(path)):
            raise MimikaError(f"{file} is an input of this batch")


def _marks(path: Path) -> list[object]:
    """What tells a file under any of its names, and before it exists."""
    name = folded(os.path.realpath(path))
    try:
        return [name, (path.stat().st_dev, path.stat().st_ino)]
    except OSError:
        return [name]

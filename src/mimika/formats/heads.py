"""What `head=` names: one of Mimika's heads, or a user's file.

The module of each kind of file has `read_head(path)`, and is imported when it is used.
"""

import os
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from mimika.errors import MimikaError
from mimika.face.head import HEADS, Head, load_head

READERS = {".fdp": "fdp", ".obj": "obj", ".wrl": "vrml"}
READERS |= dict.fromkeys((".glb", ".gltf", ".vrm"), "gltf.avatars")
"""The module that reads each extension."""

_last: dict[Path, tuple[Head, list[int]]] = {}
"""The head that was last read, with the times of its files."""


def is_built_in(head: str | os.PathLike[str]) -> bool:
    return os.fspath(head).lower() in HEADS


def built_in(head: str | os.PathLike[str]) -> str:
    """Which of Mimika's heads lends this one its voice, its muscles and its other shapes."""
    return os.fspath(head).lower() if is_built_in(head) else HEADS[0]


def find_head(head: str | os.PathLike[str]) -> Head:
    """A head by its name or its path. A file is read again only if it has changed."""
    if is_built_in(head):
        return load_head(built_in(head))
    path = Path(head)
    if path.suffix.lower() not in READERS:
        choices = f"{', '.join(HEADS)}, or give a file: {' '.join(READERS)}"
        raise MimikaError(f"unknown head {os.fspath(head)!r}: choose from {choices}")
    if not os.path.isfile(path):  # noqa: PTH113 (it takes any name, however long)
        raise MimikaError(f"cannot read the head '{path}': there is no such file")
    key = path.absolute()
    if key not in _last or _last[key][1] != _stamps(_last[key][0]):
        reader = import_module(f"mimika.formats.{READERS[path.suffix.lower()]}")
        found: Head = reader.read_head(path)
        found = replace(found, files=tuple(file.absolute() for file in (path, *found.files)))
        _last.clear()
        _last[key] = found, _stamps(found)
    return _last[key][0]


def _stamps(head: Head) -> list[int]:
    return [file.stat().st_mtime_ns if file.exists() else 0 for file in head.files]

"""A site's folder appears whole or not at all, and takes the place of nothing but another site."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from mimika.formats.outputs import blaming, draft_beside, real

RECORD = "mimika-site.json"
_LITTER = {".DS_Store", "Thumbs.db"}  # left by merely looking at a folder


class _Record(BaseModel):
    version: Literal[1]
    files: dict[str, str]
    """The hash of each file that Mimika wrote."""


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Give an empty draft to fill, which takes the place of `folder` if all goes well."""
    with blaming(folder):
        target = real(folder)
        _check(target)
        draft, old = draft_beside(target), draft_beside(target)
        try:
            draft.mkdir()
            yield draft
            record = _Record(version=1, files={name: _hash(draft / name) for name in names(draft)})
            (draft / RECORD).write_text(record.model_dump_json(), encoding="utf-8")
            _check(target)  # again, since the work may have taken minutes
            if target.exists():
                shutil.copymode(target, draft)
                target.rename(old)
            draft.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)


def names(folder: Path) -> Iterator[str]:
    """The path within `folder` of all but its folders, as it is found. No link is followed."""
    for entry in sorted(folder.iterdir()):
        if entry.is_dir() and not entry.is_symlink():
            yield from (f"{entry.name}/{name}" for name in names(entry))
        else:
            yield entry.name


def _check(target: Path) -> None:
    if not target.parent.is_dir():
        raise OSError(f"there is no folder '{target.parent}'")
    if not target.exists():
        return
    if not target.is_dir():
        raise OSError("it is not a folder")
    written = _written(target)
    for name in names(target):
        path = target / name
        if name == RECORD or path.name in _LITTER:
            continue
        if name not in written or path.is_symlink():
            raise OSError(f"it holds '{name}', which is not from a Mimika site: name a new folder")
        if _hash(path) != written[name]:
            raise OSError(f"'{name}' in it has been changed: name a new folder")
    if Path.cwd().is_relative_to(target):
        raise OSError("it is replaced whole, so run the command from outside it")
    if not os.access(target, os.W_OK):
        raise OSError("it is read-only")


def _written(target: Path) -> dict[str, str]:
    try:
        return _Record.model_validate_json((target / RECORD).read_bytes()).files
    except FileNotFoundError:
        return {}
    except ValidationError:
        raise OSError(f"its {RECORD} is damaged, or from a newer Mimika") from None


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]

"""Outputs are checked before any work is done, and appear whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from mimika.errors import MimikaError
from mimika.formats.registry import Format, named_format, output_format

AnyPath = str | os.PathLike[str]

_OPEN_FILES = Path("/proc/self/fd")


def plan_outputs(
    paths: Sequence[AnyPath], *, format: str | None, inputs: Sequence[Path]
) -> dict[Path, Format]:
    """The format of each output, once it is known that all can be written."""
    wanted = None if format is None else named_format(format)
    plan = {path: output_format(path, wanted) for path in map(Path, paths)}
    if wanted and wanted.name not in {format.name for format in plan.values()}:
        raise MimikaError(f"the format {wanted.name} goes against the extension of '{paths[0]}'")
    for path in plan:
        check_writable(path, inputs)
    return plan


def check_writable(path: Path, inputs: Sequence[Path]) -> None:
    with blaming(path):
        _check_writable(path, inputs)


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` if all goes well."""
    target = real(path)
    draft = draft_beside(target)
    with blaming(path):
        try:
            with _unseen_until_whole(draft) as unseen:
                if target.exists():
                    shutil.copymode(target, unseen)
                yield unseen
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def draft_beside(target: Path) -> Path:
    return target.with_name(f".mimika-{os.urandom(8).hex()}.part")


@contextmanager
def _unseen_until_whole(path: Path) -> Iterator[Path]:
    """Where to write a new file. On Linux it has no name yet, so not even a kill leaves a part."""
    descriptor = None
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):  # not every file system can
            descriptor = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    if descriptor is None:
        path.touch(exist_ok=False)  # not made by `tempfile`, whose files no other user may read
        yield path
        return
    try:
        yield _OPEN_FILES / str(descriptor)
        # Only with a descriptor does Python make the call that follows this link.
        os.link(_OPEN_FILES / str(descriptor), path, src_dir_fd=descriptor)
    finally:
        os.close(descriptor)


def _check_writable(path: Path, inputs: Sequence[Path]) -> None:
    if "\0" in str(path):
        raise OSError("its name holds a null character")
    target = real(path)
    if not target.parent.is_dir():
        raise OSError(f"there is no folder '{target.parent}'")
    tempfile.TemporaryFile(dir=target.parent).close()
    try:
        target.stat()
    except FileNotFoundError:
        # An avatar takes the tables that lie beside it, so their names are not free.
        if target in (real(source) for source in inputs if "\0" not in str(source)):
            raise OSError("it would be read as an input") from None
        return
    if not target.is_file():
        raise OSError("it is a folder or a device")
    if any(source.exists() and source.samefile(target) for source in inputs):
        raise OSError("it is the input")
    if not os.access(target, os.W_OK):
        raise OSError("it is read-only")


def real(path: Path) -> Path:
    """Absolute, so that FFmpeg takes no colon for a protocol; and a link stays a link."""
    return Path(os.path.realpath(path))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MimikaError(f"cannot write '{path}': {error.strerror or error}") from error

"""Outputs are checked before any work is done, and appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mimika.errors import MimikaError
from mimika.formats.registry import Format, named_format, output_format

AnyPath = str | os.PathLike[str]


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
    with _blaming(path):
        _check_writable(path, inputs)


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` if all goes well."""
    target = _real(path)
    draft = target.with_name(f".mimika-{os.urandom(8).hex()}.part")
    with _blaming(path):
        try:
            # Not made by `tempfile`, whose files no other user may read.
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _check_writable(path: Path, inputs: Sequence[Path]) -> None:
    if "\0" in str(path):
        raise OSError("its name holds a null character")
    target = _real(path)
    if not target.parent.is_dir():
        raise OSError(f"there is no folder '{target.parent}'")
    tempfile.TemporaryFile(dir=target.parent).close()
    try:
        target.stat()
    except FileNotFoundError:
        # An avatar takes the tables that lie beside it, so their names are not free.
        if target in (_real(source) for source in inputs if "\0" not in str(source)):
            raise OSError("it would be read as an input") from None
        return
    if not target.is_file():
        raise OSError("it is a folder or a device")
    if any(source.exists() and source.samefile(target) for source in inputs):
        raise OSError("it is the input")
    if not os.access(target, os.W_OK):
        raise OSError("it is read-only")


def _real(path: Path) -> Path:
    """Absolute, so that FFmpeg takes no colon for a protocol; and a link stays a link."""
    return Path(os.path.realpath(path))


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MimikaError(f"cannot write '{path}': {error.strerror or error}") from error

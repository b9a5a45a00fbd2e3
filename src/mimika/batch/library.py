"""Rows from a folder of recordings, with their transcripts beside them."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from mimika.batch.ledger import HOME, made_in
from mimika.batch.names import folded, legal
from mimika.batch.rows import Row
from mimika.errors import BatchWarning, MimikaError

RECORDINGS = (
    *(".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".amr"),
    *(".caf", ".wma", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".3gp"),
)
TRANSCRIPTS = (".txt", ".lab", ".srt", ".vtt")
"""The first that is there is taken."""


def read_library(folder: Path, out: Path) -> list[Row]:
    """A row for each recording, at any depth. What batches have made is no recording."""
    files = sorted(_files(folder, out))
    transcripts = {folded(str(file)): file for file in files if file.suffix.lower() in TRANSCRIPTS}
    rows, paired = [], set()
    for file in files:
        if file.suffix.lower() not in RECORDINGS:
            continue
        options = {"audio": (folder / file).absolute()}
        names = [f"{stem}{end}" for stem in (file, file.with_suffix("")) for end in TRANSCRIPTS]
        found = [transcripts[key] for key in map(folded, names) if key in transcripts]
        if found:
            exact = (folder / name for name in names if (folder / name).is_file())
            options["text_file"] = next(exact, folder / found[0]).absolute()
            paired.update(found)
        name = "/".join(map(legal, file.with_suffix("").parts))
        rows.append(Row(file.as_posix(), name, options, note="" if found else "no transcript"))
    if not rows:
        raise MimikaError(f"{folder} holds no recordings: for texts, give a manifest")
    if alone := sorted(set(transcripts.values()) - paired):
        more = f" and {len(alone) - 1} more" if alone[1:] else ""
        line = f"no recording goes with {folder / alone[0]}{more}"
        warnings.warn(line, BatchWarning, stacklevel=2)
    return rows


def _files(folder: Path, out: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise MimikaError(f"cannot read {error.filename}: {error.strerror}")

    made = made_in(out)
    for place, folders, names in os.walk(folder, onerror=refuse):
        here, real = Path(place), Path(place).resolve()
        folders[:] = [name for name in folders if not name.startswith(".")]
        if here != folder and (here / HOME).is_dir() and real != out.resolve():
            line = f"{here} is the output of another batch, and is left out"
            warnings.warn(line, BatchWarning, stacklevel=2)
            folders.clear()
            continue
        for name in names:
            if not name.startswith(".") and folded(str(real / name)) not in made:
                yield (here / name).relative_to(folder)

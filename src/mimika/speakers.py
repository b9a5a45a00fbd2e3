"""Learn one person's way of speaking from videos."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mimika.errors import MimikaError, VideoWarning
from mimika.formats import recording
from mimika.formats.outputs import AnyPath, atomically, check_writable
from mimika.progress import progress
from mimika.recordings import sync
from mimika.speech.languages import find_language
from mimika.vision.following import Follower
from mimika.vision.speaker import read_speaker, write_speaker
from mimika.vision.tracking import track_face
from mimika.vision.training import learn_speaker, prepare

SCRIPTS = Path(__file__).parent / "assets" / "scripts"


def train(*videos: AnyPath, output: AnyPath, face: int | None = None) -> Mapping[str, Any]:
    """Write a model of the person who speaks in these videos, and return its report.

    A video that cannot be used is left out with a `VideoWarning`, if there are others.

    Args:
        face: which of several, counted from the left. By default, the largest.
    """
    # A video that came twice would be tested on what it taught.
    paths = list({Path(video).absolute(): Path(video) for video in videos}.values())
    if not paths:
        raise MimikaError("give at least one video to learn from")
    check_writable(Path(output), paths)
    _check_replaceable(Path(output))
    if missing := next((path for path in paths if not path.is_file()), None):
        raise MimikaError(f"cannot read {missing}: there is no such file")
    Follower(face)  # what is wrong here would be wrong for every video

    lessons = []
    with progress(paths, len(paths), "videos") as counted:
        for path in counted:
            try:
                sound = recording.read(path)
                track = track_face(path, face=face)
                lessons.append(prepare(str(path), track, sound, sync(sound, still=True)))
            except MimikaError as error:
                if len(paths) == 1:
                    raise MimikaError(f"{error} (training needs a face and its voice)") from None
                warnings.warn(f"left out: {error}", VideoWarning, stacklevel=2)
    speaker = learn_speaker(lessons)
    with atomically(Path(output)) as draft:
        write_speaker(speaker, draft)
    return speaker.report


def reading_script(lang: str) -> str:
    """A text to read on camera, which has every pair of the language's visible sounds."""
    scripts = {path.stem: path for path in sorted(SCRIPTS.glob("*.txt"))}
    if (base := find_language(lang).base) not in scripts:
        raise MimikaError(f"there is no script in {lang}: read any varied text for ten minutes")
    return scripts[base].read_text(encoding="utf-8")


def _check_replaceable(path: Path) -> None:
    """`-o *.mp4` makes the first video the output."""
    if path.exists() and path.stat().st_size:
        with suppress(MimikaError):
            read_speaker(path)
            return
        raise MimikaError(f"cannot write '{path}': it is there, and is not a speaker model")

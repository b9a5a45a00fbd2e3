"""A real face drives the head, or is described."""

import os
import warnings
from pathlib import Path

from mimika.animation import Animation
from mimika.errors import MimikaError, VideoWarning
from mimika.formats import recording
from mimika.formats.heads import built_in, find_head
from mimika.formats.options import DEFAULT_HEAD
from mimika.formats.outputs import AnyPath
from mimika.motion.articulation import articulate
from mimika.motion.channels import CUES, TONGUE_BODY, TONGUE_TIP, VELUM
from mimika.motion.curves import Motion
from mimika.motion.emotions import Emotion, parse_emotion
from mimika.motion.resampling import resample
from mimika.speech.recognition import hear
from mimika.speech.timeline import Speech
from mimika.vision.analysis import read_face
from mimika.vision.network import tabulate
from mimika.vision.puppet import play
from mimika.vision.report import Analysis
from mimika.vision.tracking import track_face

_UNSEEN = (*TONGUE_BODY, *TONGUE_TIP, VELUM, *CUES)


def track(
    video: AnyPath,
    *,
    face: int | None = None,
    neutral: float | AnyPath | None = None,
    head: AnyPath = DEFAULT_HEAD,
    emotion: str | Emotion | None = None,
) -> Animation:
    """Follow the face in a video. The tongue and the cues, which it hides, come from its sound.

    What makes the result less than it could be gives a `VideoWarning`.

    Args:
        face: which of several, counted from the left. By default, the largest.
        neutral: a second of the video, or another video or image, that shows the face at rest.
            By default it is found.
        emotion: added to what the face shows.
    """
    find_head(head)
    path, emotion = Path(video), parse_emotion(emotion or "neutral")
    tracked = track_face(path, face=face, neutral=neutral)
    motion = play(tracked.faps, tracked.fps, built_in(head))
    speech = _speech(path, motion.duration)
    return Animation(
        _with_unseen(motion, speech),
        speech,
        os.fspath(head),
        inputs=_inputs(path, neutral),
        emotion=emotion,
        source=path.absolute(),
    )


def analyze(
    video: AnyPath, *, face: int | None = None, neutral: float | AnyPath | None = None
) -> Analysis:
    """Name what the face in a video or an image displays. The options are those of `track`."""
    path = Path(video)
    reading = read_face(track_face(path, face=face, neutral=neutral))
    return Analysis(**vars(reading), inputs=_inputs(path, neutral))


def _inputs(path: Path, neutral: float | AnyPath | None) -> tuple[Path, ...]:
    files = [path, neutral] if isinstance(neutral, str | os.PathLike) else [path]
    return tuple(Path(file).absolute() for file in files)


def _speech(path: Path, seconds: float) -> Speech:
    try:
        sound = recording.read(path)
    except MimikaError:
        message = f"{path} has no sound, so the tongue stays at rest: for that, film it with sound"
        warnings.warn(message, VideoWarning, stacklevel=3)
        return Speech((), (), seconds)
    return Speech(tuple(hear(sound).phones()), (), max(seconds, sound.duration), sound)


def _with_unseen(motion: Motion, speech: Speech) -> Motion:
    if not speech.phones:
        return motion
    spoken = resample(articulate(speech), motion.fps)
    table = tabulate({name: spoken[name] for name in _UNSEEN}, _UNSEEN, len(motion))
    return motion.plus(dict(zip(_UNSEEN, table.T, strict=True)))

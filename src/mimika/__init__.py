"""A talking head that deaf and hard-of-hearing people can lip-read."""

from importlib import import_module
from typing import TYPE_CHECKING

from mimika.errors import (
    BatchWarning,
    MimikaError,
    TranscriptWarning,
    UnplayedWarning,
    VideoWarning,
)

__all__ = [
    "Animation",
    "BatchWarning",
    "Emotion",
    "Live",
    "MimikaError",
    "Motion",
    "TranscriptWarning",
    "UnplayedWarning",
    "VideoWarning",
    "analyze",
    "emotion",
    "load",
    "retarget",
    "run_batch",
    "say",
    "sync",
    "track",
    "train",
]

# These need numpy, so each is imported when it is first asked for.
_HOMES = {
    "Animation": "mimika.animation:Animation",
    "Emotion": "mimika.motion.emotions:Emotion",
    "Live": "mimika.vision.streaming:Live",
    "Motion": "mimika.motion.curves:Motion",
    "analyze": "mimika.videos:analyze",
    "emotion": "mimika.motion.emotions:parse_emotion",
    "load": "mimika.sources:load",
    "retarget": "mimika.face.translation:retarget",
    "run_batch": "mimika.batch.running:run_batch",
    "say": "mimika.sources:say",
    "sync": "mimika.recordings:sync",
    "track": "mimika.videos:track",
    "train": "mimika.speakers:train",
}

if TYPE_CHECKING:
    from mimika.animation import Animation
    from mimika.batch.running import run_batch
    from mimika.face.translation import retarget
    from mimika.motion.curves import Motion
    from mimika.motion.emotions import Emotion
    from mimika.motion.emotions import parse_emotion as emotion
    from mimika.recordings import sync
    from mimika.sources import load, say
    from mimika.speakers import train
    from mimika.videos import analyze, track
    from mimika.vision.streaming import Live
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mimika' has no attribute {name!r}")
        module, own_name = _HOMES[name].split(":")
        return getattr(import_module(module), own_name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

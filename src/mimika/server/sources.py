"""What the head can be asked to say: a text or a recording. Each pickles, for a child process."""

from pathlib import Path

from fastapi import UploadFile
from pydantic import Field

from mimika.animation import Animation
from mimika.formats.options import DEFAULT_HEAD
from mimika.server.limits import MAX_SECONDS, MAX_TEXT, MAX_TRANSCRIPT
from mimika.server.models import Clarity, Emotion, HeadName, Lang, Model
from mimika.sources import say


class Manner(Model):
    lang: Lang | None = None
    """A tag from `api/languages`. English by default."""
    head: HeadName = DEFAULT_HEAD
    """Synthetic speech takes its voice."""
    emotion: Emotion = "neutral"
    """A name, or a mixture."""
    signing: bool = False
    """Show questions, negation, affirmation and topics as sign languages do."""
    clarity: Clarity = "clear"
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Chooses the blinks, glances and head movement."""
    still: bool = False
    """Leaves those out."""


class Text(Manner):
    text: str = Field(max_length=MAX_TEXT, examples=["Good morning!"])
    """Words, with any marks, and IPA between slashes."""

    def animation(self) -> Animation:
        return say(**self.model_dump(), longest=MAX_SECONDS)


class Recorded(Manner):
    text: str = Field("", max_length=MAX_TRANSCRIPT)
    """What is said, as plain text, SRT or WebVTT. Without it, the lips follow the sound alone."""

    def animation(self, path: Path) -> Animation:
        from mimika.formats.recording import read
        from mimika.recordings import sync

        sound, options = read(path, longest=MAX_SECONDS), self.model_dump(exclude={"text"})
        return sync(sound, text=self.text if self.text.strip() else None, **options)


class RecordingForm(Recorded):
    recording: UploadFile
    """A sound file, or a video."""

    def without_file(self) -> Recorded:
        return Recorded(**self.model_dump(exclude={"recording"}))

"""The routes that turn a text or a recording into a clip."""

import warnings
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from mimika.animation import Animation
from mimika.errors import TranscriptWarning
from mimika.face.head import HEADS
from mimika.server.clips import Clip, clip_of, sound_url
from mimika.server.models import Model
from mimika.server.sources import Recorded, RecordingForm, Text
from mimika.server.uploads import received
from mimika.server.work import QUICK, SLOW, while_wanted
from mimika.speech.languages import all_languages

_FIRST_WORDS = {"en": "Hi 1", "pt-BR": "Oi 1", "hu": "Szia 1", "uk": "Мама 1", "zh": "你好 1"}

router = APIRouter(tags=["speaking"])


class Language(Model):
    code: str
    name: str
    """In English."""


class Mismatch(Model):
    """A place where the transcript does not match the sound. There the lips follow the sound."""

    start: float
    end: float
    """The same as `start`, if the words are not heard at all."""
    written: str
    """Empty for speech that the transcript lacks."""
    detail: str


class Synced(Clip):
    mismatches: list[Mismatch]


@router.get("/languages")
def languages() -> list[Language]:
    """Every language that the head speaks."""
    return [Language(code=each.code, name=each.name) for each in all_languages()]


@router.post("/say", response_model=Clip)
async def say(text: Text) -> Response:
    """Speak a text. The clip's sound is a WAV in a `data:` URL, and the server keeps nothing."""
    return Response(await QUICK.in_thread(_said, text), media_type="application/json")


@router.post("/sync", response_model=Synced)
async def sync(
    form: Annotated[RecordingForm, Form(media_type="multipart/form-data")], request: Request
) -> Response:
    """Move the face to a recording, in any language. The upload is deleted before the answer."""
    async with received(form.recording) as upload:
        work = partial(_synced, form.without_file(), upload.path)
        done = await while_wanted(request, SLOW.in_child(work))
    return Response(done.result, media_type="application/json")


def warm_up() -> None:
    """Load each first-class language's tables and each head, so that no first sentence waits."""
    for lang, head in zip(_FIRST_WORDS, cycle(HEADS)):
        _said(Text(text=_FIRST_WORDS[lang], lang=lang, head=head))


def _said(text: Text) -> str:
    return _audible_clip(text.animation()).model_dump_json()


def _synced(recorded: Recorded, path: Path) -> str:
    with warnings.catch_warnings(record=True, action="always") as caught:
        clip = _audible_clip(recorded.animation(path))
    mismatches = [
        Mismatch(start=each.start, end=each.end, written=each.written, detail=str(each))
        for each in (record.message for record in caught)
        if isinstance(each, TranscriptWarning)
    ]
    return Synced(**dict(clip), mismatches=mismatches).model_dump_json()


def _audible_clip(animation: Animation) -> Clip:
    return clip_of(animation, sound=sound_url(animation.speech.sound))

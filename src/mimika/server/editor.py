"""The editor's routes. The server keeps nothing: each draft comes with its original."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Form, HTTPException, Request, Response, UploadFile
from pydantic import Field, Json

from mimika.animation import Animation
from mimika.editing import MAX_NAME, MAX_SECONDS, Draft, draft_of, edited
from mimika.errors import MimikaError
from mimika.motion.key_poses import CONTROLS
from mimika.server.clips import Clip, clip_of, sound_url
from mimika.server.limits import MAX_EDITED_FILE, MEGABYTE
from mimika.server.models import Model
from mimika.server.sources import Text
from mimika.server.uploads import received, scratch
from mimika.server.work import QUICK, SLOW, while_wanted
from mimika.sources import load, say
from mimika.speech.phonetics import split_ipa
from mimika.speech.timeline import Sound

PEAKS_A_SECOND = 400
_SUFFIXES = (".mimika", ".macro")
_UNSOUNDED = str.maketrans("", "", "/[]")

router = APIRouter(prefix="/edit", tags=["editing"])


class Opened(Model):
    draft: Draft
    """The draft that changes nothing."""
    original: str
    """A `.mimika` file in base64, to send with the draft."""
    silent: str
    """The same without its sound, which is all that `play` needs."""
    duration: float
    sound: str | None
    """A URL."""
    peaks: list[float]
    """The sound's waveform from 0 to 1, spread evenly over `duration`."""
    warnings: list[str]


class Edit(Model):
    original: UploadFile
    """The `.mimika` file that came with the draft."""
    draft: Json[Draft]


class Transcription(Model):
    ipa: str = Field(max_length=MAX_NAME, examples=["ˈmama"])


Edited = Annotated[Edit, Form(media_type="multipart/form-data")]


@router.get("/controls")
def controls() -> dict[str, float]:
    """The channels that a key can set, each from 0 to this."""
    return CONTROLS


@router.post("/sounds")
def sounds(typed: Transcription) -> list[str]:
    """Cut IPA into sounds."""
    phones = [phone.lstrip("ˈˌ") for phone in split_ipa(typed.ipa.translate(_UNSOUNDED))]
    if not phones:
        raise MimikaError(f"{typed.ipa!r} is not IPA: it names no sound")
    return phones


@router.post("/say")
async def open_text(text: Text) -> Opened:
    """Start a draft from a text."""
    return await QUICK.in_thread(lambda: _opened(say(**text.model_dump(), longest=MAX_SECONDS)))


@router.post("/open")
async def open_file(file: UploadFile, request: Request) -> Opened:
    """Start a draft from a `.mimika` file or a `.macro` script."""
    name = (file.filename or "").lower()
    if not name.endswith(_SUFFIXES):
        raise MimikaError("the editor opens .mimika and .macro files")
    suffix = next(each for each in _SUFFIXES if name.endswith(each))
    async with received(_bounded(file), suffix) as upload:
        done = await while_wanted(request, SLOW.in_child(partial(_opened_file, upload.path)))
    return done.result.model_copy(update={"warnings": [*map(upload.named, done.warnings)]})


@router.post("/play", response_model=Clip)
async def play(edit: Edited) -> Response:
    """The clip of a draft, with no sound."""
    clip = await _made(edit, lambda animation: clip_of(animation).model_dump_json().encode())
    return Response(clip, media_type="application/json")


@router.post(
    "/save", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
)
async def save(edit: Edited, format: Literal["mimika", "macro"] = "mimika") -> Response:
    """The file of a draft. `api/exports/mimika` makes any other format from a `.mimika`."""
    file = await _made(edit, partial(_file, format=format))
    return Response(file, media_type="application/octet-stream")


def _bounded(file: UploadFile) -> UploadFile:
    if (file.size or 0) > MAX_EDITED_FILE:
        raise HTTPException(413, f"the editor takes {MAX_EDITED_FILE // MEGABYTE} MB at most")
    return file


async def _made(edit: Edit, make: Callable[[Animation], bytes]) -> bytes:
    async with received(_bounded(edit.original), ".mimika") as upload:
        return await QUICK.in_thread(lambda: make(edited(load(upload.path), edit.draft)))


def _file(animation: Animation, format: str = "mimika") -> bytes:
    with scratch() as folder:
        animation.save(path := Path(folder, f"edited.{format}"))
        return path.read_bytes()


def _opened_file(path: Path) -> Opened:
    return _opened(load(path))


def _opened(animation: Animation) -> Opened:
    draft, speech = draft_of(animation), animation.speech
    silent = replace(animation, speech=replace(speech, sound=None))
    duration = animation.base.duration
    return Opened(
        draft=draft,
        original=b64encode(_file(animation)).decode(),
        silent=b64encode(_file(silent)).decode(),
        duration=duration,
        sound=sound_url(speech.sound),
        peaks=_peaks(speech.sound, duration) if speech.sound else [],
        warnings=[],
    )


def _peaks(sound: Sound, duration: float) -> list[float]:
    loudness = np.append(np.abs(sound.samples, dtype=float), 0)
    starts = (np.arange(0, duration, 1 / PEAKS_A_SECOND) * sound.rate).astype(int)
    peaks = np.maximum.reduceat(loudness, np.minimum(starts, len(sound.samples)))
    shares: list[float] = (peaks / (peaks.max() or 1)).round(2).tolist()
    return shares

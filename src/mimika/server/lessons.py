"""The built-in lessons as files, and the route that makes one from a teacher's list."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Annotated

import av
import msgspec
from fastapi import APIRouter, Form, Response, UploadFile

from mimika.lessons import content, lists
from mimika.lessons.lesson import Lesson, built_in_lesson, make_lesson
from mimika.lessons.sounds import sounds_of
from mimika.server.clips import clip_of
from mimika.server.models import Lang, Model
from mimika.server.work import QUICK
from mimika.sources import say
from mimika.speech.timeline import Sound

BIT_RATE = 32_000
"""Of a built-in clip's MP3. A phone that installs the static app fetches them all."""

router = APIRouter(tags=["lessons"])


class ListForm(Model):
    file: UploadFile
    """A .txt or .csv file, with a word or a sentence on each line, and perhaps its topic."""
    lang: Lang = "en"


@router.post("/lessons", response_model=Lesson)
async def lesson(form: Annotated[ListForm, Form(media_type="multipart/form-data")]) -> Response:
    """Make a lesson from a list. Its clips come from `api/say`, and the server keeps nothing."""
    data = await form.file.read(lists.MAX_BYTES + 1)
    made = await QUICK.in_thread(_json, lambda: make_lesson(lists.read_list(data), form.lang))
    return Response(made, media_type="application/json")


def lesson_files() -> dict[str, Callable[[], bytes]]:
    files: dict[str, Callable[[], bytes]] = {}
    for lang in content.LANGUAGES:
        indexes: dict[str, Callable[[], object]] = {"sounds": partial(sounds_of, lang)}
        indexes |= {level: partial(built_in_lesson, lang, level) for level in content.LEVELS}
        for name, make in indexes.items():
            files[f"{content.FOLDER}/{lang}/{name}.json"] = partial(_json, make)
        for entry in content.all_entries(lang):
            assert entry.clip
            files[entry.clip] = partial(_clip, entry.text, lang)
    return files


def _json(make: Callable[[], object]) -> bytes:
    return msgspec.json.encode(make())


def _clip(text: str, lang: str) -> bytes:
    """With no blink or nod, by which a learner could know an item again."""
    animation = say(text, lang=lang, still=True)
    assert animation.speech.sound
    return clip_of(animation, sound=_mp3_url(animation.speech.sound)).model_dump_json().encode()


def _mp3_url(sound: Sound) -> str:
    """Every browser plays MP3. Its decoder may leave the sound 24 ms late, as if 8 m away."""
    with av.open(file := BytesIO(), "w", format="mp3", options={"id3v2_version": "0"}) as container:
        stream = container.add_stream("mp3", rate=sound.rate, layout="mono", bit_rate=BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(sound.samples[None], format="fltp", layout="mono")
        frame.sample_rate, frame.pts = sound.rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return f"data:audio/mpeg;base64,{b64encode(file.getbuffer()).decode()}"

"""The words of a recording, written down by Whisper on this machine."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.errors import MimikaError
from mimika.progress import progress
from mimika.speech import whisper_weights
from mimika.speech.acoustic import FRAME, REST
from mimika.speech.extras import download, need
from mimika.speech.languages import Language, find_language
from mimika.speech.recognition import Hearing, at_model_rate, runs
from mimika.speech.scripts import check_script
from mimika.speech.timeline import Sound

DEFAULT_MODEL = "base"

_NAME = re.compile(r"(?:tiny|base|small|medium)(?:\.en)?|large-v[23]|large-v3-turbo")
_LONGEST, _MARGIN = 2900, 30  # frames of a passage, and around it: Whisper takes 30 s at a time
_LONG_PAUSE = 500  # frames that end a passage, since Whisper makes up words for silence and music
_LEAST_SPEECH = 15  # frames: less is a click
_MOST_STRAY = 0.1  # of the letters
_WHISPER_CODES = {"cmn": "zh", "nb": "no"}


def load_whisper(model: str | os.PathLike[str]) -> Any:
    """One of OpenAI's models by name, or a folder with one in the hub's form or CTranslate2's."""
    library = need("faster_whisper", "transcribe")
    if isinstance(model, str) and _NAME.fullmatch(model.lower()):
        folder = download(f"openai/whisper-{model.lower()}", whisper_weights.FILES, "transcribe")
    elif not (folder := Path(model)).is_dir():
        names = "tiny, base, small, medium, large-v3 or large-v3-turbo"
        raise MimikaError(f"unknown Whisper model {str(model)!r}: give {names}, or a folder")
    # Without a tokenizer of its own, the library would fetch one.
    ready = (folder / "model.bin").exists()
    for name in ("config.json", "tokenizer.json") if ready else whisper_weights.FILES:
        if not (folder / name).is_file():
            raise MimikaError(f"{folder} is not a Whisper model: it has no {name}")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if not ready:
                whisper_weights.convert(folder, Path(scratch))
            return library.WhisperModel(
                str(folder if ready else scratch), "cpu", compute_type="int8"
            )
    except Exception as error:  # each of three libraries has its own
        raise MimikaError(f"cannot load Whisper from {folder}: {error!r}") from None


def dictate(
    whisper: Any, sound: Sound, hearing: Hearing, language: Language | None
) -> tuple[str, Language | None]:
    """The text of a recording, and its language: the one given, or the one that it starts in."""
    code = language and _WHISPER_CODES.get(language.base, language.base)
    if language and code not in whisper.supported_languages:
        raise MimikaError(f"this Whisper model does not know {language.name}")
    texts = []
    spans = list(passages(hearing.classes))
    with progress(spans, len(spans), "passages") as counted:
        for first, last in counted:
            segments, facts = whisper.transcribe(
                _excerpt(sound, first, last),
                language=code,
                without_timestamps=True,
                condition_on_previous_text=False,
            )
            code = facts.language
            language = language or _spoken_language(code)
            texts += [segment.text.strip() for segment in segments]
    return _legible(" ".join(texts), language) if language else "", language


def passages(classes: Integers) -> Iterator[tuple[int, int]]:
    """The first and last frame of each stretch of speech that Whisper can take at once."""
    spoken = np.flatnonzero(classes != REST)
    for stretch in np.split(spoken, np.flatnonzero(np.diff(spoken) > _LONG_PAUSE) + 1):
        first = max(stretch[0] - _MARGIN, 0) if len(stretch) >= _LEAST_SPEECH else None
        while first is not None:
            end = stretch[-1] + _MARGIN
            if end - first <= _LONGEST:
                yield first, end
                break
            # Cut in the middle of the longest pause of the later half.
            sounds, edges = runs(classes[first + _LONGEST // 2 : first + _LONGEST])
            pause = np.argmax(np.diff(edges) * (sounds == REST))
            cut = first + _LONGEST // 2 + (edges[pause] + edges[pause + 1]) // 2
            yield first, cut
            first = cut if cut <= stretch[-1] else None


def _excerpt(sound: Sound, first: int, last: int) -> Floats:
    """Some frames' samples, at the rate and the level that Whisper knows."""
    start, end = (round(frame * FRAME * sound.rate) for frame in (first, last))
    samples = np.concatenate([*at_model_rate(replace(sound, samples=sound.samples[start:end]))])
    levelled: Floats = samples / max(2 * np.abs(samples).max(), np.finfo(np.float32).tiny)
    return levelled


def _spoken_language(code: str) -> Language:
    try:
        return find_language(code)
    except MimikaError:
        advice = "give --lang, or leave out --transcribe"
        raise MimikaError(f"Whisper hears {code!r}, which Mimika cannot read: {advice}") from None


def _legible(text: str, language: Language) -> str:
    """A text less the odd letters that Whisper wrote in another language's script.

    If they are many, they stay, and reading the text will name the cause.
    """

    def is_stray(letter: str) -> bool:
        try:
            check_script(2 * letter, [], language)  # a Greek letter on its own would pass
        except MimikaError:
            return True
        return False

    legible = text.translate(dict.fromkeys(map(ord, filter(is_stray, set(text)))))
    return legible if len(legible) >= (1 - _MOST_STRAY) * len(text) else text

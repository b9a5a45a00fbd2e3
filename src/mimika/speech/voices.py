"""Natural voices: Piper says the text, and its phones are aligned to that sound.

Piper can tell its own durations, but they put /p/, /b/ and /m/ some 45 ms late.
"""

import json
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from mimika.errors import MimikaError
from mimika.progress import progress
from mimika.speech.alignment import align
from mimika.speech.extras import download, need
from mimika.speech.foreign import check_english
from mimika.speech.languages import Language, find_language
from mimika.speech.marks import Marked
from mimika.speech.phonetics import split_ipa
from mimika.speech.recognition import hear
from mimika.speech.synthesis import SILENCE_AFTER, SILENCE_BEFORE, pronounce, tokens_of
from mimika.speech.timeline import Sound, Speech
from mimika.speech.words import HAN, is_ipa, without_ipa

HUB = "rhasspy/piper-voices"

_NAME = re.compile(r"([a-z]{2,3})[-_]([a-z]{2})-(\w+)-(x_low|low|medium|high)", re.IGNORECASE)
_PAUSE = 0.35  # seconds between sentences
_LONGEST_SENTENCE = 400  # letters; Piper's memory grows with the square of this
_LEVEL = 0.9  # of full scale, which leaves room for an encoder's ripple


def speak_naturally(
    text: Marked, *, voice: str | os.PathLike[str], lang: str | None = None
) -> tuple[Speech, Language]:
    """Say a text in a Piper voice: a name on the hub, a folder with one voice, or an .onnx file.

    The language is the voice's own. `lang` may only choose among its accents.
    """
    wanted = None if lang is None else find_language(lang)
    speaker, language = _load(_find(voice))
    if wanted and wanted.base != language.base:
        raise MimikaError(f"the voice {voice} speaks {language.name}, not {wanted.name}")
    if not wanted and language.base == "en":
        check_english(without_ipa(text.text, text.marks))
    language = wanted or language
    words = pronounce(text, lang=language.code)
    sentences = list(_sentences(text, language))
    if speaker.config.phoneme_type == "text":  # it reads small letters, and no phonemes
        if any("[[" in sentence for sentence in sentences):
            raise MimikaError(f"the voice {voice} cannot say IPA")
        sentences = [sentence.lower() for sentence in sentences]

    rate = speaker.config.sample_rate
    before, pause, after = (
        np.zeros(round(seconds * rate), np.float32)
        for seconds in (SILENCE_BEFORE, _PAUSE, SILENCE_AFTER)
    )
    pieces = [before]
    with progress(sentences, len(sentences), "sentences") as counted:
        for sentence in counted:
            pieces += [*(_LEVEL * c.audio_float_array for c in speaker.synthesize(sentence)), pause]
    sound = Sound(np.concatenate([*pieces[:-1], after]), rate)
    aligned = align(words, hear(sound), doubt=False)
    return Speech(tuple(aligned.phones), tuple(aligned.words), sound.duration, sound), language


def _find(voice: str | os.PathLike[str]) -> Path:
    """A voice's .onnx file."""
    need("piper", "voices")
    path = Path(voice)
    if path.is_dir():
        models = sorted(path.glob("*.onnx"))
        if len(models) != 1:
            raise MimikaError(f"{path} holds {len(models)} voices: name one .onnx file")
        return models[0]
    if path.is_file():
        return path
    if not (match := _NAME.fullmatch(str(voice))):
        example = "a name such as en_US-ljspeech-medium, a folder or an .onnx file"
        raise MimikaError(f"unknown voice {str(voice)!r}: give {example}")
    family, name, quality = match[1].lower(), match[3], match[4].lower()
    locale = f"{family}_{match[2].upper()}"
    file = f"{family}/{locale}/{name}/{quality}/{locale}-{name}-{quality}.onnx"
    return download(HUB, [f"{file}.json", file], "voices") / file


def _load(model: Path) -> tuple[Any, Language]:
    piper, runtime = need("piper", "voices"), need("onnxruntime", "voices")
    runtime.disable_telemetry_events()
    runtime.set_seed(0)  # a voice varies at random, and the same text should give the same sound
    logging.getLogger("piper").setLevel(logging.ERROR)
    try:
        config = json.loads(Path(f"{model}.json").read_bytes())
        code = config.get("language", {}).get("code") or config["espeak"]["voice"]
        speaker = piper.PiperVoice.load(model)
    except Exception as error:  # onnxruntime's have no common base
        raise MimikaError(f"cannot load the voice {model} and its .json: {error}") from None
    # The other kinds need more libraries, and fetch more models into the working folder.
    if speaker.config.phoneme_type not in ("espeak", "text"):
        raise MimikaError(f"cannot use {model.name}: choose a voice that reads through espeak-ng")
    return speaker, find_language(code)


def _sentences(text: Marked, language: Language) -> Iterator[str]:
    """The text as Mimika reads it, so that voice and lips agree on numbers and abbreviations."""
    sentence = ""
    tokens = tokens_of(text, language)
    for count, token in enumerate(tokens, 1):
        words = (f"[[{''.join(split_ipa(w[1:-1]))}]]" if is_ipa(w) else w for w in token.spoken)
        sentence += " ".join(words)
        ends = token.stop not in ("", ",") or count == len(tokens)
        sentence += f"{token.stop or '.' * ends} "
        if ends or len(sentence) > _LONGEST_SENTENCE / (2 if token.stop else 1):
            yield re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", sentence.strip())
            sentence = ""

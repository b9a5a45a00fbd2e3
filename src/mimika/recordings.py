"""A recording drives the face."""

import os
import re
import warnings
from dataclasses import replace
from pathlib import Path

from mimika.animation import Animation
from mimika.errors import MimikaError, TranscriptWarning
from mimika.formats.heads import find_head
from mimika.formats.options import DEFAULT_HEAD
from mimika.formats.outputs import AnyPath
from mimika.formats.recording import read
from mimika.formats.text import read_text
from mimika.formats.transcript import spoken_text
from mimika.motion.acting import act, read_marked
from mimika.motion.articulation import articulate
from mimika.motion.clarity import DEFAULT_CLARITY, parse_clarity, vigour
from mimika.motion.delivery import RECOGNISED_DOUBT, WRITTEN_DOUBT, hedged, with_effort
from mimika.motion.emotions import Emotion, parse_emotion
from mimika.sources import animate
from mimika.speech.alignment import Mismatch, Pronounced, align
from mimika.speech.dictation import DEFAULT_MODEL, dictate, load_whisper
from mimika.speech.foreign import check_english
from mimika.speech.languages import Language, find_language
from mimika.speech.marks import Mark, Marked
from mimika.speech.recognition import Hearing, hear
from mimika.speech.signing import find_markers
from mimika.speech.synthesis import pronounce
from mimika.speech.timeline import Sound, Speech
from mimika.speech.words import checked, without_ipa
from mimika.vision.speaker import read_speaker
from mimika.vision.streaming import Live, streamed

_FILE_NAME = re.compile(r"\S+\.(?:txt|srt|vtt)", re.IGNORECASE)
_MOST_QUOTED = 12  # words in a warning


def sync(
    recording: AnyPath | Sound,
    *,
    text: str | os.PathLike[str] | None = None,
    lang: str | None = None,
    live: bool = False,
    transcribe: bool | AnyPath = False,
    speaker: AnyPath | None = None,
    signing: bool = False,
    head: AnyPath = DEFAULT_HEAD,
    emotion: str | Emotion | None = None,
    clarity: str | float = DEFAULT_CLARITY,
    seed: int = 0,
    still: bool = False,
) -> Animation:
    """Move the face to a recording, or to a video's sound track, in any language.

    Each place where a transcript does not match gives a `TranscriptWarning`, and there the mouth
    follows the sound. The last six options are those of `say`.

    Args:
        text: the transcript, as plain text, SRT or WebVTT; or the `Path` of a file that holds it.
            Its marks move the face, but pauses and rates are the recording's own.
        lang: the transcript's language, English by default. Whisper tells it by ear.
        live: run the sound through `Live`, which gives motion but no phones or words.
        transcribe: get the transcript from Whisper. True, a model's name or its folder.
        speaker: a model made by `mimika train`, whose jaw and lips the face then has.
    """
    find_head(head)
    clarity, emotion = parse_clarity(clarity), parse_emotion(emotion or "neutral")
    language = None if lang is None else find_language(lang)
    if (text is not None) + live + bool(transcribe) > 1:
        raise MimikaError("choose one of a transcript, transcribe and live")
    if live and clarity != DEFAULT_CLARITY:
        raise MimikaError("live motion comes at one clarity: leave out clarity, or live")
    if speaker is not None and clarity != DEFAULT_CLARITY:
        raise MimikaError("a speaker has a clarity of their own: leave out clarity, or speaker")
    person = None if speaker is None else read_speaker(Path(speaker))
    if signing and text is None and not transcribe:
        raise MimikaError("signing needs the words: give a transcript, or transcribe")
    marked = Marked("") if text is None else _transcript(text)
    language = language or (find_language(marked.lang) if marked.lang else None)
    words, found = ([], []) if text is None else _studied(marked, language, signing=signing)
    whisper = transcribe and load_whisper(DEFAULT_MODEL if transcribe is True else transcribe)
    sound = recording if isinstance(recording, Sound) else read(Path(recording))

    if live:
        speech = Speech((), (), sound.duration, sound)
        motion = streamed(sound, Live(speaker=speaker))
    else:
        hearing = hear(sound)
        if whisper:
            dictated, language = dictate(whisper, sound, hearing, language)
            if re.search(r"[^\W_]", dictated):
                marked = Marked(checked(dictated))
                words, found = _studied(marked, language, signing=signing)
        speech, curves = _speech(sound, hearing, words), hearing.curves
        scores = hearing.scores if person else None
        del hearing, whisper  # an hour's scores are 70 MB, which articulation can use
        motion = articulate(speech, clarity=clarity)
        if speech.phones:
            motion = with_effort(motion, curves["brightness"])
            doubt = WRITTEN_DOUBT if words else RECOGNISED_DOUBT
            motion = hedged(motion, curves, doubt=doubt, vigour=vigour(clarity))
        if person and scores is not None:
            motion = person.speak(motion, scores)
    animation = animate(
        speech, head=head, clarity=clarity, emotion=emotion, seed=seed, still=still, motion=motion
    )
    paths = (each for each in (recording, speaker) if isinstance(each, str | os.PathLike))
    files = [Path(each).absolute() for each in paths]
    files += [Path(text).absolute()] if isinstance(text, os.PathLike) else []
    return replace(
        animation,
        spans=act(marked, speech, found=found),
        lang=language.base if language else "en",
        inputs=tuple(files),
    )


def _transcript(text: str | os.PathLike[str]) -> Marked:
    if not isinstance(text, str):
        text = read_text(Path(text))
    elif _FILE_NAME.fullmatch(text):
        raise MimikaError(f"{text!r} names a file: give it as --text-file, or as a Path in Python")
    spoken = spoken_text(text)
    return read_marked(spoken, source=None if spoken == text else text)


def _studied(
    marked: Marked, language: Language | None, *, signing: bool
) -> tuple[list[Pronounced], list[Mark]]:
    """A transcript's words with their phones, and the markers that signing finds in it."""
    if language is None:
        check_english(without_ipa(marked.text, marked.marks))
        language = find_language("en")
    found = find_markers(marked, language) if signing else []
    return pronounce(marked, lang=language.code), found


def _speech(sound: Sound, hearing: Hearing, words: list[Pronounced]) -> Speech:
    if not words:
        return Speech(tuple(hearing.phones()), (), sound.duration, sound)
    aligned = align(words, hearing)
    for mismatch in aligned.mismatches:
        warning = TranscriptWarning(_describe(mismatch))
        warning.start, warning.end = mismatch.start, mismatch.end
        warning.written = " ".join(mismatch.written)
        warnings.warn(warning, stacklevel=3)
    return Speech(tuple(aligned.phones), tuple(aligned.words), sound.duration, sound)


def _describe(mismatch: Mismatch) -> str:
    start, end, written = _clock(mismatch.start), _clock(mismatch.end), _quote(mismatch.written)
    place = f"after {_quote(mismatch.before)}" if mismatch.before else "at the start"
    if mismatch.start == mismatch.end:
        return f"{start}, {place}: {written} is not heard"
    if mismatch.written:
        return f"{start} to {end}, {place}: {written} does not match the sound"
    return f"{start} to {end}, {place}: speech that the transcript lacks"


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{tenths / 10:04.1f}"


def _quote(words: tuple[str, ...]) -> str:
    if len(words) > _MOST_QUOTED:
        words = (*words[: _MOST_QUOTED // 2], "...", *words[-_MOST_QUOTED // 2 :])
    return f'"{" ".join(words)}"'

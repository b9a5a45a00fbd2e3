"""Where animations come from."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from mimika.animation import Animation
from mimika.errors import MimikaError, too_long
from mimika.formats import registry
from mimika.formats.heads import built_in, find_head
from mimika.formats.options import DEFAULT_HEAD
from mimika.formats.outputs import AnyPath
from mimika.motion.acting import act, gestures_of, played_out, read_marked
from mimika.motion.articulation import articulate
from mimika.motion.clarity import DEFAULT_CLARITY, parse_clarity
from mimika.motion.curves import Motion
from mimika.motion.emotions import Emotion, parse_emotion
from mimika.motion.idle import enliven
from mimika.speech.foreign import check_english
from mimika.speech.languages import find_language
from mimika.speech.prosody import LONGEST, lasting, shape
from mimika.speech.signing import find_markers
from mimika.speech.synthesis import Voice, speak
from mimika.speech.timeline import Speech
from mimika.speech.words import without_ipa

_OVERHANG = 1.0  # seconds that phones may run past the end of their recording


def say(
    text: str,
    *,
    lang: str | None = None,
    voice: AnyPath | None = None,
    signing: bool = False,
    head: AnyPath = DEFAULT_HEAD,
    emotion: str | Emotion | None = None,
    clarity: str | float = DEFAULT_CLARITY,
    seed: int = 0,
    still: bool = False,
    longest: float = LONGEST,
) -> Animation:
    """Speak `text`, which may hold marks, and IPA between slashes.

    Args:
        lang: a language such as "en", "pt-BR", "hu", "uk" or "zh". Without it the text is read
            as English, or refused if it is plainly not.
        voice: a natural voice of Piper, by name or folder, which brings its own language.
        signing: show questions, negation, affirmation and topics as sign languages do.
        head: "woman", "man" or "child", each with a voice of its own; or the path of a head.
        emotion: a name, a mixture such as "joy:0.6,interest:0.3", or an `Emotion`.
        clarity: "casual", "clear" or "exaggerated", or a number from 0 to 1.
        seed: chooses the blinks, glances and head movement.
        still: leaves those out.
        longest: seconds, past which a text is refused before its face is made.
    """
    find_head(head)
    clarity, emotion = parse_clarity(clarity), parse_emotion(emotion or "neutral")
    marked = read_marked(text)
    lang = marked.lang if lang is None else lang
    recast = None
    if voice is None:
        if lang is None:
            check_english(without_ipa(marked.text, marked.marks))
        language = find_language("en" if lang is None else lang)
        found = find_markers(marked, language) if signing else []
        speech = speak(marked, lang=language.code, voice=cast(Voice, built_in(head)))
        recast = partial(
            say, text, lang=lang, signing=signing, clarity=clarity, seed=seed, still=still
        )
    else:
        from mimika.speech.voices import speak_naturally

        speech, language = speak_naturally(marked, voice=voice, lang=lang)
        found = find_markers(marked, language) if signing else []
    speech = shape(speech, marked, longest)
    spans = act(marked, speech, found=found)
    seconds = played_out(gestures_of(spans), speech)
    if max(seconds, speech.duration) > longest:
        raise too_long("the text", longest)
    speech = lasting(speech, seconds)
    animation = animate(speech, head=head, clarity=clarity, emotion=emotion, seed=seed, still=still)
    return replace(animation, spans=spans, lang=language.base, recast=recast)


def load(
    path: AnyPath,
    *,
    audio: AnyPath | None = None,
    head: AnyPath | None = None,
    emotion: str | Emotion | None = None,
    clarity: str | float = DEFAULT_CLARITY,
    seed: int = 0,
    still: bool = False,
    script_fps: float | None = None,
) -> Animation:
    """Animate phones, a script, or another tool's curves. Most options are those of `say`.

    Args:
        audio: the recording that the file's times refer to.
        head: by default the one that the file names, or else "woman".
        script_fps: the frames in a second of a MACRO script (by default 25) or a Moho file (24).
    """
    find_head(DEFAULT_HEAD if head is None else head)
    emotion = parse_emotion(emotion) if emotion else None
    reading = registry.read(Path(path), script_fps=script_fps)
    speech = reading.speech if audio is None else _with_sound(reading.speech, Path(audio))
    animation = animate(
        speech,
        head=head or reading.head or DEFAULT_HEAD,
        clarity=clarity,
        emotion=parse_emotion(emotion or reading.emotion or "neutral"),
        seed=seed,
        still=still or reading.alive,
        motion=reading.motion,
    )
    inputs = tuple(Path(each).absolute() for each in (path, audio) if each)
    return replace(
        animation,
        spans=reading.spans,
        gestures=reading.gestures,
        poses=reading.poses,
        lang=reading.lang,
        inputs=inputs,
    )


def _with_sound(speech: Speech, path: Path) -> Speech:
    from mimika.formats import recording

    sound = recording.read(path)
    if speech.phones and (last := speech.phones[-1].end) > sound.duration + _OVERHANG:
        ends = f"{path} ends at {sound.duration:.1f} s, and the phones at {last:.1f} s"
        raise MimikaError(f"{ends}: is it their recording?")
    return replace(speech, sound=sound, duration=max(speech.duration, sound.duration))


def animate(
    speech: Speech,
    *,
    head: AnyPath,
    clarity: str | float,
    emotion: Emotion,
    seed: int,
    still: bool,
    motion: Motion | None = None,
) -> Animation:
    """The face of any timed phones. A source that has its own curves gives them as `motion`."""
    clarity = parse_clarity(clarity)
    if motion is None:
        motion = articulate(speech, clarity=clarity)
    if not still:
        lively = enliven(motion, speech, seed=seed)
        motion = replace(motion, channels=lively.channels, values=lively.values)  # keeps any keys
    return Animation(motion, speech, os.fspath(head), emotion=emotion)

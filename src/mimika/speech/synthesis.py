"""Text to timed phones, words and sound."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal

import numpy as np

from mimika.arrays import Integers
from mimika.errors import MimikaError
from mimika.speech.espeak import RATE, Espeak
from mimika.speech.lang import reader_for
from mimika.speech.languages import Language, find_language
from mimika.speech.marks import Marked, offsets
from mimika.speech.phrases import Phrase, read_phrases
from mimika.speech.scripts import check_script
from mimika.speech.segments import PRIMARY, SECONDARY
from mimika.speech.sounding import sound_phrase
from mimika.speech.timeline import Phone, Sound, Speech, Word
from mimika.speech.words import Token, checked, is_ipa, split_words, without_ipa

Voice = Literal["woman", "man", "child"]

MAX_PHONES = 120_000
"""About four hours of speech."""

SILENCE_BEFORE, SILENCE_AFTER = 0.25, 0.35
"""Seconds in which the mouth leaves its rest, and returns to it."""
_PAUSES = {",": 0.3, ".": 0.55, "?": 0.55, "!": 0.55}  # seconds after a phrase
# Variants with no echo or breath, which would fill the silence of a closure.
_VARIANTS = {"woman": "+f1", "man": "", "child": "+zac"}
_FULL_SCALE = 32_768


def speak(text: str | Marked, *, lang: str = "en", voice: Voice = "woman") -> Speech:
    """Say a text: its phones, its written words and its sound, the same on every call.

    IPA between slashes is said as typed. A text with nothing to say, in the wrong script for
    `lang`, or longer than `MAX_CHARACTERS` or `MAX_PHONES` raises `MimikaError`. Only a `Marked`
    text has marks, of which this heeds the pronunciations and where the pauses fall.
    """
    if voice not in _VARIANTS:
        raise MimikaError(f"unknown voice {voice!r}: choose from {', '.join(_VARIANTS)}")
    pieces: list[tuple[int, Integers]] = []
    with Espeak() as espeak:
        words = _time_words(espeak, text, find_language(lang), voice, pieces)
    start, last = pieces[-1]
    samples = np.zeros(start + len(last) + round(SILENCE_AFTER * RATE), np.float32)
    while pieces:
        start, piece = pieces.pop()
        samples[start : start + len(piece)] = piece / _FULL_SCALE
    return Speech(
        phones=tuple(phone for _, phones in words for phone in phones),
        words=tuple(
            Word(written, phones[0].start, phones[-1].end, offset)
            for (written, phones), offset in zip(words, offsets(w for w, _ in words), strict=True)
        ),
        duration=len(samples) / RATE,
        sound=Sound(samples, RATE),
    )


def pronounce(text: str | Marked, *, lang: str) -> list[tuple[str, list[Phone]]]:
    """Each written word with its phones, as `speak` gives them by default. No sound is kept."""
    with Espeak() as espeak:
        return _time_words(espeak, text, find_language(lang), "woman", None)


def phones_of_each(texts: Iterable[str | Marked], *, lang: str) -> Iterator[list[Phone]]:
    """The phones of each text in turn, all from one run of espeak-ng, which is slow to start."""
    language = find_language(lang)
    with Espeak() as espeak:
        for text in texts:
            words = _time_words(espeak, text, language, "woman", None)
            yield [phone for _, phones in words for phone in phones]


def tokens_of(marked: Marked, language: Language) -> list[Token]:
    """A text's written words, each with what to say for it."""
    return split_words(marked.text, reader_for(language.voice).expansions, marked.marks)


def _tokens(marked: Marked, language: Language) -> list[Token]:
    tokens = tokens_of(marked, language)
    spoken = [word for token in tokens for word in token.spoken]
    if not any(letter.isalnum() for word in spoken for letter in word):
        raise MimikaError("nothing to say: the text has no words or numbers")
    plain = [word for word in spoken if not is_ipa(word)]
    check_script(without_ipa(marked.text, marked.marks), plain, language)
    return tokens


def _phrases(espeak: Espeak, tokens: list[Token], language: Language) -> list[Phrase]:
    phrases, count = [], 0
    for phrase in read_phrases(espeak, tokens, language.voice):
        phrases.append(phrase)
        count += sum(len(word.segments) for word in phrase.words)
        if count > MAX_PHONES:
            raise MimikaError(f"the text has more than {MAX_PHONES:,} sounds: split it")
    if not phrases:
        raise MimikaError(f"nothing to say: {language.name} has no reading for this text")
    said = {word.token for phrase in phrases for word in phrase.words}
    for index, token in enumerate(tokens):
        if index not in said and any(map(str.isdigit, word := token.spoken[0])):
            raise MimikaError(f"{language.name} has no reading for {word!r}: write it in words")
    return phrases


def _stresses(phrase: Phrase) -> list[bool | None]:
    """For each phone, whether it is a vowel with its word's strongest stress. None if no vowel."""
    stresses: list[bool | None] = []
    for word in phrase.words:
        strongest = PRIMARY if any(each.stress == PRIMARY for each in word.segments) else SECONDARY
        stresses += [s.stress == strongest if s.is_syllabic else None for s in word.segments]
    if False in stresses and True not in stresses:  # a weak word is strong when it stands alone
        stresses[stresses.index(False)] = True
    return stresses


def _time_words(
    espeak: Espeak,
    text: str | Marked,
    language: Language,
    voice: Voice,
    pieces: list[tuple[int, Integers]] | None,
) -> list[tuple[str, list[Phone]]]:
    """The written words with their phones. Adds each phrase's start and samples to `pieces`."""
    marked = text if isinstance(text, Marked) else Marked(checked(text))
    text, tokens = marked.text, _tokens(marked, language)
    phones: list[list[Phone]] = [[] for _ in tokens]
    start = round(SILENCE_BEFORE * RATE)
    for phrase in _phrases(espeak, tokens, language):
        samples, edges = sound_phrase(espeak, phrase, _VARIANTS[voice])
        spans = pairwise(((start + edges) / RATE).tolist())
        sounds = ((word.token, each.ipa) for word in phrase.words for each in word.segments)
        for (token, ipa), span, stressed in zip(sounds, spans, _stresses(phrase), strict=True):
            phones[token].append(Phone(ipa, *span, stressed))
        if pieces is not None:
            pieces.append((start, samples))
        start += len(samples) + round(_PAUSES[phrase.stop] * RATE)
    # A word with no phones joins its neighbour, so that the captions lose nothing.
    said = [(token.start, own) for token, own in zip(tokens, phones, strict=True) if own]
    cuts = [0, *(position for position, _ in said[1:]), len(text)]
    return [
        (" ".join(text[low:high].split()), own)
        for (low, high), (_, own) in zip(pairwise(cuts), said, strict=True)
    ]

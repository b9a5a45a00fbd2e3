"""Written words to phrases of corrected phones, ready to be sounded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from mimika.speech.espeak import Espeak
from mimika.speech.inventory import best_voice
from mimika.speech.lang import reader_for
from mimika.speech.phonetics import split_ipa
from mimika.speech.segments import PRIMARY, SECONDARY, Segment, apply_rules
from mimika.speech.transcription import add_phoneme, transcribe
from mimika.speech.words import Token, is_ipa

_LONGEST_PHRASE = 160  # letters: about one breath, and well inside espeak's buffers
_FOREIGN_VOICE = "en-US"  # for Latin words amid another script
_STRESSES = {"ˈ": PRIMARY, "ˌ": SECONDARY}


@dataclass(frozen=True, slots=True)
class Spoken:
    """One word as it is said."""

    token: int
    """The index of the written word that it belongs to."""
    voice: str
    segments: list[Segment]
    typed: bool = False
    """True for IPA that the user typed, which no rule may change."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """What is said between two pauses."""

    words: list[Spoken]
    stop: str
    """One of `,.?!`."""


def _cut(tokens: list[Token]) -> Iterator[tuple[list[tuple[int, str]], str]]:
    """The numbered words of each phrase, and its stop."""
    words: list[tuple[int, str]] = []
    length = 0
    for index, token in enumerate(tokens):
        for word in token.spoken:
            if length > _LONGEST_PHRASE:
                yield words, ","
                words, length = [], 0
            words.append((index, word))
            length += len(word) + 1
        if token.stop or index == len(tokens) - 1:
            yield words, token.stop or "."
            words, length = [], 0


def _typed(token: int, ipa: str, voice: str) -> Spoken:
    segments = [
        Segment(phone.lstrip("ˈˌ"), stress=_STRESSES.get(phone[0], ""))
        for phone in split_ipa(ipa.strip("/"))
    ]
    return Spoken(token, best_voice((each.ipa for each in segments), voice), segments, typed=True)


def _by_espeak(espeak: Espeak, words: list[tuple[int, str]], voice: str) -> list[Spoken]:
    spoken: list[Spoken] = []
    readings = transcribe(espeak, [word for _, word in words], voice)
    for (token, _), phonemes in zip(words, readings, strict=True):
        for phoneme in phonemes:
            if phoneme.first or phoneme.voice != spoken[-1].voice:
                spoken.append(Spoken(token, phoneme.voice, []))
            add_phoneme(spoken[-1].segments, phoneme)
    return spoken


def _read(espeak: Espeak, words: list[tuple[int, str]], voice: str) -> Iterator[Spoken]:
    spell = reader_for(voice).spell
    if not spell:
        yield from _by_espeak(espeak, words, voice)
        return
    for word, segments in zip(words, spell([word for _, word in words]), strict=True):
        if segments is None:
            yield from _by_espeak(espeak, [word], _FOREIGN_VOICE)
        else:
            yield Spoken(word[0], voice, segments)


def _corrected(words: list[Spoken]) -> Iterator[Spoken]:
    for (voice, typed), group in groupby(words, lambda word: (word.voice, word.typed)):
        run = list(group)
        rules = () if typed else reader_for(voice).rules
        for word, new in zip(run, apply_rules([w.segments for w in run], rules), strict=True):
            if new:
                yield replace(word, segments=new)


def read_phrases(espeak: Espeak, tokens: list[Token], voice: str) -> Iterator[Phrase]:
    """The phrases of a text in the language of one of espeak's voices."""
    for words, stop in _cut(tokens):
        spoken: list[Spoken] = []
        for typed, group in groupby(words, lambda word: is_ipa(word[1])):
            if typed:
                spoken += [_typed(token, ipa, voice) for token, ipa in group]
            else:
                spoken += _read(espeak, list(group), voice)
        if corrected := list(_corrected(spoken)):
            yield Phrase(corrected, stop)

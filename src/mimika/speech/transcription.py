"""espeak's reading of a phrase, as clean IPA for each word."""

import difflib
import re
from dataclasses import dataclass, replace
from functools import cache

from mimika.errors import MimikaError
from mimika.speech.espeak import Espeak
from mimika.speech.lang import reader_for
from mimika.speech.phonetics import split_ipa
from mimika.speech.segments import PRIMARY, SECONDARY, Segment, relabel

_LEFTOVERS: tuple[tuple[str, str], ...] = ((r"[\d\-^.#]", ""),)


@dataclass(frozen=True, slots=True)
class Phoneme:
    """One sound in espeak's terms."""

    name: str
    ipa: str
    voice: str
    first: bool
    """Whether it starts one of espeak's words, of which a number has several."""


@cache
def _phones(name: str, ipa: str, voice: str) -> list[str]:
    """The phones that one of espeak's phonemes stands for."""
    labels = reader_for(voice).labels
    if name in labels:
        return labels[name].split()
    for leftover, real in _LEFTOVERS:
        ipa = re.sub(leftover, real, ipa)
    try:
        return split_ipa(ipa)
    except MimikaError:
        return []


def segments_of(phoneme: Phoneme) -> list[Segment]:
    """A phoneme as phones. The first carries its sound."""
    name = phoneme.name.lstrip("',%=")
    stress = phoneme.name[0] if phoneme.name[0] in (PRIMARY, SECONDARY) else ""
    phones = _phones(name, re.sub("[ˈˌ]", "", phoneme.ipa), phoneme.voice)
    return relabel(Segment("", name, stress), phones)


def _phonemes(espeak: Espeak, text: str, voice: str) -> list[Phoneme]:
    """Pair espeak's two transcriptions of a text, and follow its switches of language."""
    phonemes: list[Phoneme] = []
    current = voice
    for names, ipas in zip(
        *(each.split(" ") for each in espeak.transcribe(text, voice)), strict=False
    ):
        first = True
        for name, ipa in zip(
            names.replace("\t;", "|;").split("\t"), ipas.split("\t"), strict=False
        ):
            if name.startswith("("):
                current = voice if current != voice else name.strip("()")
            elif name and not name.startswith("_"):
                phonemes.append(Phoneme(name, ipa, current, first))
                first = False
    return phonemes


def _keys(phonemes: list[Phoneme]) -> list[str]:
    return [phoneme.name.lstrip("',%=") for phoneme in phonemes]


def transcribe(espeak: Espeak, words: list[str], voice: str) -> list[list[Phoneme]]:
    """The phonemes of each word of a phrase.

    A word's sounds depend on its neighbours ("the apple"), but espeak runs neighbours together
    ("of a"). So the phrase is read whole, and cut where it matches the words read one by one.
    """
    alone = [_phonemes(espeak, word, voice) for word in words]
    if len(words) == 1:
        return alone
    whole = _phonemes(espeak, " ".join(words), voice)
    singles = [phoneme for word in alone for phoneme in word]
    owners = [index for index, word in enumerate(alone) for _ in word]
    cut: list[list[Phoneme]] = [[] for _ in words]
    matcher = difflib.SequenceMatcher(None, _keys(singles), _keys(whole), autojunk=False)
    for _, start, end, low, high in matcher.get_opcodes() if singles else ():
        for step, phoneme in enumerate(whole[low:high]):
            source = start + step * (end - start) // (high - low)
            if start == end and not whole[low].first:
                source -= 1  # a linking sound closes the word before
            word = cut[owners[min(max(source, 0), len(owners) - 1)]]
            word.append(replace(phoneme, first=phoneme.first or not word))
    lost = any(single and not word for single, word in zip(alone, cut, strict=True))
    return alone if lost else cut

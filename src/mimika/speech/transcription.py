"""espeak's reading of a phrase, as clean IPA for each word."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache
from string import digits

from mimika.speech.espeak import Espeak
from mimika.speech.lang import Expansion, reader_for
from mimika.speech.matching import match_sounds
from mimika.speech.phonetics import split_ipa
from mimika.speech.segments import PRIMARY, SECONDARY, Segment, add_sound, relabel

# Where a phoneme has no IPA, espeak prints its own name, or a mixture. These apply in order.
_LEFTOVERS: tuple[Expansion, ...] = (
    (r"(?<=.)ɜ\d*$|\d", ""),  # tones: the third comes out as the vowel that "3" stands for
    (r"^(.+)\1$", r"\1ː"),  # a long sound written twice
    ("ʰχ", "h"),
    ("^ʲ$", "j"),
    ("^([ᵐⁿᵑ])$", lambda match: unicodedata.normalize("NFKC", match[1])),
    (r"o-", "ɤ"),
    (r"u-", "ɯ"),
    (r"i\.", "ɨ"),
    ('u"', "ʉ"),
    (r"r\.", "ɽ"),
    (r"ts\.", "ʈʂ"),
    (r"s\.", "ʂ"),
    ("nɡ$", "ŋ"),
    ("tl#", "tɬ"),
    ("(?<=.)_?h$", "ʰ"),
    ("[ANSXZΦ?]", lambda match: "ɑŋʃχʒɸʔ"["ANSXZΦ?".index(match[0])]),
    (r"\^|ʲ+", "ʲ"),
    (r"\[", "\u032a"),
    ("`", "ʼ"),
    ("#", "\u0325"),
    (r"[-+.]", ""),
    (r"([ːʰ])\1+", r"\1"),
)
# Phonemes whose IPA is only a diacritic, which espeak joins to the letter before.
_DIACRITIC_NAME = re.compile(r";|_j|I\^|~|:\d?|<h>|>|#X\d")
_DIACRITIC = re.compile("[\u02b0-\u02c7\u02cd-\u036f]")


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
    if (toneless := name.rstrip(digits)) in labels:
        return labels[toneless].split()
    for leftover, real in _LEFTOVERS:
        ipa = re.sub(leftover, real, ipa)
    return split_ipa(ipa)


def add_phoneme(segments: list[Segment], phoneme: Phoneme) -> None:
    """Add a phoneme's phones to a word. The first of them carries its sound."""
    name = phoneme.name.lstrip("',%=")
    stress = phoneme.name[0] if phoneme.name[0] in (PRIMARY, SECONDARY) else ""
    if phones := _phones(name, re.sub("[ˈˌ]", "", phoneme.ipa), phoneme.voice):
        segments += relabel(Segment("", name, stress), phones)
    else:
        add_sound(segments, name)


def _pair(names: list[str], ipas: list[str]) -> list[tuple[str, str]]:
    """The name and the IPA of each phoneme in a word, for which espeak may give fewer IPAs."""
    pairs: list[tuple[str, str]] = []
    surplus = len(names) - len(ipas)
    for name in names:
        if (
            surplus
            and pairs
            and _DIACRITIC_NAME.fullmatch(name)
            and _DIACRITIC.search(pairs[-1][1])
        ):
            pairs[-1] = f"{pairs[-1][0]}|{name}", pairs[-1][1]
            surplus -= 1
        elif len(pairs) < len(ipas):
            pairs.append((name, ipas[len(pairs)]))
    return pairs


def _phonemes(espeak: Espeak, text: str, voice: str) -> list[Phoneme]:
    """espeak's reading of a text, without its pauses. A mark such as "(en)" switches the voice."""
    phonemes: list[Phoneme] = []
    names, ipas = espeak.transcribe(text, voice)
    current = voice
    for word_names, word_ipas in zip(names.split(" "), ipas.split(" "), strict=False):
        first = True
        for name, ipa in _pair(word_names.split("\t"), word_ipas.split("\t")):
            if ipa:
                name = name.lstrip("_!:|") or name  # a pause may cling to the phoneme after it
            if name.startswith("("):
                current = voice if current != voice else name.strip("()")
            elif name.strip("',%=") and not name.startswith("_"):
                phonemes.append(Phoneme(name, ipa, current, first))
                first = False
    return phonemes


def _with_edges(phonemes: list[Phoneme]) -> list[Phoneme | None]:
    """None goes before each word, so that the edges of words are matched as the sounds are."""
    return [each for one in phonemes for each in ((None, one) if one.first else (one,))]


def _keys(phonemes: list[Phoneme | None]) -> list[str]:
    return [phoneme.name.lstrip("',%=") if phoneme else " " for phoneme in phonemes]


def transcribe(espeak: Espeak, words: list[str], voice: str) -> list[list[Phoneme]]:
    """The phonemes of each word of a phrase.

    A word's sounds depend on its neighbours ("the apple"), but espeak runs neighbours together
    ("of a"). So the phrase is read whole, and cut where it matches the words read one by one.
    """
    alone = [_phonemes(espeak, word, voice) for word in words]
    if len(words) == 1:
        return alone
    whole = _with_edges(_phonemes(espeak, " ".join(words), voice))
    singles = [each for word in alone for each in _with_edges(word)]
    owners = [index for index, word in enumerate(alone) for _ in _with_edges(word)]
    matches = match_sounds(_keys(singles), _keys(whole))
    cut: list[list[Phoneme]] = [[] for _ in words]
    word = cut[0]
    for index, phoneme in enumerate(whole):
        # A sound that only the phrase has, such as a linking r, stays with the sound before it.
        word = cut[owners[matches[index]]] if index in matches else word
        if phoneme:
            word.append(replace(phoneme, first=phoneme.first or not word))
    lost = any(single and not word for single, word in zip(alone, cut, strict=True))
    return alone if lost else cut

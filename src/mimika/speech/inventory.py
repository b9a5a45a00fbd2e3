"""The phoneme of espeak's that sounds most like a phone."""

import re
from collections.abc import Iterable
from functools import cache
from typing import get_args

from mimika.speech.phonetics import Features, Place, features


def _table(pairs: str) -> dict[str, str]:
    """Read "ʃ=S p", where a phoneme with no name of its own goes by its IPA."""
    return {pair.partition("=")[0]: pair.rpartition("=")[2] for pair in pairs.split()}


# Every voice inherits these.
_COMMON = _table("""
    p b t d c ɟ=J k ɡ=g q ʔ=? m n ɳ=n. ɲ=n^ ŋ=N r=R ɾ=* ʀ=r" β=B f v ʋ=v# θ=T ð=D s z ʃ=S ʒ=Z
    ʂ=s. ʐ=z. ɕ=S; ʑ=Z; ç=C ʝ=J^ x ɣ=Q χ=X ʁ=Q" h ɬ=l# l ɭ=l. ʎ=l^ j w tʃ=tS dʒ=dZ tɕ=tS; dʑ=dZ;
    ə=@ a e i o u
""")
_OWN = {
    "en": _table("""
        ɹ=r ʍ=w# æ=a a=A: ɑ=A: ɒ=0 ʌ=V ɐ=a# ɛ=E e=e: ɪ=I i=i: ɔ=O: o=o: ʊ=U u=u: ɜ=3: ɚ=3 ɝ=3:
        aɪ=aI aʊ=aU eɪ=eI oʊ=oU əʊ=oU ɔɪ=OI ts=t|s dz=d|z ɑ̃=A~ ɔ̃=O~
    """),
    "fr": _table("ɛ=E ɔ=O y ø=Y œ=W ɑ̃=A~ ɛ̃=E~ ɔ̃=O~ œ̃=W~ ts=t|s dz=d|z"),
    "pt": _table("""
        ɛ=E ɔ=O ɐ=& ɪ=I ʊ=U ɐ̃=&~ ẽ=e~ ĩ=i~ õ=o~ ũ=u~ aɪ=aI aʊ=aU eɪ=eI eʊ=eU ɛʊ=EU iʊ=iU oɪ=oI
        ɔɪ=OI uɪ=uI ɐ̃ʊ̃=&U~ õɪ̃=oI~ ts
    """),
    "hu": _table("ɒ=A ɛ=E ø=Y y aː=a: eː=e: iː=i: oː=o: uː=u: øː=Y: yː=y: ts dz ɱ=m"),
    # The Ukrainian voice reduces its own E to I, where Ukrainian keeps unstressed е nearly whole.
    "uk": _table("ɛ=e ɪ=I ɔ=o ɦ=h ts=t|s dz=d|z"),
}
_PLACES = get_args(Place)


def _names(voice: str) -> dict[str, str]:
    """espeak's name for each phone that a voice has."""
    return _COMMON | _OWN.get(voice.partition("-")[0], {})


def _distance(a: Features, b: Features) -> float:
    """How unlike two sounds are to the ear, roughly: 1 is a change of manner."""
    if a.is_vowel and b.is_vowel:
        shape = abs(a.height - b.height) + abs(a.backness - b.backness) / 2
        return shape + abs(a.rounding - b.rounding) / 2 + (a.nasal != b.nasal) / 2
    if a.place is None or b.place is None:
        return 10
    place = abs(_PLACES.index(a.place) - _PLACES.index(b.place)) / 4
    details = (a.voiced != b.voiced) + (a.lateral != b.lateral) + abs(a.rounding - b.rounding)
    return (a.manner != b.manner) + place + details / 2


@cache
def _nearest(sound: Features, voice: str) -> tuple[float, str]:
    steady = [(ipa, name) for ipa, name in _names(voice).items() if len(features(ipa)) == 1]
    distance, _, name = min(
        (_distance(sound, features(ipa)[0]), index, name)
        for index, (ipa, name) in enumerate(steady)
    )
    return distance, name


@cache
def name_of(ipa: str, voice: str) -> str:
    """espeak's name for a phone, or for the nearest that `voice` has: "S" for "ʃ"."""
    if own := _names(voice).get(ipa):
        return own
    names = []
    for sound in features(ipa):
        name = _nearest(sound, voice)[1]
        length = ":" if sound.long and not name.endswith(":") else ""
        names.append(name + length + ("|;" if sound.secondary == "palatal" else ""))
    return "|".join(names)


def bare(name: str) -> str:
    """A phoneme's name as espeak's events give it: without stress, tone, length or a glide."""
    return re.sub(r"^[',%=]+|(?<=.)[\d:]*(\|.+)?$", "", name)


def best_voice(phones: Iterable[str], preferred: str) -> str:
    """The voice whose phonemes come nearest to some phones. `preferred` wins a tie."""
    sounds = [sound for phone in phones for sound in features(phone)]
    voices = (preferred, "en-US", "fr")
    return min(voices, key=lambda voice: sum(_nearest(sound, voice)[0] for sound in sounds))

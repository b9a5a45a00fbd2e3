"""Labels in ARPAbet, IPA or X-SAMPA, as IPA phones with their stress."""

import re
from collections.abc import Callable, Collection

from mimika.errors import MimikaError
from mimika.speech.phonetics import features, split_ipa

Labelled = list[tuple[str, bool | None]]
"""The phones of one label, each with its stress. A label such as "PT" holds two."""


def pairs(table: str) -> dict[str, str]:
    """Read a table in which each key is followed by its value."""
    return dict(zip(table.split()[::2], table.split()[1::2], strict=True))


_ARPABET_VOWELS = pairs("""
    AA ɑ  AE æ  AH ʌ  AO ɔ  AW aʊ  AX ə  AX-H ə̥  AXR ɚ  AY aɪ  EH ɛ  ER ɝ  EY eɪ  IH ɪ  IX ɨ  IY i
    OW oʊ  OY ɔɪ  UH ʊ  UW u  UX ʉ
""")
_ARPABET = _ARPABET_VOWELS | pairs("""
    B b  CH tʃ  D d  DH ð  DX ɾ  EL l̩  EM m̩  EN n̩  ENG ŋ̩  F f  G ɡ  HH h  H h  HV ɦ  JH dʒ  K k  L l
    M m  N n  NG ŋ  NX ɾ̃  P p  Q ʔ  R ɹ  S s  SH ʃ  T t  TH θ  V v  W w  WH ʍ  Y j  Z z  ZH ʒ
    BCL b  DCL d  GCL ɡ  KCL k  PCL p  TCL t
""")
_UNSTRESSED = {"AH": "ə", "ER": "ɚ"}
_ARPABET_PHONE = re.compile(f"({'|'.join(sorted(_ARPABET, key=len, reverse=True))})([012]?) *")

_SAMPA = pairs(r"""
    A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  J ɲ  K ɬ  L ʎ  M ɯ  N ŋ  O ɔ  P ʋ  Q ɒ  R ʁ
    S ʃ  T θ  U ʊ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ  @ ə  { æ  } ʉ  & ɶ
    1 ɨ  2 ø  3 ɜ  4 ɾ  5 ɫ  6 ɐ  7 ɤ  8 ɵ  9 œ  ? ʔ
    B\ ʙ  G\ ɢ  J\ ɟ  K\ ɮ  L\ ʟ  M\ ɰ  N\ ɴ  R\ ʀ  X\ ħ  ?\ ʕ  @\ ɘ  3\ ɞ  h\ ɦ  j\ ʝ  l\ ɺ
    p\ ɸ  r\ ɹ  s\ ɕ  v\ ʋ  z\ ʑ
    d` ɖ  l` ɭ  n` ɳ  r` ɽ  s` ʂ  t` ʈ  z` ʐ  r\` ɻ  @` ɚ  3` ɝ  P\ r̝  Q\ r̝̊
    " ˈ  % ˌ  ' ʲ  _j ʲ  _h ʰ  _w ʷ  _> ʼ
""") | {"~": "\u0303", "_~": "\u0303", "=": "\u0329", "_=": "\u0329", "_0": "\u0325",
        "_d": "\u032a", "_^": "\u032f", "_": ""}  # fmt: skip
_SAMPA_SYMBOL = re.compile("|".join(map(re.escape, sorted(_SAMPA, key=len, reverse=True))))


def _arpabet_parts(label: str) -> list[tuple[str, str]]:
    """The symbols and stress digits of a label. Empty if it holds anything else."""
    label = re.sub("_[BEIS]$", "", label.upper())  # Kaldi's place in the word
    return [] if _ARPABET_PHONE.sub("", label) else _ARPABET_PHONE.findall(label)


def from_arpabet(label: str) -> Labelled:
    parts = _arpabet_parts(label)
    # Stops that ran together share a label, as in "PT". Any other run of symbols is a mistake.
    is_cluster = len(parts) <= 2 and not any(symbol in _ARPABET_VOWELS for symbol, _ in parts)
    if not parts or not (len(parts) == 1 or is_cluster or " " in label):
        raise MimikaError(f"{label[:40]!r} is not ARPAbet")
    return [
        (
            _UNSTRESSED[symbol] if digit == "0" and symbol in _UNSTRESSED else _ARPABET[symbol],
            digit != "0" if digit else None,
        )
        for symbol, digit in parts
    ]


def from_ipa(label: str) -> Labelled:
    """A label is one phone where it is one sound or a diphthong. Unmarked stress is None."""
    phones = split_ipa(label)
    if not phones:
        raise MimikaError(f"{label[:40]!r} is not IPA: it names no sound")
    if all(sound.is_vowel for sound in features(label)):
        vowels = "".join(phone.lstrip("ˈˌ") for phone in phones)
        return [(vowels, any(phone[0] in "ˈˌ" for phone in phones) or None)]
    return [(phone.lstrip("ˈˌ"), phone[0] in "ˈˌ" or None) for phone in phones]


def from_sampa(label: str) -> Labelled:
    try:
        return from_ipa(_SAMPA_SYMBOL.sub(lambda symbol: _SAMPA[symbol[0]], label))
    except MimikaError:
        raise MimikaError(f"{label[:40]!r} is not X-SAMPA") from None


def alphabet_of(labels: Collection[str]) -> Callable[[str], Labelled]:
    """The reader for the alphabet that a tier's labels are in. "r" and "y" differ between them."""
    if not all(label.isascii() for label in labels):
        return from_ipa
    symbols = [parts[0][0] for parts in map(_arpabet_parts, labels) if len(parts) == 1]
    vowels = sum(symbol in _ARPABET_VOWELS for symbol in symbols)
    # ARPAbet has no vowel of one letter, and the other two can hardly do without.
    plain_vowels = sum(bool(re.fullmatch("[\"%']?[aeiouAEIOU@{]:?", label)) for label in labels)
    if vowels > plain_vowels or (symbols and not plain_vowels and all(map(str.isupper, labels))):
        return from_arpabet
    is_sampa = any(re.fullmatch(r"[\"%]?[td]?_?[A-Z@{}&\d?]:?|.+[\\`].*", each) for each in labels)
    return from_sampa if is_sampa else from_ipa

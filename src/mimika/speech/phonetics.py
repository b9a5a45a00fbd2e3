"""The International Phonetic Alphabet, read as phonetic features."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, get_args

from mimika.errors import MimikaError

Place = Literal[
    "bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex",
    "alveolopalatal", "palatal", "velar", "uvular", "pharyngeal", "glottal",
]  # fmt: skip
Manner = Literal["stop", "nasal", "trill", "tap", "affricate", "fricative", "approximant", "vowel"]


@dataclass(frozen=True, slots=True)
class Features:
    """How one steady sound is made. Clicks, implosives and ejectives count as stops."""

    manner: Manner
    place: Place | None = None
    """Where the mouth is narrowest. None for a vowel."""
    voiced: bool = True
    height: float = 0.5
    """Of a vowel, from 0 as in /a/ to 1 as in /i/."""
    backness: float = 0.5
    """Of a vowel, from 0 as in /i/ to 1 as in /u/."""
    rounding: float = 0.0
    """From 0 to 1, as in /u/, /w/ and /kʷ/."""
    secondary: Place | None = None
    """A second, wider narrowing: palatal in /lʲ/, velar in /ɫ/, retroflex in /ɚ/."""
    nasal: bool = False
    lateral: bool = False
    aspirated: bool = False
    long: bool = False
    syllabic: bool = False
    """True for vowels, unless marked as glides, and for consonants such as /n̩/."""

    @property
    def is_vowel(self) -> bool:
        return self.manner == "vowel"


# One column for each `Place`, in order. A cell is a voiceless letter and a voiced one.
_CONSONANTS: tuple[tuple[Manner, dict[str, Any], str], ...] = (
    ("stop", {},                       "pb ȹȸ -- td -- ʈɖ ȶȡ cɟ kɡ qɢ ʡ- ʔ-"),
    ("stop", {},                       "ƥɓ -- -- ƭɗ -- -ᶑ -- ƈʄ ƙɠ ʠʛ -- --"),  # implosives
    ("stop", {},                       "ʘ- -- ǀ- ǁ- ǃ- -- -- ǂ- -- -- -- --"),  # clicks
    ("nasal", {"nasal": True},         "-m -ɱ -- -n -- -ɳ -ȵ -ɲ -ŋ -ɴ -- --"),
    ("trill", {},                      "-ʙ -- -- -r -- -- -- -- -- -ʀ ʜʢ --"),
    ("tap", {},                        "-- -ⱱ -- -ɾ -- -ɽ -- -- -- -- -- --"),
    ("tap", {"lateral": True},         "-- -- -- -ɺ -- -- -- -- -- -- -- --"),
    ("fricative", {},                  "ɸβ fv θð sz ʃʒ ʂʐ ɕʑ çʝ xɣ χʁ ħʕ hɦ"),
    ("fricative", {"lateral": True},   "-- -- -- ɬɮ -- ꞎ- -- -- -- -- -- --"),
    ("approximant", {},                "-- -ʋ -- -- -ɹ -ɻ -- -j -ɰ -- -- --"),
    ("approximant", {"rounding": 1.0}, "-- -- -- -- -- -- -- -ɥ ʍw -- -- --"),
    ("approximant", {"lateral": True}, "-- -- -- -l -- -ɭ -ȴ -ʎ -ʟ -- -- --"),
)  # fmt: skip

# Rows run from close to open, and columns from front to back. A cell is unrounded, then rounded.
_VOWELS = (
    "iy -- ɨʉ -- ɯu",
    "-- ɪʏ ᵻᵿ -ʊ --",
    "eø -- ɘɵ -- ɤo",
    "-- -- ə- -- --",
    "ɛœ -- ɜɞ -- ʌɔ",
    "æ- -- ɐ- -- --",
    "-ɶ -- a- -- ɑɒ",  # most languages use this letter for a central vowel
)

# Other ways to write a sound: ligatures, keyboard stand-ins, and the letters of Sinology.
_SPELLINGS = str.maketrans({
    "g": "ɡ", ":": "ː", "'": "ˈ", "’": "ʼ", "ε": "ɛ", "ǝ": "ə", "φ": "ɸ", "ɩ": "ɪ", "ɷ": "ʊ",
    "ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ", "ꭧ": "ʈʂ", "ꭦ": "ɖʐ",
    "ᴀ": "ä", "ᴇ": "e̞",
})  # fmt: skip

_DIACRITICS: dict[str, dict[str, Any]] = {
    "\u0303": {"nasal": True},
    "\u0325\u030a": {"voiced": False},
    "\u032c": {"voiced": True},
    "ʰʱ": {"aspirated": True},
    "ːˑ": {"long": True},
    "\u0329\u030d": {"syllabic": True},
    "\u032f\u0311": {"syllabic": False},
    "ʷᵝ\u032b": {"rounding": 1.0},
    "ᶣ": {"rounding": 1.0, "secondary": "palatal"},
    "ʲ": {"secondary": "palatal"},
    "ˠ\u0334": {"secondary": "velar"},
    "ˤˁ": {"secondary": "pharyngeal"},
    "˞ʳ": {"secondary": "retroflex"},
    "\u0308": {"backness": 0.5},
    "\u033d": {"backness": 0.5, "height": 0.5},
}
_NUDGES = {
    "\u031d˔": ("height", 1 / 6),  # raised by one row of the chart
    "\u031e˕": ("height", -1 / 6),
    "\u031f˖": ("backness", -1 / 4),  # advanced by one column
    "\u0320˗": ("backness", 1 / 4),
    "\u0339\u0357": ("rounding", 1 / 3),
    "\u031c\u0351": ("rounding", -1 / 3),
}
_DENTAL = "\u032a"
_TIES = "\u0361\u035c"
_STRESSES = "ˈˌ"
_TONES = "\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u1dc4-\u1dc9˥-˩ꜛꜜ↑↓↗↘⁰¹²³⁴-⁹0-9"
_BREAKS = r"\s.|‖‿\-"


def _letters() -> dict[str, Features]:
    letters = {}
    for manner, extra, row in _CONSONANTS:
        for place, cell in zip(get_args(Place), row.split(), strict=True):
            for voiced, letter in enumerate(cell):
                letters[letter] = Features(manner, place, bool(voiced), **extra)
    vowel = Features("vowel", syllabic=True)
    for height, row in zip((1, 5 / 6, 4 / 6, 3 / 6, 2 / 6, 1 / 6, 0), _VOWELS, strict=True):
        for backness, cell in zip((0, 0.25, 0.5, 0.75, 1), row.split(), strict=True):
            for rounding, letter in zip((0.0, 1.0), cell, strict=True):
                letters[letter] = replace(
                    vowel, height=height, backness=backness, rounding=rounding
                )
    del letters["-"]
    return letters | {
        "ɫ": replace(letters["l"], secondary="velar"),
        "ɧ": replace(letters["ʃ"], secondary="velar"),
        "ɚ": replace(letters["ə"], secondary="retroflex"),
        "ɝ": replace(letters["ɜ"], secondary="retroflex"),
        # Mandarin's apical vowels keep the tongue of the sibilant before them.
        "ɿ": replace(letters["ɨ"], secondary="alveolar"),
        "ʅ": replace(letters["ɨ"], secondary="retroflex"),
        "ʮ": replace(letters["ʉ"], secondary="alveolar"),
        "ʯ": replace(letters["ʉ"], secondary="retroflex"),
    }


_LETTERS = _letters()
_VOWEL = f"[{''.join(letter for letter, sound in _LETTERS.items() if sound.is_vowel)}]"
_LETTER = f"[{''.join(_LETTERS)}]"
# Every combining mark and modifier letter. Those with no meaning above change nothing visible.
_MARKS = "[\u0303-\u035b\u02b0-\u02c7\u02cd-\u02e4ᵐⁿᵑᶬᶮᶯᵊᵝᶣᶿˡ]*"
_PRENASAL = "[ᵐⁿᵑᶬᶮᶯ]"
_PHONE = re.compile(
    rf"""{_PRENASAL}?
    (?: [tdʈɖ][ʲ{_DENTAL}\u0320]?[szʃʒʂʐɕʑ]{_MARKS}                              # an affricate
      | {_VOWEL}{_MARKS} (?:[ɪʊʏ]{_MARKS}|{_VOWEL}\u0303?[\u032f\u0311]{_MARKS})*  # a diphthong
      | {_LETTER}{_MARKS} )
    (?: [{_TIES}]{_LETTER}{_MARKS} )*""",
    re.VERBOSE,
)


def _decompose(text: str) -> str:
    """One spelling for each letter, with its marks apart and its tones gone."""
    text = unicodedata.normalize("NFD", text.translate(_SPELLINGS)).replace("c\u0327", "ç")
    return re.sub(f"[{_TONES}]", "", text)


def _not_ipa(text: str, symbol: str) -> MimikaError:
    return MimikaError(f"{text[:40]!r} is not IPA: {symbol!r} is not the letter of a sound")


def _marked(sound: Features, marks: str) -> Features:
    for signs, changes in _DIACRITICS.items():
        if set(signs) & set(marks):
            sound = replace(sound, **changes)
    for signs, (name, step) in _NUDGES.items():
        if set(signs) & set(marks):
            nudged: dict[str, Any] = {name: min(max(getattr(sound, name) + step, 0.0), 1.0)}
            sound = replace(sound, **nudged)
    if _DENTAL in marks and sound.place == "bilabial":
        return replace(sound, place="labiodental")
    # A dental /s̪/ is still a grooved sibilant, and not /θ/.
    if _DENTAL in marks and sound.place == "alveolar" and sound.manner != "fricative":
        return replace(sound, place="dental")
    return sound


def _is_affricate(stop: Features, release: Features) -> bool:
    """Whether the tongue's tip closes, and then opens into a hiss at nearly the same place."""
    return (
        stop.manner == "stop"
        and stop.place in ("dental", "alveolar", "retroflex")
        and release.manner == "fricative"
        and release.place in ("alveolar", "postalveolar", "retroflex", "alveolopalatal")
    )


@lru_cache(maxsize=4096)
def features(ipa: str) -> tuple[Features, ...]:
    """The steady sounds in one phone: one for "pʰ" or "tʃ", two for "aɪ" or "pf".

    Stress and tone are ignored. Anything that is not IPA raises `MimikaError`.
    """
    text = re.sub(f"[{_STRESSES}{_TIES}{_BREAKS}]|^{_PRENASAL}", "", _decompose(ipa))
    sounds: list[Features] = []
    for letter, marks in re.findall(f"(.)({_MARKS})", text):
        if letter not in _LETTERS:
            raise _not_ipa(ipa, letter)
        sound = _marked(_LETTERS[letter], marks)
        if sounds and _is_affricate(sounds[-1], sound):
            stop = sounds.pop()
            sound = replace(sound, manner="affricate", secondary=sound.secondary or stop.secondary)
        sounds.append(sound)
    if not sounds:
        raise MimikaError(f"{ipa[:40]!r} is not IPA: it names no sound")
    return tuple(sounds)


def split_ipa(text: str) -> list[str]:
    """Cut a transcription into phones: "həˈloʊ" gives ["h", "ə", "l", "ˈoʊ"].

    A stress mark moves to the front of its vowel. Tones, spaces and syllable breaks are dropped.
    """
    phones, stress = [], ""
    tokens = f"({_PHONE.pattern}) | ([{_STRESSES}]) | [{_BREAKS}] | (.)"
    for phone, mark, other in re.findall(tokens, _decompose(text), re.VERBOSE):
        if other:
            raise _not_ipa(text, other)
        stress = mark or stress
        if phone and any(sound.syllabic for sound in features(phone)):
            phone, stress = stress + phone, ""
        if phone:
            phones.append(unicodedata.normalize("NFC", phone))
    return phones

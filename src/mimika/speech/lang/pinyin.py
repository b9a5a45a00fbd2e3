"""Pinyin to phones: each syllable is an initial, a final and a tone."""

import re
import unicodedata

from mimika.speech.segments import PRIMARY, Segment

_INITIALS = {
    "b": ("p", "p"), "p": ("pʰ", "ph"), "m": ("m", "m"), "f": ("f", "f"),
    "d": ("t", "t"), "t": ("tʰ", "th"), "n": ("n", "n"), "l": ("l", "l"),
    "g": ("k", "k"), "k": ("kʰ", "kh"), "h": ("x", "X"),
    "j": ("tɕ", "tS;"), "q": ("tɕʰ", "tS;h"), "x": ("ɕ", "S;"),
    "zh": ("ʈʂ", "ts."), "ch": ("ʈʂʰ", "ts.h"), "sh": ("ʂ", "s."), "r": ("ʐ", "z."),
    "z": ("ts", "ts"), "c": ("tsʰ", "tsh"), "s": ("s", "s"),
}  # fmt: skip
# Each phone with espeak's phoneme, where * takes the tone. One with none shares the one before it.
_FINALS = {
    "a": "a=A*",        "ia": "j=iA* a",         "ua": "w=w a=A*",
    "o": "o=o*",        "io": "j=io* o",         "uo": "w=uo* o",
    "e": "ɤ=o-*",       "ie": "j=iE* ɛ",                                    "ve": "ɥ=yE* ɛ",
    "ai": "aɪ=ai*",                              "uai": "w=uai* aɪ",
    "ei": "eɪ=ei*",                              "ui": "w=uei* eɪ",
    "ao": "aʊ=Au*",     "iao": "j=j aʊ=Au*",
    "ou": "oʊ=ou*",     "iu": "j=iou* oʊ",
    "an": "a=a* n=n",   "ian": "j=iE* ɛ n=n",    "uan": "w=w a=a* n=n",     "van": "ɥ=y&* ɛ n=n",
    "en": "ə=@* n=n",   "in": "i=i* n=n",        "un": "w=u@* ə n=n",       "vn": "y=y@* n=n",
    "ang": "ɑ=A* ŋ=N",  "iang": "j=iA* ɑ ŋ=N",   "uang": "w=w ɑ=A* ŋ=N",
    "eng": "ə=@* ŋ=N",  "ing": "i=i* ŋ=N",       "ueng": "w=w ə=@* ŋ=N",
    "ong": "ʊ=ong* ŋ",  "iong": "j=j ʊ=ong* ŋ",
    "er": "ɚ=@r*",      "i": "i=i*",             "u": "u=u*",               "v": "y=y*",
    "-i": "ɨ=i[*",      "-ri": "ɨ=i.*",          "-e": "ə=@*",
}  # fmt: skip
# In order, these undo the habits of the spelling, and leave an initial and a row of `_FINALS`.
_RESPELLINGS = (
    ("^yu|(?<=[jqx])u|(?<=[nl])u(?=e)", "v"),  # ü drops its dots: its lips are still round
    ("^you", "iu"),
    ("^yi?", "i"),
    ("^wei", "ui"),
    ("^wen$", "un"),
    ("^wu?", "u"),
    ("(?<=[bpmf])o$", "uo"),  # "bo" has the glide of "duo"
    ("(?<=[zcs])i$", "-i"),  # no i at all, but the hiss held as a vowel
    ("(?<=[hr])i$", "-ri"),
)
_CONTOURS = {1: "55", 2: "35", 3: "214", 4: "51", 5: "11"}
_NEUTRAL = 5
_TONE_MARKS = {"\u0304": 1, "\u0301": 2, "\u030c": 3, "\u0306": 3, "\u0300": 4}
_INITIAL = "[zcs]h|[bpmfdtnlgkhjqxrzcs]"
# A syllable that starts with a vowel follows an apostrophe, so a consonant before one starts it.
_SYLLABLE = re.compile(
    f"((?:{_INITIAL}|[yw])?[aeiouv]+(?:(?:ng|n)(?![aeiouv]))?)(r(?![aeiouv]))?([0-5]?)[-']?"
)
RHOTIC = Segment("ɻ", "@r11")
"""The suffix 儿, as in "nǎr"."""


def syllable(letters: str, tone: int) -> list[Segment] | None:
    """The phones of "lv" or "zhuang" in a tone from 1 to 5. None if it is not a syllable."""
    for habit, plain in _RESPELLINGS:
        letters = re.sub(habit, plain, letters)
    initial = re.sub(f"({_INITIAL})?.*", r"\1", letters)
    final = letters.removeprefix(initial)
    if final not in _FINALS:
        return None
    segments = [Segment(*_INITIALS[initial])] if initial else []
    for phone in _FINALS["-e" if (final, tone) == ("e", _NEUTRAL) else final].split():
        ipa, _, name = phone.partition("=")
        is_stressed = Segment(ipa).is_syllabic and tone != _NEUTRAL
        segments.append(Segment(ipa, name.replace("*", _CONTOURS[tone]), PRIMARY * is_stressed))
    return segments


def with_rhotic(segments: list[Segment]) -> list[Segment]:
    """A syllable as it is said before `RHOTIC`, which takes the place of a final n."""
    return segments[:-1] if segments[-1].ipa == "n" else segments


def has_tones(word: str) -> bool:
    return bool(re.search(f"[1-5{''.join(_TONE_MARKS)}]", unicodedata.normalize("NFD", word)))


def read_pinyin(word: str) -> list[Segment] | None:
    """The phones of "nǐhǎo", "ni3hao3" or "nihao". None if the word is not pinyin."""
    letters, tones = "", {}
    for letter in (
        unicodedata.normalize("NFD", word.lower()).replace("u\u0308", "v").replace("u:", "v")
    ):
        if letter in _TONE_MARKS:
            tones[len(letters) - 1] = _TONE_MARKS[letter]
        else:
            letters += letter
    segments, position = [], 0
    while position < len(letters):
        match = _SYLLABLE.match(letters, position)
        if not match or match[1][0] in "iuv":
            return None
        body, rhotic, digit = match.groups()
        if (body, rhotic) == ("e", "r"):
            body, rhotic = "er", None
        marked = [tones[index] for index in range(*match.span()) if index in tones]
        unmarked = _NEUTRAL if tones else 1
        phones = syllable(body, int(digit) or _NEUTRAL if digit else (marked or [unmarked])[0])
        if phones is None:
            return None
        segments += [*with_rhotic(phones), RHOTIC] if rhotic else phones
        position = match.end()
    return segments

"""Whether a text is written in a script that its language can be read from."""

import re
import unicodedata
from functools import cache

from mimika.errors import MimikaError, WrongScriptError
from mimika.speech.lang import reader_for
from mimika.speech.languages import Language

# By the first word of their letters' Unicode names. The first language is the one to suggest.
_LANGUAGES = {
    "CYRILLIC": "uk ru be bg mk sr kk ky tt ba cv nog uz",
    "CJK": "cmn yue hak",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "GREEK": "el grc",
    "ARABIC": "ar fa ur sd ug",
    "HEBREW": "he",
    "DEVANAGARI": "hi mr ne kok",
    "BENGALI": "bn as bpy",
    "GURMUKHI": "pa",
    "GUJARATI": "gu",
    "ORIYA": "or",
    "TAMIL": "ta",
    "TELUGU": "te",
    "KANNADA": "kn",
    "MALAYALAM": "ml",
    "SINHALA": "si",
    "THAI": "th",
    "MYANMAR": "my shn",
    "GEORGIAN": "ka",
    "ARMENIAN": "hy hyw",
    "ETHIOPIC": "am ti",
}
_ALSO_LATIN = ("sr", "uz", "ug", "hak", "fa-Latn", "yue-Latn-jyutping")
_RUSSIAN_LETTERS = re.compile("[ыэъё]", re.IGNORECASE)
_LONE_GREEK_LETTER = re.compile("(?<![Ά-ώ])[Α-ωµ](?![Ά-ώ])")  # a symbol, as in "2πr" and "5 μm"


@cache
def _script(letter: str) -> str | None:
    if not letter.isalpha() or unicodedata.category(letter) == "Lm" or letter == "ℹ":
        return None
    script = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "UNKNOWN").split()[0]
    return "CJK" if script == "IDEOGRAPHIC" else script


def _wrong_script(word: str, language: Language, suggestion: str | None) -> MimikaError:
    """The error for a word that `language` cannot be read from."""
    advice = f"try --lang {suggestion}" if suggestion else "type its sounds as /IPA/"
    error = WrongScriptError(f"{word[:40]!r} is not written as {language.name} is: {advice}")
    error.lang = suggestion and suggestion.partition(",")[0]
    return error


def _suggestion(script: str, text: str) -> str | None:
    scripts = set(map(_script, set(text)))
    if script == "CJK":
        return "ja, in kana alone" if scripts & {"HIRAGANA", "KATAKANA"} else "zh"
    if script == "CYRILLIC" and _RUSSIAN_LETTERS.search(text):
        return "ru"
    return _LANGUAGES[script].split()[0] if script in _LANGUAGES else None


def check_script(text: str, spoken: list[str], language: Language) -> None:
    """Raise `MimikaError`, with a language that fits, unless `language` can be read from `text`.

    Latin words may stand among those of any other script, as brand names do. `spoken` has the words
    to say, in which a unit such as "km" is already the language's own.
    """
    own = {script for script, codes in _LANGUAGES.items() if language.base in codes.split()}
    if "GREEK" not in own:
        text = _LONE_GREEK_LETTER.sub("", text)
    found = {_script(letter) for letter in set(text)} - {None}
    for word in text.split():
        for script in map(_script, word):
            if script and script != "LATIN" and script not in own:
                raise _wrong_script(word, language, _suggestion(script, text))
        if language.code == "uk" and _RUSSIAN_LETTERS.search(word):
            raise _wrong_script(word, language, "ru")
    if own and found == {"LATIN"} and language.code not in _ALSO_LATIN:
        latin = [word for word in spoken if "LATIN" in map(_script, word)]
        if sum(map(reader_for(language.voice).reads_latin, latin)) < len(latin) / 2:
            raise _wrong_script(text.strip(), language, "en")

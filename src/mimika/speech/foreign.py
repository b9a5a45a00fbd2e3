"""Whether a text in Latin letters, for which no language was given, is plainly not English."""

import re
from typing import NamedTuple

from mimika.errors import WrongScriptError


class _Signs(NamedTuple):
    letters: str
    """Those that English loans do not have."""
    accents: str = ""
    """Its other letters, which only help to choose among the languages."""
    words: str = ""
    """Frequent ones that English has not borrowed."""


_SIGNS = {
    "pt-BR": _Signs(
        "ãõ",
        "áàâçéêíóôú",
        "eu ela ele um uma bom boa bem dia sou que não mãe pão olá você vocês muito tudo noite "
        "obrigado obrigada hoje estou isso também água",
    ),
    "hu": _Signs(
        "őű",
        "áéíóöúü",
        "az és egy én jó nem igen hogy vagy vagyok szia köszönöm kérem reggelt napot nagyon holnap",
    ),
    "es": _Signs("", "áéíñóú"),
    "de": _Signs("ß", "äöü"),
    "pl": _Signs("ąćęłńśźż", "ó"),
    "cs": _Signs("ěřů", "áčéíšúýž"),
    "ro": _Signs("ășț", "âî"),
    "tr": _Signs("ğı", "çöşü"),
    "zh": _Signs("ǎǐǒǔǖǘǚǜ", "āáàēéěèīíìōóòūúù"),
}
_WORDS = {lang: frozenset(signs.words.split()) for lang, signs in _SIGNS.items()}
_RARE_IN_LOANS = frozenset("áíóú")  # "açaí" and "jamón" have them, so one such word proves nothing
# Without "a", "as", "do", "me" and "no", which are as frequent in Portuguese.
_ENGLISH = re.compile(
    "the|an|and|or|but|of|to|in|on|at|by|for|from|with|is|are|was|were|be|have|has|had|not|i|you"
    "|he|she|it|we|they|my|your|his|her|our|this|that|what|who|how|some|please|say|said|means"
)
_LEAST_SHARE = 1 / 3  # of the words
_PROOF = 2
_SHORT = 3  # letters; a word as short may be a name or an abbreviation in any language


def check_english(text: str) -> None:
    """Raise `WrongScriptError`, with a likely language, unless a clean text may be English."""
    words = re.findall(r"[^\W\d_]+", text)
    if any(_ENGLISH.fullmatch(word.lower()) for word in words):
        return
    weights = {lang: [_weight(word, lang) for word in words] for lang in _SIGNS}
    letters = text.lower()
    lang = max(
        _SIGNS, key=lambda each: (sum(weights[each]), sum(map(letters.count, _SIGNS[each].accents)))
    )
    found = weights[lang]
    if sum(found) >= _PROOF and sum(map(bool, found)) >= _LEAST_SHARE * len(words):
        word = words[found.index(max(found))]
        advice = f"try --lang {lang}, or --lang en if it is"
        error = WrongScriptError(f"{word[:40]!r} does not look like English: {advice}")
        error.lang = lang
        raise error


def _weight(word: str, lang: str) -> int:
    """How much a word speaks for a language. Letters of a word with a capital may be a name's."""
    own = word.islower() and not set(word).isdisjoint(_SIGNS[lang].letters)
    listed = word.lower() in _WORDS[lang] and not (word.isascii() and word.isupper())
    if own or (listed and (len(word) > _SHORT or not word.isascii())):
        return _PROOF
    return int(listed or (word.islower() and not _RARE_IN_LOANS.isdisjoint(word)))

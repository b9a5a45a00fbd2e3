"""Cut a text into its written words, each with the plain words to say for it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mimika.errors import MimikaError
from mimika.speech.lang import Expansion
from mimika.speech.phonetics import split_ipa

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""The Chinese characters, for use inside a character class."""

_OPENING = "“‘「『（《〈【〔(\\["
_CLOSING = "，。、；：？！）》〉】〕」』…—–"
# A stretch that is already read is masked, so that the spaces inside it part nothing.
_MASK = "\ue000"
_TOKEN = re.compile(
    # A Chinese character, with the punctuation on both sides of it,
    f"[{_OPENING}]{{0,4}}[{HAN}]\\W*?(?=[\\w\\s{_OPENING}{_MASK}]|$)"
    # or a run of anything else, which leaves an opening bracket to the character after it.
    f"|(?:(?![{_OPENING}]{{1,4}}[{HAN}])[^\\s{HAN}{_CLOSING}])+[{_CLOSING}”’]*"
    f"|[^\\s{HAN}]"
)
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b]")
# A terminal's colour codes, soft hyphens, marks of direction, and halves of surrogate pairs.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\xad\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
# Slashes with no letter or figure against their outer sides, which paths and dates have.
_SLASHED = re.compile(
    f"(?<![^\\W{HAN}])(?<![/:~<.])/([^\\s/\\d][^/\\d\\n]*)(?<!\\s)/(?![^\\W{HAN}]|/)"
)
_SIGNS = "&+=%<>@×÷§°№$€£¥₴"  # symbols that are read aloud
_EMOJI_PARTS = "\ufe0e\ufe0f\u20e3\u200dℹ"  # those that Unicode counts as letters or marks
_PLAIN = str.maketrans("’‘ʼ´`−‐‑。、", "'''''---.,")
_LONGEST_WORD = 50  # letters; espeak drops the end of a word of more than 160 bytes
_SHORT_LINE = 40  # characters; a shorter line is a title or an item, and not wrapped prose


@dataclass(slots=True)
class Token:
    """One written word."""

    start: int
    """Where it starts in the text. It runs up to the next, so it has the punctuation and emoji."""
    spoken: list[str]
    """The words to say. Typed IPA keeps its slashes."""
    stop: str = ""
    """What ends a phrase after it: one of `,.?!`, or nothing."""


def is_ipa(spoken: str) -> bool:
    return len(spoken) > 2 and spoken[0] == spoken[-1] == "/"


def clean(text: str) -> str:
    """One form for each letter and line end, without control characters."""
    lines = _CONTROLS.sub(" ", _INVISIBLE.sub("", text)).splitlines()
    return unicodedata.normalize("NFC", "\n".join(lines))


def _fold(text: str) -> str:
    """Fold full-width and other variant letters one for one, so that positions still match."""
    folded = {}
    for letter in set(text) - set(f"ºª²³ℹ{_OPENING}{_CLOSING}"):
        plain = unicodedata.normalize("NFKC", letter)
        if len(plain) == 1 and unicodedata.category(letter) not in ("Lm", "So"):
            folded[ord(letter)] = plain
    return text.translate(folded)


def _typed_ipa(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and slashed phones of each word between slashes."""
    for match in _SLASHED.finditer(text):
        try:
            split_ipa(match[1])
        except MimikaError:
            if re.search("[\u0250-\u02d0]", match[1]):  # IPA letters: meant as IPA, but mistyped
                raise
            continue
        for word in re.compile(r"\S+").finditer(text, *match.span()):
            phones = word[0].strip("/")
            if split_ipa(phones):
                yield word.start(), word.end(), f"/{phones}/"


def without_ipa(text: str) -> str:
    """A text less the IPA that is typed in it."""
    return _read_ahead(text, ())[0]


def _read_ahead(text: str, expansions: Sequence[Expansion]) -> tuple[str, dict[int, str]]:
    """The text with its IPA and expansions masked, and the words for each mask by its position."""
    folded = _fold(text).replace(_MASK, "\ufffd")
    masked, readings = list(folded), {}

    def claim(start: int, end: int, words: str) -> None:
        masked[start:end] = _MASK * (end - start)
        readings[start] = words

    for span in _typed_ipa(text):
        claim(*span)
    for pattern, words in expansions:
        for match in re.finditer(pattern, folded):
            if _MASK not in masked[match.start() : match.end()]:
                claim(
                    *match.span(), match.expand(words) if isinstance(words, str) else words(match)
                )
    return "".join(masked), readings


def _plain(letter: str) -> str:
    """A character as espeak may see it: no emoji, and no bracket that it could take for markup."""
    category = unicodedata.category(letter)
    if letter in _EMOJI_PARTS:
        return ""
    if category in ("Lu", "Ll", "Nl"):
        return unicodedata.normalize("NFKC", letter)
    return letter if category[0] in "LMN" or letter in f"{_SIGNS}'.,:/-\u200c" else " "


def _plain_words(text: str) -> list[str]:
    """The words to say for some text, without the punctuation around them, and none too long."""
    if re.search("[ˈˌ]", text):
        raise MimikaError(f"{text[:40]!r} looks like IPA: put it between slashes, as in /ˈbɑbə/")
    plain = "".join(map(_plain, text.translate(_PLAIN)))
    plain = re.sub(r"(?<=[a-z]{2})\.(?=[A-Z])", " ", plain)  # a forgotten space, and no address
    words = (
        re.sub(r"^(?:['.,:/-](?!\d))+|['.,:/-]+$", "", word)
        for word in re.findall(f"\\S{{1,{_LONGEST_WORD}}}", plain)
    )
    return [word for word in words if any(map(str.isalnum, word)) or word in list(_SIGNS)]


def _stop(text: str) -> str:
    """The mark that the punctuation at the end of a text ends its phrase with."""
    tail = text[len(text.rstrip("".join(c for c in set(text) if not c.isalnum()))) :]
    for stop, marks in {"?": "?？؟", "!": "!！", ".": ".。…।", ",": ",;:，、；：،—–)）"}.items():
        if set(marks) & set(tail):
            return stop
    return "," if text == "-" else ""


def split_words(text: str, expansions: Sequence[Expansion] = ()) -> list[Token]:
    """The written words of a clean text. Whatever is not said joins the word before it."""
    masked, readings = _read_ahead(text, expansions)
    tokens: list[Token] = []
    for match in _TOKEN.finditer(masked):
        spoken, last = [], ""
        for piece in re.compile(f"{_MASK}|[^{_MASK}]+").finditer(masked, *match.span()):
            if words := readings.get(piece.start(), piece[0].strip(_MASK)):
                spoken += [words] if piece[0] == _MASK and is_ipa(words) else _plain_words(words)
                last = words
        if spoken:
            tokens.append(Token(match.start(), spoken))
        if tokens:
            stop = "" if is_ipa(last) else _stop(last)
            tokens[-1].stop = stop or tokens[-1].stop or _line_stop(text, match.end())
    return tokens


def _line_stop(text: str, end: int) -> str:
    """A full stop where a paragraph or a short line ends at `end`."""
    gap = re.compile(r"[^\S\n]*\n(\s*\n)?").match(text, end)
    is_short = end < _SHORT_LINE or "\n" in text[end - _SHORT_LINE : end]
    return "." if gap and (gap[1] or is_short) else ""

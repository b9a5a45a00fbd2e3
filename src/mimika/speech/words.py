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
    f"[{_OPENING}]*[{HAN}]\\W*?(?=[\\w\\s{_OPENING}{_MASK}]|$)"  # a character and its punctuation
    f"|(?:[^\\s{HAN}{_CLOSING}](?!(?<=[{_OPENING}])[{_OPENING}]*[{HAN}]))+[{_CLOSING}”’]*"
    f"|[^\\s{HAN}]"
)
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b]")
_INVISIBLE = re.compile("[\xad\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
# Slashes with no letter or figure against their outer sides, which paths and dates have.
_SLASHED = re.compile(
    f"(?<![^\\W{HAN}])(?<![/:~<.])/([^\\s/\\d][^/\\d\\n]*)(?<!\\s)/(?![^\\W{HAN}]|/)"
)
_SIGNS = "&+=%<>@×÷§°№$€£¥₴"  # symbols that are read aloud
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
    folded = {ord(letter): unicodedata.normalize("NFKC", letter) for letter in set(text)}
    kept = f"ºª²³ℹ{_OPENING}{_CLOSING}"
    return text.translate({
        code: plain
        for code, plain in folded.items()
        if len(plain) == 1 and chr(code) not in kept and unicodedata.category(chr(code)) not in ("Lm", "So")
    })  # fmt: skip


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


def _plain_words(text: str) -> list[str]:
    """Words fit for espeak: no emoji, no bracket that it could take for markup, none too long."""
    kept = "".join(
        letter
        if unicodedata.category(letter)[0] in "LMN" or letter in f"{_SIGNS}'.,:/-\u200c"
        else " "
        for letter in re.sub("[\ufe00-\ufe0f\u20e3\u200dℹ]", "", text.translate(_PLAIN))
    )
    words = []
    for word in re.findall(f"\\S{{1,{_LONGEST_WORD}}}", kept):
        word = re.sub(r"^(?:['.,:/-](?!\d))+|['.,:/-]+$", "", word)
        if any(map(str.isalnum, word)) or word in list(_SIGNS):
            words.append(unicodedata.normalize("NFKC", word) if word.isalpha() else word)
    return words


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

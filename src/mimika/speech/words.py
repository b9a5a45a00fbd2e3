"""Cut a text into its written words, each with the plain words to say for it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mimika.errors import MimikaError
from mimika.speech.lang import Expansion
from mimika.speech.marks import READINGS, Mark, Places, on_line
from mimika.speech.phonetics import split_ipa

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""The Chinese characters, for use inside a character class."""

MAX_CHARACTERS = 200_000
"""About four hours of speech."""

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


def checked(text: str) -> str:
    """A clean text. One that is too long raises `MimikaError` before any work is done."""
    if len(text) > MAX_CHARACTERS:
        raise MimikaError(f"the text is longer than {MAX_CHARACTERS:,} characters: split it")
    return clean(text)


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


def without_ipa(text: str, marks: Sequence[Mark] = ()) -> str:
    """A text less the IPA that is typed in it, and with any alias in place of its word."""
    aliases = [without_ipa(mark.name) for mark in marks if mark.element == "sub"]
    return " ".join([_read_ahead(text, (), marks)[0], *aliases])


def _read_ahead(
    text: str, expansions: Sequence[Expansion], marks: Sequence[Mark] = ()
) -> tuple[str, dict[int, str]]:
    """The text with its IPA and expansions masked, and the words for each mask by its position."""
    folded = _fold(text).replace(_MASK, "\ufffd")
    masked, readings = list(folded), {}

    def claim(start: int, end: int, words: str) -> None:
        masked[start:end] = _MASK * (end - start)
        readings[start] = words

    def is_free(start: int, end: int) -> bool:
        unbroken = bisect_right(pauses, start) == bisect_right(pauses, end - 1)
        return unbroken and _MASK not in masked[start:end]

    pauses = [mark.start for mark in marks if mark.element == "break"]
    for mark in marks:
        if mark.element in READINGS:
            claim(mark.start, mark.end, mark.name)
    for start, end, ipa in _typed_ipa(text):
        if _MASK not in masked[start:end]:
            claim(start, end, ipa)
    for pattern, words in expansions:
        for match in re.finditer(pattern, folded):
            if is_free(*match.span()):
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


def _own_reading(mark: Mark, expansions: Sequence[Expansion]) -> list[str]:
    """The words to say for a <phoneme> or a <sub>."""
    if mark.element == "phoneme":
        return mark.name.split()
    with on_line(mark.line):
        if words := [word for token in split_words(mark.name, expansions) for word in token.spoken]:
            return words
        raise MimikaError(f"the alias {mark.name[:40]!r} has nothing to say")


def _add_pauses(tokens: list[Token], text: str, marks: Sequence[Mark]) -> None:
    """A written pause ends a phrase, and one of no length undoes a comma."""
    if pauses := [mark for mark in marks if mark.element == "break"]:
        places = Places(text, pairwise([*(token.start for token in tokens), len(text)]))
        for mark in pauses:
            if 0 < (gap := places.gap(mark.start)) < len(tokens):
                before = tokens[gap - 1]
                before.stop = before.stop.strip(",") or ("," if mark.seconds else "")


def split_words(
    text: str, expansions: Sequence[Expansion] = (), marks: Sequence[Mark] = ()
) -> list[Token]:
    """The written words of a clean text. Whatever is not said joins the word before it."""
    masked, readings = _read_ahead(text, expansions, marks)
    own = {mark.start: _own_reading(mark, expansions) for mark in marks if mark.element in READINGS}
    tokens: list[Token] = []
    for match in _TOKEN.finditer(masked):
        spoken: list[str] = []
        last = ""
        for piece in re.compile(f"{_MASK}|[^{_MASK}]+").finditer(masked, *match.span()):
            if piece.start() in own:
                spoken, last = spoken + own[piece.start()], ""
            elif words := readings.get(piece.start(), piece[0].strip(_MASK)):
                spoken += [words] if piece[0] == _MASK and is_ipa(words) else _plain_words(words)
                last = words
        if spoken:
            tokens.append(Token(match.start(), spoken))
        if tokens:
            stop = "" if is_ipa(last) else _stop(last)
            tokens[-1].stop = stop or tokens[-1].stop or _line_stop(text, match.end())
    _add_pauses(tokens, text, marks)
    return tokens


def _line_stop(text: str, end: int) -> str:
    """A full stop where a paragraph or a short line ends at `end`."""
    gap = re.compile(r"[^\S\n]*\n(\s*\n)?").match(text, end)
    is_short = end < _SHORT_LINE or "\n" in text[end - _SHORT_LINE : end]
    return "." if gap and (gap[1] or is_short) else ""

"""Find the markers of sign language's grammar in a text's own sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pkgutil import resolve_name

from mimika.errors import MimikaError
from mimika.speech.grammar import TOPIC, YES_NO, Grammar
from mimika.speech.languages import Language
from mimika.speech.marks import Mark, Marked
from mimika.speech.synthesis import tokens_of
from mimika.speech.words import HAN, is_ipa

_GRAMMARS = {
    "en": "english",
    "pt": "portuguese",
    "hu": "hungarian",
    "uk": "ukrainian",
    "cmn": "mandarin",
}
_LONGEST_SENTENCE = 80  # words; a longer one is read in parts, which keeps the time linear
_TAKEN = "_"

_Word = tuple[str, str, int, int]
"""What is said, the stop after it, and where it starts and ends in the text."""


def grammar_of(language: Language) -> Grammar:
    """A language's rules. Punctuation alone would raise the brows in questions that lower them."""
    if language.base not in _GRAMMARS:
        raise MimikaError(
            f"signing has no rules for {language.name}, only for en, pt-BR, hu, uk and zh: "
            'write the markers in the text, as <marker name="wh-question">...</marker>'
        )
    grammar: Grammar = resolve_name(f"mimika.speech.grammar.{_GRAMMARS[language.base]}:GRAMMAR")
    return grammar


def find_markers(marked: Marked, language: Language) -> list[Mark]:
    """The questions, topics, negations and affirmations of a text."""
    grammar = grammar_of(language)
    found = []
    for words in _sentences(_words(marked, language)):
        sentence, owners = _spelt_out(words)
        sentence = grammar.plain(sentence)
        for name, start, end in (*_brows(sentence, grammar), *_head(sentence, grammar)):
            first, last = owners[start], owners[len(sentence[:end].rstrip(" ")) - 1]
            found.append(Mark("marker", words[first][2], words[last][3], name))
    return found


def _words(marked: Marked, language: Language) -> Iterator[_Word]:
    """The words as they are said, so that "Dr." ends no sentence and "No. 5" negates nothing."""
    tokens = tokens_of(marked, language)
    edges = pairwise([*(token.start for token in tokens), len(marked.text)])
    for token, (start, end) in zip(tokens, edges, strict=True):
        written, after = marked.text[start:end], marked.text[end : end + 1]
        said = re.findall(r"[\w'-]+", written) if any(map(is_ipa, token.spoken)) else token.spoken
        yield " ".join(said).casefold(), _stop(token.stop, written, after), start, end


def _stop(stop: str, written: str, after: str) -> str:
    """What follows a word: "," or nothing in a sentence; at its end one of ".?!", or a line end."""
    if stop == "." and not re.search("[.。…]\\W*$", written):
        return "" if after.islower() and written.count("\n") < 2 else "\n"
    if stop == "." and re.fullmatch(r"(?:[A-HJ-Z]\.|(?:\w\.){2,}(?= $)|\d+\.)\s*", written):
        # An initial goes on to its name. "U.S." and the Hungarian "3." go on to a small letter.
        return "" if after.islower() or re.fullmatch(r"\D\. ", written) else stop
    # What follows a colon, or is quoted after a comma, is a sentence of its own.
    if stop == "," and (re.search("[:;：；]\\W*$", written) or after in list('"“„«「')):
        return "."
    return stop


def _sentences(words: Iterator[_Word]) -> Iterator[list[_Word]]:
    sentence: list[_Word] = []
    for word in words:
        sentence.append(word)
        if word[1] not in ("", ",") or len(sentence) == _LONGEST_SENTENCE:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _spelt_out(words: list[_Word]) -> tuple[str, list[int]]:
    """A sentence as the rules read it, and the word that each of its characters belongs to."""
    sentence, owners = "", []
    for index, (said, stop, _, _) in enumerate(words):
        piece = said + stop.strip()
        if index == len(words) - 1:
            piece = piece.rstrip(",")
        elif not re.search(f"[{HAN}]$", piece):
            piece += " "
        sentence += piece
        owners += [index] * len(piece)
    return sentence, owners


def _brows(sentence: str, grammar: Grammar) -> Iterator[tuple[str, int, int]]:
    """A sentence's topic, and then its question."""
    start = 0
    if topic := next(filter(None, (re.match(each, sentence) for each in grammar.topics)), None):
        start = len(sentence) - len(sentence[topic.end() :].lstrip(", "))
        yield TOPIC, 0, topic.end()
    rest = sentence[start:]
    if not rest.strip(".?!"):
        return
    if not rest.endswith("?"):
        unstopped = not rest.endswith((".", "!")) and re.match(grammar.asks, rest)
        if not unstopped and not (grammar.always_asks and re.match(grammar.always_asks, rest)):
            return
    for name, pattern in grammar.questions:
        if match := re.search(pattern, rest):
            yield (
                name,
                start + match.start("on" if "on" in match.re.groupindex else 0),
                len(sentence),
            )
            return
    yield YES_NO, start, len(sentence)


def _head(sentence: str, grammar: Grammar) -> Iterator[tuple[str, int, int]]:
    """A sentence's negations and affirmations."""
    for name, pattern in grammar.answers:
        for match in re.finditer(pattern, sentence):
            start, end = match.span()
            sentence = sentence[:start] + _TAKEN * (end - start) + sentence[end:]
            if name:
                yield name, start, end

"""Read the marks in a text: a subset of SSML, with elements of our own for the face."""

import html
import re
from dataclasses import replace

from mimika.errors import MimikaError
from mimika.speech.elements import ELEMENTS, SYNONYMS, read_attributes
from mimika.speech.languages import find_language
from mimika.speech.marks import READINGS, Mark, Marked, on_line
from mimika.speech.tags import Tag, find_tags
from mimika.speech.words import HAN, checked, clean

DEEPEST = 32
"""Marks inside one another."""
MOST_PAUSED = 3600.0
"""Seconds of all the pauses in a text."""

_NEED_WORDS = (*READINGS, "emphasis", "prosody")
_USUALLY_EMPTY = ("break", "pause", "nod", "blink")
_PARAGRAPH = "\n\n"  # which ends a sentence in plain text too
_ESCAPE = r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});"
_LETTER = rf"[^\W\d_{HAN}]"


def read_marks(text: str, *, source: str | None = None) -> Marked:
    """Set the marks of a text apart from its words. A bad mark raises `MimikaError` with its line.

    Args:
        source: the subtitles that `text` was taken from, whose lines are the ones to name.
    """
    text = checked(text)
    if "<" not in text:
        return Marked(text)
    reader, position = _Reader(), 0
    for tag in find_tags(text, ELEMENTS, source and clean(source)):
        reader.add_text(text[position : tag.start])
        reader.add_tag(tag)
        position = tag.end
    reader.add_text(text[position:])
    return reader.finish()


class _Reader:
    """Gathers the plain text and the marks, a piece at a time."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.marks: list[Mark] = []
        self.open: list[tuple[Tag, int]] = []  # each with its place in `marks`
        self.paused = 0.0
        self.blank_line = True  # nothing but tags and spaces since the last line end
        self.tags: list[Tag] = []  # those since the last text

    def add_text(self, text: str) -> None:
        if self.tags and self.blank_line:  # a line of tags alone is no blank line, and no pause
            text = re.sub(r"^[^\S\n]*\n", "", text)
        if text:
            self.blank_line = not text.rpartition("\n")[2].strip() and (
                "\n" in text or self.blank_line
            )
            if self._in_speak():  # XML is wrapped and indented at will
                text = re.sub(r"\s+", lambda m: _PARAGRAPH if m[0].count("\n") > 1 else " ", text)
            self._write(self._unescaped(text))

    def add_tag(self, tag: Tag) -> None:
        self._write(tag.literal)
        self.tags.append(tag)
        if tag.name in ("p", "s"):
            self._write(_PARAGRAPH)
        with on_line(tag.line):
            if tag.opens:
                self._open(tag)
            if tag.closes:
                self._close(tag)

    def finish(self) -> Marked:
        if self.open:
            tag, _ = self.open[-1]
            cure = "/> in place of >" if tag.name in _USUALLY_EMPTY else f"</{tag.name}>"
            raise MimikaError(f"line {tag.line}: <{tag.name}> is never closed: write {cure}")
        text = "".join(self.pieces)
        marks, lang = [], None
        for mark in self.marks:
            with on_line(mark.line):
                if mark.element == "speak" and mark.name:
                    lang = find_language(mark.name).code
                elif mark.element not in ("speak", "p", "s"):
                    marks.append(_reading(mark, text) if mark.element in READINGS else mark)
        return Marked(text, tuple(marks), lang)

    def _in_speak(self) -> bool:
        return any(tag.name == "speak" for tag, _ in self.open)

    def _unescaped(self, text: str) -> str:
        """Inside <speak>, XML's own escapes each stand for one character. Nothing else does."""
        if not self._in_speak():
            return text
        return re.sub(_ESCAPE, lambda match: clean(html.unescape(match[0])) or " ", text)

    def _write(self, text: str) -> None:
        if text:
            if self.pieces and self.tags and self._parts(self.pieces[-1][-1], text[0]):
                text = f" {text}"
            elif self.pieces and self.tags and re.match(r"[,.?!;:](?!\w)", text):
                self._take_back_space()  # as in "Yes <nod/>."
            self.pieces.append(text)
            self.length += len(text)
            self.tags = []

    def _take_back_space(self) -> None:
        if self.pieces[-1].endswith(" ") and all(tag.closes for tag in self.tags):
            self.pieces[-1] = self.pieces[-1][:-1]
            self.length -= 1

    def _parts(self, before: str, after: str) -> bool:
        """Whether the tags between two characters stand in for a space."""
        if not re.fullmatch(rf"[^\W{HAN}]|[“¿¡/]", after):
            return False
        if before in ",.?!;:" and not after.isdigit():
            return True
        # "one<break/>two" is two words, and "un<emphasis>believable</emphasis>" is one.
        between = any(tag.opens for tag in self.tags) and any(tag.closes for tag in self.tags)
        return between and bool(re.fullmatch(rf"[^\W{HAN}]|[,.?!;:)”/]", before))

    def _open(self, tag: Tag) -> None:
        if len(self.open) == DEEPEST:
            raise MimikaError(f"marks are nested more than {DEEPEST} deep")
        if self.open and (outer := self.open[-1][0].name) in READINGS:
            raise MimikaError(f"<{outer}> may hold only text: put <{tag.name}> outside it")
        attributes = [(key, self._unescaped(value)) for key, value in tag.attributes]
        mark = Mark(
            SYNONYMS.get(tag.name, tag.name),
            self.length,
            self.length,
            paused=(self.paused, self.paused),
            line=tag.line,
            **read_attributes(tag.name, attributes),
        )
        if mark.element == "break":
            self.paused += mark.seconds or 0
        if self.paused > MOST_PAUSED:
            raise MimikaError(f"the pauses add up to more than {MOST_PAUSED / 60:g} minutes")
        self.open.append((tag, len(self.marks)))
        self.marks.append(mark)

    def _close(self, tag: Tag) -> None:
        if not any(opening.name == tag.name for opening, _ in self.open):
            inner = f": did you mean </{self.open[-1][0].name}>?" if self.open else ""
            raise MimikaError(f"</{tag.name}> closes nothing{inner}")
        opening, index = self.open.pop()
        if opening.name != tag.name:
            inner = f"<{opening.name}> of line {opening.line}"
            raise MimikaError(f"</{tag.name}> comes while {inner} is unclosed: close that first")
        mark = self.marks[index]
        if mark.element in _NEED_WORDS and tag.opens:
            raise MimikaError(f"<{tag.name}> goes around words: <{tag.name}>...</{tag.name}>")
        if mark.element == "break" and self.length > mark.start:
            raise MimikaError(f"<{tag.name}> holds no text: write <{tag.name}/>")
        self.marks[index] = replace(mark, end=self.length, paused=(mark.paused[0], self.paused))


def _reading(mark: Mark, text: str) -> Mark:
    """A mark that gives a pronunciation, less the spaces and the punctuation that end a phrase."""
    written = text[mark.start : mark.end]
    dot = "." if mark.element == "phoneme" else ""  # an abbreviation keeps its own
    stops = f" \n,;:?!，。；：？！{dot}"
    start, end = mark.end - len(written.lstrip()), mark.start + len(written.rstrip(stops))
    if start >= end:
        raise MimikaError(f"<{mark.element}> has no word inside it")
    joined = re.compile(f"(?<={_LETTER})['’]?{_LETTER}")
    if joined.match(text, start) or joined.match(text, end):
        raise MimikaError(f"<{mark.element}> covers only part of a word: put all of it inside")
    return replace(mark, start=start, end=end)

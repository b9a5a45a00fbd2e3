"""A teacher's list: an item on each line, and perhaps its topic after it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mimika.errors import MimikaError
from mimika.formats import table
from mimika.formats.headings import meaning
from mimika.formats.reading import NOTE
from mimika.formats.text import decode
from mimika.lessons.content import Entry
from mimika.speech.marks import on_line

MAX_BYTES = 200_000
MAX_ITEMS = 500
MAX_CHARACTERS = 200
"""Of an item, and of a topic."""

_OPEN_QUOTE = re.compile(r'(?:^|[\t;|,]) *"')
_ZIP = b"PK\x03\x04"


def read_list(data: bytes) -> list[Entry]:
    """The entries of a .txt or .csv file, each once. Letter case makes no new entry or topic."""
    if data.startswith(_ZIP):
        raise MimikaError("the list is not plain text: save it as CSV, or paste its words")
    if len(data) > MAX_BYTES:
        raise MimikaError(f"the list is larger than {MAX_BYTES // 1000} kB: split it")
    text = unicodedata.normalize("NFC", decode(data, Path("the list"), lenient=False))
    entries = list(islice(_entries(table.FENCE.sub("", text)), MAX_ITEMS + 1))
    if len(entries) > MAX_ITEMS:
        raise MimikaError(f"line {entries[-1].line}: a list has at most {MAX_ITEMS} items")
    once: dict[str, Entry] = {}
    topics: dict[str, str] = {}
    for entry in entries:
        topic = entry.topic and topics.setdefault(entry.topic.casefold(), entry.topic)
        once.setdefault(entry.text.casefold(), replace(entry, topic=topic))
    if len(once) < 2:
        raise MimikaError("a list needs at least two words or sentences, each on a line of its own")
    return list(once.values())


def _entries(text: str) -> Iterator[Entry]:
    header, lines = ["text", "topic"], _lines(text)
    text = table.without_bullets(text)
    for number, written in lines.items():
        if written.count('"') % 2 and _OPEN_QUOTE.search(written):
            raise MimikaError(f"line {number}: a quotation mark is not closed on its line")
    for index, (line, row) in enumerate(table.rows(text, _is_header, _separator(text))):
        if index == 0 and (_is_header(row) or _heads_the_items(row)):
            header = _columns(row)
            continue
        with on_line(line):
            yield _entry(table.named(header, row), line)


def _lines(text: str) -> dict[int, str]:
    """Those that are neither empty nor notes, by their numbers."""
    numbered = enumerate(text.split("\n"), 1)
    return {number: line for number, line in numbered if line.strip() and not NOTE.match(line)}


def _entry(cells: dict[str, str], line: int) -> Entry:
    text, topic = cells.get("text", ""), cells.get("topic", "")
    if not text:
        raise MimikaError("the row has no word or sentence")
    if max(len(text), len(topic)) > MAX_CHARACTERS:
        raise MimikaError(f"an item or a topic has at most {MAX_CHARACTERS} characters")
    return Entry(" ".join(text.split()), topic=" ".join(topic.split()) or None, line=line)


def _columns(row: Sequence[str]) -> list[str]:
    return [meaning(name) for name in table.columns(row)]


def _is_header(row: Sequence[str]) -> bool:
    """Under a title, one name is not enough: "word" may well be on a list."""
    return {"text", "topic"} <= set(_columns(row))


def _heads_the_items(row: Sequence[str]) -> bool:
    """Whether a first row names the items' column, and cannot be an item with its topic."""
    first, *others = _columns(row)
    return "text" in others or (first == "text" and not any(others))


def _separator(text: str) -> str:
    """What parts an item from its topic where there is no header. Sentences keep their commas."""
    lines = _lines(text).values()
    unstopped = [line for line in lines if not table.SENTENCE_END.search(line)]
    counts = {mark: sum(mark in line for line in unstopped) for mark in ";|,"}
    if counts[","] <= len(lines) / 2:
        del counts[","]
    counts = {"\t": sum("\t" in line for line in lines), **counts}
    return max(counts, key=counts.__getitem__)

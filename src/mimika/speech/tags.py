"""Tell the tags in a text from the `<` and `>` that are only text.

No XML parser is used: one would refuse "a < b & c", and would read declarations of entities.
"""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from mimika.errors import MimikaError, nearest

_NAME = r"[^\W\d_][\w-]{0,39}+"
# A shell eats the quotes in "<break time="1s"/>", and a word processor curls them.
_VALUE = r""""[^"<]*+"|'[^'<]*+'|[“”„][^“”<]*+[“”]|[‘’][^’<]*+’|(?:[^\s"'“”<>/]|/(?!\s*+>))++"""
_ATTRIBUTE = rf"\s*+((?:{_NAME}:)?{_NAME})\s*+=\s*+({_VALUE})"
# Each branch gives up at the next opening of its own kind, which keeps the search linear.
_MARKUP = rf"""(?sx)
    <!\[CDATA\[ (?P<literal>(?:(?!<!\[CDATA\[).)*?) \]\]>
  | <!-- (?:(?!<!--).)*? -->
  | <\?(?i:xml) [^<>]*+ >
  | <!(?i:doctype) [^\[<>]*+ (?:\[ (?:(?!<!(?i:doctype)).)*? \]\s*+)? >
  | <!ENTITY (?:"[^"]{{0,1000}}+"|[^<>"])*+ >
  | <(?P<closes>/?) (?:{_NAME}:)? (?P<name>{_NAME}) (?![^\s/<>])
    (?: (?P<attributes>(?:{_ATTRIBUTE})*+) \s*+ (?P<empty>/?) \s*+ > | (?P<broken>[^<>]*+>?) )
"""
_ANY_BRACKET = "<|&(?i:lt|#0*60|#x0*3c);"
_AFTER_BRACKET = r"/?[\w:-]*"
_LIKENESS = 0.8  # of difflib: "<blnk>" is a misspelt element, and "<Enter>" is text


class Tag(NamedTuple):
    """An opening, closing or empty tag. One with no name is a comment, a declaration or CDATA."""

    start: int
    end: int
    name: str = ""
    line: int = 1
    opens: bool = False
    closes: bool = False
    attributes: tuple[tuple[str, str], ...] = ()
    literal: str = ""
    """The text of a CDATA section."""


def find_tags(text: str, elements: Collection[str], source: str | None = None) -> Iterator[Tag]:
    """The tags of a text in order. One that is misspelt or badly formed raises `MimikaError`.

    Lines are counted in `source`, if the text came from subtitles.
    What subtitles have only in escaped form, as "&lt;nod/&gt;", stays text.
    """
    lines: defaultdict[str, deque[int]] = defaultdict(deque)
    bracket = "<" if source is None else _ANY_BRACKET
    for number, row in enumerate((source or text).splitlines(), 1):
        for written, rest in re.findall(f"({bracket})({_AFTER_BRACKET})", row):
            lines[rest].append(number if written == "<" else 0)
    matches = list(re.finditer(_MARKUP, text))
    names = [(match["name"] or "").casefold() for match in matches]
    paired = {name for name, match in zip(names, matches, strict=True) if match["closes"]}
    paired &= {name for name, match in zip(names, matches, strict=True) if not match["closes"]}
    is_near = cache(lambda name: bool(get_close_matches(name, elements, 1, _LIKENESS)))

    for name, match in zip(names, matches, strict=True):
        # A comment may hold tags, and these have their lines too.
        queues = [lines[rest] for rest in re.findall(f"<({_AFTER_BRACKET})", match[0])]
        line, *_ = [queue.popleft() if queue else 0 for queue in queues]
        if not line:
            continue
        if not name:
            yield Tag(*match.span(), literal=match["literal"] or "")
        # Phoneticians write a letter as <p> or <s>, so a name of one letter proves nothing.
        elif name in paired or _is_meant(match, len(name) > 1 and is_near(name)):
            if name not in elements:
                hint = f"did you mean <{nearest(name, elements)}>?"
                raise MimikaError(f"line {line}: unknown element <{match['name']}>: {hint}")
            yield _tag(match, name, line)


def _is_meant(match: re.Match[str], like_an_element: bool) -> bool:
    """Whether something with no partner was meant as a tag."""
    if (rest := match["broken"]) is None:
        has_quotes = re.search("[\"'“]", match["attributes"])
        return like_an_element or bool(match["empty"] or has_quotes)
    if not like_an_element:
        return False
    if match["closes"] or re.match(rf"\s*/|\s+{_NAME}=", rest) or rest.endswith("/>"):
        return True
    # "<emotion joy>" is a slip, but "x<rate and rate>y" is a comparison.
    return rest.endswith(">") and not match.string[match.start() - 1 : match.start()].isalnum()


def _tag(match: re.Match[str], name: str, line: int) -> Tag:
    if match["broken"] is not None or (match["closes"] and match["attributes"] + match["empty"]):
        shown = " ".join(match[0][:50].split())
        form = f"</{name}>" if match["closes"] else f'<{name} attribute="value">'
        raise MimikaError(f"line {line}: cannot read {shown!r}: write it as {form}")
    attributes = tuple(
        (key.casefold(), value[1:-1] if value[0] in "\"'“”„‘’" else value)
        for key, value in re.findall(_ATTRIBUTE, match["attributes"])
    )
    closes = bool(match["closes"] or match["empty"])
    return Tag(*match.span(), name, line, not match["closes"], closes, attributes)

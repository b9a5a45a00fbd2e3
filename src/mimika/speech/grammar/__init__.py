"""For each first-class language, the patterns that show a sentence's markers of grammar.

A pattern reads one sentence as it is said, in small letters: "as for me, i don't know." A comma
stands for any break between clauses. The sentence ends in one of ".?!", or in nothing if its writer
gave it no stop. A pattern covers what it matches, or else its group `on`.

The tables are model-written. They are no sign language's full grammar.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

YES_NO, WH, NEGATION = "yes-no-question", "wh-question", "negation"
AFFIRMATION, TOPIC = "affirmation", "topic"

CLAUSE = "(?<![^,] )(?<![^ ])"
"""The start of a clause."""
CLAUSE_END = "(?=[,.!?]|$)"
REST = "[^,.!?]*"
"""The rest of a clause."""
SHORT = "[^ ,]+(?: [^ ,]+)?, "
"""A clause of one or two words, such as a name or a greeting."""
LAST = "[^,]*(?:, [^ ,]+(?: [^ ,]+)?)?$"
"""The rest of a sentence's last clause, though a name or a "please" may follow it."""

Rule = tuple[str | None, str]
"""A marker and its pattern. With no marker, the pattern only hides its words from later rules."""


class Grammar(NamedTuple):
    """The rules of one language. In each table an earlier rule wins."""

    topics: Sequence[str]
    """At the start of a sentence. The question, if there is one, is looked for after them."""
    asks: str
    """Matches a question that has lost its question mark."""
    questions: Sequence[tuple[str, str]]
    """The marker runs from the match to the sentence's end. With no match, it is a yes/no one."""
    answers: Sequence[Rule]
    """Negation and affirmation, wherever they match. Words that are taken turn into "_"."""
    always_asks: str = ""
    """Matches a question whatever its stop."""
    plain: Callable[[str], str] = str
    """Evens out spellings, letter for letter."""


def one_of(words: str) -> str:
    """A pattern for any of some whole words. Spaces part them, and "_" joins a phrase."""
    return rf"(?<![\w'-])(?:{'|'.join(words.split()).replace('_', ' ')})(?![\w'-])"


def up_to(conjunction: str) -> str:
    """The rest of a clause, short of a conjunction that starts another."""
    return f"(?:(?!{conjunction})[^,.!?])*"


def assent(words: str) -> Rule:
    """A yes-word that stands alone, with the clause that it confirms unless that one is negated."""
    return AFFIRMATION, f"{CLAUSE}(?:{words})(?=[,.!]|$)(?:, [^,.!?_]+(?=[.!]|$))?"

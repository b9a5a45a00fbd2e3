"""Phones before they have times, and the rules that rewrite them."""

import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from itertools import accumulate

from mimika.speech.phonetics import features

PRIMARY, SECONDARY = "'", ","
"""espeak's marks of stress."""
VOWEL = r"[aeiouyæɐɑɒɔəɚɛɜɝɤɨɪʊʌøœãẽĩõũ]\S*"
"""A pattern for any vowel, for use in rules."""
_CONTEXT = 24  # characters that a rule may look back, which is six phones or more


@dataclass(frozen=True, slots=True)
class Segment:
    """One phone, as the face makes it and as espeak sounds it."""

    ipa: str
    name: str | None = None
    """espeak's phoneme. None asks for the nearest one; "" shares the sound of the phone before."""
    stress: str = ""
    """`PRIMARY`, `SECONDARY` or nothing."""

    @property
    def is_syllabic(self) -> bool:
        return any(sound.syllabic for sound in features(self.ipa))


@dataclass(frozen=True, slots=True)
class Rule:
    """Rewrite the phone `target` as `result`, where it stands `after` and `before` other phones.

    Target and contexts are regular expressions. Spaces part phones, "#" is the edge of a word, and
    "‖" lies beyond the last edge of a phrase. `result` may hold any number of phones.
    """

    target: str
    result: str
    why: str
    _: KW_ONLY
    after: str = ""
    before: str = ""
    stressed: bool | None = None
    """Apply only to a phone with this state of primary stress."""
    same_sound: bool = False
    """Keep espeak's phoneme, where it sounds right and only its label is wrong."""


_EDGE = Segment("#")


@cache
def _patterns(rule: Rule) -> tuple[re.Pattern[str], re.Pattern[str]]:
    before = f"(?:{rule.before}) " if rule.before else ""
    after = f" (?:{rule.after})" if rule.after else ""
    return re.compile(f"(?<= )(?![#‖])(?:{rule.target})(?= {before})"), re.compile(f"{after} $")


def _rewrite(segment: Segment, phones: list[str], same_sound: bool) -> list[Segment]:
    """The phones that take a segment's place. The first vowel among them keeps its stress."""
    new: list[Segment] = []
    stress = segment.stress
    for phone in phones:
        new.append(Segment(phone, None if not same_sound else "" if new else segment.name))
        if stress and new[-1].is_syllabic:
            new[-1], stress = replace(new[-1], stress=stress), ""
    return new


def add_sound(segments: list[Segment], name: str | None) -> None:
    """Make a phoneme that is no phone, such as a glide, part of the last phone's sound."""
    for index in reversed(range(len(segments))):
        if segments[index].name != "":
            if name and (own := segments[index].name):
                segments[index] = replace(segments[index], name=f"{own}|{name}")
            return


def relabel(segment: Segment, phones: list[str]) -> list[Segment]:
    """Give one of espeak's phonemes the phones that it stands for."""
    return _rewrite(segment, phones, same_sound=True)


def _replace(old: list[Segment], results: dict[int, list[str]], same_sound: bool) -> list[Segment]:
    new: list[Segment] = []
    for index, segment in enumerate(old):
        if index not in results:
            new.append(segment)
        elif results[index]:
            new += _rewrite(segment, results[index], same_sound)
        elif same_sound:
            add_sound(new, segment.name)
    return new


def apply_rules(words: list[list[Segment]], rules: Iterable[Rule]) -> list[list[Segment]]:
    """Apply each rule in turn to the words of one phrase, everywhere at once."""
    segments = [_EDGE, *(segment for word in words for segment in (*word, _EDGE))]
    text = ""
    for rule in rules:
        if not text:
            text = f" ‖ {' '.join(segment.ipa for segment in segments)} ‖ "
            starts = accumulate((len(segment.ipa) + 1 for segment in segments), initial=len(" ‖ "))
            index_at = {start: index for index, start in enumerate(starts)}
        target, after = _patterns(rule)
        results = {
            index_at[match.start()]: match.expand(rule.result).split()
            for match in target.finditer(text)
            if after.search(text, max(match.start() - _CONTEXT, 0), match.start())
            and rule.stressed in (None, segments[index_at[match.start()]].stress == PRIMARY)
        }
        if results:
            segments, text = _replace(segments, results, rule.same_sound), ""

    rewritten: list[list[Segment]] = []
    for segment in segments:
        if segment is _EDGE:
            rewritten.append([])
        else:
            rewritten[-1].append(segment)
    return rewritten[:-1]

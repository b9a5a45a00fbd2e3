"""Signs, which come with no times, laid out as mouthed phones, glosses and gestures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from mimika.motion.gestures import Gesture
from mimika.motion.nonmanuals import Step
from mimika.speech.alphabets import from_ipa
from mimika.speech.phonetics import features
from mimika.speech.timeline import Phone, Speech, Word

# Seconds. The pace is that of careful citation forms, which is what SiGML dictionaries hold.
SHORTEST_SIGN = 0.6
BETWEEN_SIGNS = 0.15
MARGIN = 0.4  # at rest, before the first sign and after the last
STEP = 0.15  # the least for each face of a movement: half of a nod, or of a shake
CONSONANT, VOWEL = 0.09, 0.15
LONG = 1.6  # times as long, for a sound that is marked so


class Act(NamedTuple):
    """One movement of one part of the face."""

    steps: tuple[Step, ...]
    layer: Literal["grammar", "action"] = "action"
    amount: float = 1.0
    speed: float = 1.0

    @property
    def seconds(self) -> float:
        return sum(map(_seconds, self.steps)) / self.speed


Tier = list[list[Act]]
"""Groups of acts that follow each other. The acts of a group go together."""


@dataclass(slots=True)
class Sign:
    gloss: str
    tiers: dict[str, Tier] = field(default_factory=dict)
    """They run side by side, each over the whole sign."""
    duration: float | None = None
    """Seconds. None leaves it to what the face has to do."""
    speed: float = 1.0

    @property
    def seconds(self) -> float:
        needed = (sum(map(_longest, tier)) for tier in self.tiers.values())
        return (self.duration or max([SHORTEST_SIGN, *needed])) / self.speed


def lay_out(signs: Sequence[Sign]) -> tuple[Speech, tuple[Gesture, ...]]:
    """The signs one after another, with a word for each gloss."""
    phones: list[Phone] = []
    gestures: list[Gesture] = []
    words = []
    start = MARGIN
    for sign in signs:
        end = start + sign.seconds
        if sign.gloss:
            words.append(Word(sign.gloss, start, end))
        for tier in sign.tiers.values():
            for group, span in zip(tier, _shares(start, end, [*map(_longest, tier)]), strict=True):
                for act in group:
                    phones += _phones(act, *span)
                    gestures += _gestures(act, *span)
        start = end + BETWEEN_SIGNS
    return Speech(tuple(phones), tuple(words), start - BETWEEN_SIGNS + MARGIN), tuple(gestures)


def _longest(group: Sequence[Act]) -> float:
    return max(act.seconds for act in group)


def _seconds(step: Step) -> float:
    if not isinstance(step, str):
        return STEP
    return sum((VOWEL if s.syllabic else CONSONANT) * LONG**s.long for s in features(step))


def _shares(start: float, end: float, sizes: Sequence[float]) -> list[tuple[float, float]]:
    """Cut a span into parts of these proportions."""
    cuts = np.interp(np.cumsum([0, *sizes]), (0, sum(sizes)), (start, end)).tolist()
    return [(cuts[i], cuts[i + 1]) for i in range(len(sizes))]


def _phones(act: Act, start: float, end: float) -> list[Phone]:
    sounds = [ipa for step in act.steps if isinstance(step, str) for ipa, _ in from_ipa(step)]
    spans = _shares(start, end, [*map(_seconds, sounds)])
    return [Phone(ipa, *span) for ipa, span in zip(sounds, spans, strict=True)]


def _gestures(act: Act, start: float, end: float) -> Iterator[Gesture]:
    """Each face fades into the next, and the first and last into the gap between signs."""
    length = (end - start) / len(act.steps)
    fade = min(length, BETWEEN_SIGNS)
    done = 0
    for face, run in groupby(act.steps):
        first, done = done, done + len(list(run))
        if face and not isinstance(face, str):
            yield Gesture(
                {name: value * act.amount for name, value in face.items()},
                start + first * length + (fade / 2 if first else 0),
                start + done * length - (fade / 2 if done < len(act.steps) else 0),
                act.layer,
                onset=fade,
                release=fade,
            )

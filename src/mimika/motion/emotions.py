"""Emotions, which add, scale and negate: the vector model of Kryvonos and others (2012)."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from mimika.errors import MimikaError, nearest
from mimika.motion.expressions import BASE_EMOTIONS, EXPRESSIONS
from mimika.motion.gestures import Face, Gesture

_FACES = EXPRESSIONS | BASE_EMOTIONS
_PLEASANT = 4
_OPPOSITES = {name: list(BASE_EMOTIONS)[i ^ _PLEASANT] for i, name in enumerate(BASE_EMOTIONS)} | {
    "happiness": "sadness",
    "sadness": "happiness",
    "disgust": "interest",
    "surprise": "disdain",
}

GROUPS = (
    # The shift, its share alpha, and the eight names. Group 1 is the base emotions themselves.
    ("satisfaction", 0.0, " ".join(BASE_EMOTIONS)),
    ("satisfaction", 0.4,
     "antipathy irresponsibility contempt guilt sympathy responsibility respect self-respect"),
    ("respect", 0.3,
     "disapproval shyness indignation shame approval ambition admiration pride"),
    ("admiration", 0.2,
     "indifference worry resentment pity care goodwill gratitude generosity"),
    ("gratitude", 0.48,
     "aloofness awkwardness reproach remorse liking longing affection delight"),
    ("contempt", 0.4,
     "scorn dread hatred humiliation suspicion envy gloating triumph"),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Emotion:
    """A mixture of expressions and base emotions. A negative share shows its opposite."""

    shares: Mapping[str, float]

    def __post_init__(self) -> None:
        if not isinstance(self.shares, Mapping) or not self.shares.keys() <= _FACES.keys():
            raise MimikaError(f"name an emotion with mimika.emotion(...), not as {self.shares!r}")

    def __add__(self, other: "Emotion") -> "Emotion":
        if not isinstance(other, Emotion):
            return NotImplemented
        names = dict.fromkeys([*self.shares, *other.shares])
        return Emotion({n: self.shares.get(n, 0) + other.shares.get(n, 0) for n in names})

    def __mul__(self, factor: float) -> "Emotion":
        if not math.isfinite(factor):
            raise MimikaError(f"an emotion cannot be scaled by {factor}")
        return Emotion({name: share * factor for name, share in self.shares.items()})

    __rmul__ = __mul__

    def __neg__(self) -> "Emotion":
        return self * -1

    def __sub__(self, other: "Emotion") -> "Emotion":
        return self + -other

    @property
    def face(self) -> Face:
        """The channels. Shares that come to more than 1 are scaled down to it."""
        total = max(sum(map(abs, self.shares.values())), 1)
        face: Counter[str] = Counter()
        for name, share in self.shares.items():
            shown = _FACES[name if share > 0 else _OPPOSITES[name]]
            face.update({channel: value * abs(share) / total for channel, value in shown.items()})
        return {channel: value for channel, value in face.items() if value}

    def over(self, start: float, end: float) -> Gesture:
        """The emotion held between two times, in seconds."""
        return Gesture(self.face, start, end, "emotion", onset=0.3, release=0.4)


def _mix_all() -> dict[str, Emotion]:
    emotions = {name: Emotion({name: 1.0}) for name in _FACES}
    for shift, alpha, names in GROUPS[1:]:
        for name, base in zip(names.split(), BASE_EMOTIONS, strict=True):
            emotions[name] = alpha * emotions[shift] + (1 - alpha) * emotions[base]
    return emotions


EMOTIONS = _mix_all() | {"neutral": Emotion({})}
"""The 48, the expressions that are not among them, and no emotion at all."""

_TERM = re.compile(r"(-?)\s*([^:=]+?)\s*(?:[:=]\s*([-+]?(?:\d+[.,]?\d*|\.\d+)))?")


def parse_emotion(spec: str | Emotion) -> Emotion:
    """An emotion from a name, or from a mixture such as "joy:0.6,interest:0.3" or "fear:-1"."""
    if isinstance(spec, Emotion):
        return spec
    mixture = EMOTIONS["neutral"]
    # A comma before a digit is a decimal one.
    for term in re.split(r",(?!\d)|;", str(spec)):
        match = _TERM.fullmatch(term.strip())
        if not match:
            raise MimikaError(f"write an emotion as joy, or as joy:0.6,interest:0.3, not {spec!r}")
        minus, written, number = match.groups()
        name = re.sub(r"[\s_]+", "-", written.lower())
        if name not in EMOTIONS:
            raise MimikaError(
                f"unknown emotion {written!r}: did you mean {nearest(name, EMOTIONS)}?"
            )
        strength = float((number or "1").replace(",", "."))
        if abs(strength) > 1:
            raise MimikaError(f"the strength of {name} must be from -1 to 1, not {number}")
        mixture += EMOTIONS[name] * (-strength if minus else strength)
    return mixture

"""What was said and when: phones, words and sound. Times are in seconds."""

from dataclasses import dataclass, field

from mimika.arrays import Floats


@dataclass(frozen=True, slots=True)
class Phone:
    """One speech sound.

    A stop begins when its closure does, and ends after its release.
    """

    ipa: str
    """With its diacritics, without stress or tone: "p", "aɪ", "tʃ", "lʲ", "ɐ̃", "tː"."""
    start: float
    end: float
    stressed: bool | None = None
    """Whether a vowel carries stress. None where the source does not say."""


@dataclass(frozen=True, slots=True)
class Word:
    """One word as it was written, with the punctuation that clings to it."""

    text: str
    start: float
    end: float
    offset: int = field(default=0, compare=False, repr=False)
    """How many characters of its text come before it, not counting white space."""


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    """Mono sound that starts at time zero."""

    samples: Floats
    """(n,) float32, from -1 to 1."""
    rate: int
    """Samples a second."""

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    """Phones and words, each in order and without overlap. A gap between phones is a pause."""

    phones: tuple[Phone, ...]
    words: tuple[Word, ...]
    duration: float
    sound: Sound | None = None

"""The classes of sound that the acoustic model tells apart, the same in every language.

They keep what a face shows, and voicing and nasality. Length, aspiration, tone and secondary
articulation are left out. The order is that of the network's outputs: change it, and retrain.
"""

from functools import lru_cache
from typing import get_args

import numpy as np

from mimika.arrays import Floats
from mimika.speech.phonetics import Features, Place, features

REST = 0
"""The class of all that is not speech: silence, breath, noise and music."""

CLASSES = (
    "",
    "p", "b", "m", "f", "v", "w",
    "θ", "ð", "t", "d", "n", "s", "z", "ts", "l", "ɾ", "ɹ",
    "ʃ", "ʒ", "tʃ", "dʒ", "ɕ", "tɕ", "ɲ", "j",
    "k", "ɡ", "ŋ", "x", "ʁ", "h",
    "i", "ɪ", "e", "ɛ", "æ", "a", "ɑ", "ə", "ɚ", "ɨ",
    "y", "ø", "u", "ʊ", "o", "ɔ",
    "ẽ", "ɐ̃", "õ",
)  # fmt: skip
"""A typical phone of each class, in IPA."""

# Sounds that are heard, or seen, as a class other than the one nearest by features.
_HEARD_AS = {
    "ʔ": "h",  # the mouth does nothing in either
    "ʕ": "h",
    "ʋ": "v",  # the lip goes to the teeth
    "ɱ": "v",
    "ɥ": "y",  # glides are short vowels
    "ɰ": "ɨ",
    "ʝ": "j",
    "ʎ": "l",
    "ɬ": "l",
    "ʀ": "ʁ",
    "ʂ": "ʃ",  # the lips pout as they do for /ʃ/
    "ʐ": "ʒ",
    "ʈ": "t",  # but not for these
    "ɖ": "d",
    "ɳ": "n",
    "ɽ": "ɾ",
    "ɟ": "d",
    "c": "tɕ",
    "ç": "ɕ",
    "ʑ": "ʒ",
    "dʑ": "dʒ",
    "ʌ": "ə",  # central, as English has it
    "ɐ": "a",
    "ɒ": "ɔ",
    "ʉ": "u",
}
_EXCEPTIONS = {features(ipa)[0]: CLASSES.index(heard) for ipa, heard in _HEARD_AS.items()}

# Where each place lies along the mouth, in steps of about one audible difference.
_DEPTH = dict(zip(get_args(Place), (0, 1, 2.4, 3, 4, 4.3, 4.8, 5.4, 6, 6.4, 7.4, 8), strict=True))
# How far each manner opens the mouth, in the same steps.
_OPENNESS = {
    "stop": 0.0, "nasal": 0.0, "affricate": 1.2, "fricative": 2.4,
    "trill": 3.6, "tap": 3.6, "approximant": 4.4, "vowel": 5.6,
}  # fmt: skip


def _position(sound: Features) -> Floats:
    """A point in a space where sounds that are alike lie close, a step being about 1."""
    if sound.place is None:
        tongue = [_DEPTH["palatal"] + 2 * sound.backness, 4 * (1 - sound.height)]
        colour = [2 * sound.rounding, 2 * (sound.secondary == "retroflex"), 3 * sound.nasal]
    else:
        tongue = [_DEPTH[sound.place], 0]
        glide = sound.manner == "approximant"
        colour = [2 * sound.rounding * glide, -2 * sound.lateral, 2 * sound.nasal]
    return np.array([_OPENNESS[sound.manner], 0.9 * sound.voiced, *tongue, *colour])


_POSITIONS = np.array([_position(features(ipa)[0]) for ipa in CLASSES[1:]])


def _distances(sound: Features) -> Floats:
    """From a sound to each class but `REST`."""
    distances: Floats = np.linalg.norm(_POSITIONS - _position(sound), axis=1)
    return distances


@lru_cache(maxsize=4096)
def class_of(ipa: str) -> tuple[int, ...]:
    """The classes of a phone's steady sounds: one for "pʰ" or "tʃ", two for "aɪ"."""
    return tuple(_nearest(sound) for sound in features(ipa))


def _nearest(sound: Features) -> int:
    for exception, heard in _EXCEPTIONS.items():
        if np.array_equal(_position(exception), _position(sound)):
            return heard
    return 1 + int(_distances(sound).argmin())


def likeness() -> Floats:
    """(classes, classes), each row adding up to 1: the classes that each may be taken for."""
    alike = np.eye(len(CLASSES))
    alike[1:, 1:] = [np.exp(-2 * _distances(features(ipa)[0])) for ipa in CLASSES[1:]]
    shares: Floats = alike / alike.sum(axis=1, keepdims=True)
    return shares

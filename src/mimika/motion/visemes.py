"""Still faces: of any sound, and of the visemes by name."""

import numpy as np

from mimika.arrays import Floats
from mimika.motion.articulation import articulate, perform
from mimika.motion.channels import CUES, VELUM
from mimika.motion.clarity import DEFAULT_CLARITY, parse_clarity
from mimika.motion.score import FOREVER, Score, Segment
from mimika.motion.tuning import EXPECTED
from mimika.speech.phonetics import Features, features
from mimika.speech.timeline import Phone, Speech

Face = dict[str, float]

MAIN_VISEMES = ("a", "e", "i", "o", "u", "m", "f", "θ", "l", "s", "ʃ")
"""Sounds that can each be told from the others from the front."""

UKRAINIAN_GROUPS = {
    "а": ("a",),
    "е": ("ɛ",),
    "о": ("ɔ",),
    "у": ("u",),
    "і и": ("i", "ɪ"),
    "й": ("j",),
    "ш ж ч дж": ("ʃ", "ʒ", "tʃ", "dʒ"),
    "к г х ґ": ("k", "ɦ", "x", "ɡ"),
    "п б м": ("p", "b", "m"),
    "в ф": ("ʋ", "f"),
    "т д н л": ("t", "d", "n", "l"),
    "с з ц дз": ("s", "z", "ts", "dz"),
    "р": ("r",),
    "л' р'": ("lʲ", "rʲ"),
    "т' д' н'": ("tʲ", "dʲ", "nʲ"),
}
"""The 15 visemes of Kryvonos, Krak, Barmak and Ternov (2012), in their order, with their sounds."""

_VOWELS = ("a", "ɛ", "ɪ", "i", "ɔ", "u")
_CONSONANTS = ("p", "t", "k", "n", "s", "l")
_PACE = 0.09  # seconds for a sound in running speech
_HELD = 2.0  # seconds for which a sound is held, to have its picture taken
_SHOWN_AT = 0.4  # the share of that time at which it is clear of its neighbours


def face_of(ipa: str, *, clarity: float = DEFAULT_CLARITY) -> Face:
    """The channels that are not at rest while a sound is held with care.

    A diphthong shows its vowel, and a stop or an affricate its closure.
    """
    sounds = features(ipa)
    sound = next((sound for sound in sounds if sound.syllabic), sounds[0])
    return held_face(sound, clarity=clarity)


def held_face(sound: Features, *, clarity: float = DEFAULT_CLARITY) -> Face:
    """As `face_of`, for one steady sound."""
    edges = np.array([-FOREVER, 0, _HELD, FOREVER])
    score = Score((Segment(), Segment(sound)), np.array([0, 1, 0]), edges)
    times = np.array([_SHOWN_AT * _HELD])
    return _face(perform(score, times, EXPECTED, clarity=parse_clarity(clarity)))


def ukrainian_faces() -> dict[str, Face]:
    """Rest, and then the face of each Ukrainian viseme: the mean of its sounds in syllables."""
    faces = {name: _typical_face(sounds) for name, sounds in UKRAINIAN_GROUPS.items()}
    return {"rest": {VELUM: 1.0}} | faces


def _typical_face(sounds: tuple[str, ...]) -> Face:
    # An affricate passes through the closure of another group.
    steady = [ipa for ipa in sounds if features(ipa)[0].manner != "affricate"]
    beside = _CONSONANTS if features(sounds[0])[0].is_vowel else _VOWELS
    names = [name for ipa in steady for other in beside for name in (other, ipa, other)]
    phones = [Phone(name, i * _PACE, (i + 1) * _PACE, i % 2 == 0) for i, name in enumerate(names)]
    motion = articulate(Speech(tuple(phones), (), phones[-1].end))
    middles = [round((phone.start + phone.end) / 2 * motion.fps) for phone in phones[1::3]]
    return _face({name: motion[name][middles] for name in motion.channels if name not in CUES})


def _face(curves: dict[str, Floats]) -> Face:
    means = {name: round(float(curve.mean()), 3) for name, curve in curves.items()}
    return {name: value for name, value in means.items() if value}

"""Still faces: of any sound, and of the visemes by name."""

from mimika.motion.articulation import articulate
from mimika.motion.clarity import DEFAULT_CLARITY
from mimika.speech.timeline import Phone, Speech

Face = dict[str, float]

MAIN_VISEMES = ("a", "e", "i", "o", "u", "m", "f", "θ", "l", "s", "ʃ")
"""Sounds that can each be told from the others from the front."""

UKRAINIAN_GROUPS = {
    "а": ("a", "ɑ", "ɐ"),
    "е": ("ɛ", "e"),
    "о": ("ɔ", "o"),
    "у": ("u", "ʊ"),
    "і и": ("i", "ɪ"),
    "й": ("j",),
    "ш ж ч дж": ("ʃ", "ʒ", "tʃ", "dʒ"),
    "к г х ґ": ("k", "ɦ", "x", "ɡ"),
    "п б м": ("p", "b", "m"),
    "в ф": ("f", "v", "ʋ"),
    "т д н л": ("t", "d", "n", "l"),
    "с з ц дз": ("s", "z", "ts", "dz"),
    "р": ("r", "ɾ"),
    "л' р'": ("lʲ", "rʲ"),
    "т' д' н'": ("tʲ", "dʲ", "nʲ"),
}
"""The 15 visemes of Kryvonos, Krak, Barmak and Ternov (2012), in their order, with their sounds."""

_HELD = 0.24  # seconds for which a sound is held, to have its picture taken
_SHOWN_AT = 0.3  # the share of that time at which a stop is shut and a diphthong is in its vowel


def face_of(ipa: str, *, clarity: float = DEFAULT_CLARITY) -> Face:
    """The channels that are not at rest while one phone is held."""
    neighbours = Phone("ə", 0, _HELD), Phone("ə", 2 * _HELD, 3 * _HELD)
    phones = (neighbours[0], Phone(ipa, _HELD, 2 * _HELD), neighbours[1])
    motion = articulate(Speech(phones, (), 3 * _HELD), clarity=clarity)
    pose = motion.values[round((1 + _SHOWN_AT) * _HELD * motion.fps)].astype(float).round(3)
    return {
        name: value for name, value in zip(motion.channels, pose.tolist(), strict=True) if value
    }


def ukrainian_faces() -> dict[str, Face]:
    """Rest, and then the face of each Ukrainian viseme."""
    return {"rest": {}} | {name: face_of(sounds[0]) for name, sounds in UKRAINIAN_GROUPS.items()}

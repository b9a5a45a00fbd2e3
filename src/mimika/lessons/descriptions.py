"""One plain sentence on how a sound is made, put together from its phonetic features."""

from mimika.lessons import content
from mimika.motion.targets import posture
from mimika.speech.phonetics import Features, Place, features

# By the row of the tuning that poses a consonant's lips. The rest leave them a little apart.
_LIPS = {
    "bilabial": "shut",
    "labiodental": "bite",
    "sibilant": "teeth",
    "hushing": "pout",
    "rhotic": "pout",
}
# By whether a diphthong's start is rounded, and whether its end is.
_GLIDING_LIPS = {
    (False, False): "spreading",
    (False, True): "rounding",
    (True, False): "unrounding",
    (True, True): "tightening",
}
# For each place: the tongue when it shuts the way, and when it only narrows it.
_TONGUE: dict[Place | None, tuple[str, str]] = {
    "dental": ("on_ridge", "between_teeth"),
    "alveolar": ("on_ridge", "near_ridge"),
    "postalveolar": ("blade", "blade"),
    "retroflex": ("curl", "curl"),
    "alveolopalatal": ("on_palate", "near_palate"),
    "palatal": ("on_palate", "near_palate"),
    "velar": ("on_velum", "near_velum"),
}
_CLOSE, _OPEN = 0.6, 0.2  # the heights above and below which a vowel is so
_FRONT, _BACK = 0.3, 0.7


def describe(ipa: str, language: str) -> str:
    """What lips, tongue, air and voice do, in one of the interface's languages."""
    words = content.load("descriptions")[language]
    sound, *glides = features(ipa)
    if sound.is_vowel and sound.secondary == "retroflex":
        lips, tongue = "pout", words["tongue"]["curl"]
    elif sound.is_vowel:
        lips, way = _vowel_lips(sound), "steady"
        if glides:
            lips = _GLIDING_LIPS[bool(sound.rounding), bool(glides[-1].rounding)]
            way = "to_back" if glides[-1].backness > _BACK else "to_front"
        height = words["heights"][round(sound.height * (len(words["heights"]) - 1))]
        backness = words["backnesses"][(sound.backness > _FRONT) + (sound.backness > _BACK)]
        tongue = words["tongue"][way].format(height=height, backness=backness)
    else:
        lips = "small_ring" if sound.rounding else _LIPS.get(posture(sound), "apart")
        tongue = words["tongue"][_consonant_tongue(sound)]
        if sound.secondary == "palatal":
            tongue = words["soft"].format(tongue=tongue)
    air = [words["air"][name]] if (name := _air(sound)) else []
    voice = words["voice"]["off" if not sound.voiced else "long" if sound.long else "on"]
    clauses = words["comma"].join([words["lips"][lips], tongue, *air])
    sentence: str = words["sentence"].format(clauses=clauses, voice=voice)
    return sentence[0].upper() + sentence[1:]


def _vowel_lips(vowel: Features) -> str:
    if vowel.rounding:
        return "small_ring" if vowel.height > _CLOSE else "wide_ring"
    if vowel.height > _CLOSE:
        return "spread" if vowel.backness < _FRONT else "apart"
    return "wide" if vowel.height < _OPEN and not _is_weak(vowel) else "loose"


def _is_weak(vowel: Features) -> bool:
    """As /ɐ/ is: central, and short of fully open."""
    return _FRONT < vowel.backness < _BACK and vowel.height > 0


def _consonant_tongue(sound: Features) -> str:
    if sound.manner in ("tap", "trill"):
        return sound.manner
    if posture(sound) == "rhotic":
        return "curl"
    shutting, narrowing = _TONGUE.get(sound.place, ("rest", "rest"))
    shuts = sound.manner in ("stop", "nasal", "affricate") or sound.lateral
    return shutting if shuts else narrowing


def _air(sound: Features) -> str | None:
    if sound.nasal:
        return "nose" if sound.manner == "nasal" else "nose_too"
    if sound.manner in ("stop", "affricate"):
        return ("puff" if sound.aspirated else "burst") + "_hiss" * (sound.manner == "affricate")
    if sound.manner == "fricative":
        return "breath" if sound.place == "glottal" else "hiss"
    return "sides" if sound.lateral else None

"""What each sound asks of the jaw, lips, tongue and velum, from its phonetic features alone."""

from collections import defaultdict

from mimika.motion.channels import JAW, TONGUE_BODY, TONGUE_TIP, VELUM
from mimika.motion.score import Segment
from mimika.motion.tuning import Tuning
from mimika.speech.phonetics import Features, Place

Target = dict[str, float]
"""Values for channels, and under each group's name the strength with which they are wanted."""

GROUPS = {
    "jaw": (JAW,),
    "parting": ("upper_lip_raise", "lower_lip_drop", "lips_close", "lips_press"),
    "rounding": ("lips_round", "lips_pout", "lips_spread"),
    "body": TONGUE_BODY,
    "tip": TONGUE_TIP,
    "velum": (VELUM,),
    "cues": ("cue_voice", "cue_nasal", "cue_friction"),
}
"""Channels that move together, and so share their strengths and their times."""

# For each place: the posture of jaw and lips, and the tongue when it narrows the way for air.
_PLACES: dict[Place, tuple[str, Target]] = {
    "bilabial": ("bilabial", {}),
    "labiodental": ("labiodental", {}),
    "dental": ("dental", {"tongue_teeth": 1.0}),
    "alveolar": ("sibilant", {"tongue_groove": 1.0}),
    "postalveolar": ("hushing", {"tongue_blade": 1.0}),
    "retroflex": ("hushing", {"tongue_curl": 0.7, "tongue_blade": 0.3}),
    "alveolopalatal": ("sibilant", {"tongue_blade": 0.7, "tongue_high_front": 1.0}),
    "palatal": ("palatal", {"tongue_palate": 0.88, "tongue_high_front": 0.12}),
    "velar": ("back", {"tongue_velum": 0.7, "tongue_high_back": 0.3}),
    "uvular": ("back", {"tongue_velum": 0.6, "tongue_low_back": 0.4}),
    "pharyngeal": ("open_back", {"tongue_low_back": 1.0}),
    "glottal": ("glottal", {}),
}
_GLIDES: dict[Place, Target] = {  # narrower than /i/ and /u/, and wider than a fricative
    "palatal": {"tongue_palate": 0.8, "tongue_high_front": 0.2},
    "velar": {"tongue_velum": 0.2, "tongue_high_back": 0.8},
}
_SECONDARY_BODY: dict[Place, Target] = {
    "palatal": {"tongue_high_front": 1.0},
    "velar": {"tongue_high_back": 0.7},
    "pharyngeal": {"tongue_low_back": 0.7},
}
_TIP_PLACES = ("dental", "alveolar", "postalveolar", "retroflex", "alveolopalatal")
_CLOSING = ("stop", "nasal", "affricate")

_UNSTRESSED = 0.88  # how far a vowel without stress opens the jaw and spreads the lips
_SECONDARY_SHARE = 0.5  # how far a second narrowing draws the mouth towards its own posture
_VOWEL_TIP = 0.7  # how near an r-coloured or apical vowel comes to its consonant's tip
_NASAL_VOWEL = 0.7  # the mouth stays open too, so less air goes through the nose
_WEAK_FRICTION = 0.5  # /h/, and aspiration
_FIRM, _FREE = 2.0, 0.1  # strengths of hold; a vowel's is 1


def target(segment: Segment, tuning: Tuning) -> Target:
    """The pose that a segment would reach if it were held. Channels left out are 0."""
    sound = segment.sound
    if sound is None:
        return tuning["gap"] | {VELUM: 1.0, "body": _FREE, "tip": 1.0, "velum": _FREE, "cues": 1.0}
    if sound.is_vowel:
        mouth = _vowel_mouth(sound, tuning)
        if segment.stressed is False:
            mouth |= {name: _UNSTRESSED * mouth[name] for name in (JAW, "lips_spread")}
    else:
        mouth = _consonant_mouth(sound, tuning)
    return mouth | tongue(sound) | _airflow(sound)


def _mix(*parts: tuple[float, Target]) -> Target:
    mixed: Target = defaultdict(float)
    for share, part in parts:
        for name, value in part.items():
            mixed[name] += share * value
    return dict(mixed)


def _vowel_mouth(vowel: Features, tuning: Tuning) -> Target:
    close, open_ = max(2 * vowel.height - 1, 0), max(1 - 2 * vowel.height, 0)
    rows = {"close": close, "mid": 1 - close - open_, "open": open_}
    back = min(2 * vowel.backness, 1)  # central vowels are no more spread than back ones
    flat = 1 - vowel.rounding
    columns = {"front": flat * (1 - back), "back": flat * back, "rounded": vowel.rounding}
    mouth = _mix(
        *((a * b, tuning[f"{row}_{col}"]) for row, a in rows.items() for col, b in columns.items())
    )
    return _towards(mouth, tuning["rhotic"]) if vowel.secondary == "retroflex" else mouth


def _towards(mouth: Target, other: Target) -> Target:
    return _mix((1 - _SECONDARY_SHARE, mouth), (_SECONDARY_SHARE, other))


def _consonant_mouth(sound: Features, tuning: Tuning) -> Target:
    mouth = tuning[posture(sound)]
    if sound.secondary == "palatal" and posture(sound) in ("alveolar", "lateral", "back"):
        mouth = _towards(mouth, tuning["palatal"])
    if not sound.rounding:
        return mouth
    rounded = _mix((1 - sound.rounding, mouth), (sound.rounding, tuning["labialised"]))
    if sound.manner == "approximant":
        return rounded
    return mouth | {name: rounded[name] for name in (*GROUPS["rounding"], "rounding")}


def posture(sound: Features) -> str:
    """The row of the tuning that holds a consonant's jaw and lips."""
    assert sound.place is not None
    if sound.place in _TIP_PLACES and sound.lateral:
        return "lateral"
    if sound.place in _TIP_PLACES and sound.manner not in ("fricative", "affricate"):
        return "rhotic" if sound.manner == "approximant" else "alveolar"
    return _PLACES[sound.place][0]


def tongue(sound: Features) -> Target:
    """The tongue's tip and body for a sound, and the strength of each."""
    shape = _vowel_tongue(sound) if sound.is_vowel else _consonant_tongue(sound)
    uses_body = any(name in TONGUE_BODY for name in shape)
    second = _PLACES[sound.secondary][1] if sound.secondary else {}
    if sound.is_vowel:
        tip = {name: _VOWEL_TIP * second[name] for name in TONGUE_TIP if name in second}
        return shape | tip | {"body": 1.0, "tip": 1.0}
    if sound.secondary and not uses_body:
        body = _SECONDARY_BODY.get(sound.secondary, {})
        return shape | body | {"body": _FIRM, "tip": 1.0}
    return shape | {"body": _FIRM if shape else _FREE, "tip": 1.0}


def _vowel_tongue(vowel: Features) -> Target:
    """A mix of the four corner vowels, which fades to the tongue of /ə/ in the chart's middle."""
    high, back = vowel.height, vowel.backness
    reach = 2 * max(abs(high - 0.5), abs(back - 0.5))
    return {
        "tongue_high_front": reach * high * (1 - back),
        "tongue_high_back": reach * high * back,
        "tongue_low_front": reach * (1 - high) * (1 - back),
        "tongue_low_back": reach * (1 - high) * back,
    }


def _consonant_tongue(sound: Features) -> Target:
    assert sound.place is not None
    closes = sound.manner in _CLOSING or sound.lateral
    if sound.place in ("palatal", "velar", "uvular"):
        if closes:
            return {"tongue_palate" if sound.place == "palatal" else "tongue_velum": 1.0}
        if sound.manner == "approximant" and sound.place in _GLIDES:
            return _GLIDES[sound.place]
    elif sound.place in _TIP_PLACES:
        if sound.manner == "approximant" and not sound.lateral:
            return {"tongue_curl": 0.8}
        if sound.place == "retroflex" and sound.manner not in ("fricative", "affricate"):
            return {"tongue_curl": 1.0}
        if sound.lateral:
            return {"tongue_lateral": 1.0}
        if closes:  # a dental /t̪/ too: it stays behind the teeth, where /θ/ shows between them
            return {"tongue_ridge": 1.0}
        if sound.manner in ("trill", "tap"):  # the tip flutters just short of the ridge
            return {"tongue_ridge": 0.5, "tongue_curl": 0.5}
    return _PLACES[sound.place][1]


def _airflow(sound: Features) -> Target:
    nasal = sound.nasal * (1.0 if sound.manner == "nasal" else _NASAL_VOWEL)
    friction = (sound.manner == "fricative") * (_WEAK_FRICTION if sound.place == "glottal" else 1)
    return {
        VELUM: nasal,
        "velum": 1.0,
        "cue_voice": float(sound.voiced),
        "cue_nasal": nasal,
        "cue_friction": friction,
        "cues": 1.0,
    }

"""What the codes of SiGML do to the face. Left and right are the signer's own.

The meanings are those that the SignON realizer notes beside each code; the faces are Mimika's.
A code that is not here is one that a head cannot play.
"""

import math

from mimika.motion.channels import JAW
from mimika.motion.gestures import Face, both_sides
from mimika.motion.markers import BROWS_FURROWED, BROWS_UP

Step = Face | str
"""A face to hold, or sounds in IPA to mouth."""
Codes = dict[str, tuple[Step, ...]]
"""The steps of each code, in turn."""

REST: Face = {}


def _one_side(face: Face, side: str) -> Face:
    return {name: value for name, value in face.items() if name.lower().endswith(side)}


def _sided(letter: str, face: Face) -> Codes:
    """The codes for both sides, the right and the left."""
    faces = {"B": face, "R": _one_side(face, "right"), "L": _one_side(face, "left")}
    return {letter + side: (half,) for side, half in faces.items()}


def _turn(**degrees: float) -> Face:
    return {f"head_{axis}": math.radians(angle) for axis, angle in degrees.items()}


def _look(left: float, up: float) -> Face:
    sideways = ("OutLeft", "InRight") if left > 0 else ("InLeft", "OutRight")
    face = {f"eyeLook{eye}": abs(left) for eye in sideways}
    return face | (both_sides(eyeLookUp=up) if up > 0 else both_sides(eyeLookDown=-up))


BROWS: Codes = _sided("R", BROWS_UP) | {"FU": (BROWS_FURROWED,)}

_SHUT = both_sides(eyeBlink=1)
LIDS: Codes = {
    **_sided("W", both_sides(eyeWide=1)),
    **_sided("S", both_sides(eyeSquint=0.7, eyeBlink=0.2)),
    **_sided("C", _SHUT),
    **_sided("T", _SHUT | both_sides(eyeSquint=1, cheekSquint=0.7)),  # tightly
    "BB": (REST, REST, REST, _SHUT),  # a blink as the sign ends
}

HEAD: Codes = {
    "NO": (_turn(pitch=9), _turn(pitch=-2)) * 2,  # nod
    "SH": (_turn(yaw=9), _turn(yaw=-9)) * 2,  # shake
    "SL": (_turn(yaw=18),),
    "SR": (_turn(yaw=-18),),
    "TL": (_turn(roll=-10),),
    "TR": (_turn(roll=10),),
    "NF": (_turn(pitch=10),),
    "NB": (_turn(pitch=-10),),
}

GAZE: Codes = {
    "AD": (REST,),  # at the addressee
    "FR": (_look(0, 0.25),),  # far: over the addressee's head
    "NO": (both_sides(eyeLookOut=0.1, eyeLookDown=0.15),),  # unfocused
    # At both hands, the dominant one and the other: where a right-handed signer's would be.
    "HD": (_look(0, -0.9),),
    "HI": (_look(-0.35, -0.9),),
    "HC": (_look(0.35, -0.9),),
    "RO": (_look(0.7, 0.2), _look(0.4, 0.8), _look(-0.4, 0.8), _look(-0.7, 0.2)),  # roll
    "UP": (_look(0, 0.7),),
    "DN": (_look(0, -0.7),),
    "LE": (_look(0.7, 0),),
    "RI": (_look(-0.7, 0),),
    "LU": (_look(0.6, 0.6),),
    "LD": (_look(0.6, -0.6),),
    "RU": (_look(-0.6, 0.6),),
    "RD": (_look(-0.6, -0.6),),
}

_WRINKLED = both_sides(noseSneer=1)
NOSE: Codes = {
    "WR": (_WRINKLED,),
    "WB": (_WRINKLED,),  # as SignON spells it
    "TW": (both_sides(noseSneer=0.6), REST) * 2,  # twitch
    "WI": (both_sides(inner_labi_nasi=1.2),),  # flare: the wings lift
}

_CLOSED = {"lips_close": 1.0}
_OPEN = {JAW: 0.45}
_BARED = {"upper_lip_raise": 0.8, "lower_lip_drop": 0.8}
_GRIN = _BARED | {"lips_spread": 1.0}
_PURSED = _CLOSED | {"lips_round": 0.9}
_HIDDEN = _CLOSED | {"lips_press": 1.0, "mouthRollLower": 0.5, "mouthRollUpper": 0.5}
_SAD = both_sides(mouthFrown=0.9)
_PUFFED = _CLOSED | {"cheekPuff": 1.0}
_BLOWING = {JAW: 0.06, "lips_pout": 0.6, "lips_round": 0.4, "cheekPuff": 0.4}
_TONGUE_TIP = {JAW: 0.28, "tongueOut": 0.75}
_TONGUE_OUT = {JAW: 0.35, "tongueOut": 1.0}
_TONGUE_UP = {JAW: 0.3, "tongue_teeth": 1.0}
_AJAR = {JAW: 0.3}

# Most gestures are described by a syllable that looks like them.
_SYLLABLES = {
    "D01": "iːsː", "D02": "f", "D03": "ɛf", "D04": "af", "D09": "fat",
    "J04": "ɡaɡaɡa",
    "L01": "ʃ", "L02": "prː", "L03": "pr", "L05": "ɔ", "L06": "oː", "L07": "oa", "L08": "boam",
    "L09": "bam", "L10": "boa", "L11": "ba", "L12": "biː", "L13": "pi", "L14": "pç",
    "L15": "bsːbiː", "L16": "pf", "L17": "p", "L18": "pəpəp", "L19": "phː", "L20": "phː",
    "L21": "ph", "L22": "ph", "L23": "mː", "L24": "mː", "L25": "məməm", "L33": "aʃ",
    "T01": "l", "T03": "lələl", "T05": "a", "T07": "lalala", "T08": "alalal", "T09": "als",
    "T10": "lf", "T11": "laf",
}  # fmt: skip

MOUTH: Codes = {code: (ipa,) for code, ipa in _SYLLABLES.items()} | {
    "D05": ({JAW: 0.15, "lower_lip_drop": 0.6}, {"lower_lip_drop": 0.6}) * 3,  # teeth chatter
    "D06": (_BARED | {JAW: 0.15}, _BARED) * 3,  # the same, with the upper lip raised
    "D07": (_OPEN, _BARED),  # one bite
    "D08": (_GRIN | _OPEN, _GRIN),  # one bite, with the lips stretched
    "J01": ({JAW: 0.12, "jawLeft": 0.8}, {JAW: 0.12, "jawRight": 0.8}) * 2,  # the jaw sways
    "J02": (_CLOSED | {JAW: 0.2}, _CLOSED) * 2,  # chewing
    "J03": (_BARED | {JAW: 0.2, "jawForward": 1.0},),  # the jaw juts, and the teeth show
    "L04": (_PURSED,),
    "L26": ({"mouthUpperUpRight": 1.0},),  # one side of the upper lip is raised
    "L27": (_TONGUE_UP, _HIDDEN),  # the tongue goes up, then the lips shut and turn in
    "L28": (_TONGUE_UP, _HIDDEN),
    "L29": (_HIDDEN | _SAD,),
    "L30": (_PURSED | _SAD,),
    "L31": (_CLOSED | _SAD,),
    "L32": (_CLOSED | {"cheekPuff": 0.4}, _BLOWING) * 2 + (_BLOWING,),  # the lips flap, then blow
    "L34": (_CLOSED | {"lips_spread": 1.0, "lips_press": 0.6},),  # shut, and stretched hard
    "L35": (_BLOWING,),
    "C01": (_PUFFED,),
    "C02": (_PUFFED | {"lips_pout": 0.5},),  # the lips are puffed too
    "C03": tuple(_CLOSED | {"cheekPuff": fill} for fill in (0.25, 0.5, 0.75, 1.0)),  # slowly
    "C13": (_CLOSED | {JAW: 0.2}, _BLOWING) * 3,  # puffs through shut lips, with the jaw down
    "T02": (_TONGUE_TIP,),
    "T04": (_AJAR, _TONGUE_OUT, _AJAR),  # out, briefly
    "T06": (_TONGUE_OUT, _AJAR) * 3,  # out, again and again
    "T16": (_TONGUE_TIP | {"lips_round": 0.6},),  # the tip shows between pursed lips
    "T17": (_OPEN, _TONGUE_OUT | _OPEN, _OPEN),  # out, briefly, of an open mouth
}

"""The channels that speech drives. Each runs from 0 at rest to 1, but for the head's turn.

A head also answers to the 52 ARKit names. Millimetres are for a mouth 50 mm wide; every head
scales them to its own.
"""

JAW = "jawOpen"
"""Turns the jaw. At 1 the incisors and the lips have moved 26 mm apart."""

LIPS = (
    "lips_round",  # a small round opening, pushed forward, as in /u/: 16 mm narrower
    "lips_pout",  # pushed forward and turned out, as in /ʃ/: 6 mm narrower, 3 mm more open
    "lips_spread",  # corners drawn back, as in /i/: 10 mm wider
    "lips_press",  # the red turned in and thinned, as in /p/
    "upper_lip_raise",  # 4 mm up, baring the upper teeth
    "lower_lip_drop",  # 5 mm down, baring the lower teeth
)

LIP_CONTACTS = (
    "lips_close",  # the share of the opening that is taken away; at 1 the whole slit is shut
    "lip_bite",  # the share of the way that the lower lip has gone to the upper teeth
)

TONGUE_BODY = (
    "tongue_high_front",  # /i/
    "tongue_high_back",  # /u/
    "tongue_low_front",  # /a/
    "tongue_low_back",  # /ɑ/, and the pharyngeals
    "tongue_palate",  # touches the hard palate: /ɲ ʎ c/
    "tongue_velum",  # touches the velum: /k g ŋ/
)
"""Postures of the whole tongue. They share a total of 1; what is left is the tongue of /ə/."""

TONGUE_TIP = (
    "tongue_teeth",  # touches the upper teeth, and shows between them if the jaw allows: /θ ð/
    "tongue_ridge",  # touches the alveolar ridge, broadly: /t d n/
    "tongue_lateral",  # touches the ridge with a narrow tip, showing its underside: /l/
    "tongue_groove",  # grooved, just under the ridge: /s z/
    "tongue_blade",  # the blade raised behind the ridge: /ʃ ʒ/
    "tongue_curl",  # the tip curled back: /ɹ ʂ/
)
"""Postures of the tip and blade. They share a total of 1, and take that share from the body's."""

VELUM = "velum_open"
"""Lowers the velum, so that air passes through the nose."""

CUES = ("cue_voice", "cue_nasal", "cue_friction", "cue_burst")
"""What lips cannot show. These move nothing on the head."""

HEAD_TURN = ("head_pitch", "head_yaw", "head_roll")
"""Radians. Positive looks down, turns to the face's left, and leans to its right."""

"""The numbers of articulation: what phonetics expects, and what real lips made of it.

The tables here are careful speech, and the start of the fit. The fitted file is running speech.
"""

import json
from functools import cache
from pathlib import Path

from mimika.motion.channels import JAW

Tuning = dict[str, dict[str, float]]

FITTED_FILE = Path(__file__).parents[1] / "assets" / "articulation.json"
FITTED_VERSION = 1

POSTURE = (
    JAW, "upper_lip_raise", "lower_lip_drop", "lips_close", "lips_press",
    "lips_round", "lips_pout", "lips_spread",
    "jaw", "parting", "rounding",
)  # fmt: skip
"""Eight targets, and then how strongly the sound insists on each of three groups of them."""

POSTURES = {
    #                 jaw  raise drop close press round pout spread  jaw  part round
    # Vowels mix these nine. The jaw follows height, and only front vowels spread the lips.
    "close_front":   (.12, .60, .60, .00, .00, .00, .00, 1.0,        1.0, 1.0, 1.0),  # i
    "mid_front":     (.40, .30, .30, .00, .00, .00, .00, .45,        1.0, 1.0, 1.0),  # e ɛ
    "open_front":    (.62, .30, .30, .00, .00, .00, .00, .15,        1.0, 1.0, 1.0),  # æ
    "close_back":    (.16, .30, .30, .00, .00, .00, .00, .20,        1.0, 1.0, 0.7),  # ɯ
    "mid_back":      (.34, .15, .15, .00, .00, .00, .00, .00,        1.0, 1.0, 0.7),  # ɤ ʌ
    "open_back":     (.62, .20, .30, .00, .00, .05, .00, .00,        1.0, 1.0, 1.0),  # a ɑ
    "close_rounded": (.12, .00, .00, .00, .00, 1.0, .15, .00,        1.0, 1.5, 2.0),  # u y
    "mid_rounded":   (.42, .00, .00, .00, .00, .75, .15, .00,        1.0, 1.5, 2.0),  # o ɔ
    "open_rounded":  (.55, .05, .05, .00, .00, .50, .10, .00,        1.0, 1.0, 1.5),  # ɒ
    # Glides are narrower than their vowels.
    "palatal":       (.10, .45, .45, .00, .00, .00, .00, .45,        1.0, 0.7, 0.4),  # j ɲ ç
    "labialised":    (.10, .00, .00, .15, .00, 1.0, .10, .00,        2.0, 3.0, 3.0),  # w ɥ
    # Lips that shut leave their width to the vowels. A bite needs the teeth bare.
    "bilabial":      (.08, .00, .00, .50, .60, .00, .00, .00,        1.5, 2.0, 0.3),  # p b m
    "labiodental":   (.10, .50, .00, .00, .00, .00, .00, .10,        2.0, 2.0, 0.6),  # f v
    # The tongue's sounds hold the jaw as far as they need it, and hardly mind the lips.
    "dental":        (.28, .40, .45, .00, .00, .00, .00, .10,        2.0, 1.0, 0.3),  # θ ð
    "alveolar":      (.18, .35, .35, .00, .00, .00, .00, .15,        0.8, 0.4, 0.2),  # t d n r
    "lateral":       (.40, .30, .25, .00, .00, .00, .00, .10,        0.8, 0.4, 0.2),  # l
    "back":          (.26, .25, .25, .00, .00, .00, .00, .10,        0.4, 0.3, 0.2),  # k x ʁ
    "glottal":       (.30, .20, .20, .00, .00, .00, .00, .10,        0.1, 0.1, 0.1),  # h ʔ
    # A hiss is air striking the teeth, so the jaw is nearly shut and the lips stand clear.
    "sibilant":      (.03, .60, .70, .00, .00, .00, .00, .40,        3.0, 1.5, 0.4),  # s z ɕ
    "hushing":       (.05, .60, .55, .00, .00, .15, .95, .00,        3.0, 1.5, 2.0),  # ʃ ʒ ʂ
    "rhotic":        (.14, .15, .10, .15, .00, .35, .35, .00,        1.0, 1.0, 1.0),  # ɹ ɻ
    # Between words the mouth waits, half open.
    "gap":           (.18, .10, .10, .00, .00, .00, .00, .00,        0.3, 0.3, 0.3),
}  # fmt: skip

TIMES: Tuning = {
    # Seconds. A sound's hold on a group falls by a factor of e in `before` ahead of it and in
    # `after` behind it, and the whole movement runs `lead` ahead of the sound.
    "jaw": {"before": 0.030, "after": 0.030, "lead": 0.010},
    "parting": {"before": 0.030, "after": 0.030, "lead": 0.010},
    "rounding": {"before": 0.060, "after": 0.050, "lead": 0.015},  # early: "glue" against "glee"
    "body": {"before": 0.014, "after": 0.014, "lead": 0.0},
    "tip": {"before": 0.010, "after": 0.010, "lead": 0.0},  # the lightest and quickest part
    "velum": {"before": 0.030, "after": 0.018, "lead": 0.0},  # vowels go nasal before a nasal
    "cues": {"before": 0.004, "after": 0.004, "lead": 0.0},  # these follow the sound itself
    # A contact is held from `begin` to `end`, as shares of its phone. The seconds before and
    # after that are its `approach` and `release`.
    "closure": {"begin": 0.10, "end": 0.70, "approach": 0.070, "release": 0.070},
    "bite": {"begin": 0.15, "end": 0.75, "approach": 0.070, "release": 0.070},
    "touch": {"begin": 0.25, "end": 0.75, "approach": 0.060, "release": 0.060},
    # A vowel's open lips and its tongue are reached in its middle, and so is the peak of rounding.
    "vowel": {"begin": 0.50, "end": 0.50, "approach": 0.050, "release": 0.050},
    # That is approached from as far back as the vowel before, through a whole cluster.
    "peak": {"begin": 0.45, "end": 0.55, "approach": 0.550, "release": 0.120},
    # The mouth is at rest from `begin` seconds into a pause until `end` seconds before its end.
    "rest": {"begin": 0.200, "end": 0.220, "approach": 0.240, "release": 0.200},
}

EXPECTED: Tuning = {
    name: dict(zip(POSTURE, row, strict=True)) for name, row in POSTURES.items()
} | TIMES


def adjusted(changes: Tuning) -> Tuning:
    """The expected numbers, with some of them replaced."""
    return {name: row | changes.get(name, {}) for name, row in EXPECTED.items()}


@cache
def fitted() -> Tuning:
    """The numbers as `tools/fit_articulation.py` left them."""
    return adjusted(json.loads(FITTED_FILE.read_text(encoding="utf-8"))["fitted"])

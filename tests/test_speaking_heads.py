"""Running speech in the five languages, measured on the posed mesh of every head."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from geometry import bite_gap, slit_gaps, tongue_gap
from speaking import RATES, SENTENCES, VOWELS, frames_of, middle, played, spoken

from mimika.face.head import HEADS, load_head
from mimika.motion.articulation import articulate

SHUT, TOUCHING, OPEN = 0.1, 1.0, 1.5  # millimetres
CLOSURE_SHARE = 0.85  # the rest of a phone is its release
TONGUE_PLACES = {"teeth": "θð", "ridge": "tdnl", "palate": "ɲʎcɟ", "velum": "kɡŋ"}

pytestmark = [pytest.mark.parametrize("name", HEADS), pytest.mark.parametrize("lang", SENTENCES)]


@cache
def motion_at(lang, rate):
    return played(spoken(lang), *rate)


def sounds(lang, letters):
    return [phone for phone in spoken(lang).phones if phone.ipa[0] in letters]


def gaps_of(head, motion):
    slit = np.concatenate([head.upper_slit, head.lower_slit])
    frames = np.zeros((len(motion), slit.max() + 1, 3), np.float32)
    frames[:, slit] = head.vertices(motion, slit)
    return slit_gaps(head, frames)


def posed(head, motion, frames):
    return head.vertices(replace(motion, values=motion.values[frames]))


def fullest(motion, curve, phones, rate):
    """For each phone, the frame within half a frame of it in which a curve is highest."""
    spans = [frames_of(phone, *rate, CLOSURE_SHARE) for phone in phones]
    return [span.start + curve[span].argmax() for span in spans]


def test_p_b_and_m_shut_the_whole_slit_in_time(name, lang):
    assert len(sounds(lang, "pbm")) >= 5
    for rate in RATES:
        widest = gaps_of(load_head(name), motion_at(lang, rate)).max(axis=1)
        for phone in sounds(lang, "pbm"):
            assert widest[frames_of(phone, *rate, CLOSURE_SHARE)].min() < SHUT, (phone, rate)


def test_f_and_v_put_the_lower_lip_on_the_upper_teeth(name, lang):
    head, phones = load_head(name), sounds(lang, "fvʋ")
    assert phones
    for rate in RATES:
        motion = motion_at(lang, rate)
        frames = fullest(motion, motion["lip_bite"], phones, rate)
        for phone, vertices in zip(phones, posed(head, motion, frames), strict=True):
            assert bite_gap(head, vertices) < TOUCHING, (phone, rate)


def test_no_vowel_shuts_the_lips(name, lang):
    for rate in RATES:
        motion = motion_at(lang, rate)
        widest = gaps_of(load_head(name), motion).max(axis=1)
        for phone in sounds(lang, VOWELS):
            span = frames_of(phone, *rate)
            # A vowel shorter than a frame may have none but those that its neighbours need.
            needed = (motion["lips_close"] + motion["lip_bite"])[span].min() == 1
            if not (needed and phone.end - phone.start < rate[1] / rate[0]):
                assert widest[span].max() > OPEN, (phone, rate)


def test_rounded_vowels_are_narrower_and_further_forward_than_spread_ones(name, lang):
    head, motion = load_head(name), articulate(spoken(lang))
    points = np.array([head.points[point] for point in ("8.3", "8.4", "8.1", "8.2")])

    def measure(letters):
        vowels = [phone for phone in sounds(lang, letters) if not phone.ipa[1:].strip("ː")]
        frames = head.vertices(motion, points)[[middle(motion, phone) for phone in vowels]]
        return frames[:, 0, 0] - frames[:, 1, 0], frames[:, 2:, 2].mean(axis=1)

    (narrow, forward), (wide, back) = measure("uyoøɔ"), measure("ie")
    assert narrow.max() < wide.min()
    assert np.median(wide) - np.median(narrow) > 8
    assert np.median(forward) - np.median(back) > 2


def test_the_tongue_touches_in_running_speech(name, lang):
    head = load_head(name)
    for rate in (30, 1), (25, 2):
        motion = motion_at(lang, rate)
        for place, letters in TONGUE_PLACES.items():
            phones = sounds(lang, letters)
            if not phones:
                continue
            curve = motion[f"tongue_{place}"] + motion["tongue_lateral"] * (place == "ridge")
            frames = fullest(motion, curve, phones, rate)
            for phone, vertices in zip(phones, posed(head, motion, frames), strict=True):
                assert tongue_gap(head, vertices, place) < TOUCHING, (phone, rate)

"""The curves themselves. `test_speaking_heads.py` checks what they do to the mesh."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from speaking import SENTENCES, middle, spoken, timed
from test_phonetics import CHART

from mimika.errors import MimikaError
from mimika.motion import tuning
from mimika.motion.articulation import articulate
from mimika.motion.channels import CUES, JAW, LIPS, TONGUE_BODY, TONGUE_TIP, VELUM
from mimika.motion.clarity import parse_clarity
from mimika.motion.dominance import blend
from mimika.motion.visemes import face_of
from mimika.speech.timeline import Phone, Speech

CONTACTS = {
    "lips_close": "pbmɓʘ",
    "lip_bite": "fvɱʋ",
    "tongue_teeth": "θð",
    "tongue_ridge": "tdn",
    "tongue_lateral": "lɬ",
    "tongue_palate": "ɲʎcɟ",
    "tongue_velum": "kɡŋ",
}


@st.composite
def utterances(draw):
    """Any sounds of the chart, at any pace, with and without gaps."""
    parts = st.tuples(
        st.sampled_from(CHART), st.floats(0.006, 0.24), st.sampled_from([0, 0, 0.1, 1])
    )
    phones, now = [], 0.0
    for ipa, length, gap in draw(st.lists(parts, max_size=12)):
        phones.append(Phone(ipa, now + gap, now + gap + length))
        now = phones[-1].end
    return Speech(tuple(phones), (), now)


def at(transcription, index, channel, **options):
    """A channel in the middle of one phone."""
    speech = timed(transcription, **options)
    motion = articulate(speech)
    return motion[channel][middle(motion, speech.phones[index])]


@given(st.integers(0, 1000), st.floats(0.005, 0.2), st.floats(0.005, 0.2))
def test_blend_is_the_mean_weighted_by_dominance(seed, before, after):
    random = np.random.default_rng(seed)
    edges = 3600 + np.cumsum(random.uniform(0, 0.2, 9))
    targets, strengths = random.uniform(0, 1, (2, 8)).round(1), random.uniform(0.1, 3, 8)
    times = random.uniform(edges[0], edges[-1], (50, 1))
    early, late = np.maximum(edges[:-1] - times, 0), np.maximum(times - edges[1:], 0)
    dominance = strengths * np.exp(-early / before - late / after)
    blended = blend(edges, targets, strengths, times[:, 0], before=before, after=after)
    assert np.allclose(blended, targets @ dominance.T / dominance.sum(axis=1), atol=1e-5)


@given(utterances(), st.sampled_from([0, 0.5, 1]))
def test_any_speech_makes_its_contacts_and_no_others(speech, clarity):
    motion = articulate(speech, clarity=clarity)
    assert len(motion) / motion.fps == pytest.approx(speech.duration, abs=1.01 / motion.fps)
    assert motion.values.min() >= 0 and motion.values.max() <= 1
    for rivals in (TONGUE_BODY, TONGUE_TIP, ("lips_close", "lip_bite")):
        assert sum(motion[name] for name in rivals).max() < 1.001
    for phone in speech.phones:
        during = slice(int(phone.start * motion.fps), int(phone.end * motion.fps) + 1)
        for channel, sounds in CONTACTS.items():
            if phone.ipa in sounds:
                assert motion[channel][during].max() == 1
        if phone.ipa in "aeiou" and phone.end - phone.start > 0.03:
            assert motion["lips_close"][middle(motion, phone)] < 0.5


def test_stressed_vowels_are_fuller():
    for vowel, channel in (("a", JAW), ("u", "lips_round"), ("i", "lips_spread")):
        full, weak = (at(f"t {vowel} t", 1, channel, stressed=s) for s in (True, False))
        assert full > 1.05 * weak


def test_the_mouth_waits_in_a_gap_and_rests_in_a_pause():
    motion = articulate(timed("t a _ t a _ _ _ _ _ _ _ _ t a"))
    assert motion[JAW][round(0.75 * motion.fps)] > 0.12
    for time in (0, 1.35, 2.45):
        pose = dict(zip(motion.channels, motion.values[round(time * motion.fps)], strict=True))
        assert pose.pop(VELUM) == 1
        assert max(pose.values()) < 1e-6
    assert motion[JAW][round(1.75 * motion.fps)] > 0.1, "it opens before the sound starts"


@pytest.mark.parametrize("lang", SENTENCES)
def test_a_sentence_starts_and_ends_at_rest(lang):
    motion = articulate(spoken(lang))
    assert not any(motion[name][[0, -1]].any() for name in (JAW, *LIPS))


def test_a_last_vowel_is_not_cut_short():
    motion = articulate(timed("m a", length=0.2))
    assert motion[JAW][round(0.9 * motion.fps)] > 0.1


@pytest.mark.parametrize("ipa", ["b", "tʃ", "m", "s"])
def test_a_consonant_stretched_over_silence_is_cut_back(ipa):
    first = Phone(ipa, 0, 0.74), Phone("a", 0.74, 0.9)
    last = Phone("a", 0.1, 0.26), Phone(ipa, 0.26, 1)
    for phones, silent, sounding in ((first, 0.2, 0.66), (last, 0.9, 0.3)):
        motion = articulate(Speech(phones, (), 1))
        mouth = sum(motion[name] for name in (JAW, *LIPS))
        assert mouth[round(silent * motion.fps)] == 0
        assert mouth[round(sounding * motion.fps)] > 0.3


def test_a_hum_is_held():
    motion = articulate(timed("m", length=2))
    assert (motion["lips_close"][round(0.9 * motion.fps) : round(2.1 * motion.fps)] == 1).all()


def test_a_cluster_of_one_contact_does_not_let_go():
    motion = articulate(timed("a m p a"))
    assert np.diff(motion["lips_close"] == 1).sum() == 2


def test_cues_tell_apart_what_lips_cannot():
    def cues(ipa):
        speech = timed(f"a {ipa} a")
        motion = articulate(speech)
        during = slice(round(0.62 * motion.fps), round(0.685 * motion.fps))
        return {cue[4:] for cue in CUES if motion[cue][during].max() > 0.4}

    assert cues("p") == {"burst"}
    assert cues("pʰ") == {"burst", "friction"}
    assert cues("b") == {"burst", "voice"}
    assert cues("m") == {"nasal", "voice"}
    assert cues("f") == {"friction"}
    assert cues("z") == {"friction", "voice"}
    assert cues("tʃ") == {"burst", "friction"}


def test_the_velum_opens_for_nasals_alone():
    assert min(at("a m a", 1, VELUM), at("t ɐ̃ t", 1, VELUM, length=0.15)) > 0.5
    assert max(at("a b a", 1, VELUM), at("a n t a", 2, VELUM), at("a m p", 2, VELUM)) < 0.15


def test_cheeks_fill_on_p_and_b():
    assert min(at("a p a", 1, "cheekPuff"), at("a b a", 1, "cheekPuff")) > 0.05
    assert at("a m a", 1, "cheekPuff") == at("a t a", 1, "cheekPuff") == 0


def test_clarity_enlarges_the_movement():
    jaws = [face_of("a", clarity=clarity)[JAW] for clarity in (0, 0.5, 1)]
    assert jaws[0] + 0.1 < jaws[1] < jaws[2] - 0.1
    assert face_of("a")[JAW] == jaws[1]


def test_clarity_is_a_name_or_a_number():
    assert [parse_clarity(c) for c in ("casual", " Clear", "0,25", 1)] == [0, 0.5, 0.25, 1]
    for wrong in ("loud", "", "nan", 1.5, -1):
        with pytest.raises(MimikaError, match="casual, clear, exaggerated"):
            parse_clarity(wrong)


@pytest.mark.parametrize("lang", SENTENCES)
def test_jaw_and_lips_move_no_faster_than_flesh(lang):
    motion = articulate(spoken(lang))
    assert np.abs(np.diff(motion[JAW])).max() * motion.fps * 26 < 400, "mm/s at the teeth"
    assert np.abs(np.diff(motion["lips_round"])).max() * motion.fps * 8 < 200, "mm/s at a corner"


def test_an_hour_in_is_the_same_as_the_start():
    early = timed("m a l u s")
    late = [replace(p, start=p.start + 3600, end=p.end + 3600) for p in early.phones]
    first = articulate(early)
    both = articulate(Speech((*early.phones, *late), (), 3600 + early.duration))
    assert np.allclose(both.values[-len(first) :], first.values, atol=0.02)


def test_the_fitted_file_names_only_numbers_that_exist():
    stored = json.loads(tuning.FITTED_FILE.read_text())
    assert stored["version"] == tuning.FITTED_VERSION
    assert stored["fitted"]
    assert all(set(row) <= set(tuning.EXPECTED[name]) for name, row in stored["fitted"].items())

"""What a recording adds to its phones. No weights are needed."""

import numpy as np
import pytest

from mimika.motion.articulation import articulate
from mimika.motion.channels import JAW, LIP_CONTACTS
from mimika.motion.delivery import ROUNDING, hedged, with_effort
from mimika.speech.timeline import Phone, Speech

LENGTH, STEPS = 0.2, 10  # of each phone


def said(*sounds):
    """A second of rest, the sounds, and another second."""
    phones = (Phone(ipa, 1 + i * LENGTH, 1 + (i + 1) * LENGTH) for i, ipa in enumerate(sounds))
    return articulate(Speech(tuple(phones), (), 2 + len(sounds) * LENGTH))


def steps(*values):
    return np.pad(np.repeat(np.float32(values), STEPS), 50)


def middle(motion, channel, index):
    return motion[channel][round((1 + (index + 0.5) * LENGTH) * motion.fps)]


def test_a_louder_syllable_opens_wider_on_any_scale():
    plain, brightness = said(*"papapa"), steps(0, 1, 0, 3, 0, 1)
    motion = with_effort(plain, brightness)
    assert middle(motion, JAW, 1) < middle(plain, JAW, 3) < middle(motion, JAW, 3)
    assert np.allclose(with_effort(plain, brightness * 1e-6).values, motion.values, atol=1e-5)


def test_a_steady_voice_or_none_changes_nothing():
    plain = said(*"papa")
    for level in (0, 5):
        motion = with_effort(plain, np.full(140, level, np.float32))
        assert np.allclose(motion.values, plain.values, atol=1e-5)


def test_a_muffled_vowel_still_opens():
    plain = said(*"papa")
    assert middle(with_effort(plain, steps(0, 1, 0, 0)), JAW, 3) > middle(plain, JAW, 3) / 2


def test_doubt_draws_the_lips_half_way():
    plain = said("i")
    expected = dict.fromkeys((JAW, *ROUNDING), steps(0)) | {"lips_round": steps(0.8)}
    assert middle(hedged(plain, expected, doubt=0.5, vigour=1), "lips_round", 0) == pytest.approx(
        (0.8 + middle(plain, "lips_round", 0)) / 2
    )


def test_contacts_and_rest_stand_whatever_the_sound():
    plain = said(*"afaθasap")
    wild = np.random.default_rng(0).uniform(0.5, 1, 180)
    motion = hedged(
        with_effort(plain, wild**9), dict.fromkeys((JAW, *ROUNDING), wild), doubt=0.5, vigour=1.3
    )
    assert all(np.array_equal(motion[name], plain[name]) for name in LIP_CONTACTS)
    for index in (1, 3, 5):
        assert middle(motion, JAW, index) == pytest.approx(middle(plain, JAW, index))
    assert middle(motion, "lips_round", 1) == pytest.approx(middle(plain, "lips_round", 1))
    assert np.array_equal(motion.values[:100], plain.values[:100])
    assert motion.values.min() >= 0 and motion.values.max() <= 1

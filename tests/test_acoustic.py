import numpy as np
import pytest
from hearing import RATE, chatter, grid_clips, not_speech, vowel

from mimika.speech import acoustic, graphs
from mimika.speech.acoustic import CLASSES, FRAME, REST, listen, log_probabilities


def test_the_graphs_match_the_code_and_fit_the_package():
    assert graphs.load_graph("phones").facts["classes"].split(" ") == list(CLASSES)
    for name in ("phones", "live"):
        facts = graphs.load_graph(name).facts
        found = [int(facts[key]) for key in ("version", "rate", "step")]
        assert found == [graphs.VERSION, graphs.RATE, graphs.STEP]
    assert sum(path.stat().st_size for path in graphs.ASSETS.glob("*.onnx")) <= 10e6


@pytest.mark.parametrize(("length", "frames"), [(0, 0), (1, 1), (160, 1), (161, 2), (RATE, 100)])
def test_every_10_ms_has_probabilities(length, frames):
    heard = log_probabilities(chatter(1)[:length])
    assert heard.shape == (frames, len(CLASSES))
    assert np.allclose(np.exp(heard).sum(axis=1), 1, atol=1e-4)


def test_blocks_join_without_a_seam(monkeypatch):
    sound = chatter(25.013) * np.repeat([1, 0.1, 0.5, 0.02, 1, 1], 5 * RATE)[:400_208]
    whole = log_probabilities(sound)
    monkeypatch.setattr(acoustic, "_BLOCK", 6 * RATE)
    blocks = [heard.classes for heard in listen(np.array_split(sound, 37))]
    assert len(blocks) == 5
    # Each block is rounded to 8 bits on a scale of its own.
    assert np.abs(np.exp(np.vstack(blocks)) - np.exp(whole)).max() < 0.1


def test_a_vowel_is_heard_when_it_sounds():
    heard = log_probabilities(np.pad(vowel("ɑ", 0.5), RATE)).argmax(axis=1)
    spoken = np.flatnonzero(heard != REST) * FRAME
    assert (spoken[0], spoken[-1] + FRAME) == pytest.approx((1, 1.5), abs=0.03)


@pytest.mark.parametrize("ipa", "ɑiu")
def test_a_held_vowel_does_not_fade_into_rest(ipa):
    assert np.mean(log_probabilities(vowel(ipa, 6)).argmax(axis=1) != REST) > 0.95


@pytest.mark.parametrize(("ipa", "near"), [("ɑ", "ɑa"), ("i", "iɪ"), ("u", "uʊw")])
def test_a_held_vowel_stays_that_vowel(ipa, near):
    heard = log_probabilities(vowel(ipa, 6)).argmax(axis=1)
    assert np.isin(heard, [CLASSES.index(each) for each in near]).mean() > 0.95


@pytest.mark.parametrize("name", not_speech())
def test_other_sounds_are_rest(name):
    assert np.mean(log_probabilities(not_speech()[name]).argmax(axis=1) == REST) > 0.98


def test_samples_that_are_not_numbers_are_silence():
    sound, spoilt = chatter(1), chatter(1)
    sound[4000:4003], spoilt[4000:4003] = 0, (np.nan, np.inf, -1e30)
    assert np.array_equal(log_probabilities(spoilt), log_probabilities(sound))


@pytest.mark.shared
@pytest.mark.parametrize("gain", [1, 1e-3, 8])
def test_real_b_and_p_are_heard_at_any_loudness(shared, gain):
    found = []
    for samples, words in grid_clips(shared, 30):
        heard = np.exp(log_probabilities(np.clip(gain * samples / np.abs(samples).max(), -1, 1)))
        shut = heard[:, [CLASSES.index(ipa) for ipa in "pbm"]].sum(axis=1) > 0.5
        onsets = [round(start / FRAME) for word, start, _ in words if word[0] in "bp"]
        found += [shut[onset - 6 : onset + 10].any() for onset in onsets]
    assert np.mean(found) > 0.85

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from speaking import RATES, frames_of, played, timed

from mimika.errors import MimikaError
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample

OFFSETS = st.floats(0.3, 0.4)
"""Where speech starts, so that frames fall everywhere in its phones."""


@pytest.mark.parametrize("fps", [10, 24, 29.97, 60, 200, 480])
def test_a_plain_curve_keeps_its_time(fps):
    ramp = Motion(200, ("jawOpen",), np.arange(400, dtype=np.float32)[:, None] / 400)
    motion = resample(ramp, fps)
    assert len(motion) == np.ceil(2 * fps)
    assert motion.values.dtype == np.float32
    assert np.allclose(motion["jawOpen"], np.arange(len(motion)) / fps / 2, atol=0.002)


@given(OFFSETS, st.sampled_from(RATES))
def test_babble_shuts_and_opens_on_every_syllable(lead, rate):
    speech = timed("b a b a m a m a", length=0.085, lead=lead)
    shut = played(speech, *rate)["lips_close"]
    assert all(shut[frames_of(phone, *rate)].max() == 1 for phone in speech.phones[::2])
    plain = shut[(shut == 1) | (shut < 0.5)] == 1
    assert np.diff(plain).sum() == 8


@given(OFFSETS, st.sampled_from(RATES), st.sampled_from(["p f", "b v", "f p", "v m"]))
def test_two_lip_contacts_get_a_frame_each(lead, rate, pair):
    speech = timed(f"ɛ {pair} u", length=0.05, lead=lead)
    motion = played(speech, *rate)
    for phone in speech.phones[1:3]:
        channel = "lip_bite" if phone.ipa in "fv" else "lips_close"
        assert motion[channel].max() == 1
        if rate[0] / rate[1] > 20:  # the frames are shorter than the phones
            assert motion[channel][frames_of(phone, *rate)].max() == 1


@given(OFFSETS, st.sampled_from(RATES))
def test_tongue_contacts_and_bursts_survive(lead, rate):
    speech = timed("a t a k a l a ɲ a θ a", length=0.05, lead=lead)
    motion = played(speech, *rate)
    for phone, place in zip(
        speech.phones[1::2], ["ridge", "velum", "lateral", "palate", "teeth"], strict=True
    ):
        assert motion[f"tongue_{place}"][frames_of(phone, *rate)].max() == 1
    assert all(motion["cue_burst"][frames_of(speech.phones[i], *rate)].max() == 1 for i in (1, 3))


def test_contacts_stay_near_their_time_when_frames_run_out():
    speech = timed("p f " * 20, length=0.03)
    motion = played(speech, 5)
    touching = np.flatnonzero(motion["lips_close"] + motion["lip_bite"] == 1)
    assert touching.max() <= speech.phones[-1].end * 5 + 1.5


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf")])
def test_a_rate_that_is_no_rate_is_refused(fps):
    with pytest.raises(MimikaError, match="frame rate"):
        resample(Motion.still({"jawOpen": 1}), fps)

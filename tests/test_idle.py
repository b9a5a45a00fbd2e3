import numpy as np
import pytest
from speaking import timed

from mimika.motion.articulation import articulate
from mimika.motion.channels import HEAD_TURN
from mimika.motion.idle import enliven

SPEECH = timed("t a " * 300, stressed=True)
PLAIN = articulate(SPEECH)
LIVELY = enliven(PLAIN, SPEECH)


def test_only_eyes_and_head_move():
    assert all(np.array_equal(LIVELY[name], PLAIN[name]) for name in PLAIN.channels)
    added = set(LIVELY.channels) - set(PLAIN.channels)
    assert all(name.startswith(("eye", "head_")) for name in added)
    assert all(LIVELY[name][0] == 0 and LIVELY[name].any() for name in added)


def test_the_seed_decides():
    assert np.array_equal(enliven(PLAIN, SPEECH).values, LIVELY.values)
    assert not np.array_equal(
        enliven(PLAIN, SPEECH, seed=1)["eyeBlinkLeft"], LIVELY["eyeBlinkLeft"]
    )


def test_a_minute_has_the_blinks_of_a_person():
    shut = LIVELY["eyeBlinkLeft"] == 1
    assert 10 <= np.diff(shut).sum() / 2 <= 26
    assert np.array_equal(LIVELY["eyeBlinkLeft"], LIVELY["eyeBlinkRight"])


def test_the_head_moves_a_little_and_slowly():
    for name in HEAD_TURN:
        degrees = np.degrees(LIVELY[name])
        assert 0.3 < np.abs(degrees).max() < 2
        assert np.abs(np.diff(degrees)).max() * LIVELY.fps < 10, "degrees a second"


@pytest.mark.parametrize("seed", range(20))
def test_a_clip_ends_with_open_eyes(seed):
    speech = timed("a", lead=0.1 * seed)
    assert enliven(articulate(speech), speech, seed=seed)["eyeBlinkLeft"][-1] == 0

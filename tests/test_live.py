import tracemalloc

import numpy as np
import pytest
from hearing import RATE, chatter, grid_clips, not_speech, vowel
from hypothesis import given
from hypothesis import strategies as st

from mimika.errors import MimikaError
from mimika.motion.articulation import articulate
from mimika.motion.channels import CUES
from mimika.motion.curves import Motion
from mimika.motion.live import Live
from mimika.speech.timeline import Speech

LOOK_AHEAD = round(0.08 * RATE)
SOUND = chatter(2.01)


def play(*pieces, live=None):
    live = live or Live()
    frames = [*(live.push(piece).values for piece in pieces), live.flush().values]
    return Motion(live.fps, live.channels, np.vstack(frames))


def sample_of(frame):
    return round(frame / Live.fps * RATE)


@pytest.mark.parametrize("frame", [0, 1, 17, 40, 77])
def test_sound_later_than_80_ms_after_a_frame_leaves_it_as_it_was(frame):
    changed = SOUND.copy()
    changed[sample_of(frame) + LOOK_AHEAD :] = np.random.default_rng(0).normal(
        size=len(SOUND) - sample_of(frame) - LOOK_AHEAD
    )
    before, after = play(SOUND).values, play(changed).values
    assert np.array_equal(before[: frame + 1], after[: frame + 1])
    assert not np.allclose(before[frame + 1 : frame + 4], after[frame + 1 : frame + 4])


def test_a_frame_comes_as_soon_as_those_80_ms_have():
    live = Live()
    assert len(live.push(SOUND[: LOOK_AHEAD - 1])) == 0
    assert len(live.push(SOUND[:1])) == 1
    assert len(live.push(SOUND[: sample_of(10)])) == 10


@given(st.lists(st.integers(0, len(SOUND)), max_size=30))
def test_cuts_change_nothing(cuts):
    pieces = np.split(SOUND, sorted(cuts))
    assert np.allclose(play(*pieces).values, play(SOUND).values, atol=1e-5, rtol=0)


@pytest.mark.parametrize(("length", "frames"), [(0, 0), (1, 1), (320, 1), (321, 2), (RATE, 50)])
def test_the_frames_cover_the_sound(length, frames):
    assert play(SOUND[:length]).values.shape == (frames, len(Live().channels))


def test_a_new_stream_follows_a_flush():
    live = Live()
    assert np.array_equal(play(SOUND, live=live).values, play(SOUND, live=live).values)


def test_a_long_stream_neither_drifts_nor_grows():
    live, sound = Live(), chatter(6)
    live.push(sound)
    first = live.push(sound).values
    tracemalloc.start()
    frames = sum(len(live.push(piece)) for _ in range(50) for piece in np.array_split(sound, 7))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert frames == 50 * 6 * Live.fps
    assert kept < 200_000  # the state is 43 kB, and the sound was 19 MB
    live.push(sound)  # other cuts round otherwise, and the state holds that for five seconds
    assert np.array_equal(live.push(sound).values, first)


@pytest.mark.parametrize("gain", [1e-4, 2**15])
def test_loudness_changes_nothing(gain):
    assert np.allclose(play(SOUND * gain).values, play(SOUND).values, atol=0.01)


def test_samples_that_are_not_numbers_are_silence():
    sound, spoilt = SOUND.copy(), SOUND.copy()
    sound[4000:4003], spoilt[4000:4003] = 0, (np.nan, np.inf, -1e30)
    assert np.array_equal(play(spoilt).values, play(sound).values)


def test_lists_integers_and_columns_are_samples_too():
    whole = np.round(SOUND * 2**15).astype(np.int16)
    for samples in (whole, whole.tolist(), whole[:, None]):
        assert np.array_equal(play(samples).values, play(whole.astype(np.float32)).values)


@pytest.mark.parametrize("samples", [np.zeros((9, 2)), b"\0\0", "sound", None, 0.5, [[1], [1, 2]]])
def test_what_is_not_mono_sound_is_refused_and_the_stream_goes_on(samples):
    live = Live()
    with pytest.raises(MimikaError, match="samples must be"):
        live.push(samples)
    assert np.array_equal(play(SOUND, live=live).values, play(SOUND).values)


@pytest.mark.parametrize("name", not_speech())
def test_other_sounds_leave_the_face_at_rest(name):
    motion, rest = play(not_speech()[name]), articulate(Speech((), (), 1.0))
    moved = np.any([motion[channel] != rest[channel][0] for channel in motion.channels], axis=0)
    assert moved[round(0.5 * Live.fps) :].mean() < 0.02  # any sound may be speech as it starts


@pytest.mark.parametrize("hiss", [0, 1e-5, 1e-3])
def test_the_face_stays_at_rest_through_a_long_pause(hiss):
    """Also at the moment when the voice passes out of the network's memory."""
    pause = np.random.default_rng(0).normal(0, hiss, 7 * RATE)
    frames = play(SOUND, pause).values[round(3 * Live.fps) :]
    assert np.array_equal(frames, np.broadcast_to(frames[-1], frames.shape))


def test_held_vowels_keep_their_shapes():
    a, i, u = (play(vowel(ipa, 6)) for ipa in "ɑiu")
    held = slice(25, -10)
    assert a["jawOpen"][held].min() > 1.3 * max(i["jawOpen"][held].max(), u["jawOpen"][held].max())
    assert u["lips_round"][held].min() > 0.3 > i["lips_round"][held].max()
    assert a["cue_voice"][held].min() > 0.7 and a["cue_nasal"][held].max() < 0.3
    assert set(CUES) <= set(a.channels)


@pytest.mark.shared
def test_real_b_and_p_shut_the_lips_fully(shared):
    shut, stray = [], []
    for samples, words in grid_clips(shared, 30):
        closed = play(samples)["lips_close"] == 1
        for word, start, end in words:
            first, last = round(start * Live.fps), round(end * Live.fps)
            if word[0] in "bp":
                shut.append(closed[first - 3 : first + 5].any())
            elif word in ("lay", "set", "red", "green", "again", "now", "soon"):
                stray.append(closed[first + 3 : last - 3].any())
    assert np.mean(shut) > 0.75
    assert np.mean(stray) < 0.1

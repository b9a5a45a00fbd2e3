import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d
from scipy.signal import correlate

from mimika.speech.synthesis import speak
from mimika.speech.tempo import at_speed, stretch
from mimika.speech.timeline import Phone, Sound, Speech, Word

RATE = 22050
SPEEDS = [0.25, 0.5, 0.8, 1.5, 2]


def buzz(seconds, pitch):
    t = np.arange(round(seconds * RATE)) / RATE
    return sum(0.3 / k * np.sin(2 * np.pi * k * pitch * t) for k in range(1, 8)).astype(np.float32)


@pytest.mark.parametrize("speed", SPEEDS)
def test_syllables_stay_where_the_lips_are(speed):
    onsets, length = np.arange(0.5, 19, 0.731), 0.2
    samples = np.zeros(20 * RATE, np.float32)
    for onset, pitch in zip(onsets, np.linspace(85, 300, len(onsets)), strict=True):
        syllable = buzz(length, pitch)
        samples[round(onset * RATE) :][: len(syllable)] = syllable

    loud = np.flatnonzero(abs(stretch(Sound(samples, RATE), speed).samples) > 0.15) / RATE
    syllables = np.split(loud, np.flatnonzero(np.diff(loud) > 0.1) + 1)
    middles = np.array([(times[0] + times[-1]) / 2 for times in syllables])
    late = middles - (onsets + length / 2) / speed
    # However the sound is slowed, the lips are no further off than they move in 7 ms.
    assert abs(late * speed).max() < 0.007


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("voice", ["woman", "man"])
def test_speech_is_neither_early_nor_late_at_either_end(voice, speed):
    sound = speak("My brother bought five blue balloons. We watched them.", voice=voice).sound

    def loudness(samples, pace):
        """Its change in each millisecond."""
        power = np.add.reduceat(samples**2, np.arange(0, len(samples), RATE / 1000).astype(int))
        return np.diff(np.sqrt(gaussian_filter1d(power, 10 / pace)))

    heard = loudness(stretch(sound, speed).samples, speed)
    source = loudness(sound.samples, 1)
    due = np.interp(np.arange(len(heard)) * speed, np.arange(len(source)), source)
    for part in np.array_split(np.arange(len(heard)), 2):
        milliseconds_late = correlate(heard[part], due[part]).argmax() - len(part) + 1
        assert abs(milliseconds_late) <= 10


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("pitch", [90, 210, 320])
def test_pitch_and_loudness_are_kept(speed, pitch):
    source = buzz(1, pitch)
    samples = stretch(Sound(source, RATE), speed).samples
    strongest = abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    assert strongest == pytest.approx(pitch, rel=0.015)
    assert samples.std() == pytest.approx(source.std(), rel=0.05)


@given(st.integers(0, 2000), st.floats(0.25, 2), st.sampled_from([8000, 22050, 48000]))
def test_any_sound_gets_its_length_and_no_louder(length, speed, rate):
    noise = np.random.default_rng(length).uniform(-1, 1, length).astype(np.float32)
    samples = stretch(Sound(noise, rate), speed).samples
    assert len(samples) == round(length / speed)
    assert (abs(samples) <= 1 + 1e-6).all()


def test_every_time_scales():
    speech = Speech((Phone("a", 1, 2, True),), (Word("ah", 1, 2),), 3)
    slow = at_speed(speech, 0.5)
    assert slow.phones == (Phone("a", 2, 4, True),)
    assert slow.words == (Word("ah", 2, 4),)
    assert (slow.duration, slow.sound) == (6, None)

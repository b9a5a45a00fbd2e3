"""Sounds that the corpora lack, made up: hum, breath, tones, whistles, rooms and held vowels."""

import numpy as np
from numpy.random import Generator
from scipy import fft, linalg, signal

from .corpora import RATE


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-9


def wavy(rng: Generator, length: int, *, knots: int, decibels: float) -> np.ndarray:
    """A gain that wanders between random `knots`."""
    gains = 10 ** (rng.normal(0, decibels, knots) / 20)
    return np.interp(np.linspace(0, knots - 1, length), range(knots), gains).astype(np.float32)


def hiss(rng: Generator, length: int) -> np.ndarray:
    """Steady noise, from white to brown."""
    hertz = fft.rfftfreq(length, 1 / RATE)
    colour = (hertz + 30) ** -rng.choice([0, 0.5, rng.uniform(0, 1.2)])
    colour *= wavy(rng, len(hertz), knots=12, decibels=rng.choice([0, 4]))
    return fft.irfft(fft.rfft(rng.normal(size=length)) * colour)


def breath(rng: Generator, length: int) -> np.ndarray:
    """Noise with a few broad resonances, in swells of half a second and more."""
    hertz = fft.rfftfreq(length, 1 / RATE)
    colour = wavy(rng, len(hertz), knots=24, decibels=6) / (1 + hertz / rng.uniform(500, 4000))
    air = fft.irfft(fft.rfft(rng.normal(size=length)) * colour)
    phase = np.arange(length) / RATE * np.pi * rng.uniform(0.4, 2) + rng.uniform(0, 2 * np.pi)
    return air * (np.maximum(np.sin(phase), 0) ** rng.uniform(0.5, 2) + 0.01)


def harmonics(rng: Generator, length: int, hertz: float) -> np.ndarray:
    """A steady tone whose overtones fall off, from a sine to a sawtooth or a square."""
    orders = np.arange(1, rng.choice([2, 4, 8, 40]), rng.choice([1, 1, 2]))
    orders = orders[orders * hertz < RATE / 2]
    weights = orders ** -rng.uniform(0.5, 2) * rng.uniform(rng.choice([0.2, 1]), 1, len(orders))
    phases = np.outer(orders, np.arange(length) * (2 * np.pi * hertz / RATE)).astype(np.float32)
    return weights @ np.sin(phases)


def hum(rng: Generator, length: int) -> np.ndarray:
    """The mains, or a test tone."""
    return harmonics(rng, length, rng.choice([50, 60, 100, 120, log_uniform(rng, 100, 4000)]))


def tune(rng: Generator, length: int) -> np.ndarray:
    """Notes or chords from a plain synthesiser, plucked or held."""
    note = int(RATE * log_uniform(rng, 0.12, 1.2))
    envelope = np.exp(-np.arange(note) / RATE * rng.choice([0, 3, 8]))
    envelope *= signal.windows.tukey(note, rng.choice([0.02, 0.2, 1]))
    voices, timbre = rng.integers(1, 5), rng.integers(2**32)
    pitches = 110 * 2 ** (rng.integers(0, 38, (length // note + 1, voices)) / 12)
    chords = [
        sum(harmonics(np.random.default_rng(timbre), note, hertz) for hertz in chord) * envelope
        for chord in pitches
    ]
    return np.concatenate(chords)[:length]


def whistles(rng: Generator, length: int) -> np.ndarray:
    """Tones that glide and trill far above any voice, as birds and alarms do, over some hiss."""
    note, knots = log_uniform(rng, 900, 6000), round(length / RATE * log_uniform(rng, 3, 80))
    pitch = note * wavy(rng, length, knots=knots, decibels=rng.uniform(0.3, 3))
    pitch = np.minimum(pitch, 0.49 * RATE)
    phase = 2 * np.pi * np.cumsum(pitch, dtype=float) / RATE
    tone = np.sin(phase) + log_uniform(rng, 0.01, 0.5) * np.sin(2 * phase) * (pitch < RATE / 4)
    swells = wavy(rng, length, knots=round(length / RATE * log_uniform(rng, 4, 40)), decibels=6)
    tone *= np.maximum(swells - rng.uniform(0.3, 1.5), 0)
    air = hiss(rng, length)
    return tone / rms(tone) + air / rms(air) * log_uniform(rng, 0.001, 0.2)


def room(rng: Generator) -> np.ndarray:
    """The response of a room: the direct sound, and a tail that dies away and dulls."""
    decay_s = log_uniform(rng, 0.12, 0.9)  # to -60 dB
    times = np.arange(int(decay_s * RATE)) / RATE
    tail = rng.normal(size=len(times)) * 1000 ** (-times / decay_s) * (times > 0.002)
    tail = signal.lfilter([1], [1, -rng.uniform(0, 0.7)], tail)
    tail *= 10 ** (rng.uniform(-16, 1) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail


def pitch_of(vowel: np.ndarray) -> float:
    """Hertz, from the shortest lag at which a vowel nearly repeats as well as at any."""
    low = signal.sosfilt(signal.butter(2, 900, fs=RATE, output="sos"), vowel)
    lags = np.arange(RATE // 450, RATE // 70)
    alike = signal.correlate(low, low)[len(low) - 1 + lags] / (len(low) - lags)
    peaks, _ = signal.find_peaks(alike, height=0.85 * alike.max())
    return RATE / lags[peaks[0] if len(peaks) else alike.argmax()]


def held_vowel(rng: Generator, vowel: np.ndarray, length: int) -> np.ndarray:
    """Sustain the resonances of a spoken vowel, found by linear prediction.

    It is said near the speaker's own pitch, or sung above it. Pitch tells how long the vocal tract
    is: on a man's pitch, a woman's /ɔ/ would be a man's /ɑ/.
    """
    order, emphasis = 18, 0.95
    windowed = signal.lfilter([1, -emphasis], [1], vowel) * np.hanning(len(vowel))
    lags = signal.correlate(windowed, windowed)[len(vowel) - 1 :][: order + 1]
    lags[0] *= 1.0001  # keeps the filter stable
    tract = [1, *-linalg.solve_toeplitz(lags[:-1], lags[1:])]

    times = np.arange(length) / RATE
    vibrato = rng.choice([0, 0.01, 0.04]) * np.sin(2 * np.pi * rng.uniform(4.5, 7) * times)
    drift = wavy(rng, length, knots=rng.choice([3, 40]), decibels=rng.choice([0, 0.1, 0.3]))
    note = pitch_of(vowel) * log_uniform(rng, 0.85, rng.choice([1.2, 1.2, 2.5]))
    pitch = note * (1 + vibrato) * drift
    # A train of pulses with no overtones past half the sample rate: the Dirichlet kernel.
    half_phase = np.pi * np.cumsum(pitch) / RATE
    overtones = int(RATE / 2 / pitch.max())
    pulses = np.sin((2 * overtones + 1) * half_phase) / (np.sin(half_phase) + 1e-12) - 1
    source = pulses / rms(pulses) + rng.normal(size=length) * log_uniform(rng, 0.01, 0.3)
    voice = signal.lfilter([1], np.convolve(tract, [1, -emphasis * rng.uniform(0.8, 1)]), source)
    softness = rng.choice([0, rng.uniform(0.5, 0.95)])  # a soft voice has few high overtones
    return signal.lfilter([1], [1, -softness], voice) * signal.windows.tukey(
        length, 0.06 * RATE / length
    )

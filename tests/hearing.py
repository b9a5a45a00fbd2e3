"""Sounds for the tests of the acoustic model. None is made as its training sounds are."""

import json

import av
import numpy as np
from scipy import signal

RATE = 16_000
# Formants of men's vowels in hertz (Peterson and Barney 1952).
FORMANTS = {"ɑ": (730, 1090, 2440), "i": (270, 2290, 3010), "u": (300, 870, 2240)}


def seconds(duration):
    return np.arange(round(duration * RATE)) / RATE


def vowel(ipa, duration, *, pitch=120):
    """A sawtooth with a slight vibrato, through a resonator for each formant."""
    times = seconds(duration)
    sound = signal.sawtooth(2 * np.pi * pitch * times + 0.3 * np.sin(2 * np.pi * 5 * times))
    for hertz in (*FORMANTS[ipa], 3500, 4500):
        pole = np.exp((-np.pi * (50 + hertz / 25) + 2j * np.pi * hertz) / RATE)
        sound = signal.lfilter([1], np.poly([pole, pole.conjugate()]).real, sound)
    return (0.5 * sound / np.abs(sound).max()).astype(np.float32)


def chatter(duration):
    """Vowels and hisses by turns: enough to keep a mouth moving."""
    rng = np.random.default_rng(0)
    pieces = [vowel(ipa, 0.2) for ipa in FORMANTS] + [np.diff(rng.normal(0, 0.02, 1601))]
    order = rng.integers(len(pieces), size=round(duration * 10))
    return np.concatenate([pieces[i] for i in order], dtype=np.float32)[: round(duration * RATE)]


def not_speech():
    times, noise = seconds(4), np.random.default_rng(0).normal(size=4 * RATE)
    air = signal.lfilter(*signal.butter(2, (400, 2500), "band", fs=RATE), noise)
    chord = sum(np.sin(2 * np.pi * hertz * times) for hertz in (262, 330, 392, 523))
    return {
        "silence": 0 * times,
        "offset": 0 * times + 0.1,
        "dither": np.round(noise / 2) / 2**15,
        "hiss": noise / 20,
        "hum": sum(np.sin(2 * np.pi * 50 * n * times) / n for n in (1, 2, 3, 5)) / 10,
        "breath": air * np.sin(np.pi * times / 2) ** 2 / 20 + noise / 2000,
        "chords": chord * np.exp(-4 * (times % 0.5)) / 5,
    }


def grid_clips(shared, count):
    """Real sentences that the model was not trained on: each with its samples and its words."""
    folder = shared / "lipreading"
    rows = map(json.loads, (folder / "clips.jsonl").read_text().splitlines())
    for row in [row for row in rows if row["split"] == "same"][::7][:count]:
        with av.open(folder / "audio" / row["speaker"] / f"{row['clip']}.opus") as container:
            samples = np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
        yield signal.resample_poly(samples, RATE, 48_000), row["words"]

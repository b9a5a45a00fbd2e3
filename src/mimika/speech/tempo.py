"""Slower or faster speech, at the same pitch."""

from dataclasses import replace

import numpy as np

from mimika.progress import progress
from mimika.speech.timeline import Sound, Speech

HOP = 0.010
"""Seconds between grains. A grain is twice as long, and holds two periods of a man's voice."""

LEEWAY = 0.007
"""Seconds that a grain may be taken early or late. Together they span a period of 71 Hz."""

PULL = 0.5
"""The share of its likeness that a grain loses at the end of the leeway."""


def at_speed(speech: Speech, speed: float) -> Speech:
    """The same speech with every time divided by `speed`."""
    if speed == 1:
        return speech
    return replace(
        speech,
        phones=tuple(replace(p, start=p.start / speed, end=p.end / speed) for p in speech.phones),
        words=tuple(replace(w, start=w.start / speed, end=w.end / speed) for w in speech.words),
        duration=speech.duration / speed,
        sound=speech.sound and stretch(speech.sound, speed),
    )


def stretch(sound: Sound, speed: float) -> Sound:
    """Play `sound` at `speed` times its pace, by waveform-similarity overlap-add (WSOLA).

    The grain heard at time `t` comes from within `LEEWAY` of `t * speed`, wherever it best
    continues the grain before it. So the sound cannot drift from the lips. FFmpeg's `atempo`
    would be the library's way, but it runs a tenth of a second early at a quarter speed.
    """
    hop, leeway = round(HOP * sound.rate), round(LEEWAY * sound.rate)
    grain = 2 * hop
    length = round(len(sound.samples) / speed)
    # Padded, so that the candidates for a grain centred on sample `n` start at index `n`.
    source = np.pad(sound.samples, (hop + leeway, round(grain * (2 + speed)) + leeway))
    window = np.hanning(grain + 1)[:-1].astype(np.float32)
    nearness = 1 - PULL * np.linspace(-1, 1, 2 * leeway + 1) ** 2
    ones = np.ones(grain, np.float32)

    stretched = np.zeros(length + 2 * grain, np.float32)
    sequel = np.zeros(grain, np.float32)
    centres = range(0, length + hop, hop)
    with progress(centres, len(centres), "grains of sound") as counted:
        for centre in counted:
            first = round(centre * speed)
            candidates = source[first : first + 2 * leeway + grain]
            energy = np.correlate(candidates * candidates, ones)
            likeness = np.correlate(candidates, sequel) * nearness / np.sqrt(energy + 1e-12)
            best = likeness.argmax()
            start = first + (best if likeness[best] > 0 else leeway)
            stretched[centre : centre + grain] += window * source[start : start + grain]
            sequel = source[start + hop : start + hop + grain]
    return Sound(stretched[hop : hop + length], sound.rate)

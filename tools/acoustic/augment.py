"""Cuts training examples from the labelled speech, and spoils them as real life does."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from scipy import fft, signal

from mimika.speech.classes import REST

from . import sounds
from .corpora import RATE, STEP, decode
from .ear import HOP, MEMORY_STEPS, band_power, blank, features, fine_power, mel_filters
from .labels import Tape, resting
from .sounds import log_uniform, rms, wavy

STEPS = 128
LENGTH = STEPS * STEP
HERTZ = fft.rfftfreq(LENGTH, 1 / RATE).astype(np.float32)

# The weight of each corpus among the examples, and the share of those with no speech at all.
SHARES = {
    "common-voice": 0.40,
    "librispeech": 0.24,
    "speechocean762": 0.10,
    "grid": 0.07,
    "asterisk": 0.07,
    "audio-cmn": 0.04,
    "festvox-ru": 0.04,
    "held vowels": 0.06,
}
NO_SPEECH = 0.14
PAUSE = 0.5  # the share of those that follow another example, which is most often a louder voice
# Played faster or slower, in 32nds: pitch, vocal tract and tempo all change.
SPEEDS = (27, 28, 30, 30, 32, 32, 32, 33, 35, 36, 39)
TRACTS = [mel_filters(stretch) for stretch in np.linspace(0.93, 1.07, 9)]
# What is added to speech: how often, and how far below it in decibels.
BACKGROUNDS = {
    "babble": (0.55, 3, 17),
    "music": (0.10, 5, 25),
    "noise": (0.10, 3, 25),
    "hiss": (0.22, 8, 45),
    "hum": (0.03, 5, 30),
    "breath": (0.03, 18, 35),
    "whistles": (0.02, 5, 30),
}
TALKERS = ("common-voice", "librispeech", "grid")
WITHOUT_SPEECH = (
    ("music",) * 12 + ("hiss",) * 5 + ("noise", "tune", "whistles", "hum", "breath") * 2
)
ROOM, TELEPHONE, DULL, CLIPPED, DROPOUT, FADING = 0.2, 0.18, 0.1, 0.08, 0.06, 0.4
# The power of what came before, against the example's: alike, louder or quieter.
EARLIER_GAINS = ((0.5, 2),) * 3 + ((1, 100), (0.001, 1))


def backgrounds(data: Path, tapes: dict[str, Tape], rng: Generator) -> dict[str, np.ndarray]:
    """A long stretch of each kind of sound that is not the speaker's voice."""

    def joined(pieces: list[np.ndarray]) -> np.ndarray:
        return np.concatenate([piece / rms(piece) for piece in pieces], dtype=np.float32)

    def recorded(folder: str) -> np.ndarray:
        files = sorted((data / folder).rglob("*"))
        return joined([decode(f) for f in files if f.suffix in (".wav", ".ogg", ".flac")])

    def babble() -> np.ndarray:
        """Voices of one corpus, so that their microphone may be the speaker's own."""
        tape = tapes[rng.choice(TALKERS)]
        voices = (cut(tape.samples, 2 * LENGTH, rng) for _ in range(rng.integers(3, 13)))
        return sum(
            signal.resample_poly(voice / rms(voice), 32, rng.choice(SPEEDS))[: LENGTH * 3 // 2]
            for voice in voices
        )

    made = (sounds.hiss, sounds.hum, sounds.breath, sounds.tune, sounds.whistles)
    return {
        "music": recorded("music"),
        "noise": recorded("noise"),
        "babble": joined([babble() for _ in range(1500)]),
    } | {make.__name__: joined([make(rng, 2 * LENGTH) for _ in range(200)]) for make in made}


def cut(samples: np.ndarray, length: int, rng: Generator) -> np.ndarray:
    start = rng.integers(len(samples) - length)
    return samples[start : start + length].astype(np.float32)


def fitted_spectrum(sound: np.ndarray) -> np.ndarray:
    """The spectrum of a sound that is played at the speed at which it takes `LENGTH`."""
    spectrum = np.zeros(len(HERTZ), np.complex64)
    kept = min(len(spectrum), len(sound) // 2)
    spectrum[:kept] = fft.rfft(sound)[:kept]
    return spectrum


class Examples:
    def __init__(self, tapes: dict[str, Tape], others: dict[str, np.ndarray], seed: int) -> None:
        self.tapes, self.others = list(tapes.values()), others
        shares = np.array([SHARES[name] for name in tapes])
        self.shares = shares / shares.sum()
        self.rng, self.resting = np.random.default_rng(seed), resting()
        rooms = (sounds.room(self.rng) for _ in range(300))
        self.rooms = [fft.rfft(room.astype(np.float32), LENGTH) for room in rooms]

    def batch(self, size: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Features, classes and poses."""
        rng = self.rng
        examples = [self.rest() if rng.random() < NO_SPEECH else self.speech() for _ in range(size)]
        samples, classes, poses = (torch.tensor(np.array(x)) for x in zip(*examples, strict=True))
        filters = torch.stack([TRACTS[i] for i in rng.integers(len(TRACTS), size=size)])
        power, fine = band_power(samples, filters), fine_power(samples)
        # Half of the examples open a recording. The rest follow a sound like themselves.
        memory, half = blank(size), size // 2
        _, earlier = features(power[:half], fine[:half], blank(half))
        for row, own in enumerate(earlier):
            gain = log_uniform(rng, *rng.choice(EARLIER_GAINS))
            memory[row] = own.roll(int(rng.integers(MEMORY_STEPS)), -1) * gain
        for row in np.flatnonzero((classes == REST).all(-1)):
            if rng.random() < PAUSE:
                memory[row] = earlier[rng.integers(half)] * log_uniform(rng, 1, 1e5)
        return features(power, fine, memory)[0], classes.long(), poses.float()

    def rest(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        length = self.rng.choice(SPEEDS) * LENGTH // 32
        sound = cut(self.others[self.rng.choice(WITHOUT_SPEECH)], length, self.rng)
        if self.rng.random() < 0.3:  # it starts out of silence
            sound[: self.rng.integers(LENGTH)] = 0
        samples = self.spoil(fitted_spectrum(sound), without="babble")
        if self.rng.random() < 0.15:  # or out of nothing at all
            samples[: self.rng.integers(LENGTH)] = 0
        return samples, np.full(LENGTH // HOP, REST), np.tile(self.resting, (STEPS, 1))

    def speech(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng = self.rng
        tape = self.tapes[rng.choice(len(self.tapes), p=self.shares)]
        speed = rng.choice(SPEEDS) / 32
        steps = round(STEPS * speed)
        first = rng.integers(len(tape.poses) - steps - 1)
        sound = tape.samples[first * STEP : (first + steps) * STEP].astype(np.float32)
        if rng.random() < FADING:  # a voice that trails off, or a speaker who turns away
            sound *= wavy(rng, len(sound), knots=rng.integers(3, 7), decibels=4)
        samples = self.spoil(fitted_spectrum(sound))

        classes = tape.classes[2 * first + ((np.arange(2 * STEPS) + 0.5) * speed).astype(int)]
        share, step = np.modf(first + np.arange(STEPS) * speed)
        before, after = tape.poses[step.astype(int)], tape.poses[step.astype(int) + 1]
        if rng.random() < DROPOUT:  # a noise gate, or a synthesiser's silence
            samples *= np.repeat(np.convolve(classes != REST, np.ones(5), "same") > 0, HOP)
        return samples, classes, before + share[:, None] * (after - before)

    def spoil(self, spectrum: np.ndarray, *, without: str = "") -> np.ndarray:
        """Send a sound through a room, a background and a microphone."""
        rng = self.rng
        if rng.random() < ROOM:
            spectrum = spectrum * self.rooms[rng.integers(len(self.rooms))]
        level = np.linalg.norm(spectrum)
        for kind, (share, least, most) in BACKGROUNDS.items():
            if rng.random() < share and kind != without:
                other = fft.rfft(cut(self.others[kind], LENGTH, rng))
                gain = 10 ** (-rng.uniform(least, most) / 20) / (np.linalg.norm(other) + 1)
                spectrum = spectrum + other * np.float32(gain * level)

        response = wavy(rng, len(HERTZ), knots=rng.integers(3, 14), decibels=rng.uniform(0, 5))
        line = rng.random()
        if line < TELEPHONE + DULL:
            top = rng.uniform(3200, 3900) if line < TELEPHONE else rng.uniform(3900, 7500)
            response /= 1 + (HERTZ / np.float32(top)) ** int(rng.choice([6, 16, 60]))
        if line < TELEPHONE or rng.random() < DULL:
            bottom = np.float32(rng.uniform(100, 380))
            response /= 1 + (bottom / (HERTZ + 30)) ** int(rng.choice([2, 4, 8, 20]))
        samples = fft.irfft(spectrum * response)
        samples /= np.abs(samples).max() + 1e-9
        if rng.random() < CLIPPED:
            samples = np.clip(samples * np.float32(log_uniform(rng, 2, 30)), -1, 1)
        return samples

"""Random tunes on sampled instruments, since the recorded music has few strings, winds or brass.

    python -m tools.acoustic.band FluidR3_GM.sf2 DATA/music/band.wav

Needs the program `fluidsynth`.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import mido
import numpy as np
from numpy.random import Generator

PIECES, PIECE_S = 400, 5
TICKS_A_SECOND = 960  # at a MIDI file's default tempo
DRUMS = 9  # General MIDI's channel for them
VOICES = (52, 53, 54, 85, 91, 126)  # its choirs, and its applause
INSTRUMENTS = [number for number in range(128) if number not in VOICES]


def part(rng: Generator, channel: int, beat: float) -> Iterator[tuple[float, mido.Message]]:
    """One instrument's timed messages in a piece: a line that wanders, alone or in chords."""
    if channel != DRUMS:
        yield 0, mido.Message("program_change", channel=channel, program=rng.choice(INSTRUMENTS))
    yield 0, mido.Message("control_change", channel=channel, control=1, value=rng.choice([0, 50]))
    time, pitch, chord = 0.0, rng.integers(40, 84), (0, 4, 7)[: rng.choice([1, 1, 3])]
    while time < PIECE_S:
        length = beat * rng.choice([1, 1, 2, 4])
        pitch = np.clip(pitch + rng.integers(-5, 6), 36, 96)
        end, force = min(time + length * rng.uniform(0.5, 1), PIECE_S), rng.integers(50, 120)
        for step in chord:
            yield time, mido.Message("note_on", channel=channel, note=pitch + step, velocity=force)
            yield end, mido.Message("note_off", channel=channel, note=pitch + step)
        time += length


def score(rng: Generator) -> mido.MidiFile:
    timed = []
    for piece in range(PIECES):
        channels = [*range(rng.choice([1, 1, 2, 3, 4])), *[DRUMS] * (rng.random() < 0.25)]
        beat = rng.uniform(0.08, 0.35)
        for channel in channels:
            timed += [(piece * PIECE_S + time, each) for time, each in part(rng, channel, beat)]
    timed.sort(key=lambda pair: pair[0])
    waits = np.diff([round(time * TICKS_A_SECOND) for time, _ in timed], prepend=0).tolist()
    track = (each.copy(time=wait) for (_, each), wait in zip(timed, waits, strict=True))
    return mido.MidiFile(tracks=[mido.MidiTrack(track)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("soundfont")
    parser.add_argument("output")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        score(np.random.default_rng(0)).save(midi := Path(scratch, "band.mid"))
        options = ["-niq", "-C0", "-r", "16000", "-g", "0.5", "-F", args.output]
        subprocess.run(["fluidsynth", *options, args.soundfont, midi], check=True)


if __name__ == "__main__":
    main()

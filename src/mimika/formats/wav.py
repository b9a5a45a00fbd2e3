"""WAV: the sound alone, in 16-bit mono."""

import wave
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mimika.errors import MimikaError
from mimika.formats.options import Take
from mimika.speech.timeline import Sound, Speech

FULL_SCALE = 2**15 - 1


def check(take: Take) -> None:
    if take.speech.sound is None:
        raise MimikaError("cannot write a .wav file: the source has no sound")


def write(speech: Speech, path: Path) -> None:
    assert speech.sound is not None
    with path.open("wb") as file:
        write_sound(speech.sound, file)


def write_sound(sound: Sound, file: BinaryIO) -> None:
    with wave.open(file, "wb") as output:
        output.setnchannels(1)
        output.setsampwidth(2)
        output.setframerate(sound.rate)
        for first in range(0, len(sound.samples), sound.rate):
            second = np.clip(sound.samples[first : first + sound.rate], -1, 1)
            output.writeframesraw(np.rint(second * FULL_SCALE).astype(np.int16).tobytes())

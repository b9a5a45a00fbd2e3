"""espeak-ng, in a process of its own for each text.

The library keeps its state in globals. It is not thread-safe, each call changes the samples of the
next, and it cannot open data at a long path. A fresh process, started inside the data's folder,
settles all three, and a crash in the library cannot take the caller with it.

Starting Python costs more than saying a line does. So where the system can fork, the process that
is started stays, never speaks itself, and gives each text to a fresh copy of itself.
"""

import atexit
import marshal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import espeakng_loader
import numpy as np

from mimika.arrays import Integers
from mimika.errors import MimikaError
from mimika.speech.espeak_worker import SIZE_BYTES

RATE = 22_050
"""Samples a second."""
DATA = Path(espeakng_loader.get_data_path())

_idle: "list[subprocess.Popen[bytes]]" = []


class Espeak:
    """One run of espeak-ng. Use it in a `with` block, from one thread."""

    def __enter__(self) -> Self:
        self._process = _take()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with suppress(MimikaError):
            if not error and self._ask("finish", "", ""):
                _idle.append(self._process)
                return
        _stop(self._process)

    def transcribe(self, text: str, voice: str) -> tuple[str, str]:
        """The phonemes of plain text, by espeak's own names and in its IPA.

        Spaces part the words, and tabs the phonemes.
        """
        names, ipa = self._ask("transcribe", voice, text)
        return names, ipa

    def synthesize(
        self, phonemes: str, voice: str, words_per_minute: int
    ) -> tuple[Integers, list[tuple[str, int]]]:
        """Speak "[[h|@|l|'oU]]!". Gives int16 samples, and each phoneme's name and first sample."""
        sound, marks = self._ask("synthesize", voice, phonemes, words_per_minute)
        return np.frombuffer(sound, np.int16), marks

    def _ask(self, method: str, voice: str, text: str, *options: int) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(marshal.dumps((method, voice, text, *options)))
            self._process.stdin.flush()
            # `marshal.load` would take Ctrl-C for the end of the file.
            size = int.from_bytes(self._process.stdout.read(SIZE_BYTES))
            return marshal.loads(self._process.stdout.read(size))
        except (EOFError, OSError):
            raise MimikaError(f"espeak-ng stopped while reading {text[:60]!r}") from None


def _take() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        # In a fork of the caller, the caller's processes count as ended, and so are not shared.
        while (process := _idle.pop()).poll() is not None:
            _stop(process)
        return process
    worker = Path(__file__).with_name("espeak_worker.py")
    return subprocess.Popen(
        [sys.executable, "-I", "-S", worker, espeakng_loader.get_library_path()],
        cwd=DATA.parent,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:  # closes the pipes, which may be broken, and waits
        pass


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _stop(_idle.pop())

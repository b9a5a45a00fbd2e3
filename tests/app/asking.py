"""What the tests of the HTTP interface share."""

import base64
import io
import time
import wave

import numpy as np
import psutil

PATIENCE = 120  # seconds: the children run at a low priority, beside other tests
PAGE_OF_TEXT = "We watched them float above the old church. " * 60


def workers(parent=None):
    """The child processes that do slow work."""
    found = []
    for child in (parent or psutil.Process()).children():
        try:
            found += [child] * ("mimika.server.child" in child.cmdline())
        except psutil.NoSuchProcess:
            continue
    return found


def never(*_):
    """Work that outlasts any test."""
    time.sleep(10 * PATIENCE)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def refusal(response, status):
    assert response.status_code == status, response.text[:200]
    detail = response.json()["detail"]
    assert len(detail.splitlines()) == 1
    return detail


def wav_of(clip):
    return base64.b64decode(clip["sound"].removeprefix("data:audio/wav;base64,"))


def samples_of(wav):
    with wave.open(io.BytesIO(wav)) as sound:
        return np.frombuffer(sound.readframes(-1), np.int16) / 32767, sound.getframerate()

"""Google's face model: fetched once, checked by hash, and run by LiteRT on this machine."""

import hashlib
import io
import os
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.formats.outputs import atomically
from mimika.speech.extras import need

URL = (
    "https://storage.googleapis.com/mediapipe-models"
    "/face_landmarker/face_landmarker/float16/1/face_landmarker.task"
)
SHA256 = "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff"
SIZE = 3_758_596
VARIABLE = "MIMIKA_FACE_MODEL"
EXTRA = "video"

_PATIENCE = 30  # seconds without an answer
_STANDARD_ERROR = 2


class Network:
    """One of the model's networks. Only one thread at a time may run it."""

    def __init__(self, name: str) -> None:
        litert = need("ai_edge_litert.interpreter", EXTRA)
        content = member(f"{name}.tflite")
        with _hushed():
            self._interpreter = litert.Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, values: Floats) -> list[Floats]:
        self._interpreter.set_tensor(self._input, np.asarray(values[None], np.float32))
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def member(name: str) -> bytes:
    """One file of the model, which is a zip."""
    return _archive(os.environ.get(VARIABLE, ""), _cache_file()).read(name)


@cache
def _archive(named: str, cached: Path) -> zipfile.ZipFile:
    if named:
        content = _read(Path(named).expanduser())
        if content is None:
            raise MimikaError(f"{VARIABLE} names {named}, which is not the face model from {URL}")
    else:
        content = _read(cached) or _download(cached)
    return zipfile.ZipFile(io.BytesIO(content))


def _cache_file() -> Path:
    folder = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(folder, "mimika", "face_landmarker.task")


def _read(path: Path) -> bytes | None:
    try:
        return _checked(path.read_bytes()) if path.stat().st_size == SIZE else None
    except OSError:
        return None


def _checked(content: bytes) -> bytes | None:
    return content if hashlib.sha256(content).hexdigest() == SHA256 else None


def _download(path: Path) -> bytes:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with urlopen(URL, timeout=_PATIENCE) as answer:
            content = _checked(answer.read(SIZE + 1))
        if content is None:
            raise OSError("what came is not the right file")
    except (OSError, HTTPException) as error:
        advice = f"get {URL} some other way, and name the file in {VARIABLE}"
        reason = getattr(error, "reason", error)
        raise MimikaError(f"cannot download the face model ({reason}): {advice}") from None
    with atomically(path) as draft:
        draft.write_bytes(content)
    return content


@contextmanager
def _hushed() -> Iterator[None]:
    """LiteRT announces itself on standard error, and has no switch for that."""
    if sys.stderr is None:
        yield
        return
    sys.stderr.flush()
    kept = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, _STANDARD_ERROR)
        os.close(kept)

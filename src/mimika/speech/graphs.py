"""Opens the ONNX graphs of the acoustic model, and readies sound for them."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mimika.arrays import Floats
from mimika.errors import MimikaError

ASSETS = Path(__file__).parents[1] / "assets"
VERSION = 1
"""Of the graphs' inputs, outputs and metadata."""

RATE = 16_000
"""Samples a second that the graphs take."""
STEP = 320
"""Samples that they take at a time: 20 ms."""

_LOUDEST = 1e10  # above any integer sample, and its square still fits a float32


@dataclass(frozen=True, slots=True)
class Graph:
    """One network, on one thread. Any number of threads may run it at once."""

    session: Any
    facts: dict[str, str]
    """The file's metadata."""

    def run(self, **inputs: Floats) -> list[Floats]:
        outputs: list[Floats] = self.session.run(None, inputs)
        return outputs


@cache
def load_graph(name: str) -> Graph:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = (ASSETS / f"{name}.onnx").read_bytes()
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return Graph(session, session.get_modelmeta().custom_metadata_map)


def audible(samples: ArrayLike) -> Floats:
    """(n,) float32 samples, in which those that are NaN, infinite or absurd are silent."""
    try:
        array = np.asarray(samples)
    except ValueError as error:
        raise MimikaError("samples must be one channel, not rows of unequal length") from error
    if array.dtype.kind not in "fi":
        raise MimikaError(f"samples must be floats or signed integers, not {array.dtype}")
    if array.ndim == 2 and array.shape[1] == 1:  # as sound cards give one channel
        array = array[:, 0]
    if array.ndim != 1:
        raise MimikaError(f"samples must be one channel, not an array of shape {array.shape}")
    if array.dtype == np.int16:  # what sound cards give, and never absurd
        return array.astype(np.float32)
    return np.where(np.abs(array) < np.float32(_LOUDEST), array, 0).astype(np.float32, copy=False)

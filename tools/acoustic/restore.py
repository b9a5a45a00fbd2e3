"""Reads the network back from the package's ONNX files, so that training can go on from them."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from mimika.speech.graphs import ASSETS

from .export import decoding_range
from .network import Network


def restore() -> Network:
    """The blocks for recordings come back rounded to 8 bits, and the rest to 16 or more."""
    stored = {
        tensor.name.removeprefix("network.").removesuffix(".half"): numpy_helper.to_array(tensor)
        for graph in ("phones", "live")
        for tensor in onnx.load(ASSETS / f"{graph}.onnx").graph.initializer
    }
    low, span = (bound.numpy() for bound in decoding_range())
    decode = stored["decode.weight"] * span[:, None]
    stored["pose.weight"] = decode @ stored["coefficients.weight"]
    stored["pose.bias"] = decode @ stored["coefficients.bias"] + stored["decode.bias"] * span + low

    def weights(name: str) -> np.ndarray:
        name = name.replace("live_classes", "classes")  # it is not shipped, and soon relearnt
        if name in stored:
            return stored[name]
        if (turned := f"{name}_Transposed") in stored:
            return stored[turned].T
        steps = stored[f"{turned}_quantized"].astype(float) - stored[f"{turned}_zero_point"]
        return (steps * stored[f"{turned}_scale"]).T

    network = Network()
    for name, parameter in network.named_parameters():
        parameter.data = torch.tensor(np.ascontiguousarray(weights(name)), dtype=torch.float32)
    return network

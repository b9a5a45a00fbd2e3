"""Writes the network as two ONNX graphs, each with its audio features inside."""

import io
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from mimika.motion.channels import LIP_CONTACTS
from mimika.speech.classes import CLASSES
from mimika.speech.graphs import ASSETS, VERSION

from .corpora import RATE, STEP
from .ear import (
    BANDS,
    FINE_BINS,
    HOP,
    MEMORY_STEPS,
    TRACES,
    blank,
    brightness,
    features,
    mel_filters,
    taper,
)
from .labels import resting
from .network import CHANNELS, EXPECTED, HIDDEN, LAG, RECORDING_GAPS, TRUNK_GAPS, WIDTH, Network

OPSET = 17
# A network that is unsure gives half a contact, which reads as none. So the first of these values
# counts as no contact and the second as a whole one.
CONTACT = (0.1, 0.5)
# The logits of `Network.moving` between which the face goes from exact rest to its full pose.
MOVING = (0.5, 1.5)


def decoding_range() -> tuple[Tensor, Tensor]:
    """For each channel, the network's value that gives 0, and how much more gives 1."""
    bounds = torch.tensor([CONTACT if name in LIP_CONTACTS else (0, 1) for name in CHANNELS])
    return bounds[:, 0], bounds[:, 1] - bounds[:, 0]


class Spectra(nn.Module):
    """`ear.power_spectra` as products: ONNX's own transform is slow, and not in browsers.

    A window is folded about its middle, into an even and an odd part, which halves the work.
    """

    def __init__(self, hop: int, bins: Tensor | slice) -> None:
        super().__init__()
        angles = np.outer(np.arange(hop) + 0.5, np.arange(hop + 1)) * np.pi / hop
        waves = taper(hop)[hop:, None] * torch.tensor(np.exp(1j * angles)).cfloat()[:, bins]
        self.hop, self.cosines, self.sines = hop, *map(nn.Buffer, (waves.real, waves.imag))

    def forward(self, samples: Tensor) -> Tensor:
        hops = samples.reshape(-1, self.hop)
        before, after = hops[:-1].flip(1), hops[1:]
        even, odd = (after + before) @ self.cosines, (after - before) @ self.sines
        return even * even + odd * odd


class Ear(nn.Module):
    """`band_power` and `fine_power`, for samples that begin with the step before."""

    def __init__(self) -> None:
        super().__init__()
        used = mel_filters().any(dim=1)
        self.brief, self.fine = Spectra(HOP, used), Spectra(STEP, FINE_BINS)
        self.filters = nn.Buffer(mel_filters()[used])

    def forward(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        power = self.brief(samples[STEP - HOP :]) @ self.filters
        return power.reshape(1, -1, 2 * BANDS), self.fine(samples)[None]


class Recording(nn.Module):
    """Whole steps of samples in, the log-probabilities of their frames, and their curves, out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.ear, self.network = Ear(), network

    def forward(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        network = self.network
        power, fine = self.ear(functional.pad(samples, (STEP, LAG * STEP)))
        heard, _ = features(power, fine, blank())
        hidden = network.recording(network.trunk(network.entry(heard[0])))[LAG:]
        hidden = network.recording_norm(hidden)
        curves = [network.expected_pose(hidden).clamp(0, 1), brightness(power)[0, :-LAG, None]]
        logits = network.classes(hidden).reshape(-1, len(CLASSES))
        return logits.log_softmax(-1), torch.cat(curves, 1)


class Stream(nn.Module):
    """Whole steps of samples and a state in; a row of channels a step, and the next state, out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.ear, self.network = Ear(), network
        self.blocks = [*network.trunk, network.live]
        self.sizes = [STEP, TRACES * MEMORY_STEPS, *(2 * b.gap * WIDTH for b in self.blocks)]

        components = network.components
        kept = components.analysis.any(dim=0)
        analysis = components.analysis[:, kept]
        self.coefficients = nn.Linear(WIDTH, int(kept.sum()))
        self.coefficients.weight.data = analysis.T @ network.pose.weight
        self.coefficients.bias.data = (network.pose.bias - components.centre) @ analysis

        low, span = decoding_range()
        self.decode = nn.Linear(int(kept.sum()), len(CHANNELS))
        self.decode.weight.data = (components.synthesis[kept] / span).T
        self.decode.bias.data = (components.centre - low) / span
        self.rest = nn.Buffer(torch.tensor(resting()))

    def forward(self, samples: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        tail, memory, *pasts = state.split(self.sizes)
        spectra = self.ear(torch.cat([tail, samples]))
        heard, memory = features(*spectra, memory.reshape(1, TRACES, MEMORY_STEPS))
        after = [samples[-STEP:], memory.reshape(-1)]
        x = self.network.entry(heard[0])
        for block, past in zip(self.blocks, pasts, strict=True):
            rows = torch.cat([past.reshape(-1, WIDTH), block.norm(x)])
            x = x + block.convolve(rows)
            after.append(rows[-2 * block.gap :].reshape(-1))
        x = self.network.live_norm(x)
        pose = self.decode(self.coefficients(x)).clamp(0, 1)
        stillness = ((MOVING[1] - self.network.moving(x)) / (MOVING[1] - MOVING[0])).clamp(0, 1)
        return pose * (1 - stillness) + self.rest * stillness, torch.cat(after)


def trace(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            graph,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: name} for name in (*inputs, *outputs) if "state" not in name},
            opset_version=OPSET,
            dynamo=False,  # the newer exporter leaves more operators, and records source paths
        )
    return onnx.load_from_string(graph.getvalue())


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store the hidden matrices as 16-bit floats. The runtime widens them once, on loading."""
    for tensor in model.graph.initializer:
        if tensor.name.endswith(HIDDEN):
            name, values = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(values, f"{name}.half"))
            widen = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    return model


def quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """Multiply by the hidden matrices in 8 bits, which doubles the speed.

    The scale follows each input's range, so this would make a stream depend on its cuts.
    """
    hidden = [n.name for n in model.graph.node if any(x.endswith(HIDDEN) for x in n.input)]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "model.onnx")
        quantize_dynamic(
            model,
            path,
            nodes_to_quantize=[f"{name}_MatMul" for name in hidden],
            per_channel=True,
            reduce_range=True,  # or x86 processors without VNNI overflow
        )
        return onnx.load(path)


def write(model: onnx.ModelProto, name: str, **facts: object) -> None:
    facts = {"version": VERSION, "rate": RATE, "step": STEP} | facts
    helper.set_model_props(model, {key: str(value) for key, value in facts.items()})
    onnx.checker.check_model(model)
    part = ASSETS / f"{name}.part"
    size = part.write_bytes(model.SerializeToString())
    print(f"{part.replace(part.with_suffix('.onnx')).name}: {size / 1e6:.1f} MB")


@torch.no_grad()
def export(network: Network) -> None:
    samples = torch.zeros(8 * STEP)
    write(
        quantised(trace(Recording(network), {"samples": samples}, ["classes", "curves"])),
        "phones",
        classes=" ".join(CLASSES),
        curves=" ".join((*EXPECTED, "brightness")),
        behind=1 + MEMORY_STEPS + 2 * sum(TRUNK_GAPS) + sum(RECORDING_GAPS),
        ahead=LAG + sum(RECORDING_GAPS),
    )
    stream = Stream(network)
    state = torch.zeros(sum(stream.sizes))
    write(
        halved(trace(stream, {"samples": samples, "state": state}, ["channels", "next_state"])),
        "live",
        channels=" ".join(CHANNELS),
        lag=LAG,
        state=len(state),
    )

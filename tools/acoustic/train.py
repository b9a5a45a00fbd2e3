"""One round of training, for a set time by the clock.

Each core runs a worker of its own on shared weights, and none waits for another (Hogwild), so
the round uses whatever processor time is spare.
"""

import multiprocessing
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mimika.motion.channels import JAW, LIPS
from mimika.speech.classes import CLASSES, likeness

from .augment import LENGTH, Examples
from .corpora import RATE, STEP
from .ear import band_power, blank, features, fine_power, mel_filters
from .labels import Tape, resting
from .network import CHANNELS, EXPECTED, HIDDEN, LAG, Network

BATCH = 40
PEAK_RATE = 0.012
# Shares of that rate: for the hidden matrices, for the pose, whose units are small, and the rest.
RATE_SHARES = {"hidden": 1, "pose": 0.012, "plain": 0.12}
DECAY = 0.03
MOMENTUM = 0.9
WARM_UP_STEPS = 30
STALEST = 4  # a gradient that so many of the other workers' steps have overtaken is dropped
REPORT_STEPS = 100
SOFTNESS = 0.05  # the share of a label that goes to the classes like it
# What the lips show, and how much it counts to tell each from all else.
SHAPES = {"p b m": 4, "f v": 3, "w y ø u ʊ o ɔ õ": 1}
WEIGHTS = {"classes": 1, **SHAPES, "live classes": 0.3, "pose": 2.5, "expected": 2.5, "moving": 0.3}
MEMBERS = torch.tensor([[name in shape.split() for shape in SHAPES] for name in CLASSES]).float()
# How much a channel counts, if a lip-reader sees more of it than of the tongue.
SEEN = {JAW: 10, "lips_close": 12, "lip_bite": 4} | dict.fromkeys(LIPS, 4)
STIRRING = 0.02  # a face with a channel this far from rest is moving


@dataclass
class Plan:
    seconds: float
    rates: tuple[float, float]
    """The learning rate at the start and at the end, as shares of its peak."""
    workers: int


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal (Jordan and others, 2024), which learns in fewer steps than Adam.

    PyTorch's own takes seconds a step on a CPU.
    """

    def __init__(self, matrices: list[Tensor]) -> None:
        super().__init__(matrices, {"lr": PEAK_RATE})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            x = matrix.grad.lerp(momentum, MOMENTUM)
            x = (x / (x.norm() + 1e-12)).bfloat16()
            for _ in range(5):  # Newton-Schulz: every singular value moves towards 1
                square = x @ x.T
                x = (
                    2.0315 * square @ square
                    - 4.775 * square
                    + 3.4445 * torch.eye(len(x), dtype=x.dtype)
                ) @ x
            matrix.mul_(1 - group["lr"] * DECAY).sub_(x.float(), alpha=group["lr"])


def make_optimisers(network: Network) -> dict[str, torch.optim.Optimizer]:
    kinds = {kind: [] for kind in RATE_SHARES}
    for name, weights in network.named_parameters():
        kind = "hidden" if name.endswith(HIDDEN) else "pose" if "pose" in name else "plain"
        kinds[kind].append(weights)
    adam = partial(torch.optim.AdamW, betas=(MOMENTUM, 0.98), weight_decay=DECAY)
    return {kind: (Muon if kind == "hidden" else adam)(own) for kind, own in kinds.items()}


def load(path: Path) -> Network:
    network = Network()
    if path.exists():
        network.load_state_dict(torch.load(path), strict=False)
    return network


def save(network: Network, path: Path) -> None:
    torch.save(network.state_dict(), path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


@torch.no_grad()
def listen(network: Network, samples: np.ndarray) -> np.ndarray:
    """The (frames, classes) probabilities of a whole clip."""
    steps = len(samples) // STEP
    # The matrix library is slow to meet a new length, so lengths are rounded up.
    padded = torch.tensor(np.pad(samples, (0, (-(steps + LAG) % 32 + LAG) * STEP))[None])
    heard, _ = features(band_power(padded, mel_filters()), fine_power(padded), blank())
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(heard)[0]
    return logits[0, 2 * LAG : 2 * (LAG + steps)].softmax(-1).numpy()


class Loss:
    def __init__(self, poses: np.ndarray) -> None:
        self.labels = torch.tensor(SOFTNESS * likeness() + (1 - SOFTNESS) * np.eye(len(CLASSES)))
        self.labels = self.labels.float()
        self.rest = torch.tensor(resting())
        # Every channel counts by its own spread, so that small moves of the lips are not ignored.
        seen = np.array([SEEN.get(name, 1) for name in CHANNELS])
        self.channels = torch.tensor(seen / seen.sum() / (poses.var(axis=0, dtype=float) + 0.003))
        self.channels = self.channels.float()

    def parts(self, network: Network, heard: Tensor, classes: Tensor, poses: Tensor) -> Tensor:
        """One for each of `WEIGHTS`."""
        with torch.autocast("cpu", torch.bfloat16):
            recording, expected, live, pose, moving = network(heard)
        classes, poses = classes[:, : -2 * LAG], poses[:, :-LAG]
        recording, live = (logits[:, 2 * LAG :].log_softmax(-1) for logits in (recording, live))
        labels = self.labels[classes]
        shapes = (recording.exp() @ MEMBERS).clamp(1e-5, 1 - 1e-5)
        moves = ((poses - self.rest).abs().amax(-1) > STIRRING).float()
        own = [CHANNELS.index(name) for name in EXPECTED]
        parts = [
            -(labels * recording).sum(-1).mean(),
            *functional.binary_cross_entropy(shapes, MEMBERS[classes], reduction="none").mean(
                (0, 1)
            ),
            -(labels * live).sum(-1).mean(),
            misses(pose[:, LAG:], poses) @ self.channels,
            misses(expected[:, LAG:], poses[..., own]) @ self.channels[own],
            functional.binary_cross_entropy_with_logits(moving[:, LAG:], moves),
        ]
        return torch.stack(parts)


def misses(pose: Tensor, target: Tensor) -> Tensor:
    """Each channel's mean square error. They are clipped in use, so overshooting is free."""
    excused = ((target == 0) & (pose < 0)) | ((target == 1) & (pose > 1))
    return ((pose - target).square() * ~excused).mean((0, 1))


def train(path: Path, tapes: dict[str, Tape], others: dict[str, np.ndarray], plan: Plan) -> None:
    network = load(path).share_memory()
    steps = torch.zeros(1, dtype=torch.long).share_memory_()
    began = time.time()
    poses = np.vstack([tape.poses[::5] for tape in tapes.values()])
    print("{} principal components lose {:.1%}".format(*network.components.fit(poses)))
    loss, weights = Loss(poses), torch.tensor(list(WEIGHTS.values()))

    def work(number: int) -> None:
        examples = Examples(tapes, others, seed=int(began) + number)
        optimisers = make_optimisers(network)
        recent = []
        while (progress := (time.time() - began) / plan.seconds) < 1:
            batch = examples.batch(BATCH)
            seen = int(steps)
            network.zero_grad()
            parts = loss.parts(network, *batch)
            (parts @ weights).backward()
            if int(steps) - seen > STALEST or not parts.isfinite().all():
                continue
            rate = PEAK_RATE * np.interp(progress, [0, 1], plan.rates)
            rate *= min((seen + 1) / WARM_UP_STEPS, 1)
            for kind, optimiser in optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * RATE_SHARES[kind]
                optimiser.step()
            steps.add_(1)
            recent.append(parts.detach().numpy())
            if len(recent) % REPORT_STEPS == 0:
                mean = np.mean(recent[-REPORT_STEPS:], axis=0).round(3)
                print(f"{progress:.0%}: step {int(steps)}, losses {mean}", flush=True)
                if number == 0:
                    save(network, path)
        print(f"worker {number}: {time.process_time() / 60:.1f} minutes of CPU", flush=True)

    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=work, args=(number,)) for number in range(plan.workers)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    save(network, path)
    print(f"{int(steps)} steps, {int(steps) * BATCH * LENGTH / RATE / 3600:.1f} hours of sound")

"""The network: a causal trunk, and one head for streams and one for recordings.

It moves in steps of 20 ms. Tensors are (..., steps, width).
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mimika.motion import channels
from mimika.motion.delivery import ROUNDING
from mimika.speech.classes import CLASSES

from .ear import FEATURES

WIDTH = 192
TRUNK_GAPS = (1, 2, 1, 4, 8)
RECORDING_GAPS = (1, 2, 4, 8, 16, 1)
HIDDEN = ("gather.weight", "mix.weight")  # the names of the blocks' matrices
LAG = 3  # step k ends 80 ms after the start of step k - 3, which is the one that it speaks of

FACE = (
    channels.JAW,
    *channels.LIPS,
    *channels.LIP_CONTACTS,
    *channels.TONGUE_BODY,
    *channels.TONGUE_TIP,
    channels.VELUM,
    "cheekPuff",
)
CHANNELS = (*FACE, *channels.CUES)
EXPECTED = (channels.JAW, *ROUNDING)  # what the head for recordings also gives
MOST_LOST = 0.03  # of the variance of the face's motion


class Block(nn.Module):
    """A residual convolution over three steps, `gap` apart."""

    def __init__(self, gap: int, *, causal: bool = True) -> None:
        super().__init__()
        self.gap, self.ahead = gap, 0 if causal else gap
        self.norm = nn.LayerNorm(WIDTH)
        self.gather = nn.Linear(3 * WIDTH, WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.mix.bias)

    def forward(self, x: Tensor) -> Tensor:
        padding = (0, 0, 2 * self.gap - self.ahead, self.ahead)
        return x + self.convolve(functional.pad(self.norm(x), padding))

    def convolve(self, x: Tensor) -> Tensor:
        gap = self.gap
        taps = [x[..., : -2 * gap, :], x[..., gap:-gap, :], x[..., 2 * gap :, :]]
        return self.mix(self.gather(torch.cat(taps, -1)).relu())


class Components(nn.Module):
    """The principal components of the face's motion. The cues pass by them untouched."""

    def __init__(self) -> None:
        super().__init__()
        self.centre = nn.Buffer(torch.zeros(len(CHANNELS)))
        self.analysis = nn.Buffer(torch.eye(len(CHANNELS)))  # dropped components are all zero
        self.synthesis = nn.Buffer(torch.eye(len(CHANNELS)))

    def fit(self, poses: np.ndarray) -> tuple[int, float]:
        """Keep the fewest that lose at most `MOST_LOST`. Returns how many, and the share lost.

        They are found with each channel scaled to one spread, or the tongue's large moves would
        crowd out the lips' small ones. The loss is the worse of the scaled and the plain.
        """
        face = poses[:, : len(FACE)].astype(float)
        spread = face.std(axis=0) + 1e-3
        variances, axes = np.linalg.eigh(np.cov((face / spread).T))  # the least first
        plain = variances * np.square(axes * spread[:, None]).sum(axis=0)
        lost = np.maximum(variances.cumsum() / variances.sum(), plain.cumsum() / plain.sum())
        dropped = np.count_nonzero(lost <= MOST_LOST)
        axes[:, :dropped] = 0
        own = slice(len(FACE))
        self.centre[own] = torch.tensor(face.mean(axis=0))
        self.analysis[own, own] = torch.tensor(axes / spread[:, None])
        self.synthesis[own, own] = torch.tensor(axes.T * spread)
        return len(FACE) - dropped, lost[dropped - 1]

    def forward(self, pose: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return (pose - self.centre) @ self.analysis @ self.synthesis + self.centre


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(FEATURES, WIDTH)
        self.trunk = nn.Sequential(*map(Block, TRUNK_GAPS))
        self.recording = nn.Sequential(*(Block(gap, causal=False) for gap in RECORDING_GAPS))
        self.recording_norm = nn.LayerNorm(WIDTH)
        self.classes = nn.Linear(WIDTH, 2 * len(CLASSES))
        self.expected_pose = nn.Linear(WIDTH, len(EXPECTED))
        self.live = Block(1)
        self.live_norm = nn.LayerNorm(WIDTH)
        self.live_classes = nn.Linear(WIDTH, 2 * len(CLASSES))  # only a help in training
        self.pose = nn.Linear(WIDTH, len(CHANNELS))
        self.components = Components()
        self.moving = nn.Linear(WIDTH, 1)  # the logit that the face is not at rest
        for head in (self.pose, self.expected_pose):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def forward(self, heard: Tensor) -> tuple[Tensor, ...]:
        """Each head's (batch, frames, classes) logits and pose, and `moving`, `LAG` steps late."""
        trunk = self.trunk(self.entry(heard).float())
        recording = self.recording_norm(self.recording(trunk))
        live = self.live_norm(self.live(trunk))
        by_frame = (len(heard), -1, len(CLASSES))
        return (
            self.classes(recording).float().reshape(by_frame),
            self.expected_pose(recording).float(),
            self.live_classes(live).float().reshape(by_frame),
            self.components(self.pose(live).float()),
            self.moving(live).float()[..., 0],
        )

"""The network: audio features, a causal trunk, and one head for streams and one for recordings.

It moves in steps of 20 ms. Tensors are (..., steps, width).
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mimika.motion import channels
from mimika.motion.delivery import ROUNDING
from mimika.speech.classes import CLASSES

from .corpora import RATE, STEP

HOP = STEP // 2  # two spectra a step, and two frames of classes
WINDOW = 2 * HOP
BANDS = 40
LOWEST_HZ, HIGHEST_HZ = 60, 7600
BRIGHT_HZ = (1500, 4000)  # the high formants
LEVEL_STEPS = 200  # loudness counts against the loudest moment of the last four seconds
FLOOR = 1e-7  # of that moment's power; anything fainter is silence
FAINTEST = 1e-9  # the power of a sound at about -130 dB of full scale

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


@cache
def mel_filters(stretch: float = 1.0) -> Tensor:
    """(bins, BANDS) triangles. `stretch` moves them as a shorter vocal tract moves formants."""
    edges = stretch * (np.geomspace(LOWEST_HZ + 700, HIGHEST_HZ + 700, BANDS + 2) - 700)
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return torch.tensor(np.transpose(triangles), dtype=torch.float32)


def brightness(power: Tensor) -> Tensor:
    """The (..., steps) amplitude of the high formants, for (..., steps, 2 * BANDS) power."""
    centres = mel_filters().argmax(dim=0) * RATE / WINDOW
    bright = (BRIGHT_HZ[0] <= centres) & (centres <= BRIGHT_HZ[1])
    return (power @ torch.tensor(2 * bright.tolist(), dtype=torch.float32)).sqrt()


def taper() -> Tensor:
    return torch.hann_window(WINDOW)


def features(power: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor]:
    """What the network hears, which no change of gain alters.

    `power` is (..., steps, 2 * BANDS), and `earlier` the (..., LEVEL_STEPS) total power of the
    steps before. Returns (..., steps, 2 * BANDS + 1) features, and the next `earlier`.
    """
    totals = torch.cat([earlier, power.sum(-1)], -1)
    loudest = functional.max_pool1d(totals[..., None, :], LEVEL_STEPS, 1).transpose(-1, -2)
    before, level = (part.clamp(min=FAINTEST) for part in (loudest[:, :-1], loudest[:, 1:]))
    spectrum = torch.log(power / level + FLOOR) / 4 + 2.5  # brought to about -1.5 to 2.5
    return torch.cat([spectrum, 1 - before / level], -1), totals[..., -LEVEL_STEPS:]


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
        self.entry = nn.Linear(2 * BANDS + 1, WIDTH)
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


def band_power(samples: Tensor, filters: Tensor) -> Tensor:
    """(batch, samples) to (batch, steps, 2 * BANDS). A step's last window ends with the step."""
    windows = functional.pad(samples, (WINDOW - HOP, 0)).unfold(-1, WINDOW, HOP)
    spectra = torch.fft.rfft(windows * taper())
    power = (spectra.real.square() + spectra.imag.square()) @ filters
    return power.reshape(len(samples), -1, 2 * BANDS)

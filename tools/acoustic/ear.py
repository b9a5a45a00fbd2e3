"""What the network hears of a sound: its spectrum, its pitch, and the seconds before.

No change of gain alters any of it. Tensors are (batch, steps, width).
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .corpora import RATE, STEP

HOP = STEP // 2  # two spectra a step, and two frames of classes
BANDS = 40
LOWEST_HZ, HIGHEST_HZ = 60, 7600
BRIGHT_HZ = (1500, 4000)  # the high formants
FLOOR = 1e-7  # of the loudest moment's power; anything fainter is silence
FAINTEST = 1e-9  # the power of a sound at about -130 dB of full scale

# A window of two steps parts a voice's harmonics, which tell it from the voices behind it.
FINE_BINS = slice(3, 88)
FINE_HZ = np.fft.rfftfreq(2 * STEP, 1 / RATE)[FINE_BINS]
PITCHES_HZ = np.geomspace(70, 450, 112)
HARMONIC_BANDS, REGISTERS = 8, 10
SHARPNESS = 40  # how far the best pitch outweighs the next

MEMORY_STEPS = 200  # four seconds
COARSE_BANDS, LULL_STEPS = 10, 8  # the background is the quietest lull in each of these bands
UNHEARD = 1e30  # louder than any sound: a lull that holds no sound at all does not count
TRACES = COARSE_BANDS + REGISTERS
FEATURES = 2 * BANDS + 1 + HARMONIC_BANDS + 1 + REGISTERS + COARSE_BANDS + REGISTERS + 1


def triangles(places: np.ndarray, edges: np.ndarray) -> Tensor:
    """(places, edges - 2) weights, each rising from one edge to the next and falling again."""
    rows = [np.interp(places, edges[i : i + 3], [0, 1, 0]) for i in range(len(edges) - 2)]
    return torch.tensor(np.transpose(rows), dtype=torch.float32)


def mel_edges(lowest: float, highest: float, bands: int) -> np.ndarray:
    return np.geomspace(lowest + 700, highest + 700, bands + 2) - 700


@cache
def mel_filters(stretch: float = 1.0) -> Tensor:
    """(bins, BANDS) triangles. `stretch` moves them as a shorter vocal tract moves formants."""
    edges = stretch * mel_edges(LOWEST_HZ, HIGHEST_HZ, BANDS)
    return triangles(np.fft.rfftfreq(2 * HOP, 1 / RATE), edges)


_orders = FINE_HZ[:, None] / PITCHES_HZ
COMBS = torch.tensor(np.cos(2 * np.pi * _orders) * (_orders > 0.6), dtype=torch.float32)
TRUST = torch.tensor(1 / (1 + (FINE_HZ[:, None] / 1200) ** 2), dtype=torch.float32)
HARMONIC_FILTERS = triangles(FINE_HZ, mel_edges(FINE_HZ[0], FINE_HZ[-1], HARMONIC_BANDS))
REGISTER_FILTERS = triangles(
    np.linspace(0, REGISTERS - 1, len(PITCHES_HZ)), np.arange(-1, REGISTERS + 1)
)
COARSE_FILTERS = torch.eye(COARSE_BANDS).repeat_interleave(BANDS // COARSE_BANDS, 0).repeat(2, 1)


def taper(hop: int) -> Tensor:
    """A Hann window, two hops long, whose halves mirror each other."""
    return torch.sin((torch.arange(2 * hop) + 0.5) * np.pi / (2 * hop)).square()


def power_spectra(samples: Tensor, hop: int) -> Tensor:
    """Of windows two hops long. The first ends one hop into the (batch, samples)."""
    windows = functional.pad(samples, (hop, 0)).unfold(-1, 2 * hop, hop)
    spectra = torch.fft.rfft(windows * taper(hop))
    return spectra.real.square() + spectra.imag.square()


def band_power(samples: Tensor, filters: Tensor) -> Tensor:
    """(batch, samples) to (batch, steps, 2 * BANDS). A step's last window ends with the step."""
    return (power_spectra(samples, HOP) @ filters).reshape(len(samples), -1, 2 * BANDS)


def fine_power(samples: Tensor) -> Tensor:
    """(batch, samples) to (batch, steps, FINE_HZ)."""
    return power_spectra(samples, STEP)[..., FINE_BINS]


def brightness(power: Tensor) -> Tensor:
    """The (batch, steps) amplitude of the high formants, for `band_power`."""
    centres = mel_filters().argmax(dim=0) * RATE / (2 * HOP)
    bright = (BRIGHT_HZ[0] <= centres) & (centres <= BRIGHT_HZ[1])
    return (power @ torch.tensor(2 * bright.tolist(), dtype=torch.float32)).sqrt()


def periodicity(fine: Tensor) -> tuple[Tensor, Tensor]:
    """How well each band fits the strongest pitch, and all of them do; and that pitch's register.

    Each pitch is tried with a comb that adds its harmonics and takes away what lies between.
    """
    flattened = (fine + FAINTEST**2) ** 0.3
    flattened = flattened / (flattened @ TRUST)
    fits = flattened @ (COMBS * TRUST)
    pitch = (fits * SHARPNESS).softmax(-1)
    combed = (flattened * (pitch @ COMBS.T)) @ (4 * HARMONIC_FILTERS)
    bands = combed / (flattened @ HARMONIC_FILTERS + 1e-3)
    best = 6 * fits.amax(-1, keepdim=True)
    return torch.cat([bands, best], -1), pitch @ (2 * REGISTER_FILTERS)


def blank(batch: int = 1) -> Tensor:
    """The memory at the start of a sound."""
    return torch.zeros(batch, TRACES, MEMORY_STEPS)


def features(power: Tensor, fine: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
    """The (batch, steps, FEATURES) for `band_power` and `fine_power`, and the next memory.

    The memory gives three things: the loudest moment, against which all levels count; the level
    of the background; and the register of the loudest voice.
    """
    harmony, register = periodicity(fine)
    traces = torch.cat([power @ COARSE_FILTERS, register * power.sum(-1, keepdim=True)], -1)
    traces = torch.cat([memory, traces.transpose(1, 2)], -1)
    coarse, registers = traces.split([COARSE_BANDS, REGISTERS], 1)

    loudest = functional.max_pool1d(coarse.sum(1, keepdim=True), MEMORY_STEPS, 1)
    loudest = loudest.transpose(1, 2).clamp(min=FAINTEST)
    before, level = loudest[:, :-1], loudest[:, 1:]

    lulls = functional.avg_pool1d(torch.where(coarse > 0, -coarse, -UNHEARD), LULL_STEPS, 1)
    background = -functional.max_pool1d(lulls, MEMORY_STEPS + 2 - LULL_STEPS, 1).transpose(1, 2)
    usual = functional.avg_pool1d(registers, MEMORY_STEPS + 1, 1).transpose(1, 2)
    usual = usual / (usual.sum(-1, keepdim=True) / 2 + FAINTEST**2)

    levels = (torch.cat([power, background], -1) / level).clamp(max=1)
    heard = [
        torch.log(levels + FLOOR) / 4 + 2.5,  # brought to about -1.5 to 2.5
        (1 - before / level).clamp(min=-1),
        harmony,
        register,
        usual,
        (usual * register).sum(-1, keepdim=True),
    ]
    return torch.cat(heard, -1), traces[..., -MEMORY_STEPS:]

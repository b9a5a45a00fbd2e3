"""FAPs as Mimika's own channels, for the formats and the heads that cannot play them."""

from functools import cache

import numpy as np

from mimika.arrays import Floats
from mimika.face.arkit import sided
from mimika.face.head import HEADS, load_head
from mimika.face.mpeg4 import TRANSLATIONS, measure_faps, measure_units
from mimika.face.retarget import BLOCK, solve_bounded
from mimika.motion.channels import JAW, LIPS
from mimika.motion.curves import Motion
from mimika.motion.faps import FAP_COUNT, apart_from_faps, faps_in, has_faps

REGIONS = (
    (
        (*range(3, 19), *range(39, 43), *range(51, 65)),
        (
            *(JAW, *LIPS, "lips_close", "lip_bite", "jawForward", "cheekPuff", "mouthShrugLower"),
            *sided("jaw", "mouthSmile", "mouthFrown", "mouthUpperUp", "cheekSquint"),
        ),
    ),
    ((44, 45, 46), ("tongue_ridge", "tongue_teeth", "tongue_velum")),
    ((23, 24, 25, 26), sided("eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeLookDown")),
    ((19, 20, 21, 22), sided("eyeBlink", "eyeWide", "eyeSquint")),
    (tuple(range(31, 39)), ("browInnerUp", *sided("browOuterUp", "browDown"))),
)
"""FAPs, and the channels that are fitted to them. Each region fits what those before have left."""
AJAR = 0.3
"""The jaw's opening at which the contacts and the tongue are measured."""
EFFORT = 0.5
"""Millimetres of error that are worth a whole channel: rivals then do not pull in vain."""
GAZE_STEP = 1.5e-4
"""Millimetres that a pupil moves in one unit of angle."""
_AS_GOOD_AS_SHUT = 100
"""In MNS. Lips that are no further apart need no closing, and lips at rest make no contact."""
_NEARLY = 0.99
"""A whole contact is only where the motion has marked one."""


def lip_gap(faps: Floats) -> Floats:
    """How far the middles of the lips have parted, in MNS."""
    gap: Floats = -faps[..., 4 - 1] - faps[..., 5 - 1]
    return gap


def without_faps(motion: Motion) -> Motion:
    """The motion, with the channels that look most like its FAPs in their place."""
    if not has_faps(motion):
        return motion
    wanted, scales = faps_in(motion), _millimetres()
    left = wanted.astype(float)
    fitted: dict[str, Floats] = {}
    for numbers, channels in REGIONS:
        columns = np.subtract(numbers, 1)
        steps = _steps(channels)
        seen = steps[:, columns] * scales[columns]
        gram = seen @ seen.T + EFFORT**2 * np.eye(len(channels))
        pulls = (left[:, columns] * scales[columns]) @ seen.T
        blocks = np.array_split(pulls, len(pulls) // BLOCK + 1)
        amounts = np.vstack([solve_bounded(gram, b, 0 * b, np.ones(b.shape)) for b in blocks])
        left -= amounts @ steps
        fitted |= dict(zip(channels, amounts.T, strict=True))

    # `lips_close` is a share of the opening, so it is found last, on the posed head.
    del fitted["lips_close"]
    own = apart_from_faps(motion)
    unclosed = Motion(motion.fps, (), own.values[:, :0]).plus(fitted)
    opening = lip_gap(measure_faps(load_head(HEADS[0]), unclosed))
    close = np.clip((opening - lip_gap(wanted)) / np.maximum(opening, _AS_GOOD_AS_SHUT), 0, _NEARLY)
    fitted["lips_close"] = close * (1 - own["lips_close"])
    return own.plus(fitted)


@cache
def _steps(channels: tuple[str, ...]) -> Floats:
    """(channels, 68): the FAPs that each channel adds."""
    bases = [
        {JAW: AJAR} if name.startswith(("tongue", "lip_", "lips_c")) else {} for name in channels
    ]
    # The jaw turns, so its step is taken from the middle of its swing.
    sizes = np.array([0.5 if name == JAW else 1 for name in channels])
    faces = [base | {n: size} for base, n, size in zip(bases, channels, sizes, strict=True)]
    ends, starts = np.split(measure_faps(load_head(HEADS[0]), Motion.still(*faces, *bases)), 2)
    steps: Floats = (ends - starts) / sizes[:, None]
    return steps


def _millimetres() -> Floats:
    """(68,): one step of each FAP on the default head."""
    units = measure_units(load_head(HEADS[0]))
    numbers = range(1, FAP_COUNT + 1)
    return np.array(
        [units[TRANSLATIONS[n][2]] if n in TRANSLATIONS else GAZE_STEP for n in numbers]
    )

"""Fit the targets and times of articulation to a real speaker's lips.

    python tools/fit_articulation.py ../shared/lipreading

The folder holds tracked lips from the GRID corpus, and the `judge.py` that reads them. Only the
`train` split is fitted. Run this again whenever the head's lips or jaw change.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import zscore

from mimika.face.head import HEADS, load_head
from mimika.face.mpeg4 import measure_faps
from mimika.formats import textgrid
from mimika.motion.articulation import perform
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS
from mimika.motion.curves import Motion
from mimika.motion.score import Score
from mimika.motion.tuning import EXPECTED, FITTED_FILE, FITTED_VERSION, POSTURES, adjusted
from mimika.speech.timeline import Speech

SEEN_GROUPS = ("jaw", "parting", "rounding")
CLIP_SPACING = 5.0  # seconds from one clip's start to the next, when they are laid end to end

# This share of one frame's error is still there in the next. Taking it out (generalised least
# squares) fits the movements, which a reader follows, and not the slow drift of the tracker.
PERSISTENCE = 0.4

# One speaker has habits of his own, so a number pays to leave what phonetics expects: moving it by
# its leeway must gain `PRICE` in correlation.
PRICE = 3e-5
FARTHEST = 4.0  # leeways
JAW_LEEWAY = 0.04
LIP_LEEWAY = 0.1
STRENGTH_LEEWAY = 0.4  # of the logarithm
TIME_LEEWAY = 0.2  # of the logarithm
LEAD_LEEWAY = 0.008  # seconds
SHARE_LEEWAY = 0.05

# What a reader needs, in any language, however little this speaker shows of it.
VOWEL_STRENGTH = (0.5, 4.0)  # no vowel is swallowed by its neighbours, or swallows them
LIMITS = {
    # The vowels keep their order of height, and only /i/ and /e/ look spread.
    "close_front": {JAW: (0.1, 0.24), "upper_lip_raise": (0, 0.75), "lower_lip_drop": (0, 0.75)},
    "mid_front": {JAW: (0.36, 0.46), "lips_spread": (0.3, 0.7), "upper_lip_raise": (0, 0.5),
                  "lower_lip_drop": (0, 0.5)},
    "open_front": {JAW: (0.54, 0.66), "lips_spread": (0, 0.35)},
    "open_back": {JAW: (0.58, 0.66), "jaw": (1.3, 4), "lips_spread": (0, 0.2)},
    # His English hardly rounds /u/ and /o/. Other languages do.
    "close_rounded": {JAW: (0.11, 0.18), "lips_round": (0.6, 0.8), "rounding": (0.7, 3)},
    "mid_rounded": {JAW: (0.28, 0.45), "lips_round": (0.45, 0.8), "rounding": (0.7, 3)},
    "open_rounded": {"lips_round": (0.3, 0.6)},
    "palatal": {JAW: (0.05, 0.12)},  # a glide is closer than its vowel
    # Nothing but a closure may look like one, and the lips' own sounds must not look like /w/.
    "labialised": {JAW: (0.08, 0.2), "lips_close": (0, 0.45), "rounding": (1, 4)},
    "rhotic": {"lips_close": (0, 0.45), JAW: (0.1, 0.3)},
    # Nor may they hold the jaw so firmly that the vowel between two of them cannot open.
    "bilabial": {"lips_close": (0, 0.6), "lips_round": (0, 0.25), "jaw": (0.5, 1.5)},
    "labiodental": {JAW: (0.08, 0.14), "lips_round": (0, 0.25), "jaw": (0.5, 1.5)},
    # He says /f/ for /θ/. The teeth and the tongue's tip must show.
    "dental": {JAW: (0.24, 0.34), "upper_lip_raise": (0.2, 1), "lower_lip_drop": (0.2, 1),
               "lips_round": (0, 0.2)},
    # Rounding must pass through the tongue's sounds.
    "lateral": {JAW: (0.35, 0.45), "jaw": (0.8, 3), "rounding": (0.05, 0.2)},
    "alveolar": {JAW: (0.15, 0.3), "rounding": (0.05, 0.5)},
    "back": {"rounding": (0.05, 0.2)},
    "sibilant": {JAW: (0.02, 0.08), "lips_spread": (0.15, 1), "rounding": (0.1, 2)},
    "hushing": {JAW: (0.03, 0.1), "lips_pout": (0.8, 1), "rounding": (1.2, 4)},
    "gap": {JAW: (0.15, 0.25), "rounding": (0.1, 0.3)},
    # Rounding starts early, a closure lasts, and a last vowel is not cut short.
    "jaw": {"after": (0.02, 0.05)},
    "rounding": {"before": (0.055, 0.1), "lead": (0.005, 0.04)},
    "peak": {"release": (0.1, 0.3)},
    "closure": {"begin": (0, 0.15), "end": (0.58, 0.9)},
    "bite": {"begin": (0, 0.25), "end": (0.7, 0.9)},
    "rest": {"begin": (0.11, 0.3), "approach": (0.1, 0.34), "end": (0.1, 0.3)},
}  # fmt: skip


@dataclass(frozen=True)
class Parameter:
    row: str
    column: str
    leeway: float
    logarithmic: bool = False

    def value(self, moved):
        """The number, `moved` leeways from what phonetics expects."""
        expected, change = EXPECTED[self.row][self.column], moved * self.leeway
        return float(expected * np.exp(change) if self.logarithmic else expected + change)

    def bounds(self):
        """How many leeways it may move, down and up."""
        if self.column in SEEN_GROUPS and self.row.startswith(("close_", "mid_", "open_")):
            usual = VOWEL_STRENGTH
        else:
            usual = (1e-3, np.inf) if self.logarithmic else (0, 1)
        limits = np.array(LIMITS.get(self.row, {}).get(self.column, usual))
        expected = EXPECTED[self.row][self.column]
        change = np.log(limits / expected) if self.logarithmic else limits - expected
        return np.clip(change / self.leeway, -FARTHEST, FARTHEST)


def parameters() -> list[Parameter]:
    """What opening and width can tell. A target that phonetics puts at 0 stays there."""
    free = []
    for row in POSTURES:
        for column, expected in EXPECTED[row].items():
            if column in SEEN_GROUPS:
                free.append(Parameter(row, column, STRENGTH_LEEWAY, logarithmic=True))
            elif (expected and column != "lips_press") or column in LIMITS.get(row, {}):
                free.append(Parameter(row, column, JAW_LEEWAY if column == JAW else LIP_LEEWAY))
    for row in SEEN_GROUPS:
        free += [Parameter(row, column, TIME_LEEWAY, True) for column in ("before", "after")]
        free.append(Parameter(row, "lead", LEAD_LEEWAY))
    for row in ("closure", "bite"):
        free += [Parameter(row, column, TIME_LEEWAY, True) for column in ("approach", "release")]
        free += [Parameter(row, column, SHARE_LEEWAY) for column in ("begin", "end")]
    free.append(Parameter("peak", "release", TIME_LEEWAY, True))
    return free + [Parameter("rest", column, TIME_LEEWAY, True) for column in EXPECTED["rest"]]


def changes(free, moves):
    table = {}
    for parameter, moved in zip(free, moves, strict=True):
        table.setdefault(parameter.row, {})[parameter.column] = parameter.value(moved)
    return table


def read_phones(judge, clip):
    with tempfile.TemporaryDirectory() as scratch:
        path = judge.write_textgrid(clip.phones, Path(scratch, "clip.TextGrid"))
        return textgrid.read(path).phones


class Corpus:
    """Clips laid end to end as one speech, with their lips in the frames that are spoken."""

    def __init__(self, judge, clips):
        starts = CLIP_SPACING * np.arange(len(clips))
        phones = tuple(
            replace(phone, start=phone.start + start, end=phone.end + start)
            for clip, start in zip(clips, starts, strict=True)
            for phone in read_phones(judge, clip)
        )
        self.score = Score.of(Speech(phones, (), CLIP_SPACING * len(clips)))
        self.times = np.concatenate(
            [clip.times[clip.spoken] + start for clip, start in zip(clips, starts, strict=True)]
        )
        self.lengths = np.array([clip.spoken.sum() for clip in clips])
        self.lips = self.standardised(np.vstack([clip.lips[clip.spoken] for clip in clips]))

    def standardised(self, lips):
        """Shut lips are a true zero, but the tracked width drifts, and so is centred by clip."""
        opening, width = lips.T
        means = np.add.reduceat(width, np.cumsum(self.lengths) - self.lengths) / self.lengths
        return zscore(np.c_[opening, width - np.repeat(means, self.lengths)])

    def misfit(self, tuning):
        """(frames, 2) residuals, whose squares sum to 1 - r for the opening and for the width."""
        curves = perform(self.score, self.times, tuning, groups=SEEN_GROUPS)
        difference = self.standardised(terms(curves) @ response()) - self.lips
        return difference / np.sqrt(2 * len(self.lips))

    def surprises(self, tuning):
        """The misfit of each frame that the frame before does not foretell."""
        misfit = self.misfit(tuning)
        return (misfit[1:] - PERSISTENCE * misfit[:-1]) / np.sqrt(1 - PERSISTENCE**2)


def terms(curves):
    """The (frames, terms) products of channels of which a head's opening and width are sums."""
    apart, bite = 1 - curves["lips_close"], curves["lip_bite"]
    shapes = [np.ones_like(bite), curves[JAW] ** 2, *(curves[name] for name in (JAW, *LIPS))]
    return np.array([share * shape for share in (1, apart, apart * bite) for shape in shapes]).T


@cache
def response():
    """The weights of `terms` on the default head. Posing it at every step would take hours."""
    names = (JAW, *LIPS, *LIP_CONTACTS)
    poses = np.random.default_rng(0).uniform(-0.7, 1, (2000, len(names))).clip(0)
    poses[:, names.index(JAW)] *= 0.7
    poses[:, names.index("lip_bite")] *= 1 - poses[:, names.index("lips_close")]
    motion = Motion(1, names, poses.astype(np.float32))
    faps = np.c_[np.zeros(len(poses)), measure_faps(load_head(HEADS[0]), motion)]
    lips = np.c_[-faps[:, 4] - faps[:, 5], faps[:, 53] + faps[:, 54]]
    return np.linalg.lstsq(terms(motion), lips)[0]


def fit(corpus):
    free = parameters()

    def residuals(moves):
        return np.r_[corpus.surprises(adjusted(changes(free, moves))).ravel(), PRICE**0.5 * moves]

    def slopes(moves, step=0.02):
        here = residuals(moves)
        there = np.array([residuals(moves + step * way) for way in np.eye(len(free))])
        return (there - here).T / step

    bounds = np.array([parameter.bounds() for parameter in free]).T
    # A start at exactly 0 would give the solver a first trust region of no size.
    found = least_squares(residuals, np.clip(0.5, *bounds), slopes, bounds, ftol=1e-3)
    return {
        row: {column: round(value, 3) for column, value in columns.items()}
        for row, columns in changes(free, found.x).items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # leave the folder as it is
    judge = import_module("judge")
    clips = judge.load_clips(folder)
    train, unseen = (
        Corpus(judge, [clip for clip in clips if clip.split == split])
        for split in ("train", "same")
    )
    fitted = fit(train)
    rows = ",\n".join(f"  {json.dumps(row)}: {json.dumps(fitted[row])}" for row in fitted)
    FITTED_FILE.write_text(f'{{"version": {FITTED_VERSION}, "fitted": {{\n{rows}\n}}}}\n')
    for name, tuning in ("expected", EXPECTED), ("fitted", adjusted(fitted)):
        opening, width = 1 - (unseen.misfit(tuning) ** 2).sum(axis=0)
        print(f"{name}, on the `same` split: r of opening {opening:.3f}, of width {width:.3f}")


if __name__ == "__main__":
    main()

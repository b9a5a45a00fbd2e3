"""What a viewer sees of speech, measured on the posed head."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mimika.arrays import Floats
from mimika.face.head import load_head
from mimika.formats.options import DEFAULT_HEAD
from mimika.motion.articulation import articulate
from mimika.motion.channels import CUES
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample
from mimika.render.cues import SIGN_WIDTH, cue_levels, cue_opacities
from mimika.speech.synthesis import SILENCE_AFTER, SILENCE_BEFORE
from mimika.speech.timeline import Phone, Speech

FPS = 50
FACE = slice(None, -len(CUES))
"""The measures of a look that are not cues."""
CUE_SIZE = SIGN_WIDTH / 2
"""A cue counts as a change of this many millimetres: half its sign, as the eye is on the lips."""

_MARGIN = 0.1  # seconds either side of the phones, in which the lips take and leave their shape
_IN_THE_DARK = 12.0  # millimetres behind the upper teeth, from where a tongue is not made out
_SLIGHT, _GAIN = 2.0, 6.0  # millimetres, so that a size of 4 mm changes at its true rate
_POINTS = ("2.2", "2.3", "8.1", "8.2", "8.3", "8.4", "2.1", "9.10", "9.11", "6.1")
"""MPEG-4's points of the inner and outer lips, the corners, the chin, the teeth and the tongue."""


def looks_of(utterances: Sequence[Sequence[Phone]]) -> list[Floats]:
    """For the timed phones of each utterance, its (frames, measures) at `FPS`, in millimetres."""
    phones: list[Phone] = []
    spans, reached = [], 0
    for own in utterances:  # end to end, since one long motion costs less than many short ones
        shift = reached / FPS + SILENCE_BEFORE - own[0].start
        phones += [replace(p, start=p.start + shift, end=p.end + shift) for p in own]
        start, end = own[0].start + shift - _MARGIN, phones[-1].end + _MARGIN
        spans.append(slice(round(start * FPS), round(end * FPS)))
        reached = round((phones[-1].end + SILENCE_AFTER) * FPS)
    looks = from_the_front(resample(articulate(Speech(tuple(phones), (), reached / FPS)), FPS))
    return [looks[span] for span in spans]


def from_the_front(motion: Motion) -> Floats:
    """(frames, measures): the lips, the jaw, what shows between the lips, and then the cues."""
    head = load_head(DEFAULT_HEAD)
    posed = head.vertices(motion, np.array([head.points[name] for name in _POINTS]))
    x, y, z = posed.T
    upper_lip, lower_lip, top, bottom, _, _, chin, upper_teeth, lower_teeth, tongue = y
    _, _, _, _, left, right, *_ = x
    *_, teeth_depth, _, tongue_depth = z
    opening = np.maximum(upper_lip - lower_lip, 0)
    upper_shown = np.clip(upper_lip - upper_teeth, 0, opening)
    lower_shown = np.clip(lower_teeth - lower_lip, 0, opening - upper_shown)
    gap = opening - upper_shown - lower_shown
    lit = np.clip(1 - (teeth_depth - tongue_depth) / _IN_THE_DARK, 0, 1)
    tongue_shown = lit * np.clip(tongue - (lower_lip + lower_shown), 0, gap)
    tongue_out = np.maximum(tongue_depth - teeth_depth, 0)
    red = top - bottom - opening
    between = map(_as_noticed, (opening, gap, upper_shown, lower_shown, tongue_shown, tongue_out))
    cues = CUE_SIZE * cue_opacities(cue_levels(motion))
    return np.column_stack([left - right, red, chin, *between, cues])


def _as_noticed(size: Floats) -> Floats:
    """By Weber's law: lips that part by 3 mm change more than wide ones that open by 3 more."""
    noticed: Floats = _GAIN * np.log1p(size / _SLIGHT)
    return noticed


def in_section(motion: Motion) -> Floats:
    """(frames, points, 3): the outlines of the tongue and the soft palate."""
    head = load_head(DEFAULT_HEAD)
    outlines = [outline for tissue, outline in head.sections if tissue in ("tongue", "velum")]
    return head.vertices(motion, np.concatenate(outlines))

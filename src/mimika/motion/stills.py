"""One frame of a motion for each of its sounds."""

import math
from collections.abc import Sequence

import numpy as np

from mimika.motion.channels import CUES, HEAD_TURN
from mimika.motion.curves import Motion
from mimika.motion.visemes import face_of
from mimika.speech.timeline import Phone

KEY = "key"
"""A channel that moves nothing: 1 where a script has the key that best shows a sound."""
FIDGETS = ("eyeBlink", "eyeLook", *HEAD_TURN)
"""How the channels begin that a still is better without."""


def fullest_moments(motion: Motion, phones: Sequence[Phone]) -> Motion:
    """For each phone, the frame within it that is nearest to the face of that sound when held.

    The cues are those of the whole sound: a stop shows its burst along with its closure.
    """
    posed = [name for name in motion.channels if name not in CUES and not name.startswith(FIDGETS)]
    columns = [motion.channels.index(name) for name in posed]
    keys = motion[KEY]
    stills = []
    for phone in phones:
        face = face_of(phone.ipa)
        first = min(math.ceil(phone.start * motion.fps), len(motion) - 1)
        span = slice(first, max(math.ceil(phone.end * motion.fps), first + 1))
        frames = motion.values[span, columns]
        held = np.array([face.get(name, 0.0) for name in posed])
        # A contact that is made counts for most, then a script's own key, then any other likeness.
        missed = ((held == 1) & ~np.isclose(frames, 1)).sum(axis=1)
        best = np.lexsort((((frames - held) ** 2).sum(axis=1), -keys[span], missed))[0]
        cues = {cue: face.get(cue, 0.0) for cue in CUES}
        cues["cue_burst"] = float(motion["cue_burst"][span].max() == 1)
        stills.append(dict(zip(posed, frames[best].tolist(), strict=True)) | cues)
    return Motion.still(*stills)

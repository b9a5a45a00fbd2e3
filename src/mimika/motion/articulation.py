"""Timed phones to the curves of jaw, lips, tongue and velum."""

import math

import numpy as np

from mimika.arrays import Floats, smoothstep
from mimika.motion.channels import JAW, LIPS
from mimika.motion.clarity import DEFAULT_CLARITY, haste, parse_clarity, sluggishness, vigour
from mimika.motion.contacts import (
    MASTER_RATE,
    Curves,
    Rule,
    held_spans,
    hold_contacts,
    lip_rule,
    tongue_rule,
)
from mimika.motion.curves import Motion
from mimika.motion.dominance import blend
from mimika.motion.score import Score
from mimika.motion.targets import GROUPS, target
from mimika.motion.tuning import EXPECTED, Tuning, fitted
from mimika.speech.phonetics import Features
from mimika.speech.timeline import Speech

_STRESSED = (JAW, "lips_round", "lips_pout")  # what stress enlarges, where care would
_STRESS_CARE = 0.6  # how far it goes from running speech to the careful posture
_BURST = (0.005, 0.070)  # seconds to rise and to fall: longer than the sound, to be seen
_PUFF = (0.070, 0.050)  # the cheeks fill while the lips are shut, and empty as they part
_PUFF_SIZE = 0.12


def articulate(speech: Speech, *, clarity: float = DEFAULT_CLARITY) -> Motion:
    """The speech channels and the cues, at `MASTER_RATE` frames a second.

    `clarity` runs from 0, casual, to 1, an interpreter's exaggeration. Contacts are made in full
    at every clarity. Use `resample` to reach an output's rate without losing any.
    """
    clarity = parse_clarity(clarity)
    score = Score.of(speech)
    end = max(speech.duration, speech.phones[-1].end if speech.phones else 0)
    times = np.arange(max(math.ceil(end * MASTER_RATE), 1)) / MASTER_RATE
    curves = perform(score, times, fitted(), clarity=clarity)
    curves |= _releases(score, times, fitted(), clarity)
    return Motion(MASTER_RATE, tuple(curves), np.array(list(curves.values()), np.float32).T)


def perform(
    score: Score,
    times: Floats,
    tuning: Tuning,
    *,
    clarity: float = DEFAULT_CLARITY,
    groups: tuple[str, ...] = tuple(GROUPS),
) -> Curves:
    """Blend the segments' targets at `times` seconds, and then hold their contacts."""
    running, careful = (
        [target(kind, table) for kind in score.kinds] for table in (tuning, EXPECTED)
    )
    stressed = np.array([bool(kind.stressed) for kind in score.kinds])

    def aim(name: str) -> Floats:
        usual, full = (np.array([pose.get(name, 0.0) for pose in t]) for t in (running, careful))
        if name in _STRESSED:
            usual += _STRESS_CARE * stressed * np.maximum(full - usual, 0)
        size = vigour(clarity) if name in (JAW, *LIPS) else 1
        aimed: Floats = size * (full + haste(clarity) * (usual - full))[score.index]
        return aimed

    curves: Curves = {"lip_bite": np.zeros(len(times), np.float32)}
    for group in groups:
        channels, timing = GROUPS[group], tuning[group]
        blended = blend(
            score.edges,
            np.minimum([aim(name) for name in channels], 1),
            aim(group),
            times + timing["lead"],
            before=timing["before"] * sluggishness(clarity),
            after=timing["after"] * sluggishness(clarity),
        )
        curves |= zip(channels, blended, strict=True)
    hold_contacts(curves, score, times, tuning)
    return curves


def _releases(score: Score, times: Floats, tuning: Tuning, clarity: float) -> Curves:
    """The burst of each stop, and the cheeks that fill before the burst of /p/ and /b/."""
    rules = [_rule(sound) if sound else None for sound, _ in score.kinds]
    _, released = held_spans(score, rules, tuning)
    stops = score.where(lambda s: s.manner in ("stop", "affricate") and _rule(s))
    puffs = _pulses(times, released[stops & score.where(lambda s: s.place == "bilabial")], *_PUFF)
    return {
        "cue_burst": _pulses(times, released[stops], *_BURST),
        "cheekPuff": _PUFF_SIZE * vigour(clarity) * puffs,
    }


def _rule(sound: Features) -> Rule | None:
    return lip_rule(sound) or tongue_rule(sound)


def _pulses(times: Floats, peaks: Floats, rise: float, fall: float) -> Floats:
    """A curve that climbs to 1 at each of the sorted `peaks`, and is 0 away from them."""
    peaks = np.r_[-np.inf, np.round(peaks * MASTER_RATE) / MASTER_RATE, np.inf]
    after = np.searchsorted(peaks, times)
    rising = smoothstep(rise, 0, peaks[after] - times)
    pulses: Floats = np.maximum(rising, smoothstep(fall, 0, times - peaks[after - 1]))
    return pulses

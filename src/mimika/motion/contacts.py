"""Rules that no average may soften: the contacts, the least rounding, the mouth at rest.

A rule keeps some channels within bounds while it is held, and eases in and out around that.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats, Integers, Mask, smoothstep
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS, TONGUE_BODY, TONGUE_TIP, VELUM
from mimika.motion.score import Score
from mimika.motion.targets import posture, tongue
from mimika.motion.tuning import Tuning
from mimika.speech.phonetics import Features

Bounds = dict[str, tuple[float, float]]
Curves = dict[str, Floats]

MASTER_RATE = 200.0
"""Frames a second of articulated motion: smooth still at a quarter of the speed."""
_NONE, _FULL = (0.0, 0.0), (1.0, 1.0)


class Rule(NamedTuple):
    times: str
    """The row of the tuning that says when it holds."""
    bounds: Bounds


_CLOSURE = Rule(
    "closure",
    {
        "lips_close": _FULL,
        "lip_bite": _NONE,
        "lips_press": (0.7, 1.0),  # which tells it from the mouth at rest
        JAW: (0.0, 0.22),
    },
)
_BITE = Rule(
    "bite",
    {
        "lip_bite": _FULL,
        "lips_close": _NONE,
        "lips_press": _NONE,
        JAW: (0.08, 0.14),  # room for the lip between the teeth
        "upper_lip_raise": (0.45, 1.0),  # the bite must be seen
        "lips_round": (0.0, 0.25),  # a lip that is pushed forward cannot reach the teeth
        "lips_pout": (0.0, 0.25),
    },
)
_PARTED = {"lips_close": (0.0, 0.1), "lips_press": (0.0, 0.1)}
_LEAST_JAW = (0.3, 0.2)  # of an unrounded vowel that is open, and of one that is close
# /i/ and /ɪ/ bare the teeth, and throw off the rounding of their neighbours.
_SPREAD = {"upper_lip_raise": (0.35, 1.0), "lower_lip_drop": (0.35, 1.0), "lips_round": (0.0, 0.2)}
_FRONT, _CLOSE = 0.4, 0.6  # the most backness and the least height of those two
_REST = Rule(
    "rest",
    dict.fromkeys((JAW, *LIPS, *LIP_CONTACTS, *TONGUE_BODY, *TONGUE_TIP), _NONE) | {VELUM: _FULL},
)
_BETWEEN_TEETH = {JAW: (0.26, 0.36), "lips_close": _NONE}  # room for the tip of /θ/ to show
_HISSING = (0.0, 0.14)  # the jaw that keeps the teeth in the jet of /s/ and /ʃ/
_LEAST_ROUND = (0.4, 0.5)  # the rounding of an open vowel and of a close one
_LEAST_GLIDE = 0.6  # of /w/
_LEAST_POUT = 0.65  # of /ʃ/
_UNSPREAD = (0.0, 0.2)  # spreading would undo the rounding
_LATE_END = 0.85  # a nasal has no release, and aspiration is a segment of its own


def lip_rule(sound: Features) -> Rule | None:
    """Shut for /p b m/, on the teeth for /f v/, and apart in the middle of a vowel."""
    if sound.is_vowel:
        bounds = dict(_PARTED)
        if not sound.rounding:
            bounds[JAW] = (float(np.interp(sound.height, (0, 1), _LEAST_JAW)), 1.0)
            if sound.backness < _FRONT and sound.height > _CLOSE:
                bounds |= _SPREAD
        return Rule("vowel", bounds)
    if sound.place == "labiodental":
        return _BITE
    shuts = sound.place == "bilabial" and sound.manner in ("stop", "nasal", "trill")
    return _CLOSURE if shuts else None


def rounding_rule(sound: Features) -> Rule | None:
    """Rounding is all that tells /u/ from /i/ and /ʃ/ from /s/, so some of it is always reached."""
    if sound.rounding == 1:
        least = np.interp(sound.height, (0, 1), _LEAST_ROUND) if sound.is_vowel else _LEAST_GLIDE
        return Rule("peak", {"lips_round": (float(least), 1.0), "lips_spread": _UNSPREAD})
    if sound.place and posture(sound) == "hushing":
        return Rule("peak", {"lips_pout": (_LEAST_POUT, 1.0), "lips_spread": _UNSPREAD})
    return None


def tongue_rule(sound: Features) -> Rule | None:
    """The part of the tongue that makes a sound reaches its posture, however short the sound."""
    shape = tongue(sound)
    fixed: tuple[str, ...]
    if sound.is_vowel or shape.get("tongue_palate") == 1:
        fixed = TONGUE_BODY + TONGUE_TIP  # the tip rests behind the lower teeth
    elif any(name in shape for name in TONGUE_TIP):
        fixed = TONGUE_TIP
    elif "tongue_palate" in shape or "tongue_velum" in shape:
        fixed = TONGUE_BODY
    else:
        return None
    bounds = {name: (shape.get(name, 0.0),) * 2 for name in fixed}
    if sound.is_vowel:
        return Rule("vowel", bounds)
    if "tongue_teeth" in shape:
        bounds |= _BETWEEN_TEETH
    elif "tongue_groove" in shape or "tongue_blade" in shape:
        bounds[JAW] = _HISSING
    return Rule("touch", bounds)


def velum_rule(sound: Features) -> Rule | None:
    """Pressure cannot build behind a stop or a hiss unless the velum is shut."""
    if sound.manner in ("stop", "affricate", "fricative", "nasal"):
        return Rule("touch", {VELUM: _FULL if sound.nasal else _NONE})
    return None


def hold_contacts(curves: Curves, score: Score, times: Floats, tuning: Tuning) -> None:
    """Bring `curves`, sampled at `times`, under every rule. A later rule outranks an earlier."""
    vowels = score.where(lambda sound: sound.is_vowel)

    def hold(rule_for: Callable[[Features], Rule | None]) -> None:
        rules = [rule_for(sound) if sound else None for sound, _ in score.kinds]
        spans = held_spans(score, rules, tuning)
        _bound(curves, rules, _pulls(score, rules, spans, vowels, times, tuning))

    hold(rounding_rule)
    _hold_rest(curves, score, times, tuning)
    hold(velum_rule)
    hold(tongue_rule)
    hold(lip_rule)


def _hold_rest(curves: Curves, score: Score, times: Floats, tuning: Tuning) -> None:
    rules = [None if sound else _REST for sound, _ in score.kinds]
    starts, ends = score.spans(0, 1)
    first, last = starts + tuning["rest"]["begin"], ends - tuning["rest"]["end"]
    # A clip starts at rest, if that leaves time to open.
    last[0] = max(last[0], min(ends[0] - tuning["rest"]["release"], 0))
    on_show = score.where(lambda sound: sound.manner not in ("stop", "nasal"))
    _bound(curves, rules, _pulls(score, rules, (first, last), on_show, times, tuning))


def held_spans(score: Score, rules: list[Rule | None], tuning: Tuning) -> tuple[Floats, Floats]:
    """When each segment's contact begins and ends, given the rule of each kind of segment."""
    begin, end = (_timing(rules, tuning, name)[score.index] for name in ("begin", "end"))
    end[score.where(lambda sound: sound.manner == "nasal" or sound.aspirated)] = _LATE_END
    # The same contact twice running, as in /mp/ or /nt/, is one contact.
    same = np.array([rules.index(rule) for rule in rules])[score.index]
    joined = (same[:-1] == same[1:]) & ~score.where(lambda sound: sound.is_vowel)[1:]
    end[:-1][joined], begin[1:][joined] = 1, 0
    first, last = score.spans(begin, end)
    frame = np.round((first + last) / 2 * MASTER_RATE) / MASTER_RATE  # however short the phone
    return np.minimum(first, frame), np.maximum(last, frame)


def _timing(rules: list[Rule | None], tuning: Tuning, name: str) -> Floats:
    return np.array([tuning[rule.times][name] if rule else 0.0 for rule in rules])


def _pulls(
    score: Score,
    rules: list[Rule | None],
    spans: tuple[Floats, Floats],
    spared: Mask,
    times: Floats,
    tuning: Tuning,
) -> list[tuple[Integers, Floats]]:
    """For the rule behind each time and the rule ahead: its kind of segment, and its share.

    A rule's easing stops at the next rule, and at the middle of each `spared` segment.
    """
    ruled = np.array([rule is not None for rule in rules])[score.index] & (spans[0] <= spans[1])
    middle, _ = score.spans(0.5, 0.5)
    marks: Mask = ruled | spared
    marks[[0, -1]] = True
    first, last = (np.where(ruled, span, middle)[marks] for span in spans)
    kinds = score.index[marks]
    approach, release = (_timing(rules, tuning, name)[kinds] for name in ("approach", "release"))

    room = first[1:] - last[:-1]
    behind = np.searchsorted(first[1:-1], times, side="right")
    leaving = _ease(times - last[behind], np.minimum(release[:-1], room)[behind])
    nearing = _ease(first[behind + 1] - times, np.minimum(approach[1:], room)[behind])
    nearing = np.minimum(nearing, 1 - leaving)
    return [(kinds[behind], leaving), (kinds[behind + 1], nearing)]


def _ease(distance: Floats, reach: Floats) -> Floats:
    """1 at a distance of 0 or less, falling smoothly to 0 at `reach`."""
    return smoothstep(1, 0, (distance / np.maximum(reach, 1e-6)).astype(np.float32))


def _bound(curves: Curves, rules: list[Rule | None], pulls: list[tuple[Integers, Floats]]) -> None:
    """Move each frame, by each pull's share, to within the bounds of that pull's rule."""
    for name in curves.keys() & {name for rule in rules if rule for name in rule.bounds}:
        curve = curves[name]
        bounds = [rule.bounds.get(name, (0, 1)) if rule else (0, 1) for rule in rules]
        low, high = np.array(bounds, np.float32).T
        moved = curve * (1 - sum(share for _, share in pulls))
        for kinds, share in pulls:
            moved += share * curve.clip(low[kinds], high[kinds])
        curves[name] = moved.clip(0, 1)

"""Learn a speaker from tracked videos: line up sound and picture, compress, fit, and test."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import binary_closing

from mimika.animation import Animation
from mimika.arrays import Floats, Mask
from mimika.errors import MimikaError, VideoWarning
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample
from mimika.speech.recognition import hear
from mimika.speech.timeline import Sound
from mimika.vision.network import learn, tabulate
from mimika.vision.points import MOUTH
from mimika.vision.puppet import OPENING, WIDTH, faps_of, millimetres, total
from mimika.vision.speaker import FPS, Speaker, heard
from mimika.vision.streaming import Live, streamed
from mimika.vision.tracking import Track

KEPT_MOTION = 0.97
LEAST_SPEECH, ENOUGH_SPEECH = 10.0, 240.0
"""Seconds of speech, pauses left out, that training needs, and that it should have."""
OFFSETS = np.arange(-50, 51) / 100
"""Seconds by which the picture may be behind the sound."""
CLIP, HELD_OUT = 5.0, 7
"""Videos are cut into clips of up to so many seconds, and one in so many is kept for the test."""

_RECORDING_TAPS = np.array([-13, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8, 13])
_LIVE_TAPS = np.array([-20, -14, -10, -7, -5, -3, -2, -1, 0])
_OWN_OFFSET = (20.0, 0.25)  # seconds of speech, or the gain in r, that earn a video its own offset
_UNRELATED = 0.3  # a mouth that follows the sound less than this is not the one that speaks
_BETWEEN_WORDS = 10  # frames
_LEAST_IN_A_CLIP = 25  # frames of speech


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    """One video. All but the track are at `FPS`, on the sound's clock."""

    name: str
    track: Track
    curves: dict[str, Floats]
    usual: Motion
    stream: Motion
    speaking: Mask

    def shown(self, offset: float) -> tuple[Floats, Mask]:
        """The person's FAPs in each frame, and where they were seen."""
        times, own = np.arange(len(self.usual)) / FPS + offset, self.track.times
        faps = [np.interp(times, own, column).astype(np.float32) for column in self.track.faps.T]
        seen = np.interp(times, own, self.track.seen, left=0, right=0) == 1
        return np.column_stack(faps), seen


class _Course(NamedTuple):
    """All the lessons, end to end."""

    faps: Floats
    seen: Mask
    speaking: Mask
    clips: list[slice]


def prepare(name: str, track: Track, sound: Sound, synced: Animation) -> Lesson:
    """`synced` is what Mimika makes of the sound by default."""
    usual, live = resample(synced.base, FPS), streamed(sound, Live())
    values = tabulate({name: live[name] for name in live.channels}, live.channels, len(usual))
    speaking = np.zeros(len(usual), bool)
    for phone in synced.speech.phones:
        speaking[round(phone.start * FPS) : round(phone.end * FPS)] = True
    speaking |= binary_closing(speaking, np.ones(_BETWEEN_WORDS, bool))
    curves = heard(usual, hear(sound).scores)
    return Lesson(name, track, curves, usual, replace(live, values=values), speaking)


def learn_speaker(lessons: Sequence[Lesson]) -> Speaker:
    lessons, offsets = _lined_up(lessons)
    course = _course(lessons, offsets)
    seconds = np.count_nonzero(course.speaking & course.seen) / FPS
    if seconds < LEAST_SPEECH or len(course.clips) < 2:
        raise MimikaError(
            f"too little video: {seconds:.0f} s of speech with its face in view, where "
            f"{LEAST_SPEECH:.0f} s is the least; film about ten minutes"
        )
    tests = course.clips[min(HELD_OUT // 2, len(course.clips) - 1) :: HELD_OUT]
    taught = course.seen.copy()
    for clip in tests:
        taught[clip] = False
    frames = np.flatnonzero(taught)

    sizes = millimetres()[list(MOUTH)]
    moves = course.faps[frames][:, MOUTH] * sizes
    mean, components, share = principal_components(moves)
    wanted = (moves - mean) @ components.T

    usual, stream = (_joined([getattr(x, way) for x in lessons]) for way in ("usual", "stream"))
    names = tuple(lessons[0].curves)
    table = np.concatenate([tabulate(x.curves, names, len(x.curves[JAW])) for x in lessons])
    recording = learn(names, _RECORDING_TAPS, table, frames, wanted)
    live = learn(stream.channels, _LIVE_TAPS, stream.values, frames, wanted)
    speaker = Speaker(mean / sizes, components / sizes, recording, live, {})

    report: dict[str, Any] = {
        "videos": len(lessons),
        "speech_seconds": round(float(seconds), 1),
        "offset_seconds": round(float(np.median(offsets)), 2),
        "components": len(components),
        "motion_kept": round(share, 3),
        "held_out_clips": len(tests),
    }
    ways = {"recording": (usual, recording(table)), "live": (stream, live(stream.values))}
    for way, (motion, amounts) in ways.items():
        own = speaker.restyle(motion, amounts)
        report[way] = {
            "speaker": _test(own, course, tests),
            "default": _test(motion, course, tests),
        }
    _judge(report)
    return replace(speaker, report=report)


def principal_components(rows: Floats) -> tuple[Floats, Floats, float]:
    """The mean, the fewest components that hold `KEPT_MOTION`, and the share that they hold."""
    variances, axes = np.linalg.eigh(np.cov(rows.T))
    shares = variances[::-1].cumsum() / variances.sum()
    count = int(np.searchsorted(shares, KEPT_MOTION)) + 1
    return rows.mean(axis=0), axes.T[::-1][:count], float(shares[count - 1])


def _lined_up(lessons: Sequence[Lesson]) -> tuple[list[Lesson], list[float]]:
    """The lessons in which the face says what is heard, each with its picture's delay.

    A short video cannot tell its own delay well, and takes that of them all.
    """
    fits = np.array([_agreement(lesson) for lesson in lessons])
    seconds = np.array([lesson.speaking.sum() / FPS for lesson in lessons])
    common = int((seconds @ fits).argmax())
    kept, offsets = [], []
    for lesson, fit, length in zip(lessons, fits, seconds, strict=True):
        is_own = length > _OWN_OFFSET[0] or fit.max() > fit[common] + _OWN_OFFSET[1]
        best = int(fit.argmax()) if is_own else common
        if fit[best] < _UNRELATED:
            _warn(f"{lesson.name} is left out: no speech is heard that its face's lips follow")
        else:
            kept.append(lesson)
            offsets.append(float(OFFSETS[best]))
    if not kept:
        raise MimikaError("no video is left to learn from: the face must say what is heard")
    return kept, offsets


def _agreement(lesson: Lesson) -> Floats:
    """For each of `OFFSETS`, how well the person's opening follows that of the sound."""
    track, times = lesson.track, np.flatnonzero(lesson.speaking) / FPS
    implied = total(faps_of(lesson.usual), OPENING)[lesson.speaking]
    real = total(track.faps, OPENING)
    seen = np.interp(times, track.times, track.seen, right=0) == 1
    shifted = (np.interp(times[seen] + offset, track.times, real) for offset in OFFSETS)
    return np.array([correlation(implied[seen], curve) for curve in shifted])


def correlation(one: Floats, other: Floats) -> float:
    """Pearson's r, and 0 where either curve is level."""
    return float(np.corrcoef(one, other)[0, 1]) if len(one) and np.ptp(one) * np.ptp(other) else 0.0


def _course(lessons: Sequence[Lesson], offsets: Sequence[float]) -> _Course:
    faps, seen = map(np.concatenate, zip(*map(Lesson.shown, lessons, offsets), strict=True))
    speaking = np.concatenate([lesson.speaking for lesson in lessons])
    clips = []
    for start, end in pairwise(np.cumsum([0, *(len(lesson.usual) for lesson in lessons)])):
        edges = np.linspace(start, end, int(np.ceil((end - start) / FPS / CLIP)) + 1).astype(int)
        clips += [slice(*pair) for pair in pairwise(edges)]
    spoken = [clip for clip in clips if (speaking[clip] & seen[clip]).sum() >= _LEAST_IN_A_CLIP]
    return _Course(faps, seen, speaking, spoken)


def _joined(motions: Sequence[Motion]) -> Motion:
    return replace(motions[0], values=np.concatenate([motion.values for motion in motions]))


def _test(motion: Motion, course: _Course, clips: Sequence[slice]) -> dict[str, float]:
    """The mean correlation of the head's lips with the person's, while they speak."""
    found = []
    for clip in clips:
        counted = course.speaking[clip] & course.seen[clip]
        own = faps_of(replace(motion, values=motion.values[clip][counted]))
        real = course.faps[clip][counted]
        found.append([correlation(total(own, sum), total(real, sum)) for sum in (OPENING, WIDTH)])
    return dict(
        zip(("opening_r", "width_r"), np.mean(found, axis=0).round(3).tolist(), strict=True)
    )


def _judge(report: dict[str, Any]) -> None:
    own, default = (sum(report["recording"][each].values()) for each in ("speaker", "default"))
    if report["speech_seconds"] < ENOUGH_SPEECH:
        _warn(
            f"too little video for a good model: {report['speech_seconds']:.0f} s of speech, "
            f"where it takes {ENOUGH_SPEECH:.0f} s or more; film about ten minutes"
        )
    if own <= default:
        _warn("the model does no better than the default: film more, closer and in better light")


def _warn(message: str) -> None:
    warnings.warn(message, VideoWarning, stacklevel=2)

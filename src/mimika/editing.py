"""An animation's draft: all that the editor can change, as plain values."""

from dataclasses import dataclass, replace
from itertools import pairwise

from mimika.animation import Animation
from mimika.errors import MimikaError
from mimika.face.head import HEADS
from mimika.formats.heads import built_in
from mimika.motion.acting import Span, check_span
from mimika.motion.emotions import EMOTIONS, Emotion, parse_emotion
from mimika.motion.key_poses import KeyPose, check_pose
from mimika.motion.revising import revise
from mimika.speech.phonetics import features
from mimika.speech.timeline import Phone

VERSION = 1
MAX_SECONDS = 120
MAX_PHONES = 4000
"""Twice what fast speech has in that time."""
MAX_MARKS = 1000
"""Of spans, and of poses."""
MAX_NAME = 200
"""Characters in the IPA of a sound, or in a mixture of emotions."""
_MAX_FRAMES = 400 * MAX_SECONDS  # of articulated motion that was saved at double speed
_MAX_CHANNELS = 300  # more than all of Mimika's, ARKit's and the FAPs together
_OVERHANG = 60  # seconds that a mark or a phone may run past the last frame
_OVERLAP = 1e-6  # seconds of rounding between one phone and the next


@dataclass(frozen=True, slots=True)
class DraftPhone:
    ipa: str
    start: float
    end: float
    origin: int | None = None
    """Which of the original's phones it was. None for one that was added."""


@dataclass(frozen=True, slots=True)
class Draft:
    """It goes with the animation that it was taken from, its original. Times are seconds."""

    version: int
    head: str
    emotion: str
    """Shown wherever no span shows another."""
    phones: tuple[DraftPhone, ...]
    spans: tuple[Span, ...]
    poses: tuple[KeyPose, ...]


def draft_of(original: Animation) -> Draft:
    """The draft that changes nothing."""
    phones = original.speech.phones
    draft = Draft(
        version=VERSION,
        head=built_in(original.head),
        emotion=_spelt(original.emotion),
        phones=tuple(DraftPhone(p.ipa, p.start, p.end, i) for i, p in enumerate(phones)),
        spans=original.spans,
        poses=original.poses,
    )
    _check(original, draft)
    return draft


def edited(original: Animation, draft: Draft) -> Animation:
    """The animation that a draft makes of its original. A bad draft raises `MimikaError`."""
    _check(original, draft)
    own = original.speech.phones
    phones = [
        Phone(p.ipa, p.start, p.end, None if p.origin is None else own[p.origin].stressed)
        for p in draft.phones
    ]
    base, speech = revise(original.base, original.speech, phones, [p.origin for p in draft.phones])
    same = draft.emotion == _spelt(original.emotion)
    return replace(
        original,
        base=base,
        speech=speech,
        head=draft.head,
        recast=None,
        emotion=original.emotion if same else parse_emotion(draft.emotion),
        spans=draft.spans,
        poses=draft.poses,
    )


def _spelt(emotion: Emotion) -> str:
    named = (name for name, known in EMOTIONS.items() if known == emotion)
    return next(named, ",".join(f"{name}:{round(n, 2):g}" for name, n in emotion.shares.items()))


def _check(original: Animation, draft: Draft) -> None:
    if draft.version != VERSION:
        raise MimikaError(f"this Mimika reads drafts of version {VERSION} only")
    if draft.head not in HEADS:
        raise MimikaError(f"unknown head {draft.head[:40]!r}: choose from {', '.join(HEADS)}")
    seconds = max(original.speech.duration, original.base.duration)
    if seconds > MAX_SECONDS or len(original.base) > _MAX_FRAMES:
        raise MimikaError(
            f"the editor takes {MAX_SECONDS} seconds and {_MAX_FRAMES:,} frames at most"
        )
    if len(original.base.channels) > _MAX_CHANNELS:
        raise MimikaError(f"the editor takes {_MAX_CHANNELS} channels at most")
    if (
        max(len(draft.phones), len(original.speech.phones)) > MAX_PHONES
        or max(len(draft.spans), len(draft.poses)) > MAX_MARKS
    ):
        most = f"{MAX_PHONES:,} sounds, {MAX_MARKS:,} marks and {MAX_MARKS:,} keys"
        raise MimikaError(f"the editor takes {most} at most")
    names = [draft.emotion, *(p.ipa for p in draft.phones), *(span.name for span in draft.spans)]
    if max(map(len, names)) > MAX_NAME:
        raise MimikaError(f"a sound or an emotion is spelt in {MAX_NAME} characters at most")

    longest = seconds + _OVERHANG
    for phones in (original.speech.phones, draft.phones):
        times = [0, *(time for phone in phones for time in (phone.start, phone.end)), longest]
        if not all(one <= other + _OVERLAP for one, other in pairwise(times)):
            raise MimikaError("the times of the sounds are out of order, or past the end")
    origins = [phone.origin for phone in draft.phones if phone.origin is not None]
    if not all(a < b for a, b in pairwise([-1, *origins, len(original.speech.phones)])):
        raise MimikaError("the draft's sounds do not come from this animation")
    for phone in draft.phones:
        features(phone.ipa)
    for span in draft.spans:
        check_span(span, longest)
    for pose in draft.poses:
        check_pose(pose, longest)

"""What every source returns and every output takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from mimika.errors import MimikaError
from mimika.face.fap_fitting import without_faps
from mimika.face.head import load_head
from mimika.formats.heads import built_in, find_head
from mimika.formats.options import DEFAULT_HEAD, Layers, Size, Take, check_options
from mimika.formats.outputs import AnyPath, atomically, plan_outputs
from mimika.formats.registry import Format
from mimika.motion.acting import Span, gestures_of, with_mood
from mimika.motion.channels import CUES, HEAD_TURN, LIP_CONTACTS
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS, Emotion, parse_emotion
from mimika.motion.gestures import Gesture
from mimika.motion.key_poses import KeyPose, with_poses
from mimika.motion.layers import add_gestures
from mimika.motion.posing import Curve, Setting, posed, read_settings
from mimika.render.views import SOURCE
from mimika.speech.tempo import at_speed
from mimika.speech.timeline import Speech

_SOUNDS = (".wav", ".ogg", ".flac", ".mp3", ".m4a", ".opus", ".aif", ".aiff")


@dataclass(frozen=True, eq=False)
class Animation:
    """A face's motion, with the speech that it shows."""

    base: Motion = field(repr=False)
    """The motion under the spans, gestures, emotion, poses and channels that are set."""
    speech: Speech = field(repr=False)
    head: str = DEFAULT_HEAD
    """The head that plays it, unless `save` names another."""
    lang: str = "en"
    """The language of the cues' legend."""
    inputs: tuple[Path, ...] = ()
    """The files that it came from, which `save` will not write over."""
    recast: Callable[..., "Animation"] | None = field(default=None, repr=False)
    """Given `head=`, makes it again in that voice. None where the voice is not ours to choose."""
    spans: tuple[Span, ...] = field(default=(), repr=False)
    """What the marks of a text, or the editor, ask of the face."""
    gestures: tuple[Gesture, ...] = field(default=(), repr=False)
    """What a script of signs asks of it."""
    poses: tuple[KeyPose, ...] = field(default=(), repr=False)
    """The keys that were set in the editor."""
    emotion: Emotion = field(default_factory=lambda: EMOTIONS["neutral"])
    """Shown wherever no gesture shows another."""
    settings: Mapping[str, Curve] = field(default_factory=dict, repr=False)
    """What `with_channels` has set."""
    source: Path | None = field(default=None, repr=False)
    """The video that was tracked, which the view "source" shows."""

    @cached_property
    def motion(self) -> Motion:
        """Every channel as it is played, with all the layers combined."""
        gestures = [*self.gestures, *gestures_of(self.spans)]
        gestures = with_mood(gestures, self.emotion, self.base.duration)
        motion = with_poses(add_gestures(self.base, gestures), self.poses, plain=without_faps)
        motion = posed(motion, self.settings)
        # A script's motion keeps its keys, to be written again.
        return replace(self.base, channels=motion.channels, values=motion.values)

    def with_emotion(self, emotion: str | Emotion) -> "Animation":
        """A copy that shows this emotion in place of its own. Marks in the text still win."""
        return replace(self, emotion=parse_emotion(emotion))

    def with_channels(self, channels: Mapping[str, Setting]) -> "Animation":
        """A copy in which these channels, such as muscles, have the values that are given.

        A value is a number, a dict from seconds to numbers, or a list that is spread evenly from
        the first frame to the last. A name without its side, as "risorius", sets both sides.
        """
        ramps = (ramp for driver in load_head(built_in(self.head)).drivers for ramp in driver)
        known = {name for ramp in ramps for name in ramp.channels}
        curves = read_settings(channels, known.union(LIP_CONTACTS, HEAD_TURN, CUES))
        return replace(self, settings={**self.settings, **curves})

    def save(
        self,
        path: AnyPath,
        *more: AnyPath,
        head: AnyPath | None = None,
        view: str | Sequence[str] = "front",
        size: str | Size | None = None,
        fps: float | None = None,
        speed: float = 1.0,
        format: str | None = None,
        cues: bool = False,
        captions: bool = False,
        emotion: str | Emotion | None = None,
    ) -> None:
        """Write the animation to each path, in the format that its extension names.

        All is checked before anything is written. A format ignores the options it has no use for.

        Args:
            head: "woman", "man" or "child", whose voice synthetic speech takes; or a path.
            view: one view, or several to set side by side: "front,cutaway".
            size: pixels, as (width, height) or "1280x720". Each format has its own default.
            fps: frames a second; by default 30, and 25 in a GIF.
            speed: from 0.25 to 2. The sound keeps its pitch.
            format: settles what an extension leaves open.
            cues: draw voicing, air through the nose, friction and bursts.
            captions: draw the text, with the current word marked.
            emotion: shown in place of the one that the source was given.
        """
        options = check_options(
            head=self.head if head is None else head,
            view=view,
            size=size,
            fps=fps,
            speed=speed,
            cues=cues,
            captions=captions,
        )
        if SOURCE in options.views and not self.source:
            raise MimikaError(f"the view {SOURCE} shows a video that was tracked: use mimika track")
        inputs = (*self.inputs, *find_head(options.head).files)
        plan = plan_outputs((path, *more), format=format, inputs=inputs)
        cast = (self if emotion is None else self.with_emotion(emotion))._played_by(options.head)
        sound_file = self._sound_file(plan, options.speed)
        layers = cast._layers() if options.speed == 1 else None
        take = Take(cast.motion, cast.speech, self.lang, options, self.source, sound_file, layers)
        for kind in plan.values():
            kind.check(take)

        take = _at_speed(take, with_sound=any(kind.has_sound for kind in plan.values()))
        for output, kind in plan.items():
            with atomically(output) as draft:
                kind.write(take, draft)

    def _layers(self) -> Layers | None:
        if self.gestures or self.settings:
            return None
        return Layers(self.base, self.spans, self.emotion, self.poses)

    def _sound_file(self, plan: Mapping[Path, Format], speed: float) -> Path | None:
        written = [path for path, kind in plan.items() if kind.name == "wav"]
        given = [path for path in self.inputs if path.suffix.lower() in _SOUNDS and speed == 1]
        return next(iter(written + given), None)

    def _played_by(self, head: str) -> "Animation":
        if not self.recast or built_in(head) == built_in(self.head):
            return self
        return replace(self.recast(head=head), emotion=self.emotion, settings=self.settings)


def _at_speed(take: Take, *, with_sound: bool) -> Take:
    speed = take.options.speed
    return replace(
        take,
        motion=replace(take.motion, fps=take.motion.fps * speed),
        speech=at_speed(take.speech if with_sound else replace(take.speech, sound=None), speed),
    )

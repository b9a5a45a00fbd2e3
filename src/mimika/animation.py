"""What every source returns and every output takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mimika.formats.options import DEFAULT_HEAD, Size, Take, check_options
from mimika.formats.outputs import AnyPath, atomically, plan_outputs
from mimika.motion.curves import Motion
from mimika.speech.tempo import at_speed
from mimika.speech.timeline import Speech


@dataclass(frozen=True, slots=True, eq=False)
class Animation:
    """A face's motion, with the speech that it shows."""

    motion: Motion = field(repr=False)
    speech: Speech = field(repr=False)
    head: str = DEFAULT_HEAD
    """The head that plays it, unless `save` names another."""
    lang: str = "en"
    """The language of the cues' legend."""
    inputs: tuple[Path, ...] = ()
    """The files that it came from, which `save` will not write over."""
    recast: Callable[..., "Animation"] | None = field(default=None, repr=False)
    """Given `head=`, makes it again in that voice. None where the voice is not ours to choose."""

    def save(
        self,
        path: AnyPath,
        *more: AnyPath,
        head: str | None = None,
        view: str | Sequence[str] = "front",
        size: str | Size | None = None,
        fps: float | None = None,
        speed: float = 1.0,
        format: str | None = None,
        cues: bool = False,
        captions: bool = False,
    ) -> None:
        """Write the animation to each path, in the format that its extension names.

        All is checked before anything is written. A format ignores the options it has no use for.

        Args:
            head: "woman", "man" or "child". Synthetic speech takes that head's voice.
            view: one view, or several to set side by side: "front,cutaway".
            size: pixels, as (width, height) or "1280x720". Each format has its own default.
            fps: frames a second; by default 30, and 25 in a GIF.
            speed: from 0.25 to 2. The sound keeps its pitch.
            format: settles what an extension leaves open.
            cues: draw voicing, air through the nose, friction and bursts.
            captions: draw the text, with the current word marked.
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
        plan = plan_outputs((path, *more), format=format, inputs=self.inputs)
        cast = self.recast(head=options.head) if self.recast and options.head != self.head else self
        take = Take(cast.motion, cast.speech, self.lang, options)
        for kind in plan.values():
            kind.check(take)

        take = _at_speed(take, with_sound=any(kind.has_sound for kind in plan.values()))
        for output, kind in plan.items():
            with atomically(output) as draft:
                kind.write(take, draft)


def _at_speed(take: Take, *, with_sound: bool) -> Take:
    speed = take.options.speed
    return replace(
        take,
        motion=replace(take.motion, fps=take.motion.fps * speed),
        speech=at_speed(take.speech if with_sound else replace(take.speech, sound=None), speed),
    )

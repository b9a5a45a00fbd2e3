"""Where animations come from."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from mimika.animation import Animation
from mimika.face.head import load_head
from mimika.formats import registry
from mimika.formats.options import DEFAULT_HEAD
from mimika.formats.outputs import AnyPath
from mimika.motion.articulation import articulate
from mimika.motion.clarity import DEFAULT_CLARITY, parse_clarity
from mimika.motion.idle import enliven
from mimika.speech.languages import find_language
from mimika.speech.synthesis import Voice, speak
from mimika.speech.timeline import Speech


def say(
    text: str,
    *,
    lang: str = "en",
    head: str = DEFAULT_HEAD,
    clarity: str | float = DEFAULT_CLARITY,
    seed: int = 0,
    still: bool = False,
) -> Animation:
    """Speak `text`, in which IPA may stand between slashes.

    Args:
        lang: a language such as "en", "pt-BR", "hu", "uk" or "zh".
        head: "woman", "man" or "child", each with a voice of its own.
        clarity: "casual", "clear" or "exaggerated", or a number from 0 to 1.
        seed: chooses the blinks, glances and head movement.
        still: leaves those out.
    """
    load_head(head)
    clarity = parse_clarity(clarity)
    speech = speak(text, lang=lang, voice=cast(Voice, head.lower()))
    return replace(
        animate(speech, head=head, clarity=clarity, seed=seed, still=still),
        lang=find_language(lang).base,
        recast=partial(say, text, lang=lang, clarity=clarity, seed=seed, still=still),
    )


def load(
    path: AnyPath,
    *,
    head: str = DEFAULT_HEAD,
    clarity: str | float = DEFAULT_CLARITY,
    seed: int = 0,
    still: bool = False,
) -> Animation:
    """Animate the timed phones of a Praat TextGrid. The options are those of `say`."""
    load_head(head)
    animation = animate(
        registry.read(Path(path)), head=head, clarity=clarity, seed=seed, still=still
    )
    return replace(animation, inputs=(Path(path).absolute(),))


def animate(
    speech: Speech, *, head: str, clarity: str | float, seed: int, still: bool
) -> Animation:
    """The face of any timed phones."""
    motion = articulate(speech, clarity=parse_clarity(clarity))
    return Animation(motion if still else enliven(motion, speech, seed=seed), speech, head)

"""An animation as the page plays it. `web/src/clip.ts` is its other half."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from pydantic import BaseModel

from mimika.animation import Animation
from mimika.face.fap_fitting import without_faps
from mimika.formats.wav import write_sound
from mimika.motion.resampling import resample
from mimika.speech.recognition import at_model_rate
from mimika.speech.timeline import Sound

FPS = 60
DECIMALS = 3
SOUND_RATE = 24_000
"""At most. It keeps all of speech."""


class Phone(BaseModel):
    ipa: str
    start: float
    end: float


class Word(BaseModel):
    text: str
    start: float
    end: float


class Clip(BaseModel):
    """Times are seconds. Frame `i` of a curve shows the time `i / fps`."""

    fps: float
    duration: float
    curves: dict[str, list[float]]
    """The channels that move, each with a value for every frame."""
    phones: list[Phone]
    words: list[Word]
    sound: str | None
    """A URL."""


def sound_url(sound: Sound | None) -> str | None:
    """A `data:` URL of a WAV, which every browser seeks in exactly."""
    if sound is None:
        return None
    if sound.rate > SOUND_RATE:
        pieces = [sound.samples[:0], *at_model_rate(sound, SOUND_RATE)]  # a click may give none
        sound = Sound(np.concatenate(pieces), SOUND_RATE)
    write_sound(sound, file := BytesIO())
    return f"data:audio/wav;base64,{b64encode(file.getbuffer()).decode()}"


def clip_of(animation: Animation, *, sound: str | None = None) -> Clip:
    motion, speech = resample(without_faps(animation.motion), FPS), animation.speech
    curves = zip(motion.channels, motion.values.T.astype(float).round(DECIMALS), strict=True)
    return Clip(
        fps=FPS,
        duration=len(motion) / FPS,
        curves={_unicode(channel): curve.tolist() for channel, curve in curves if curve.any()},
        phones=[Phone(ipa=p.ipa, start=p.start, end=p.end) for p in speech.phones],
        words=[Word(text=_unicode(w.text), start=w.start, end=w.end) for w in speech.words],
        sound=sound,
    )


def _unicode(text: str) -> str:
    """A file's JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()

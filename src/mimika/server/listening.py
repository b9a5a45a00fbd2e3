"""What the page Listen needs, to do as `Live` does."""

import numpy as np
from pydantic import BaseModel

from mimika.animation import Animation
from mimika.arrays import smoothstep
from mimika.motion.curves import Motion
from mimika.motion.idle import enliven
from mimika.server.clips import FPS, Clip, clip_of
from mimika.speech.graphs import ASSETS, load_graph
from mimika.speech.timeline import Speech

_LOOP = 24  # seconds: too long for a watcher to learn
_SETTLING = 1  # seconds in which the head comes back to where the loop starts


class Facts(BaseModel):
    """The graph's metadata, which a browser cannot read from it, and motion for the eyes."""

    rate: int
    step: int
    lag: int
    state: int
    channels: list[str]
    idle: Clip


def live_graph() -> bytes:
    return (ASSETS / "live.onnx").read_bytes()


def live_facts() -> bytes:
    facts = load_graph("live").facts
    parsed = {**facts, "channels": facts["channels"].split(), "idle": _idle_loop()}
    return Facts.model_validate(parsed).model_dump_json().encode()


def _idle_loop() -> Clip:
    times = np.arange(_LOOP * FPS, dtype=np.float32) / FPS
    silence = Speech((), (), _LOOP)
    idle = enliven(Motion(FPS, (), np.zeros((len(times), 0), np.float32)), silence)
    for channel in idle.channels:
        if not channel.startswith("eyeBlink"):  # the last blink is over by itself
            idle[channel][:] *= smoothstep(_LOOP, _LOOP - _SETTLING, times)
    return clip_of(Animation(idle, silence))

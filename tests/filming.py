"""Small videos with a known face in them."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
import pytest

from mimika.face.head import load_head
from mimika.motion.curves import Motion
from mimika.render.shot import Shot

SIZE = (240, 270)


@pytest.fixture(autouse=True)
def face_model(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("MIMIKA_FACE_MODEL", str(shared / "models" / "face_landmarker.task"))
    monkeypatch.chdir(tmp_path)


@cache
def _shot(head):
    return Shot(load_head(head), "front", *SIZE)


def pictures(*faces, head="woman"):
    return list(map(_shot(head).draw, load_head(head).poses(Motion.still(*faces))))


def film(path, frames, *, times=None, rotation=0, aspect=None):
    """Write (height, width, 3) frames at some milliseconds, by default 25 to a second."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 25, {"crf": "12", "preset": "ultrafast"})
        codec = stream.codec_context
        codec.height, codec.width = frames[0].shape[:2]
        codec.time_base = Fraction(1, 1000)
        if aspect:
            codec.sample_aspect_ratio = aspect
        if rotation:
            stream.set_display_rotation(rotation)
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            frame.pts, frame.time_base = times[index] if times else 40 * index, codec.time_base
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path

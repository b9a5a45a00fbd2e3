"""Picture and sound in one container: what MP4 and WebM have in common."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from mimika.formats.footage import THREADS, footage, frame_rate, make_film
from mimika.formats.options import Take
from mimika.speech.timeline import Sound

DEFAULT_SIZE = (1280, 720)
SOUND_BIT_RATE = 64_000
PIXEL_FORMAT = "yuv420p"


@dataclass(frozen=True, slots=True)
class Encoding:
    """FFmpeg's names for a container and its codecs, with their options."""

    container: str
    container_options: dict[str, str]
    picture: str
    picture_options: dict[str, str]
    sound: str


def write_video(take: Take, path: Path, encoding: Encoding) -> None:
    motion = take.frames()
    rate = frame_rate(motion)
    # Colour is stored for blocks of 2x2 pixels, so an odd side grows by one.
    width, height = (side + side % 2 for side in take.options.size or DEFAULT_SIZE)
    film = make_film(take, (width, height))

    with av.open(
        str(path), "w", format=encoding.container, container_options=encoding.container_options
    ) as container:
        picture = _add_picture(container, encoding, rate, width, height)
        sound = take.speech.sound
        seconds = _encode_sound(container, encoding, sound) if sound else iter(())
        muxed = 0
        with footage(film, motion, _to_yuv) as frames:
            for index, frame in enumerate(frames):
                # The sound keeps just ahead of the picture, so that neither waits in memory.
                if index >= muxed * rate:
                    container.mux(next(seconds, []))
                    muxed += 1
                frame.pts, frame.time_base = index, 1 / rate
                container.mux(picture.encode(frame))
        container.mux(picture.encode(None))
        for packets in seconds:
            container.mux(packets)


def _add_picture(
    container: OutputContainer, encoding: Encoding, rate: Fraction, width: int, height: int
) -> av.VideoStream:
    stream = container.add_stream(encoding.picture, rate=rate, options=encoding.picture_options)
    assert isinstance(stream, av.VideoStream)
    codec = stream.codec_context
    codec.width, codec.height, codec.pix_fmt = width, height, PIXEL_FORMAT
    codec.thread_type = "FRAME"
    codec.thread_count = 1 if THREADS == 1 else 0  # 0 leaves it to FFmpeg
    codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
    codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
    return stream


def _to_yuv(frame: av.VideoFrame) -> av.VideoFrame:
    # By way of BGR, FFmpeg takes a quarter of the time, and is within a level of the exact colour.
    return frame.reformat(format="bgr24", threads=1).reformat(
        format=PIXEL_FORMAT,
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        threads=1,
    )


def _encode_sound(
    container: OutputContainer, encoding: Encoding, sound: Sound
) -> Iterator[list[av.Packet[av.AudioStream]]]:
    """Add the sound's stream now, and give its packets lazily, a second at a time.

    The encoder's delay comes out as times below zero, which the container tells players to skip.
    """
    rates = av.Codec(encoding.sound, "w").audio_rates or [sound.rate]
    rate = min((rate for rate in rates if rate >= sound.rate), default=max(rates))
    stream = container.add_stream(encoding.sound, rate=rate, layout="mono")
    assert isinstance(stream, av.AudioStream)
    stream.codec_context.bit_rate = SOUND_BIT_RATE

    def packets() -> Iterator[list[av.Packet[av.AudioStream]]]:
        for first in range(0, len(sound.samples), sound.rate):
            second = sound.samples[None, first : first + sound.rate].astype(np.float32)
            frame = av.AudioFrame.from_ndarray(second, format="flt", layout="mono")
            frame.sample_rate = sound.rate
            frame.pts, frame.time_base = first, Fraction(1, sound.rate)
            yield stream.encode(frame)
        yield stream.encode(None)

    return packets()

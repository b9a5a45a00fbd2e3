"""The pictures of a video or an image, upright and on the player's clock."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from warnings import catch_warnings

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageOps, UnidentifiedImageError

from mimika.arrays import Pixels
from mimika.errors import MimikaError
from mimika.formats.recording import MAX_HOURS, open_media

LONGEST_SIDE = 1920
"""Larger pictures are shrunk to this many pixels."""
MOST_PIXELS = 80_000_000

_IMAGES = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF")
_USUAL_STEP = 1 / 25  # seconds, for frames that have no times
_REWIND = 0.5  # seconds: a time that goes further back than this starts a new clock


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    time: float
    """Seconds from the first picture."""
    pixels: Pixels
    """(height, width, 3) sRGB, with square pixels."""


def read_pictures(path: Path) -> Generator[Picture, None, None]:
    """Each picture in turn, whatever the extension. A damaged video gives what can be decoded."""
    with _opened(path) as file:
        if image := _image(file, path):
            yield image
            return
        with open_media(file) as container:
            count = 0
            for picture in _pictures(container, path):
                count += 1
                yield picture
            if not count:
                raise MimikaError(f"{path} holds no picture that can be decoded")


def count_pictures(path: Path) -> int:
    """About how many pictures there are, without decoding them."""
    with _opened(path) as file:
        with suppress(UnidentifiedImageError), catch_warnings(action="ignore"):
            Image.open(file, formats=_IMAGES)
            return 1
        with open_media(file) as container:
            rate = _stream(container, path).average_rate or 1 / _USUAL_STEP
            return round((container.duration or 0) / av.time_base * rate)


def pictures_at(path: Path, times: Iterable[float]) -> Iterator[Pixels]:
    """The picture nearest to each of some rising times."""
    with closing(read_pictures(path)) as pictures:
        shown, coming = next(pictures), next(pictures, None)
        for time in times:
            while coming and coming.time - time < time - shown.time:
                shown, coming = coming, next(pictures, None)
            yield shown.pixels


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is a folder, a pipe or a device")
        with path.open("rb") as file:
            if not path.stat().st_size:
                raise MimikaError(f"{path} is empty")
            yield file
    except av.FFmpegError:
        raise MimikaError(
            f"{path} is broken, or is no video or image: save it again as MP4 or JPEG"
        ) from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or error
        raise MimikaError(f"cannot read {path}: {reason}") from None


def _image(file: BinaryIO, path: Path) -> Picture | None:
    with suppress(UnidentifiedImageError), catch_warnings(action="ignore"):
        image: Image.Image = Image.open(file, formats=_IMAGES)
        _check_size(*image.size, path)
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        if image.mode.startswith("I;16"):  # Pillow would clip it to white
            image = image.point(lambda level: level / 256)
        return Picture(0.0, np.asarray(ImageOps.exif_transpose(image).convert("RGB")))
    return None


def _check_size(width: int, height: int, path: Path) -> None:
    if width * height > MOST_PIXELS:
        raise MimikaError(f"{path} has over {MOST_PIXELS // 10**6} million pixels: shrink it")


def _stream(container: InputContainer, path: Path) -> av.VideoStream:
    for stream in container.streams.video:
        if stream.codec_context and not stream.disposition & Disposition.attached_pic:
            _check_size(stream.codec_context.width, stream.codec_context.height, path)
            _check_length((container.duration or 0) / av.time_base, path)
            return stream
    raise MimikaError(f"{path} has no picture: to move the face to its sound, use mimika sync")


def _check_length(seconds: float, path: Path) -> None:
    if seconds > MAX_HOURS * 3600:
        raise MimikaError(f"{path} lasts over {MAX_HOURS} hours: split it")


def _pictures(container: InputContainer, path: Path) -> Iterator[Picture]:
    stream = _stream(container, path)
    stream.codec_context.thread_count = 1  # the cores are better spent on the face
    stretch = float(stream.sample_aspect_ratio or 1)
    step = float(1 / stream.average_rate) if stream.average_rate else _USUAL_STEP
    converter = VideoReformatter()
    zero = None if stream.start_time is None else float(stream.start_time * (stream.time_base or 0))
    last = -step
    for frame in _frames(container, stream):
        if frame.time is None:
            time = last + step
        else:
            if zero is None or frame.time - zero < last - _REWIND:
                zero = frame.time - (last + step)
            time = frame.time - zero
        if time <= last:
            continue
        _check_length(last := time, path)
        size = np.array([frame.width * stretch, frame.height])
        width, height = np.ceil(size * min(LONGEST_SIDE / size.max(), 1)).astype(int).tolist()
        pixels = converter.reformat(frame, width, height, "rgb24", threads=1).to_ndarray()
        yield Picture(time, np.rot90(np.asarray(pixels, np.uint8), round(frame.rotation / 90)))


def _frames(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Past damage, and up to a cut."""
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from packet.decode()

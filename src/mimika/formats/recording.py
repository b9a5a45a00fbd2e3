"""Any ordinary recording, or a video's sound track, as mono sound on the player's clock."""

import math
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from mimika.arrays import Floats
from mimika.errors import MimikaError, too_long
from mimika.speech.graphs import RATE, audible
from mimika.speech.timeline import Sound

MAX_HOURS = 6
RAW_RATES = (8_000, 192_000)

# Only containers that hold their own sound. FFmpeg also knows playlists, scripts and manifests,
# which would have it open other files and URLs.
_CONTAINERS = (
    "wav,w64,aiff,caf,au,mp3,aac,ac3,eac3,amr,flac,ogg,wv,ape,mov,matroska,avi,asf,flv,mpeg,mpegts"
)
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
_HEADER = re.compile(rb"RIFF|RF64|FORM|OggS|fLaC|ID3[\2-\4]|\x1a\x45\xdf\xa3|....ftyp", re.DOTALL)

# The highest rate at which the sound is kept, and the seconds up to which it is. An hour at
# 48 kHz would take 700 MB.
_KEPT = ((48_000, 20 * 60), (24_000, 40 * 60), (RATE, MAX_HOURS * 3600))

# Speech is mixed to the centre or the front. The other loudspeakers carry music and effects.
_SHARES = {"FC": 1.0, "LFE": 0.1} | dict.fromkeys(("BL", "BR", "BC", "SL", "SR"), 0.25)
_USUAL_SHARE = 0.5
_OPPOSED = -0.5  # two channels that correlate less than this would cancel each other
_PRIMING = 0.2  # seconds: sound that starts no earlier than this before the picture is padding
# A jump in the frames' times, in seconds, is lost sound if it is over the jitter. Past the longest
# gap, or further back than the rewind, it is the start of a new clock.
_JITTER, _LONGEST_GAP, _REWIND = 0.015, 3600, 0.5
_PROBES, _SPIKES = 1_000_000, 1e-4  # samples that tell the level, and the share that may be clipped


def read(path: Path, *, longest: float = math.inf) -> Sound:
    """The sound of a file, whatever its extension. A damaged file gives what can be decoded.

    Time zero is the first sample after the encoder's delay or, in a video, the first picture.
    One that lasts over `longest` seconds is refused.
    """
    try:
        with Path(path).open("rb") as file:
            if stat.S_ISFIFO(os.fstat(file.fileno()).st_mode):
                return read_stream(file, name=str(path))
            return _read(file, str(path), longest=longest)
    except (OSError, ValueError) as error:
        raise MimikaError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def read_stream(stream: BinaryIO, *, name: str, rate: int = RATE) -> Sound:
    """The sound of a pipe, until it ends or Ctrl-C stops it.

    Unless it starts with a recording's header, it is mono 16-bit little-endian samples at `rate`.
    """
    if not RAW_RATES[0] <= rate <= RAW_RATES[1]:
        raise MimikaError("the rate must be from {} to {}, not {}".format(*RAW_RATES, rate))
    with tempfile.TemporaryFile() as file:
        with suppress(KeyboardInterrupt):
            shutil.copyfileobj(stream, file, RATE // 10)
        file.seek(0)
        return _read(file, name, raw_rate=None if _HEADER.match(file.read(8)) else rate)


def _read(
    file: BinaryIO, name: str, raw_rate: int | None = None, longest: float = math.inf
) -> Sound:
    if not file.seek(0, os.SEEK_END):
        raise MimikaError(f"{name} is empty")
    try:
        for highest, kept in _KEPT:
            with open_media(file, raw_rate) as container:
                if not container.streams.audio:
                    raise MimikaError(f"{name} has no sound track")
                if sound := _decode(container, highest, min(kept, longest)):
                    break
        else:
            raise too_long(name, min(MAX_HOURS * 3600, longest))
    except av.FFmpegError:
        raise MimikaError(f"{name} is not a recording that Mimika can read") from None
    if not len(sound.samples):
        raise MimikaError(f"{name} holds no sound that can be decoded")
    _limit(sound.samples)
    return sound


def open_media(file: BinaryIO, raw_rate: int | None = None) -> InputContainer:
    """FFmpeg is given no name, so that neither an extension nor a protocol can steer it."""
    file.flush()
    nameless = open(file.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
    nameless.seek(0)
    if raw_rate:
        return av.open(nameless, "r", format="s16le", options={"sample_rate": str(raw_rate)})
    return av.open(nameless, "r", container_options=_OPTIONS)


def _decode(container: InputContainer, highest: int, longest: float) -> Sound | None:
    """The sound at a rate of `highest` at most. None if it lasts over `longest` seconds."""
    if (container.duration or 0) / av.time_base > longest:
        return None
    frames = _frames(container)
    first = next(frames, None)
    if first is None:
        return Sound(np.zeros(0, np.float32), RATE)
    rate, lead = min(max(first.sample_rate, RAW_RATES[0]), highest), _lead(container, first)
    data = bytearray()  # grows in place, where joining arrays would take twice the memory
    # Files that were joined end to end may change their form on the way.
    for _, alike in groupby(_unbroken(chain([first], frames), max(lead, 0)), _form):
        for samples in _mono(_resampled(_seconds(alike), rate)):
            data += samples.tobytes()
            if len(data) > longest * rate * samples.itemsize:
                return None
    return Sound(np.frombuffer(data, np.float32)[round(max(-lead, 0) * rate) :], rate)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """The frames of the track that a player would choose, past damage and up to a cut."""
    track = max(container.streams.audio, key=lambda s: bool(s.disposition & Disposition.default))
    try:
        for packet in container.demux(track):
            with suppress(av.FFmpegError):
                yield from packet.decode()
    except av.FFmpegError as error:
        if isinstance(error, av.error.PatchWelcomeError):  # no cut: there is more, out of reach
            raise


def _lead(container: InputContainer, first: av.AudioFrame) -> float:
    """The seconds from a video's first picture to its first sound."""
    for video in container.streams.video:
        is_cover = video.disposition & Disposition.attached_pic
        if not (is_cover or first.time is None or video.start_time is None):
            lead = first.time - float(video.start_time * (video.time_base or 0))
            return lead if -_PRIMING < lead < _LONGEST_GAP else 0.0
    return 0.0


def _unbroken(frames: Iterable[av.AudioFrame], lead: float) -> Iterator[av.AudioFrame]:
    """The frames, with `lead` seconds of silence before them and silence where some were lost."""
    clock, gap = None, lead
    for frame in frames:
        if (time := frame.time) is not None:
            jump = 0 if clock is None else time - clock
            if clock is None or not -_REWIND < jump < _JITTER:
                clock = time
                gap += jump if 0 < jump < _LONGEST_GAP else 0
        if gap:
            yield from _silence(frame, gap)
            gap = 0
        if clock is not None:
            clock += frame.samples / frame.sample_rate
        yield frame


def _silence(like: av.AudioFrame, seconds: float) -> Iterator[av.AudioFrame]:
    rate, length = like.sample_rate, round(seconds * like.sample_rate)
    for start in range(0, length, rate):
        frame = av.AudioFrame(like.format, like.layout, min(rate, length - start))
        frame.sample_rate = rate
        for plane in frame.planes:
            plane.update((b"\x80" if like.format.bits == 8 else b"\0") * plane.buffer_size)
        yield frame


def _form(frame: av.AudioFrame) -> tuple[int, str, int]:
    return frame.sample_rate, frame.format.name, frame.layout.nb_channels


def _seconds(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """The same sound in frames of about a second, since each frame costs a round of calls."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= frame.sample_rate and (second := queue.read()):
            yield second
    if rest := queue.read():
        yield rest


def _resampled(frames: Iterable[av.AudioFrame], rate: int) -> Iterator[av.AudioFrame]:
    resampler = av.AudioResampler("flt", rate=rate)
    for frame in chain(frames, [None]):
        yield from resampler.resample(frame)


def _mono(frames: Iterable[av.AudioFrame]) -> Iterator[Floats]:
    """Mix the channels, with the second turned over for as long as it opposes the first."""
    sign = 1
    for frame in frames:
        names = [channel.name for channel in frame.layout.channels]
        channels = audible(frame.to_ndarray()[0]).reshape(-1, len(names))
        if len(names) == 1:
            yield channels[:, 0]
            continue
        left, right = channels.T[:2].astype(float)
        if sign * (left @ right) < _OPPOSED * np.sqrt((left @ left) * (right @ right)):
            sign = -sign
        shares = np.array([_SHARES.get(name, _USUAL_SHARE) for name in names], np.float32)
        shares[1] *= sign
        yield channels @ shares


def _limit(samples: Floats) -> None:
    """Bring sound that is over full scale within it. A lone spike is clipped, and mutes nothing."""
    probe = np.abs(samples[:: len(samples) // _PROBES + 1])
    samples /= max(np.quantile(probe, 1 - _SPIKES), 1)
    np.clip(samples, -1, 1, out=samples)

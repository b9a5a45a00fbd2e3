"""Write tests/recordings/: one sweep, as encoders other than FFmpeg's save it.

    python tools/make_test_recordings.py

Needs Debian's sox, lame, flac, opus-tools, vorbis-tools, mkvtoolnix and libvo-aacenc0. The sweep
runs from 300 to 3,000 Hz, from 0.1 s to 0.2 s, in 0.3 s of sound.
"""

import ctypes
import shutil
import subprocess
import tempfile
import wave
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from scipy import signal

TARGET = Path(__file__).parents[1] / "tests" / "recordings"
RATE = 48_000
AAC_FRAME, AAC_DELAY = 1024, 1600  # samples, as VisualOn's encoder has them

COMMANDS = """
sox -R in.wav -r 8000 -b 8 out/8-bit.wav
sox -R in.wav -r 8000 -e mu-law out/mu-law.wav
sox -R in.wav -r 8000 -e ima-adpcm out/adpcm.wav
sox -D in.wav -r 11025 -b 16 out/16-bit.wav
sox -D in.wav -r 16000 -b 24 out/24-bit-extensible.wav
sox -D in.wav -r 8000 -b 32 out/32-bit-extensible.wav
sox -D in.wav -r 8000 -e float -b 32 out/float.wav
sox -D in.wav -r 8000 -e float -b 64 out/double.wav
sox -D in.wav -r 8000 out/big-endian.aiff
sox -D in.wav -r 8000 out/out-of-phase.wav remix 1 1i
sox -D in.wav -r 8000 out/right-only.wav remix 0 1
sox -D in.wav -r 8000 out/5.1.wav remix 0 0 1 0 0 0
sox -D in.wav -t raw - | sox -D -t raw -r 48k -e signed -b 16 - -t wav -r 8k - | cat > out/piped.wav
sox -D in.wav -r 192000 high.wav && flac --no-padding high.wav -o out/192-khz.flac
sox -D in.wav eight.wav remix 0 0 1 0 0 0 0 0 && flac --channel-map=none --no-padding eight.wav
cp eight.flac out/7.1.flac
lame -V 5 --resample 44.1 in.wav out/44-khz.mp3
lame -b 32 --resample 8 in.wav out/8-khz.mp3
opusenc --padding 0 in.wav out/mono.opus
opusenc --padding 0 out/5.1.wav out/5.1.opus
oggenc in.wav -o out/vorbis.ogg
mkvmerge -o out/together.mkv picture.mp4 out/mono.opus
mkvmerge -o out/sound-late.mkv picture.mp4 --sync 0:250 out/mono.opus
mkvmerge -o out/both-late.mkv --sync 0:2000 picture.mp4 --sync 0:2250 out/mono.opus
mkvmerge -o out/second-track.mkv --default-track-flag 0:no hush.flac out/mono.opus
mkvmerge -o out/no-sound.mkv picture.mp4
"""


def sweep() -> np.ndarray:
    times = np.arange(RATE // 10) / RATE
    tone = signal.chirp(times, 300, 0.1, 3000) * signal.windows.tukey(len(times))
    return np.pad(tone * 2**14, len(times)).astype("<i2")


def write_picture(path: Path) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate=10, width=16, height=16)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")
        for frame.pts in range(6):
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def write_m4a(samples: np.ndarray, path: Path) -> None:
    """VisualOn's AAC, in a container whose edit list declares the encoder's delay."""
    functions, handle = (ctypes.CFUNCTYPE(ctypes.c_uint) * 6)(), ctypes.c_void_p()
    library = ctypes.CDLL("libvo-aacenc.so.0")
    library.voGetAACEncAPI(functions)
    jobs = [library[f"cmnMem{job}"] for job in ("Alloc", "Free", "Set", "Copy", "Check")]
    memory = (ctypes.c_void_p * 7)(*(ctypes.cast(job, ctypes.c_void_p) for job in jobs))
    settings = (ctypes.c_void_p * 4)(0, ctypes.addressof(memory))
    start, give, take, set_parameters, *_ = functions

    class Buffer(ctypes.Structure):
        _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_ulong), ("time", ctypes.c_int64))

    aac, parameters_id, with_headers = 8, 0x42211040, 1  # from the library's voAAC.h
    parameters = np.array([RATE, 64_000, 1 | with_headers << 16], np.int32)
    assert not start(ctypes.byref(handle), aac, settings)
    assert not set_parameters(handle, parameters_id, parameters.tobytes())
    padded = np.pad(samples, (0, -len(samples) % AAC_FRAME + 2 * AAC_FRAME))
    coded, facts = path.with_suffix(".aac"), ctypes.create_string_buffer(256)
    with coded.open("wb") as file:
        for frame in padded.reshape(-1, AAC_FRAME):
            room = ctypes.create_string_buffer(8192)
            given = Buffer(frame.tobytes(), frame.nbytes)
            taken = Buffer(ctypes.addressof(room), len(room))
            give(handle, ctypes.byref(given))
            assert not take(handle, ctypes.byref(taken), facts)
            file.write(room.raw[: taken.size])
    with av.open(coded) as source, av.open(path, "w") as container:
        stream = container.add_stream_from_template(source.streams.audio[0])
        for index, packet in enumerate(packet for packet in source.demux() if packet.size):
            packet.stream, packet.time_base, packet.duration = stream, Fraction(1, RATE), AAC_FRAME
            packet.pts = packet.dts = index * AAC_FRAME - AAC_DELAY
            container.mux(packet)
    coded.unlink()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "out").mkdir()
        with wave.open(str(folder / "in.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(sweep().tobytes())
        write_picture(folder / "picture.mp4")
        write_m4a(sweep(), folder / "out" / "aac.m4a")
        for command in ["sox -D in.wav hush.flac vol 0", *COMMANDS.strip().splitlines()]:
            subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
        shutil.copytree(folder / "out", TARGET, dirs_exist_ok=True)


if __name__ == "__main__":
    main()

"""Decoding. The files in recordings/ come from other encoders: tools/make_test_recordings.py."""

import http.server
import io
import os
import threading
import wave
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal
from scipy.io import wavfile

from mimika import MimikaError
from mimika.formats import recording
from mimika.formats.recording import read, read_stream

FOLDER = Path(__file__).with_name("recordings")
LATE = {"sound-late.mkv": 0.35, "both-late.mkv": 0.35}
WITH_SOUND = sorted(path.name for path in FOLDER.iterdir() if path.name != "no-sound.mkv")


def sweep(rate):
    times = np.arange(rate // 10) / rate
    return signal.chirp(times, 300, 0.1, 3000) * signal.windows.tukey(len(times)) / 2


def find_sweep(sound, after=0.0):
    """When the sweep starts, and how loud it is against the original."""
    wanted = sweep(sound.rate)
    likeness = np.abs(signal.correlate(sound.samples, wanted, "valid")) / (wanted @ wanted)
    likeness[: round(after * sound.rate)] = 0
    return likeness.argmax() / sound.rate, likeness.max()


def saved(folder, samples, rate=8000):
    wavfile.write(folder / "x.wav", rate, np.asarray(samples, np.float32))
    return folder / "x.wav"


@pytest.mark.parametrize("name", WITH_SOUND)
def test_every_form_gives_the_sound_on_time(name):
    sound = read(FOLDER / name)
    start, level = find_sweep(sound)
    assert start == pytest.approx(LATE.get(name, 0.1), abs=0.002)
    assert level == pytest.approx(0.5 if name == "right-only.wav" else 1, abs=0.12)
    assert sound.samples.dtype == np.float32 and 8000 <= sound.rate <= 48_000
    assert sound.duration == pytest.approx(LATE.get(name, 0.1) + 0.2, abs=0.035)


@pytest.mark.parametrize(
    "name", ["x.wav", "x.m3u8", "x.png", "x", "pipe:0", "concat:a|b", "%d.jpg"]
)
def test_the_name_does_not_matter(name, tmp_path, monkeypatch):
    if os.name == "nt" and ":" in name:
        pytest.skip("Windows has no such names")
    monkeypatch.chdir(tmp_path)
    Path(name).write_bytes((FOLDER / "44-khz.mp3").read_bytes())
    assert find_sweep(read(Path(name)))[0] == pytest.approx(0.1, abs=0.001)


@pytest.fixture
def server():
    """Our own server on this machine, which notes what it is asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as own:
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{own.server_port}/x.mp3", asked
        own.shutdown()


def test_a_recording_opens_nothing_else(server, tmp_path, monkeypatch):
    url, asked = server
    monkeypatch.chdir(tmp_path)
    Path("other.mp3").write_bytes((FOLDER / "44-khz.mp3").read_bytes())
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
    lists = {
        "local.m3u8": playlist.format("other.mp3"),
        "remote.m3u8": playlist.format(url),
        "list.wav": "ffconcat version 1.0\nfile other.mp3\n",
    }
    for name, text in lists.items():
        Path(name).write_text(text)
    with av.open("list.wav") as unguarded:
        assert unguarded.streams.audio
    for name in [*lists, url, "file:other.mp3", "concat:other.mp3"]:
        with pytest.raises(MimikaError, match=r"not a recording|cannot read"):
            read(name)
    assert not asked


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Just some words.\n" * 50, "not a recording"),
        ((FOLDER / "16-bit.wav").read_bytes()[:20], "not a recording"),
        ((FOLDER / "16-bit.wav").read_bytes()[:44], "holds no sound"),
        ((FOLDER / "aac.m4a").read_bytes()[:600], "not a recording"),
        ((FOLDER / "no-sound.mkv").read_bytes(), "no sound track"),
    ],
    ids=range(6),
)
def test_a_file_without_sound_gets_one_line(content, cause, tmp_path):
    (tmp_path / "x.wav").write_bytes(content)
    with pytest.raises(MimikaError, match=cause):
        read(tmp_path / "x.wav")


def test_a_missing_file_and_a_folder_get_one_line(tmp_path):
    for path in (tmp_path / "none.wav", tmp_path, "a\0b"):
        with pytest.raises(MimikaError, match="cannot read"):
            read(path)


@pytest.mark.parametrize("name", ["16-bit.wav", "24-bit-extensible.wav", "8-khz.mp3"])
def test_a_cut_file_gives_what_is_left(name, tmp_path):
    data = (FOLDER / name).read_bytes()
    (tmp_path / name).write_bytes(data[: len(data) * 7 // 8 | 1])
    assert find_sweep(read(tmp_path / name))[0] == pytest.approx(0.1, abs=0.001)


@pytest.mark.parametrize("size", [b"\0\0\0\0", b"\xff\xff\xff\xff"])
def test_a_wav_whose_recorder_never_wrote_its_length(size, tmp_path):
    data = (FOLDER / "16-bit.wav").read_bytes()
    (tmp_path / "x.wav").write_bytes(data[:4] + size + data[8:40] + size + data[44:])
    assert read(tmp_path / "x.wav").duration == pytest.approx(0.3, abs=0.001)


def test_a_title_in_an_old_code_page_does_no_harm(tmp_path):
    data = (FOLDER / "16-bit.wav").read_bytes()
    title = b"LIST\x14\0\0\0INFOINAM\x08\0\0\0" + "Привіт!\0".encode("cp1251")
    (tmp_path / "x.wav").write_bytes(data[:36] + title + data[36:])
    assert read(tmp_path / "x.wav").duration == pytest.approx(0.3, abs=0.001)


@given(st.sampled_from(WITH_SOUND), st.data())
def test_a_damaged_file_gives_sound_or_one_line(name, data):
    content = bytearray((FOLDER / name).read_bytes())
    for _ in range(data.draw(st.integers(1, 4))):
        content[data.draw(st.integers(12, 400))] = data.draw(st.integers(0, 255))
    try:
        sound = read_stream(io.BytesIO(content), name="x")
    except MimikaError as error:
        assert "\n" not in str(error)
    else:
        assert np.abs(sound.samples).max() <= 1


def test_nan_is_silence_and_a_spike_mutes_nothing(tmp_path):
    samples = np.pad(sweep(8000), (800, 80_000))
    samples[[10, 20, 30, 5000]] = np.nan, np.inf, -np.inf, 1e6
    sound = read(saved(tmp_path, np.column_stack([samples, samples])))
    assert find_sweep(sound) == pytest.approx((0.1, 1), abs=0.01)
    assert not sound.samples[:100].any()


def test_floats_on_the_scale_of_integers_are_not_clipped(tmp_path):
    sound = read(saved(tmp_path, sweep(8000) * 2**15))
    assert np.corrcoef(sound.samples, sweep(8000))[0, 1] > 0.9999


def test_a_voice_out_of_phase_survives_after_music_in_phase(tmp_path):
    music, voice = np.sin(np.arange(24_000)) / 2, np.pad(sweep(8000), (16_000, 800))
    channels = [np.r_[music, voice], np.r_[music, -voice]]
    sound = read(saved(tmp_path, np.transpose(channels)))
    assert find_sweep(sound) == pytest.approx((5, 1), abs=0.01)
    assert np.allclose(sound.samples[:24_000], music, atol=1e-6)


def test_sound_that_was_lost_leaves_its_gap(tmp_path):
    with av.open(tmp_path / "x.mkv", "w") as container:
        stream = container.add_stream("pcm_f32le", rate=8000, layout="mono")
        for start in (0, 12_000):
            frame = av.AudioFrame.from_ndarray(np.float32([sweep(8000)]), "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = 8000, start, Fraction(1, 8000)
            container.mux(stream.encode(frame))
    assert find_sweep(read(tmp_path / "x.mkv"), after=0.2) == pytest.approx((1.5, 1), abs=0.002)


def test_files_joined_end_to_end_are_both_heard_or_refused(tmp_path):
    def joined(*names):
        (tmp_path / "x").write_bytes(b"".join((FOLDER / name).read_bytes() for name in names))
        return read(tmp_path / "x")

    assert find_sweep(joined("44-khz.mp3", "8-khz.mp3"), after=0.3)[1] > 0.8
    with pytest.raises(MimikaError):  # and not silently the first half
        joined("mono.opus", "5.1.opus")


def test_a_long_recording_is_kept_at_a_lower_rate_or_refused(monkeypatch):
    monkeypatch.setattr(recording, "_KEPT", ((48_000, 0.2), (24_000, 0.4)))
    sound = read(FOLDER / "192-khz.flac")
    assert sound.rate == 24_000 and find_sweep(sound)[0] == pytest.approx(0.1, abs=0.001)
    with pytest.raises(MimikaError, match="lasts over"):
        read(FOLDER / "sound-late.mkv")


def test_a_pipe_gives_raw_samples_or_a_recording():
    with wave.open(str(FOLDER / "16-bit.wav")) as file:
        raw = file.readframes(file.getnframes())
    for content in (raw, raw + b"\1", (FOLDER / "piped.wav").read_bytes()):
        sound = read_stream(io.BytesIO(content), name="x", rate=11_025)
        assert find_sweep(sound)[0] == pytest.approx(0.1, abs=0.001)


def test_ctrl_c_ends_a_pipe_and_keeps_its_sound():
    class Microphone(io.BytesIO):
        def read(self, size):
            if data := super().read(size):
                return data
            raise KeyboardInterrupt

    assert read_stream(Microphone(bytes(32_000)), name="x").duration == 1

"""MP4, WebM and GIF, checked by decoding them."""

from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import mimika
from mimika.face.head import load_head
from mimika.formats import video
from mimika.motion.curves import Motion
from mimika.render.shot import Shot
from mimika.speech.timeline import Sound, Speech

RATE = 22050


def clapperboard(claps, seconds, *, fps=30):
    """At each of `claps`, the jaw drops for one frame and a tone starts."""
    jaw = np.zeros((round(seconds * fps), 1), np.float32)
    samples = np.zeros(round(seconds * RATE), np.float32)
    for clap in claps:
        jaw[round(clap * fps)] = 1
        samples[round(clap * RATE) :][:1000] = 0.8 * np.sin(np.arange(1000) * 0.3)
    speech = Speech((), (), seconds, Sound(samples, RATE))
    return mimika.Animation(Motion(fps, ("jawOpen",), jaw), speech)


def heard(path):
    """The times at which tones start."""
    with av.open(path) as container:
        loud = np.concatenate(
            [
                frame.time + np.flatnonzero(abs(frame.to_ndarray()[0]) > 0.3) / frame.sample_rate
                for frame in container.decode(audio=0)
            ]
        )
    return loud[np.diff(loud, prepend=-1) > 0.2]


def pictures(path):
    with av.open(path) as container:
        return {frame.time: frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)}


def seen(path):
    """The times of the frames that differ most from the first."""
    with av.open(path) as container:
        times, greys = zip(
            *((f.time, f.to_ndarray()) for f in container.decode(video=0)), strict=True
        )
    change = np.array([abs(grey.astype(int) - greys[0]).sum() for grey in greys])
    return np.array(times)[change > change.max() / 2]


class Lamp:
    """A film that is as bright as the jaw is open. Ten minutes of the head would be slow."""

    def moments(self, motion):
        return iter(motion["jawOpen"])

    def draw(self, jaw):
        return np.full((16, 16, 3), 255 * jaw, np.uint8)


@pytest.mark.parametrize("extension", ["mp4", "webm"])
def test_sound_and_picture_agree_at_the_start_and_after_ten_minutes(
    tmp_path, monkeypatch, extension
):
    monkeypatch.setattr(video, "make_film", lambda take, size: Lamp())
    path, fps = tmp_path / f"long.{extension}", 7500 / 1001
    claps = np.array([2, 4500]) / fps
    clapperboard(claps, 602, fps=fps).save(path, size=(16, 16), fps=fps)
    assert seen(path) == pytest.approx(claps, abs=0.002)
    assert heard(path) == pytest.approx(claps, abs=0.002)


@pytest.mark.parametrize(
    ("extension", "speed"), [("mp4", 1), ("mp4", 0.5), ("mp4", 2), ("webm", 1)]
)
def test_the_jaw_drops_with_the_sound(tmp_path, extension, speed):
    path = tmp_path / f"clap.{extension}"
    clapperboard([0.2, 1.0], 1.2, fps=20).save(
        path, size=(32, 32), view="mouth", fps=20 * speed, speed=speed
    )
    assert seen(path) == pytest.approx(np.array([0.2, 1.0]) / speed, abs=0.001)
    assert heard(path) == pytest.approx(seen(path), abs=0.010 if speed >= 1 else 0.020)


def test_the_default_mp4_is_what_players_expect(tmp_path):
    path = tmp_path / "x.mp4"
    clapperboard([], 0.1).save(path)
    with av.open(path) as container:
        picture, sound = (stream.codec_context for stream in container.streams)
        assert (picture.name, picture.pix_fmt, sound.name) == ("h264", "yuv420p", "aac")
        assert (picture.width, picture.height, picture.framerate) == (1280, 720, 30)
        # In the tables of ITU-T H.273, 1 is BT.709; in FFmpeg's, 1 is also the limited range.
        assert picture.colorspace == picture.color_primaries == picture.color_trc == 1
        assert picture.color_range == 1
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize("extension", ["mp4", "webm", "gif"])
def test_colours_survive(tmp_path, extension):
    animation = clapperboard([], 0.2)
    animation.save(path := tmp_path / f"x.{extension}", size=(160, 160), view="mouth")
    head = load_head("woman")
    drawn = Shot(head, "mouth", 160, 160).draw(next(head.poses(animation.motion)))
    error = pictures(path)[0].astype(int) - drawn
    assert abs(error.mean(axis=(0, 1))).max() < 2.5
    assert abs(error).mean() < 3


@pytest.mark.parametrize("extension", ["mp4", "webm"])
def test_no_sound_gives_a_silent_film_and_an_odd_side_grows(tmp_path, extension):
    animation = clapperboard([], 0.2)
    silent = replace(animation, speech=replace(animation.speech, sound=None))
    silent.save(path := tmp_path / f"x.{extension}", size="33x21")
    with av.open(path) as container:
        assert not container.streams.audio
    assert [frame.shape for frame in pictures(path).values()] == [(22, 34, 3)] * 6


@pytest.mark.parametrize("fps", [None, 7, 30, 60])
def test_a_gif_loops_and_keeps_time(tmp_path, fps):
    clapperboard([], 1).save(tmp_path / "x.gif", size=(33, 21), fps=fps)
    with Image.open(tmp_path / "x.gif") as gif:
        assert (gif.info["loop"], gif.size) == (0, (33, 21))
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert sum(delays) == 1000
    assert min(delays) >= 20


def test_in_a_gif_only_what_moves_changes(tmp_path):
    clapperboard([0.08], 0.2, fps=25).save(tmp_path / "x.gif", size=(120, 120))
    with Image.open(tmp_path / "x.gif") as gif:
        frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert [(frame != frames[0]).any() for frame in frames] == [False, False, True, False, False]
    forehead = slice(0, 40)
    assert (frames[2][forehead] == frames[0][forehead]).all()

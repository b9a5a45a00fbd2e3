"""A face that was drawn, or filmed, comes back from its pixels."""

import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import av
import numpy as np
import pytest
from filming import face_model, film, pictures  # noqa: F401
from PIL import Image

import mimika
from mimika.cli import main
from mimika.vision import model
from mimika.vision.puppet import OPENING, WIDTH, faps_of, total

pytestmark = [pytest.mark.shared, pytest.mark.filterwarnings("ignore::mimika.VideoWarning")]

OPEN = {"jawOpen": 0.5}


def opening(animation):
    """In millimetres, on the posed head."""
    head = mimika.face.head.load_head(animation.head)
    lips = head.vertices(animation.motion, np.array([head.points["2.2"], head.points["2.3"]]))
    return lips[:, 0, 1] - lips[:, 1, 1]


def one_line(arguments, capfd, status=2):
    assert main(arguments.split()) == status
    lines = capfd.readouterr().err.splitlines()
    assert len(lines) == 1, lines
    return lines[0]


def test_a_real_speaker_is_followed_with_their_sound(shared):
    animation = mimika.track(shared / "lipreading" / "video" / "s1_bbaf2n.mpg")
    real = np.load(shared / "lipreading" / "curves.npz")["s1/bbaf2n"]
    faps = faps_of(animation.motion)
    assert np.corrcoef(total(faps, OPENING), real[:, 0])[0, 1] > 0.95
    assert np.corrcoef(total(faps, WIDTH), real[:, 1])[0, 1] > 0.8
    assert animation.speech.sound.duration == pytest.approx(3, abs=0.1)
    assert animation.motion["cue_voice"].max() > 0.9
    assert animation.motion["eyeBlinkLeft"].max() == 1  # he blinks


def test_the_loop_closes_through_pixels():
    said = mimika.say("Papa may", head="man")
    said.save("x.mp4", size=(240, 270), fps=25)
    truth = opening(
        mimika.Animation(mimika.motion.resampling.resample(said.motion, 25), None, "man")
    )
    found = opening(mimika.track("x.mp4", head="man"))
    assert np.corrcoef(found, truth)[0, 1] > 0.95
    assert found[truth < 0.01].max() < 1


def test_a_mouth_that_opens_is_not_taken_to_narrow():
    said = mimika.say("Who would see a large black cat?", still=True)
    said.save("x.mp4", size=(240, 270), fps=25)
    truth = faps_of(mimika.motion.resampling.resample(said.motion, 25))
    found = faps_of(mimika.track("x.mp4").motion)
    causes = np.column_stack([total(truth, WIDTH), total(truth, OPENING), np.ones(len(truth))])
    (width, gap, _), *_ = np.linalg.lstsq(causes, total(found, WIDTH))
    assert abs(gap) < 0.02 * width


def test_each_part_moves_the_right_way_and_the_turn_leaves_the_mouth_alone():
    parts = [
        {"head_yaw": 0.25},
        {"head_pitch": 0.15},
        {"head_roll": -0.26},
        {"eyeBlinkLeft": 1, "eyeBlinkRight": 1},
        {"eyeLookOutLeft": 0.7, "eyeLookInRight": 0.7},
        {"zygomatic_major_left": 1.2},
        {"frontalis_outer_right": 2, "frontalis_major_right": 0.5},
    ]
    film("x.mp4", pictures({}, *parts), times=[1000 * i for i in range(8)])
    motion = mimika.track("x.mp4", neutral=0).motion
    for frame, part in enumerate(parts[:3], start=1):
        for channel, value in part.items():
            assert motion[channel][frame] == pytest.approx(value, abs=0.06)
        assert motion["jawOpen"][frame] < 0.08
    assert motion["eyeBlinkLeft"][4] > 0.8
    assert motion["eyeLookOutLeft"][5] > 0.3 > motion["eyeLookInLeft"][5]
    assert motion["zygomatic_major_left"][6] > motion["zygomatic_major_right"][6] + 0.4
    faps = faps_of(motion)
    assert faps[7, 36] > 1.5 * max(faps[7, 35], 10)


def test_a_tilted_camera_sees_a_nod_as_a_nod():
    upright = map(Image.fromarray, pictures({}, {"head_pitch": 0.3}))
    film("x.mp4", [np.array(each.rotate(25)) for each in upright], times=[0, 1000])
    motion = mimika.track("x.mp4", neutral=0).motion
    assert motion["head_pitch"][1] == pytest.approx(0.3, abs=0.04)
    assert abs(motion["head_yaw"][1]) < 0.04 > abs(motion["head_roll"][1])


def test_a_rotated_video_of_variable_rate_keeps_its_clock():
    rest, wide = (np.rot90(each) for each in pictures({}, OPEN))
    times = [0, 40, 80, 120, 480, 520, 560, 600]
    film("x.mp4", [rest] * 5 + [wide, rest, rest], times=times, rotation=-90)
    animation = mimika.track("x.mp4")
    assert animation.motion.fps == 25
    assert np.flatnonzero(opening(animation) > 5).tolist() == [13]


def test_a_short_gap_is_bridged_and_a_long_one_rests():
    rest, wide = pictures({}, OPEN)
    none = np.zeros_like(rest)
    frames = [none, rest, rest, rest, rest, wide, none, wide, *[none] * 8, wide]
    film("x.mp4", frames, times=[100 * i for i in range(len(frames))])
    with pytest.warns(mimika.VideoWarning, match="missing from"):
        found = opening(mimika.track("x.mp4"))
    assert found[6] > 10 and found[16] > 10
    assert found[10:14].max() < 0.1


def test_one_of_two_faces_is_kept_even_while_it_is_hidden():
    (rest, wide), (still,) = pictures({}, OPEN, head="child"), pictures({}, head="man")
    small = [np.asarray(Image.fromarray(p).resize((160, 180))) for p in (rest, wide)]
    rest, wide = (np.pad(p, ((0, 90), (0, 0), (0, 0))) for p in small)
    frames = [np.hstack([left, still]) for left in (rest, rest, 0 * rest, wide)]
    film("x.mp4", frames, times=[0, 500, 1000, 1500])
    with pytest.warns(mimika.VideoWarning, match="2 faces"):
        assert opening(mimika.track("x.mp4")).max() < 1
    left = mimika.analyze("x.mp4", face=1).track
    assert left.seen.tolist() == [True, True, False, True]
    assert total(left.faps, OPENING)[3] > 500
    with pytest.raises(mimika.MimikaError, match="choose from 1 to 2"):
        mimika.track("x.mp4", face=3)


def test_the_source_is_shown_beside_the_head_at_any_speed():
    (rest,) = pictures({})
    film("x.mp4", [rest, rest, rest // 2, rest // 2], times=[0, 250, 500, 750])
    options = "--view source,front --size 128x72 --fps 4 --speed 0.5"
    assert main(f"track x.mp4 -o both.mp4 {options}".split()) == 0
    with av.open("both.mp4") as video:
        frames = np.array([frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)])
    left, right = frames[:, :, :60].mean(axis=(1, 2, 3)), frames[:, :, 68:].mean(axis=(1, 2, 3))
    assert left[[0, 2, 4, 6]] / rest.mean() == pytest.approx([1, 1, 0.5, 0.5], abs=0.07)
    assert np.ptp(right) < 5
    with pytest.raises(mimika.MimikaError, match="use mimika track"):
        mimika.say("Hi").save("y.mp4", view="source")


def test_each_fault_gets_one_line(capfd, monkeypatch):
    film("face.mp4", pictures({}))
    film("wall.mp4", [np.full((64, 64, 3), 200, np.uint8)])
    Path("cut.mp4").write_bytes(Path("face.mp4").read_bytes()[:500])
    assert "no face found" in one_line("track wall.mp4 -o x.fap", capfd)
    assert "is broken" in one_line("analyze cut.mp4 -o x.csv", capfd)
    assert "no sound" in one_line("train face.mp4 -o x.speaker", capfd)
    assert "it is the input" in one_line("track face.mp4 -o face.mp4", capfd)
    assert "no face at 9 s" in one_line("track face.mp4 --neutral 9 -o x.fap", capfd)
    assert "no sound" in one_line("track face.mp4 -o silent.fap", capfd, status=0)
    monkeypatch.setenv("MIMIKA_FACE_MODEL", "face.mp4")
    assert "is not the face model" in one_line("track face.mp4 -o x.fap", capfd)
    monkeypatch.setitem(sys.modules, "ai_edge_litert.interpreter", None)
    assert "[video]" in one_line("track face.mp4 -o x.fap", capfd)
    assert not list(Path().glob("x.*"))


@contextmanager
def serving(answers, monkeypatch):
    """Give each answer in turn, on this machine, in place of the model's real address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, content = answers.pop(0)
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(model, "URL", f"http://127.0.0.1:{server.server_port}/model")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield
        finally:
            server.shutdown()


def test_the_model_is_downloaded_once_and_only_if_its_hash_is_right(shared, monkeypatch):
    right = (shared / "models" / "face_landmarker.task").read_bytes()
    answers = [(404, b""), (200, right[:-1] + b"x"), (200, right), (200, right)]
    kept = Path("mimika", "face_landmarker.task")
    with serving(answers, monkeypatch):
        monkeypatch.delenv("MIMIKA_FACE_MODEL")
        monkeypatch.setenv("XDG_CACHE_HOME", str(Path.cwd()))
        for cause in ("Not Found", "not the right file"):
            with pytest.raises(mimika.MimikaError, match=f"{cause}.*MIMIKA_FACE_MODEL"):
                model.member("face_detector.tflite")
            assert not kept.exists()
        for _ in range(2):
            model._archive.cache_clear()
            assert model.member("face_detector.tflite")
    assert len(answers) == 1 and kept.read_bytes() == right

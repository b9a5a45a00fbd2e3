"""`Animation.save`: options, paths, and the formats without pictures."""

import os
import stat
import subprocess
import sys
import wave

import numpy as np
import pytest

import mimika
from mimika import MimikaError
from mimika.formats import fap

EXTENSIONS = ["mp4", "webm", "gif", "png", "wav", "vtt", "TextGrid", "fap"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture(scope="module")
def papa():
    return mimika.say("papa")


def read_fap(path):
    header, *lines = (line.split() for line in path.read_text().splitlines())
    return header, lines[::2], np.array([[int(value) for value in line] for line in lines[1::2]])


def test_a_fap_file_has_a_full_mask_and_integers_on_every_frame(papa, tmp_path):
    papa.save(tmp_path / "with space.fap", fps=25)
    header, masks, rows = read_fap(tmp_path / "with space.fap")
    assert header == ["2.1", "mimika", "25", str(len(rows))]
    assert len(rows) / 25 == pytest.approx(papa.speech.duration, abs=1 / 25)
    assert masks == [["0", "0"] + ["1"] * 66] * len(rows)
    assert rows.shape[1] == 1 + 66
    assert rows[:, 0].tolist() == list(range(len(rows)))


@pytest.mark.parametrize(("fps", "speed"), [(30, 1), (25, 2), (30, 0.25)])
def test_a_fap_file_shuts_the_lips_for_each_p(papa, tmp_path, fps, speed):
    papa.save(tmp_path / "x.fap", fps=fps, speed=speed)
    rows = read_fap(tmp_path / "x.fap")[2]
    opening = -rows[:, 2] - rows[:, 3]  # FAPs 4 and 5
    for phone in papa.speech.phones:
        frames = opening[round(phone.start / speed * fps) : round(phone.end / speed * fps) + 1]
        if phone.ipa.startswith("p"):
            assert frames.min() < 0.05 * opening.max()
        else:
            assert frames.max() > 0.3 * opening.max()


def test_a_wav_file_holds_the_sound(papa, tmp_path):
    papa.save(tmp_path / "x.wav")
    with wave.open(str(tmp_path / "x.wav")) as file:
        assert (file.getnchannels(), file.getframerate()) == (1, papa.speech.sound.rate)
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 2**15
    assert samples == pytest.approx(papa.speech.sound.samples, abs=1e-4)


def test_speed_slows_every_output_alike(papa, tmp_path):
    papa.save(*(tmp_path / f"x.{e}" for e in ("wav", "fap", "TextGrid")), speed=0.5)
    slow = pytest.approx(2 * papa.speech.duration, abs=1 / 30)
    with wave.open(str(tmp_path / "x.wav")) as file:
        assert file.getnframes() / file.getframerate() == slow
    assert len(read_fap(tmp_path / "x.fap")[2]) / 30 == slow
    assert mimika.load(tmp_path / "x.TextGrid").speech.duration == slow


def test_the_voice_follows_the_head_wherever_it_is_named(papa, tmp_path):
    papa.save(tmp_path / "woman.wav")
    papa.save(tmp_path / "saved.wav", head="man")
    mimika.say("papa", head="Man").save(tmp_path / "said.wav")
    woman, saved, said = ((tmp_path / f"{n}.wav").read_bytes() for n in ("woman", "saved", "said"))
    assert saved == said != woman


def test_the_seed_chooses_the_fidgets_and_still_has_none():
    text = "one two three four five six seven"
    first, again, other = (mimika.say(text, seed=seed).motion for seed in (1, 1, 2))
    assert (first.values == again.values).all()
    assert (first["head_yaw"] != other["head_yaw"]).any()
    still = mimika.say(text, still=True).motion
    assert not still["head_yaw"].any()
    assert not still["eyeBlinkLeft"].any()


@posix
def test_every_format_takes_every_option_and_an_awkward_name(papa, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [f"pipe:1 ação 100%d.{extension.upper()}" for extension in EXTENSIONS]
    papa.save(
        *names, view="front, Cutaway", size="17x16", fps=2.5, speed=1.5, cues=True, captions=True
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(names)
    assert all(path.stat().st_size > 50 for path in tmp_path.iterdir())


def test_format_settles_what_the_extension_leaves_open(papa, tmp_path):
    papa.save(tmp_path / "lips.txt", tmp_path / "x.vtt", format="FAP")
    assert (tmp_path / "lips.txt").read_text().startswith("2.1 ")
    assert (tmp_path / "x.vtt").read_text().startswith("WEBVTT")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"speed": 0.2}, "speed must be from 0.25 to 2"),
        ({"speed": float("nan")}, "speed must"),
        ({"speed": "fast"}, "speed must"),
        ({"fps": 0}, "fps must be from 1 to 240"),
        ({"fps": float("inf")}, "fps must"),
        ({"size": "big"}, "as in 1280x720"),
        ({"size": (640.5, 480)}, "as in 1280x720"),
        ({"size": (0, 480)}, "width must be from 16 to 4096"),
        ({"size": "640x99999"}, "height must"),
        ({"view": "front,back"}, "unknown view 'back'"),
        ({"view": []}, "unknown view"),
        ({"head": "robot"}, "unknown head"),
        ({"format": "avi"}, "unknown format"),
        ({"format": "gif"}, "goes against the extension"),
    ],
)
def test_a_bad_option_is_named(papa, tmp_path, options, cause):
    with pytest.raises(MimikaError, match=cause):
        papa.save(tmp_path / "x.vtt", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x.avi", "use one of .mp4"),
        ("x", "use one of .mp4"),
        ("missing/x.fap", "no folder"),
        ("folder.fap", "is a folder"),
        ("x\0.fap", "null character"),
        pytest.param("x" * 300 + ".fap", "too long", marks=posix),
    ],
)
def test_one_bad_path_stops_all_outputs(papa, tmp_path, name, cause):
    (tmp_path / "folder.fap").mkdir()
    with pytest.raises(MimikaError, match=cause):
        papa.save(tmp_path / "good.vtt", tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["folder.fap"]


def test_a_source_without_sound_has_no_wav(papa, tmp_path):
    papa.save(tmp_path / "x.TextGrid")
    with pytest.raises(MimikaError, match="no sound"):
        mimika.load(tmp_path / "x.TextGrid").save(tmp_path / "x.vtt", tmp_path / "x.wav")
    assert [path.name for path in tmp_path.iterdir()] == ["x.TextGrid"]


@posix
def test_an_input_is_never_written_over(papa, tmp_path, monkeypatch):
    papa.save(source := tmp_path / "x.TextGrid")
    before = source.read_bytes()
    (tmp_path / "link.fap").symlink_to(source)
    monkeypatch.chdir(tmp_path)
    animation = mimika.load("x.TextGrid")
    monkeypatch.chdir(tmp_path.parent)
    for path in (source, tmp_path / "link.fap"):
        with pytest.raises(MimikaError, match="it is the input"):
            animation.save(path, speed=2)
    assert source.read_bytes() == before


@posix
def test_permissions_and_links_are_as_any_program_leaves_them(papa, tmp_path):
    (tmp_path / "ordinary").touch()
    (tmp_path / "private.vtt").touch(mode=0o600)
    (tmp_path / "link.vtt").symlink_to("private.vtt")
    papa.save(tmp_path / "new.vtt", tmp_path / "link.vtt")
    assert (tmp_path / "new.vtt").stat().st_mode == (tmp_path / "ordinary").stat().st_mode
    assert (tmp_path / "link.vtt").is_symlink()
    assert stat.S_IMODE((tmp_path / "private.vtt").stat().st_mode) == 0o600
    assert (tmp_path / "private.vtt").read_text().startswith("WEBVTT")


def test_a_failed_write_leaves_the_old_file(papa, tmp_path, monkeypatch):
    def interrupted(take, path):
        path.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(fap, "write", interrupted)
    (tmp_path / "x.fap").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        papa.save(tmp_path / "x.fap")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
def test_a_kill_in_the_middle_of_a_write_leaves_nothing(tmp_path):
    script = """
import os, pathlib
from mimika.formats.outputs import atomically
with atomically(pathlib.Path("x.fap")) as draft:
    draft.write_text("half")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    assert not list(tmp_path.iterdir())

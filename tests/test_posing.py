"""Emotions and channels, as users set them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mimika
from mimika import MimikaError
from mimika.cli import main
from mimika.face.head import load_head
from mimika.motion.muscles import MUSCLES

TEXT = 'Mum is <emotion name="fear">here</emotion>'


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def said():
    return mimika.say(TEXT, still=True)


def fap(animation, **options):
    animation.save("x.fap", **options)
    return Path("x.fap").read_bytes()


def test_every_way_to_give_an_emotion_gives_the_same_file(said):
    mixture = "joy:0.6,interest:0.3"
    wanted = fap(mimika.say(TEXT, still=True, emotion=mixture))
    assert wanted != fap(said)
    assert fap(said, emotion=mixture) == wanted
    assert fap(said.with_emotion("anger"), emotion=mixture) == wanted
    assert fap(said.with_emotion(mixture), emotion="neutral") == fap(said)
    assert (
        fap(said, emotion=mimika.emotion("joy") * 0.6 + 0.3 * mimika.emotion("interest")) == wanted
    )
    assert main(["say", TEXT, "--still", "--emotion", mixture, "-o", "x.fap"]) == 0
    assert Path("x.fap").read_bytes() == wanted


@pytest.mark.parametrize("command", ["convert x.TextGrid", "sync x.wav", "sync x.wav --live"])
def test_every_command_takes_an_emotion(command, said, monkeypatch, capsys):
    said.save("x.TextGrid", "x.wav")
    saved = []
    monkeypatch.setattr(mimika.Animation, "save", lambda self, *_, **__: saved.append(self))
    assert main([*command.split(), "--emotion", "anger", "-o", "x.fap"]) == 0
    assert saved[0].motion["lateral_corrugator_left"].min() > 1
    assert main([*command.split(), "--emotion", "angre", "-o", "x.fap"]) == 2
    assert capsys.readouterr().err == "mimika: unknown emotion 'angre': did you mean anger?\n"


def test_a_bad_emotion_writes_nothing(said):
    with pytest.raises(MimikaError, match="did you mean joy"):
        said.save("x.fap", emotion="jyo")
    assert not list(Path().iterdir())


def test_another_head_keeps_the_emotion_the_channels_and_the_signing():
    def made(**head):
        animation = mimika.say(f"{TEXT}?", signing=True, **head).with_emotion("joy")
        return animation.with_channels({"risorius_left": [0, 1.5]})

    assert fap(made(), head="man") == fap(made(head="man"))
    assert fap(made(), head="man") != fap(mimika.say(f"{TEXT}?", signing=True), head="man")


@pytest.mark.parametrize("muscle", MUSCLES)
def test_each_muscle_can_be_set_and_moves_the_skin(muscle, said):
    head, motion = load_head("woman"), said.with_channels({muscle: [0, MUSCLES[muscle]]}).motion
    assert motion[muscle][[0, -1]] == pytest.approx([0, MUSCLES[muscle]])
    rest, pulled = head.vertices(mimika.Motion.still({}, {muscle: motion[muscle][-1]}))
    assert np.abs(pulled - rest).max() > 0.5


def test_a_channel_takes_a_number_or_a_curve_in_place_of_its_own(said):
    ramp = np.linspace(0, 1, len(said.motion)) ** 2
    posed = said.with_channels({"jawOpen": 0.25, "head_yaw": {0.6: -0.2, 0.2: 0.2}})
    motion = posed.with_channels({"cheekPuff": ramp}).motion
    assert np.all(motion["jawOpen"] == 0.25) and np.allclose(motion["cheekPuff"], ramp)
    frames = (np.array([0, 0.2, 0.3, 0.6, 0.9]) * motion.fps).round().astype(int)
    assert motion["head_yaw"][frames] == pytest.approx([0.2, 0.2, 0.1, -0.2, -0.2])
    assert np.ptp(said.motion["jawOpen"]) > 0.1 and not posed.motion["cheekPuff"].any()


@pytest.mark.parametrize(
    ("name", "channels"),
    [
        ("risorius", {"risorius_left", "risorius_right"}),
        ("eyeBlink", {"eyeBlinkLeft", "eyeBlinkRight"}),
        ("mouthSmile", {"mouthSmileLeft", "mouthSmileRight"}),
        ("Left_Risorius", {"risorius_right"}),  # the thesis's left is the viewer's
    ],
)
def test_other_names_of_channels(name, channels, said):
    motion = said.with_channels({name: 1}).motion
    assert {each for each in motion.channels if np.all(motion[each] == 1)} == channels


@pytest.mark.parametrize(
    ("channels", "message"),
    [
        ({"zygomatic_majr": 1}, "did you mean zygomatic_major\\?"),
        ({"jawopen": 1}, "did you mean jawOpen"),
        ({"jaw": 1}, "unknown channel"),
        ({"risorius": 2}, "from 0 to 1.5, not 2"),
        ({"jawOpen": [0, float("nan")]}, "not nan"),
        ({"jawOpen": {-1: 0}}, "0 seconds or more"),
        *(({"jawOpen": bad}, "takes a number") for bad in ("wide", [], {}, [[0, 1]], {0: [1, 0]})),
        (["jawOpen"], "by name"),
    ],
)
def test_a_bad_channel_gets_one_line(channels, message, said):
    with pytest.raises(MimikaError, match=message):
        said.with_channels(channels)


def test_the_exports_load_numpy_only_when_they_are_used():
    code = "import sys, mimika; assert 'numpy' not in sys.modules; mimika.Emotion, mimika.Motion"
    subprocess.run([sys.executable, "-c", code], check=True)

"""Retargeting, judged on the posed mesh."""

from itertools import permutations

import numpy as np
import pytest

import mimika
from mimika.face.head import HEADS, load_head
from mimika.motion.curves import Motion
from mimika.motion.muscles import MUSCLES
from mimika.motion.resampling import resample

TEXT = "Mom bought five blue shoes. We pushed the bishop's thumb."
VOCABULARIES = ("arkit", "oculus", "vrm", "muscles", "faps")


@pytest.fixture(scope="module")
def said():
    return mimika.say(TEXT)


def gaps(motion, head="woman"):
    mesh = load_head(head)
    upper, lower = (
        mesh.vertices(motion, lip)[..., 1] for lip in (mesh.upper_slit, mesh.lower_slit)
    )
    return (upper - lower).max(axis=1)


def lip_errors(one, other, head="woman"):
    mesh = load_head(head)
    outline = [vertex for name, vertex in mesh.points.items() if name.startswith("8.")]
    lips = np.r_[outline, mesh.upper_slit, mesh.lower_slit]
    return np.linalg.norm(mesh.vertices(one, lips) - mesh.vertices(other, lips), axis=-1)


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("name", ["x.csv", "x.json"])
def test_speech_through_an_arkit_file_keeps_the_lips_and_each_closure(said, head, name, tmp_path):
    said.save(tmp_path / name, fps=30)
    before, after = resample(said.motion, 30), mimika.load(tmp_path / name).motion
    assert lip_errors(before, after, head).max() < 1
    closed = before["lips_close"] == 1
    assert closed.sum() >= 8
    assert gaps(after, head)[closed].max() < 0.01


@pytest.mark.parametrize("head", HEADS)
def test_closures_hold_on_an_avatar_that_only_adds_its_shapes_up(said, head):
    """MakeHuman's shapes stand for other people's: they know nothing of the recipes."""
    closed = resample(said.motion, 30)["lips_close"] == 1
    assert gaps(mimika.retarget(said.motion, "arkit", fps=30), head)[closed].max() < 1


def test_plain_speech_in_arkit_is_sparse_even_and_smooth(said):
    weights = mimika.retarget(said.motion, "arkit")
    for name in weights.channels:
        if name.startswith("mouth") and name.endswith("Left"):
            assert np.array_equal(weights[name], weights[name[:-4] + "Right"])
    unused = ("brow", "nose", "jawLeft", "jawForward", "mouthFrown", "mouthLeft", "mouthShrug")
    assert not any(weights[name].any() for name in weights.channels if name.startswith(unused))
    assert (weights["mouthClose"] - weights["jawOpen"]).max() < 0.1
    assert np.abs(np.diff(weights.values, axis=0)).max() < 0.35  # in 5 ms


@pytest.mark.parametrize(
    ("emotion", "shown", "absent", "preset"),
    [
        ("joy", "mouthSmile", "noseSneer", "happy"),
        ("sadness", "mouthFrown", "mouthSmile", "sad"),
        ("anger", "browDown", "cheekSquint", "angry"),
        ("surprise", "browOuterUp", "browDown", "surprised"),
    ],
)
def test_an_emotion_keeps_its_meaning(emotion, shown, absent, preset):
    face = Motion.still(mimika.emotion(emotion).face)
    arkit, vrm = (mimika.retarget(face, to) for to in ("arkit", "vrm"))
    assert min(arkit[shown + "Left"], arkit[shown + "Right"]) > 0.35
    assert arkit[absent + "Left"] < 0.2
    assert vrm[preset] > 0.8


def test_a_muscle_on_one_side_stays_there():
    weights = mimika.retarget(Motion.still({"zygomatic_major_left": 1.2}), "arkit")
    assert weights["mouthSmileLeft"] > 0.4
    assert weights["mouthSmileRight"] == 0


@pytest.mark.parametrize(
    ("ipa", "oculus", "vrm"),
    [
        ("ɑː", "aa", "aa"),
        ("uː", "U", "ou"),
        ("iː", "I", "ih"),
        ("θ", "TH", None),
        ("s", "SS", None),
    ],
)
def test_a_sound_in_a_word_gets_its_viseme(ipa, oculus, vrm):
    word = mimika.say(f"/hə{ipa}hə/", still=True)
    phone = next(phone for phone in word.speech.phones if phone.ipa[0] == ipa[0])
    frame = round((phone.start + phone.end) / 2 * word.motion.fps)
    for to, name in (("oculus", f"viseme_{oculus}"), ("vrm", vrm)):
        weights = mimika.retarget(word.motion, to)
        assert name in (None, weights.channels[weights.values[frame].argmax()])


@pytest.mark.parametrize(("first", "second"), list(permutations(VOCABULARIES, 2)))
def test_bounds_and_closures_survive_any_two_vocabularies(said, first, second):
    motion = resample(said.motion, 12)
    weights = mimika.retarget(mimika.retarget(motion, first), second)
    if second != "faps":
        most = [MUSCLES.get(name, 1) + 1e-6 for name in weights.channels]
        assert ((weights.values >= 0) & (weights.values <= most)).all()
    if second == "oculus":
        assert weights.values.sum(axis=1) == pytest.approx(1, abs=1e-5)
    after = gaps(mimika.retarget(weights, "mimika"))
    assert after[motion["lips_close"] == 1].max() < 1
    assert after[gaps(motion) > 10].min() > 4


def test_a_tongue_that_is_right_out_is_not_held_by_the_teeth():
    played = mimika.retarget(Motion.still({"tongueOut": 1.0}), "mimika")
    assert (played["tongueOut"], played["tongue_teeth"]) == (1, 0)


def test_what_cannot_be_retargeted_is_named(said):
    with pytest.raises(mimika.MimikaError, match="choose from arkit"):
        mimika.retarget(said.motion, "facs")
    with pytest.raises(mimika.MimikaError, match="takes a Motion"):
        mimika.retarget(said, "arkit")

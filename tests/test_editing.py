"""Drafts, applied to animations from every kind of source."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mimika
from mimika import MimikaError
from mimika.cli import main
from mimika.editing import DraftPhone, draft_of, edited
from mimika.face.fap_shapes import playing
from mimika.face.head import load_head
from mimika.formats import macro
from mimika.motion.acting import Span
from mimika.motion.articulation import articulate
from mimika.motion.curves import Motion
from mimika.motion.key_poses import KeyPose, with_poses
from mimika.motion.revising import REACH

TEXT = "Say ah now, and then buy five blue shoes"
SCRIPT = "normal 0 k 8 a 12 a 20 l 24 o 28 pause 32 m 38 a 42 s 48 u 54 b 60 e 66 normal 74"
SOURCES = ["say", "sync", "live", "fap", "macro"]
SHUT, OPEN = 0.3, 3  # millimetres


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """Each source, as it comes back from a .mimika file."""
    folder = tmp_path_factory.mktemp("sources")
    said = mimika.say(TEXT)
    said.save(folder / "x.fap", fps=25)
    blocks = np.reshape(SCRIPT.split(), (-1, 2))
    (folder / "x.macro").write_text("".join(f"{{MACRO}} {a} {b} {{/MACRO}}\n" for a, b in blocks))
    made = {
        "say": said,
        "sync": mimika.sync(said.speech.sound, text=TEXT),
        "live": mimika.sync(said.speech.sound, live=True),
        "fap": mimika.load(folder / "x.fap"),
        "macro": mimika.load(folder / "x.macro"),
    }
    for name, animation in made.items():
        animation.save(folder / f"{name}.mimika")
        made[name] = mimika.load(folder / f"{name}.mimika")
        assert same(made[name].motion, animation.motion)
    return made


def same(one, other, frames=slice(None)):
    names = {*one.channels, *other.channels}
    return all(np.array_equal(one[name][frames], other[name][frames]) for name in names)


def lip_gaps(animation, start, end):
    """Millimetres between the middles of the lips on the mesh, in each frame of a stretch."""
    motion = animation.motion
    frames = slice(round(start * motion.fps), round(end * motion.fps) + 1)
    motion = Motion(motion.fps, motion.channels, motion.values[frames])
    head = playing(load_head("woman"), motion)
    lips = head.vertices(motion, np.array([head.points["2.2"], head.points["2.3"]]))
    return lips[:, 0, 1] - lips[:, 1, 1]


def with_m(original):
    """A draft with /m/ in place of the first open vowel, or laid where the phones would have it."""
    draft = draft_of(original)
    if not draft.phones:
        vowel = next(p for p in mimika.say(TEXT).speech.phones if p.ipa[0] in "aɑ")
        phone = DraftPhone("m", vowel.start, vowel.end)
        return replace(draft, phones=(phone,)), phone
    vowel = next(p for p in draft.phones if p.ipa[0] in "aɑ")
    phones = tuple(replace(p, ipa="m") if p is vowel else p for p in draft.phones)
    return replace(draft, phones=phones), vowel


def with_edge(draft, index, by):
    """Moves the edge between a phone and the next."""
    phones = list(draft.phones)
    phones[index] = replace(phones[index], end=phones[index].end + by)
    phones[index + 1] = replace(phones[index + 1], start=phones[index].end)
    return replace(draft, phones=tuple(phones))


def away_from(motion, start, end, reach):
    times = np.arange(len(motion)) / motion.fps
    frames = (times < start - reach) | (times > end + reach)
    assert frames.mean() > 0.3
    return frames


@pytest.mark.parametrize("source", SOURCES)
def test_saving_with_no_edit_gives_the_same_file(originals, source):
    original = originals[source]
    edited(original, draft_of(original)).save("again.mimika")
    assert Path("again.mimika").read_bytes() == original.inputs[0].read_bytes()


@pytest.mark.parametrize("source", SOURCES)
def test_a_sound_changed_to_m_shuts_the_lips_there_and_nowhere_else(originals, source):
    original = originals[source]
    draft, phone = with_m(original)
    after = edited(original, draft)
    middle = np.interp((0.3, 0.6), (0, 1), (phone.start, phone.end))
    assert lip_gaps(original, *middle).min() > OPEN
    assert abs(lip_gaps(after, *middle)).max() < SHUT
    assert same(
        after.motion, original.motion, away_from(after.motion, phone.start, phone.end, REACH[1])
    )
    for channel in ("eyeBlinkLeft", "head_yaw"):
        assert np.array_equal(after.motion[channel], original.motion[channel])


@pytest.mark.parametrize("clarity", [0, 0.5, 1])
def test_edited_speech_is_what_those_phones_would_have_given(clarity):
    original = mimika.say(TEXT, clarity=clarity, still=True)
    after = edited(original, with_edge(with_m(original)[0], 7, 0.02))
    direct = articulate(after.speech, clarity=clarity)
    assert not same(direct, original.motion)
    assert max(abs(after.motion[name] - direct[name]).max() for name in direct.channels) < 0.02


@pytest.mark.parametrize("source", ["say", "sync", "macro"])
def test_a_closure_and_its_word_follow_their_edge(originals, source):
    original = originals[source]
    draft = draft_of(original)
    index = next(i for i, phone in enumerate(draft.phones) if phone.ipa == "b")
    phone = draft.phones[index]
    after = edited(original, with_edge(with_edge(draft, index, 0.043), index - 1, 0.043))

    def closure(animation):
        times = np.flatnonzero(animation.motion["lips_close"] > 0.9999) / animation.motion.fps
        return times[abs(times - phone.start) < 0.25].mean()

    assert closure(after) - closure(original) == pytest.approx(0.043, abs=0.006)
    if source != "macro":
        buy = next(word for word in after.speech.words if word.text == "buy")
        assert buy.start == pytest.approx(phone.start + 0.043)


def test_a_sound_that_is_taken_out_is_no_longer_made(originals):
    original = originals["sync"]
    draft = draft_of(original)
    gone = next(phone for phone in draft.phones if phone.ipa == "f")
    after = edited(original, replace(draft, phones=tuple(p for p in draft.phones if p != gone)))
    frames = slice(round(gone.start * 200), round(gone.end * 200))
    assert original.motion["lip_bite"][frames].max() == 1
    assert after.motion["lip_bite"][frames].max() < 0.05


@pytest.mark.parametrize("source", SOURCES)
def test_a_key_sets_the_face_whatever_the_source(originals, source):
    original = originals[source]
    _, vowel = with_m(original)
    time = (vowel.start + vowel.end) / 2
    pose = KeyPose({"jawOpen": 0.0, "lips_close": 1.0, "tongue_curl": 1.0}, time, time, 0.1)
    after = edited(original, replace(draft_of(original), poses=(pose,)))
    assert abs(lip_gaps(after, time, time)).max() < SHUT
    frame = round(time * after.motion.fps)
    assert (after.motion["jawOpen"][frame], after.motion["tongue_curl"][frame]) == (0, 1)
    assert same(after.motion, original.motion, away_from(after.motion, time, time, 0.13))


def test_near_keys_lead_to_each_other_and_far_ones_let_go():
    talking = Motion(100, ("jawOpen", "tongue_ridge"), np.full((300, 2), 0.1, np.float32))
    times = {0.5: 0.6, 0.8: 1.0, 2.0: 0.6}
    poses = [KeyPose({"jawOpen": jaw, "tongue_curl": 1}, t, t) for t, jaw in times.items()]
    posed = with_poses(talking, poses, plain=None)
    assert posed["jawOpen"][[20, 50, 65, 80, 140, 200]] == pytest.approx(
        [0.1, 0.6, 0.8, 1, 0.1, 0.6]
    )
    assert posed["tongue_ridge"][[65, 140]] == pytest.approx([0, 0.1])


@given(
    st.lists(
        st.tuples(st.integers(0, 200), st.integers(0, 60), st.floats(0.02, 1), st.floats(0, 1)),
        min_size=1,
        max_size=6,
        unique_by=lambda key: key[0],
    )
)
def test_every_key_is_met_however_they_overlap(keys):
    poses = [KeyPose({"jawOpen": v}, t / 100, (t + hold) / 100, fade) for t, hold, fade, v in keys]
    jaw = with_poses(Motion(100, (), np.zeros((300, 0), np.float32)), poses, plain=None)["jawOpen"]
    assert [jaw[key[0]] for key in keys] == pytest.approx([key[3] for key in keys], abs=1e-5)
    assert jaw.min() >= 0 and jaw.max() <= 1


def test_a_span_plays_as_the_same_mark_in_a_text(originals):
    marked = mimika.say(
        'Say <emotion name="joy">ah now</emotion>, and <marker name="wh">then buy</marker> five '
        "blue shoes"
    )
    original = originals["say"]
    words = original.speech.words
    spans = (
        Span("emotion", "joy", words[1].start, words[2].end),
        Span("marker", "wh-question", words[4].start, words[5].end),
    )
    after = edited(original, replace(draft_of(original), spans=spans))
    assert after.motion["zygomatic_major_left"].max() > 0.5
    for name in marked.motion.channels:
        assert after.motion[name] == pytest.approx(marked.motion[name], abs=1e-5)


def test_the_marks_and_the_emotion_of_a_text_can_be_taken_off_again():
    text = 'Is it <marker name="yes-no">you</marker>?'
    mimika.say(text, emotion="pride").save("x.mimika")
    original = mimika.load("x.mimika")
    draft = draft_of(original)
    assert (draft.emotion, [span.name for span in draft.spans]) == ("pride", ["yes-no-question"])
    plain = edited(original, replace(draft, emotion="neutral", spans=()))
    assert same(plain.motion, mimika.say("Is it you?").motion)


@pytest.mark.parametrize("source", SOURCES)
def test_a_saved_edit_plays_the_same_and_can_be_edited_again(originals, source):
    draft = replace(
        with_m(originals[source])[0],
        head="child",
        emotion="joy:0.5",
        spans=(Span("emotion", "anger", 0.2, 0.6, 0.8), Span("marker", "negation", 1, 1.5)),
        poses=(KeyPose({"risorius_left": 1.2}, 2, 2.1),),
    )
    after = edited(originals[source], draft)
    after.save("x.mimika", "direct.csv")
    assert main(["convert", "x.mimika", "-o", "converted.csv"]) == 0
    assert Path("converted.csv").read_bytes() == Path("direct.csv").read_bytes()
    reopened = mimika.load("x.mimika")
    assert same(reopened.motion, after.motion)
    phones = tuple(replace(phone, origin=i) for i, phone in enumerate(draft.phones))
    assert draft_of(reopened) == replace(draft, phones=phones)


def test_a_script_keeps_its_own_keys_away_from_an_edit(originals):
    original = originals["macro"]
    own = macro.parse(original.inputs[0].with_name("x.macro").read_text())
    edited(original, draft_of(original)).save("same.macro")
    assert macro.parse(Path("same.macro").read_text()) == own

    draft, phone = with_m(original)
    edited(original, draft).save("changed.macro")
    keys = macro.parse(Path("changed.macro").read_text())
    far = phone.end + REACH[1]
    assert [k for k in keys if k.time > far] == [k for k in own if k.time > far] != []
    middle = np.interp((0.3, 0.6), (0, 1), (phone.start, phone.end))
    assert abs(lip_gaps(mimika.load("changed.macro"), *middle)).max() < SHUT


@pytest.mark.shared
def test_the_thesis_script_survives_the_editor(shared):
    path = shared / "samples/conceicao.macro"
    mimika.load(path).save("x.mimika")
    original = mimika.load("x.mimika")
    edited(original, draft_of(original)).save("x.macro")
    assert macro.parse(Path("x.macro").read_text()) == macro.parse(path.read_text())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 1"),
        ({"head": "../head.obj"}, "unknown head"),
        ({"emotion": "glee"}, "unknown emotion"),
        ({"phones": (DraftPhone("$", 0, 1),)}, "not IPA"),
        ({"phones": (DraftPhone("a", 1, 0.5),)}, "out of order"),
        ({"phones": (DraftPhone("a", 0, np.nan),)}, "out of order"),
        ({"phones": (DraftPhone("a", 0, 1, 999),)}, "do not come from"),
        ({"phones": (DraftPhone("a", 0, 0),) * 4001}, "4,000 sounds"),
        ({"spans": (Span("marker", "shrug", 0, 1),)}, "unknown marker"),
        ({"spans": (Span("emotion", "joy", 0, 1e9),)}, "out of range"),
        ({"poses": (KeyPose({"jaw": 1}, 0, 1),)}, "try jawOpen"),
        ({"poses": (KeyPose({"jawOpen": 2}, 0, 1),)}, "from 0 to 1"),
        ({"poses": (KeyPose({"jawOpen": 1}, 0, 1, 0),)}, "out of range"),
    ],
)
def test_a_bad_draft_gets_one_line(originals, changes, message):
    with pytest.raises(MimikaError, match=message):
        edited(originals["say"], replace(draft_of(originals["say"]), **changes))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"spans": [{"element": "dance", "name": "", "start": 0, "end": 1}]}, "unknown element"),
        ({"poses": [{"face": {"jawOpen": 9}, "start": 0, "end": 1}]}, "from 0 to 1"),
        ({"emotion": {"glee": 1}}, "emotion"),
        ({"script": [["a", 0, {"Nose": 1}]]}, "its script"),
        ({"script": [["a {/MACRO}", 0, {}]]}, "its script"),
    ],
)
def test_false_layers_in_a_file_are_refused(originals, fields, message):
    with (
        zipfile.ZipFile(originals["macro"].inputs[0]) as old,
        zipfile.ZipFile("x.mimika", "w") as new,
    ):
        new.writestr("animation.json", json.dumps(json.loads(old.read("animation.json")) | fields))
        new.writestr("motion.f32", old.read("motion.f32"))
    with pytest.raises(MimikaError, match=message):
        mimika.load("x.mimika")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(st.data())
def test_any_phones_in_order_give_a_sound_motion(originals, data):
    original = originals[data.draw(st.sampled_from(["say", "macro"]))]
    origins = sorted(data.draw(st.sets(st.integers(0, 8), max_size=4)))
    origins.insert(data.draw(st.integers(0, len(origins))), None)
    count = 2 * len(origins)
    times = sorted(data.draw(st.lists(st.floats(0, 5), min_size=count, max_size=count)))
    phones = map(DraftPhone, ["m", "aɪ", "s", "tʃ", "u"], times[::2], times[1::2], origins)
    after = edited(original, replace(draft_of(original), phones=tuple(phones)))
    assert np.isfinite(after.motion.values).all()
    after.save("x.mimika")
    assert mimika.load("x.mimika").speech.phones == after.speech.phones

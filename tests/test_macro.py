"""MACRO scripts: every printed form is read, played on the mesh, and written again."""

import csv
import re
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from geometry import bite_gap, slit_gaps, tongue_gap
from hypothesis import given
from hypothesis import strategies as st
from speaking import SENTENCES, frames_of

import mimika
from mimika import UnplayedWarning
from mimika.cli import main
from mimika.face.head import HEADS, load_head
from mimika.formats import macro
from mimika.motion.keys import NAMES, REACHES, Key
from mimika.motion.postures import postures
from mimika.motion.resampling import resample
from mimika.motion.stills import fullest_moments

SHUT, TOUCHING, OPEN = 0.1, 1.0, 1.5  # millimetres
SAMPLE_CLOSURES = (64, 72, 82, 94, 117)  # the key times of m, mb, m, b and m
SAMPLE_L = 68


@pytest.fixture
def load(tmp_path):
    def load_text(text, **options):
        (tmp_path / "in.macro").write_text(text, encoding="utf-8")
        return mimika.load(tmp_path / "in.macro", still=True, **options)

    return load_text


@pytest.fixture
def sample(shared):
    return shared / "samples" / "conceicao.macro"


def blocks(*bodies):
    return "".join(f"{{MACRO}} {body} {{/MACRO}}\n" for body in bodies)


def posed(motion, frames, head="woman"):
    return load_head(head).vertices(replace(motion, values=motion.values[frames]))


def widest_gaps(motion, head="woman"):
    head = load_head(head)
    slit = np.concatenate([head.upper_slit, head.lower_slit])
    upper, lower = np.split(head.vertices(motion, slit), 2, axis=1)
    return np.linalg.norm(upper - lower, axis=-1).max(axis=1)


def lips(motion):
    """The opening, the width and the forward place of the lips in each frame."""
    head = load_head("woman")
    points = np.array([head.points[name] for name in ("2.2", "2.3", "8.3", "8.4", "8.1")])
    upper, lower, left, right, front = head.vertices(motion, points).swapaxes(0, 1)
    return upper[:, 1] - lower[:, 1], left[:, 0] - right[:, 0], front[:, 2]


def at_keys(animation):
    """The frames of a script's keys."""
    motion = animation.motion
    return replace(motion, values=motion.values[[round(k.time * motion.fps) for k in motion.keys]])


# Reading


@pytest.mark.parametrize(
    "text",
    [
        "{MACRO}\nl 25\nJaw 3.0\nTongue 10.0\nObicularis_Oris 0.6\n{/MACRO}\n",
        "{MACRO} l 25 Jaw 3.0 TOngue 10.0 Obicularis_Oris 0.6 {/MACRO} {MACRO}",
        "{macro}l\t25\tjaw\t3\ttongue\t1e1\torbicularis_oris\t.6{/macro}",
        "A title\n{MACRO}\n{MACRO} l 25 Jaw 3,0 Tongue +10 Obicularis_Oris 0,6 {/MACRO} 53",
    ],
)
def test_a_block_is_read_in_each_form(text):
    assert macro.parse(text) == [Key("l", 1.0, {"Jaw": 3, "Tongue": 10, "Obicularis_Oris": 0.6})]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_saved_on_windows_is_read(tmp_path, encoding):
    (tmp_path / "A.MACRO").write_text(blocks("/ʃ/ 5", "a 9"), encoding=encoding, newline="\r\n")
    assert [phone.ipa for phone in mimika.load(tmp_path / "A.MACRO").speech.phones] == ["ʃ", "a"]


@pytest.mark.parametrize(
    ("label", "row"), [("b", "b"), ("/b/", "b"), ("Normal", "normal"), ("mb", "m"), ("/ʃ/", "sh")]
)
def test_a_label_alone_takes_its_posture_from_the_table(label, row):
    assert macro.parse(blocks(f"{label} 5"))[0].values == postures()[row]


def test_blocks_without_times_go_at_a_steady_pace_or_share_the_room():
    keys = macro.parse(blocks("/b/", "a <tempo>", "m 20", "a", "b", "a 23", "m Jaw 0"))
    assert [key.time * 25 for key in keys] == pytest.approx([0, 6, 20, 21, 22, 23, 29])


def test_times_may_count_another_rate(load):
    assert load(blocks("a 100"), script_fps=50).motion.keys[0].time == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (blocks("a 1", "e 2\nLeft_Risorus 1"), "line 3: unknown muscle .* is 'Left_Risorius'"),
        (blocks("a 1", "pauze 2"), "line 2: 'pauze' has no values .* nearest is 'pause'"),
        (blocks("a 9", "e 10", "i 4"), "line 3: time runs backwards: 'i' at 4 follows 10"),
        (blocks("a -1"), "line 1: time runs backwards"),
        ("\n{MACRO} a 1\n" + blocks("e 2"), "line 2: the block 'a' is not closed"),
        (blocks("a 1") + "{MACRO} e 2 Jaw 1", "line 2: the block 'e' is not closed"),
        (blocks("a 1") + "e 2 {/MACRO}", "line 2: '{/MACRO}' has no {MACRO} before it"),
        (blocks("5 Jaw 1"), "line 1: a block begins with a label"),
        (blocks("a 1 Jaw"), "line 1: Jaw has no value"),
        (blocks("a 1 Jaw nan"), "line 1: Jaw needs a number"),
        (blocks("a 1 Jaw 1e999"), "line 1: Jaw needs a number"),
        (blocks("a 1 Jaw 1 2"), "line 1: the number '2' has no name"),
        (blocks("a 1 Jaw 1\njaw 2"), "line 2: Jaw has two values"),
        (blocks("a 1e999"), "line 1: the time inf is past 60 minutes"),
        ("", "line 1: not a MACRO script"),
        pytest.param(blocks("a 1") * 100_001, "line 100001: over 100,000 blocks", id="too many"),
    ],
)
def test_a_fault_is_named_with_its_line(load, text, message):
    with pytest.raises(mimika.MimikaError, match=f"in.macro, {message}"):
        load(text)


@given(
    st.lists(
        st.sampled_from(["{MACRO}", "{/MACRO}", "a", "/", "/ˈ/", "ʔː", "Jaw", "3", "-1", "{", "\n"])
        | st.text(max_size=3),
        max_size=12,
    )
)
def test_any_text_is_played_or_refused(words):
    try:
        motion, _ = macro.play(macro.parse(blocks(" ".join(words))))
    except mimika.MimikaError as error:
        assert str(error).startswith("line ")
    else:
        assert np.isfinite(motion.values).all()


@pytest.mark.shared
def test_our_table_is_the_thesis_table(shared):
    with (shared / "tables" / "baptista-phonemes.csv").open() as file:
        header, *rows = csv.reader(file)
    assert len(rows) == 63
    assert postures() == {
        label: {name: float(cell) for name, cell in zip(header[1:], cells, strict=True) if cell}
        for label, *cells in rows
    }


@pytest.mark.shared
def test_the_appendices_are_read_as_they_are_printed(shared, sample):
    text = (shared / "papers" / "baptista-2005.pt.txt").read_text(encoding="utf-8")
    printed = "\n".join(line for line in text.splitlines() if not line.isdigit())  # page numbers
    sentence, table = printed.partition("APÊNDICES\n1-MAP")[2].split("2-PARAMETRIZAÇÃO")
    assert macro.parse(sentence) == macro.parse(sample.read_text())
    assert {key.label.strip("/"): key.values for key in macro.parse(table)} == postures()


# Playing


def test_the_five_vowels_have_the_shapes_of_their_sounds(load):
    opening, width, forward = (
        dict(zip("aeiou", measure, strict=True))
        for measure in lips(at_keys(load(blocks(*"aeiou"))))
    )
    assert opening["a"] > opening["o"] > opening["e"] > opening["i"] > opening["u"] > OPEN
    assert width["i"] > width["e"] > width["o"] + 5 > width["u"] + 5
    assert min(forward["o"], forward["u"]) > max(forward[vowel] for vowel in "aei") + 2


def test_every_posture_makes_the_contacts_of_its_row_and_no_others(load):
    head, table = load_head("woman"), postures()
    frames = head.vertices(at_keys(load(blocks(*table))))
    for label, vertices, gaps in zip(table, frames, slit_gaps(head, frames), strict=True):
        if label in ("p", "b", "m"):
            assert gaps.max() < SHUT, label
        elif label in ("f", "v"):
            assert bite_gap(head, vertices) < TOUCHING, label
        elif label not in ("normal", "silence"):
            assert gaps.max() > OPEN, label
        assert (tongue_gap(head, vertices, "ridge") < TOUCHING) == (table[label]["Tongue"] == 8)


def test_left_is_the_viewers_left(load):
    head = load_head("woman")
    moved = posed(load(blocks("smirk 0 Left_Zygomatic_Major 1.1")).motion, [0])[0] - head.rest
    corners = sorted((head.points["8.3"], head.points["8.4"]), key=lambda at: head.rest[at, 0])
    viewers_left, viewers_right = moved[corners, 1]
    assert viewers_left > 3 > 1 > abs(viewers_right)


def test_a_negative_tongue_lies_below_rest(load):
    keys = at_keys(load(blocks(*(f"a Jaw 4 Tongue {angle}" for angle in (-8, 0, 4, 8)))))
    heights = posed(keys, slice(None))[:, load_head("woman").points["6.1"], 1]
    assert (np.diff(heights) > 0.5).all()


def test_a_repeated_key_holds_its_sound_without_overshoot(load):
    animation = load(blocks("m 5", "a 10", "a 30", "m 35"))
    opening = lips(resample(animation.motion, 25))[0]
    assert opening[10:31] == pytest.approx(opening.max(), abs=1e-3)
    assert [phone.ipa for phone in animation.speech.phones] == ["m", "a", "m"]


def test_a_label_does_not_shut_a_mouth_that_its_numbers_open(load):
    assert widest_gaps(at_keys(load(blocks("m 5 Jaw 3"))))[0] > 5


def test_a_sheet_shows_each_sound_at_its_key(load):
    animation = load(blocks(*"kuliao"))
    stills = fullest_moments(animation.motion, animation.speech.phones)
    assert np.array(lips(stills)) == pytest.approx(np.array(lips(at_keys(animation))), abs=0.01)


def test_a_smile_leaves_the_lips_round(load):
    plain, smiling = (
        lips(at_keys(load(blocks("a 10", "u 20", "a 30"), emotion=name)))[1]
        for name in (None, "joy")
    )
    assert smiling[0] > plain[0] + 5
    assert smiling[1] < plain[1] + 4


def test_a_value_out_of_reach_is_named(load):
    with pytest.warns(UnplayedWarning, match=r"reach: Jaw \(0 to 9.09\), Left_Risorius \(0 to"):
        load(blocks("a 1 Jaw 30 Tongue 10", "a 2 Jaw 40 Left_Risorius -1"))


@pytest.mark.shared
@pytest.mark.parametrize("emotion", [None, "joy", "surprise", "anger"])
@pytest.mark.parametrize("head", HEADS)
def test_the_sample_shuts_its_lips_and_raises_its_tongue(sample, head, emotion):
    played = mimika.load(sample, head=head, emotion=emotion).motion
    for fps in (25, 30, 60):
        motion = resample(played, fps)
        gaps = widest_gaps(motion, head)
        for time in SAMPLE_CLOSURES:
            assert gaps[round(time / 25 * fps)] < SHUT, (time, fps)
        for time in (62, 66, 70, 76, 91, 96):  # the vowels beside them
            assert gaps[round(time / 25 * fps)] > OPEN, (time, fps)
        frames = [round((SAMPLE_L + step) / 25 * fps) for step in (-2, 0, 2)]
        before, at, after = (
            tongue_gap(load_head(head), vertices, "ridge")
            for vertices in posed(motion, frames, head)
        )
        assert at < TOUCHING < 2 * TOUCHING < min(before, after)


@pytest.mark.shared
@pytest.mark.parametrize("fps", [25, 30, 60])
def test_the_samples_fap_file_has_its_closures_and_its_tongue(sample, tmp_path, fps):
    out = tmp_path / "out.fap"
    assert main(["convert", str(sample), "--emotion=joy", f"--fps={fps}", "-o", str(out)]) == 0
    rows = np.array([line.split() for line in out.read_text().splitlines()[2::2]], int)
    lower_top_lip, raise_bottom_lip, raise_tongue_tip = (rows[:, n - 2] for n in (4, 5, 45))
    opening = -(lower_top_lip + raise_bottom_lip)
    assert abs(opening[[round(time / 25 * fps) for time in SAMPLE_CLOSURES]]).max() <= 2
    assert opening[round(40 / 25 * fps)] > 500  # in the long /a/: half of the way from lips to nose
    assert raise_tongue_tip.argmax() == round(SAMPLE_L / 25 * fps)


# Writing


@pytest.mark.shared
def test_the_sample_survives_reading_and_writing(sample, tmp_path):
    assert main(["convert", str(sample), "-o", str(tmp_path / "out.macro")]) == 0

    def words(path):
        found = path.read_text().lower().split()
        return [float(word) if re.fullmatch(r"[\d.]+", word) else word for word in found]

    assert words(tmp_path / "out.macro") == words(sample)


_VALUES = st.dictionaries(st.sampled_from(NAMES), st.floats(0, min(REACHES.values())), min_size=1)
_LABELS = st.sampled_from([*postures(), "mb", "/b/", "/ɲ/", "Happiness"])


@given(st.lists(st.tuples(_LABELS, st.integers(0, 40), _VALUES), min_size=1, max_size=6))
def test_any_script_survives_reading_and_writing(tmp_path_factory, script):
    first, second = (tmp_path_factory.getbasetemp() / name for name in ("1.macro", "2.macro"))
    frames = np.cumsum([step for _, step, _ in script]) / 4
    keys = [
        Key(label, at / 25, values) for (label, _, values), at in zip(script, frames, strict=True)
    ]
    pairs = (" ".join(f"{name} {value}" for name, value in key.values.items()) for key in keys)
    first.write_text(
        blocks(*map("{} {} {}".format, next(zip(*keys, strict=True)), frames, pairs)), "utf-8"
    )
    mimika.load(first).save(second)
    assert macro.parse(second.read_text("utf-8")) == keys


def test_speed_changes_the_times_of_a_script_and_nothing_else(load, tmp_path):
    load(blocks("m 10", "a 15")).save(tmp_path / "slow.macro", speed=0.5)
    assert macro.parse((tmp_path / "slow.macro").read_text()) == macro.parse(blocks("m 20", "a 30"))


def test_an_emotion_is_written_as_its_muscles(load, tmp_path):
    load(blocks("normal 0", "normal 50"), emotion="sadness").save(tmp_path / "sad.macro")
    keys = macro.parse((tmp_path / "sad.macro").read_text())
    middle = min(keys, key=lambda key: abs(key.time - 1)).values
    # Waters' sadness has 3.1 and 3.9.
    assert middle["Right_Frontalis_Inner"] > middle["Left_Frontalis_Inner"] > 2
    assert middle.get("Left_Zygomatic_Major", 0) < 0.2


@pytest.mark.parametrize(
    ("lang", "emotion"), [*((lang, None) for lang in SENTENCES), ("en", "joy")]
)
def test_speech_written_as_a_script_keeps_its_contacts_and_its_lips(tmp_path, lang, emotion):
    said = mimika.say(SENTENCES[lang], lang=lang, emotion=emotion)
    said.save(tmp_path / "said.macro")
    read = mimika.load(tmp_path / "said.macro").motion
    head = load_head("woman")
    for fps in (25, 30, 60):
        gaps = widest_gaps(resample(read, fps))
        for phone in said.speech.phones:
            if phone.ipa[0] in "pbm":  # A key is up to half of a script's frame from its sound.
                near = replace(phone, start=phone.start - 0.02, end=phone.end + 0.02)
                assert gaps[frames_of(near, fps)].min() < SHUT, (phone, fps)

    before, after = resample(said.motion, 25), resample(read, 25)
    assert len(before) == len(after)
    for phone in said.speech.phones:
        frames = frames_of(phone, 25)
        if phone.ipa[0] in "fv":
            assert min(bite_gap(head, each) for each in posed(after, frames)) < TOUCHING, phone
        if phone.ipa == "l":
            assert min(tongue_gap(head, each, "ridge") for each in posed(after, frames)) < TOUCHING
    closures = [[shut for shut, _ in groupby(widest_gaps(m) < OPEN)] for m in (before, after)]
    assert abs(len(closures[0]) - len(closures[1])) <= 2
    for was, now in zip(lips(before), lips(after), strict=True):
        assert np.sqrt(np.mean((was - now) ** 2)) < 1.2


def test_a_script_too_long_to_read_again_is_not_written(load, tmp_path):
    with pytest.raises(mimika.MimikaError, match="at most 60 minutes and 100,000 frames"):
        load(blocks("a 3000")).save(tmp_path / "long.macro", speed=0.25, fps=240)
    assert not (tmp_path / "long.macro").exists()

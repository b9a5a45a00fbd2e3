"""The files of other tools, and Mimika's own."""

import csv
import json
import time
import zipfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import mimika
from mimika import MimikaError, UnplayedWarning
from mimika.cli import main
from mimika.speech.timeline import Speech, Word

VERSION_1 = Path(__file__).parent / "animations" / "version-1.mimika"
OUTPUTS = [
    ("livelink", "x.csv"),
    ("audio2face", "x.json"),
    ("oculus", "x.csv"),
    ("oculus", "x.json"),
    ("rhubarb", "x.tsv"),
    ("rhubarb", "x.xml"),
    ("rhubarb", "x.json"),
    ("rhubarb", "x.dat"),
    ("preston-blair", "x.dat"),
]


@pytest.fixture(scope="module")
def said():
    return mimika.say("Bobby may be a happy baby. Five blue shoes!", head="man")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(name, text, **options):
    Path(name).write_text(text, encoding="utf-8")
    return mimika.load(name, still=True, **options).motion


def closures(motion):
    """The time at which each begins."""
    return np.flatnonzero(np.diff(motion["lips_close"] > 0.99, prepend=False))[::2] / motion.fps


@pytest.mark.parametrize(("format", "name"), OUTPUTS)
def test_no_closure_is_lost_at_double_speed(said, format, name):
    said.save(name, format=format, fps=24, speed=2)
    wanted = [phone.start / 2 for phone in said.speech.phones if phone.ipa in "pbm"]
    assert len(wanted) == 8
    assert closures(mimika.load(name).motion) == pytest.approx(wanted, abs=0.06)


def test_live_link_has_its_columns_and_counts_in_sixtieths(said):
    looking = said.with_channels({"eyeLookInLeft": 1, "eyeLookOutLeft": 0, "head_yaw": 0.25})
    looking.save("x.csv", fps=25)
    rows = list(csv.DictReader(Path("x.csv").read_text().splitlines()))
    assert len(rows[0]) == 63
    assert [rows[i]["Timecode"] for i in (1, 26)] == ["00:00:00:02.400", "00:00:01:02.400"]
    assert {(row["BlendShapeCount"], row["LeftEyeYaw"]) for row in rows} == {("61", "0.6100")}
    again = mimika.load("x.csv").motion
    assert (again.fps, len(again)) == (25, len(rows))
    assert again["head_yaw"] == pytest.approx(0.25)


@pytest.mark.parametrize("fps", [1, 2, 5, 29.97, 50, 240])
@pytest.mark.parametrize("format", ["livelink", "vrm"])
def test_a_rate_is_found_again(said, format, fps):
    said.save("x.csv", format=format, fps=fps)
    assert mimika.load("x.csv").motion.fps == fps


def test_a_track_with_blinks_is_given_no_more(said):
    said.save("x.json", fps=200)
    again = mimika.load("x.json").motion
    assert again["eyeBlinkLeft"] == pytest.approx(said.motion["eyeBlinkLeft"], abs=1e-4)


@pytest.mark.parametrize(
    ("stamps", "fps", "jaw"),
    [
        ("10:00:00:28 10:00:00:29 10:00:01:00 10:00:01:01", 30, [0, 0.2, 0.4, 0.6]),
        ("23:59:59:56.5 23:59:59:58.5 00:00:00:00.5 00:00:00:02.5", 30, [0, 0.2, 0.4, 0.6]),
        ("00:00:00:00 00:00:00:01 00:00:00:03 00:00:00:04", 60, [0, 0.2, 0.3, 0.4, 0.6]),
        ("00:00:00:00 00:00:00:01 00:00:00:01 00:00:00:02", 60, [0, 0.4, 0.6]),
        ("0.2 0.3 0.4 0.5", 10, [0, 0, 0, 0.2, 0.4, 0.6]),
    ],
)
def test_rows_keep_their_times(stamps, fps, jaw):
    rows = "".join(f"{stamp},{0.2 * i}\n" for i, stamp in enumerate(stamps.split()))
    motion = load("x.csv", "Timecode,JawOpen\n" + rows)
    assert (motion.fps, motion["jawOpen"].tolist()) == (fps, pytest.approx(jaw))


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffMy take\r\n\r\nJAW_OPEN;time;\r\n"0,25";0;\r\n;;\r\n# a note\r\n0,5;0,1;',
        ",timeCode,blendShapes.JawOpen\n0,0.0,0.25\n1,0.1,0.5\n",
        "Time\tjawOpen\n 0 \t 2.5e-1\n0.1\t0.5\n\n",
    ],
)
def test_a_table_reads_as_people_save_it(text):
    motion = load("x.CSV", text)
    assert (motion.fps, motion["jawOpen"].tolist()) == (10, [0.25, 0.5])


def test_unknown_names_and_a_missing_rate_are_told():
    with pytest.warns(UnplayedWarning, match="'TongueTipUp'; no exportFps"):
        motion = load(
            "x.json", '{"facsNames": ["TongueTipUp", "JawOpen"], "weightMat": [[1, 0.5]]}'
        )
    assert motion["jawOpen"].tolist() == [0.5]


def test_rhubarbs_four_forms_agree_and_leave_no_gap(said):
    said.save("x.tsv", "x.xml", "x.json", "x.dat", format="rhubarb", fps=100)
    cues = [tuple(cue.values()) for cue in json.loads(Path("x.json").read_text())["mouthCues"]]
    elements = ElementTree.parse("x.xml").findall("mouthCues/mouthCue")
    assert cues == [(float(e.get("start")), float(e.get("end")), e.text) for e in elements]
    rows = [*((start, shape) for start, _, shape in cues), (cues[-1][1], "X")]
    assert Path("x.tsv").read_text() == "".join(f"{t:.2f}\t{shape}\n" for t, shape in rows)
    moho = "".join(f"{round(t * 100) + 1} {shape}\n" for t, shape in rows)
    assert Path("x.dat").read_text() == "MohoSwitch1\n" + moho
    assert rows[0] == (0, "X")
    assert all(a[1] == b[0] and a[2] != b[2] for a, b in pairwise(cues))
    for phone in said.speech.phones:
        if wanted := {"b": "A", "m": "A", "f": "G", "v": "G", "uː": "F", "ɑː": "D"}.get(phone.ipa):
            assert wanted in [
                s for start, end, s in cues if start < phone.end and end > phone.start
            ]


def test_a_player_at_24_frames_a_second_meets_every_closure(said):
    said.save("x.json", format="rhubarb", speed=2)
    cues = json.loads(Path("x.json").read_text())["mouthCues"]
    lengths = [cue["end"] - cue["start"] for cue in cues if cue["value"] == "A"]
    assert len(lengths) == 8
    assert min(lengths) >= 1 / 24


def test_each_shape_comes_back_as_itself():
    load("x.tsv", "".join(f"{i / 4}\t{shape}\n" for i, shape in enumerate("XABCDEFGHXX")))
    mimika.load("x.tsv").save("y.tsv")
    assert Path("y.tsv").read_text().split()[1::2] == list("XABCDEFGHXX")


def test_moho_is_read_at_its_rate_and_in_preston_blairs_names():
    motion = load("x.dat", "MohoSwitch1\n1 rest\n11 MBP\n13 E\n21 rest\n", script_fps=10)
    assert closures(motion).tolist() == [1.0]
    assert motion["lips_round"][150] == 0  # Rhubarb's own E is round.


def test_the_name_of_the_sound_stays_text(said):
    name = "=a&b <c> ]]> 'é' {0} %s.wav"
    said.save("x.xml", "x.json", name, format="rhubarb")
    said.save("y.json", name)
    found = {
        ElementTree.parse("x.xml").findtext("metadata/soundFile"),
        json.loads(Path("x.json").read_text())["metadata"]["soundFile"],
        json.loads(Path("y.json").read_text())["trackPath"],
    }
    assert found == {str(Path(name).absolute())}


A2F = '{\n"exportFps": 30,\n"facsNames": ["jawOpen"],\n%s"weightMat": [\n[0],\n%s]}'
CUES = (
    '{"mouthCues": [\n{"start": 0, "end": 1, "value": "A"},\n{"start": %s, "end": 2, "value": %s}]}'
)
FAULTS = [
    ("x.csv", "Time,jawOpen\n0,0\n0.1,55\n", "line 3: jawOpen is 55"),
    ("x.csv", "Time,jawOpen\n#DIV/0!,0\n", "line 2: the time needs a number"),
    ("x.csv", "Time,jawOpen\n0,0\n0.1,0,5\n", "line 3: 3 values"),
    ("x.csv", "Time,jawOpen\n1,0\n0,0\n", "line 3: the time runs backwards"),
    ("x.csv", "Time,jawOpen\n0,0\n33,0\n", "line 3: .* in seconds"),
    ("x.csv", "Time,jawOpen\n0,0\n0.002,0\n0.004,0\n20000,0\n", "line 5: the motion lasts over"),
    ("x.csv", "Time,jawOpen,JawOpen\n0,0,0\n", "line 1: jawOpen is named twice"),
    ("x.json", A2F % ('"numFrames": 1e12,\n', "[0]"), "line 4: numFrames does not match the 2"),
    ("x.json", A2F % ("", "[null]"), "line 6: jawOpen is not a number"),
    ("x.json", A2F % ("", "[0, 1]"), "line 6: frame 1 needs 1"),
    ("x.json", "\n" + "[" * 200_000, "line 2: .* nested too deep"),
    ("x.json", CUES % (1, '"Q"'), "line 3: unknown shape 'Q'"),
    ("x.json", CUES % (0.5, '"B"'), "line 3: time runs backwards"),
    ("x.xml", "<rhubarbResult>" + "<a>" * 200_000, "line 1: over 16"),
    ("x.xml", '<!DOCTYPE a [<!ENTITY b "c">]><rhubarbResult/>', "never expanded"),
    ("x.tsv", "0\tA\n1e9\tX\n", "line 2: .* from 0 to"),
    ("x.tsv", "n/a\tA\n1\tX\n", "line 1: expected a time"),
    ("x.tsv", "MohoSwitch1\n1 A\n", "name the file .dat"),
]


@pytest.mark.parametrize(("name", "text", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_named_quickly(name, text, message):
    start = time.process_time()
    with pytest.raises(MimikaError, match=message):
        load(name, text)
    assert time.process_time() - start < 1


def test_mimikas_own_file_loses_nothing(said):
    words = (Word('<"\\\0\ud800>', 0.0, 0.1, 7), *said.speech.words)
    before = replace(said, speech=replace(said.speech, words=words), lang="hu").with_emotion("joy")
    before.save("x.mimika")
    after = mimika.load("x.mimika")
    assert (after.head, after.lang, after.motion.fps) == ("man", "hu", before.motion.fps)
    assert after.motion.channels == before.motion.channels
    assert np.array_equal(after.motion.values, before.motion.values)
    assert np.array_equal(after.speech.sound.samples, said.speech.sound.samples)
    assert (after.speech.phones, after.speech.words) == (said.speech.phones, words)
    assert main(["convert", "x.mimika", "-o", "y.mimika"]) == 0
    assert Path("y.mimika").read_bytes() == Path("x.mimika").read_bytes()
    assert mimika.load("x.mimika", head="child").head == "child"


def test_the_slowest_fap_file_comes_back_from_our_own():
    Path("x.fap").write_text(f"2.1 slow 0.1 1\n0 0 1{' 0' * 65}\n0 200\n")
    mimika.load("x.fap").save("x.mimika", speed=0.25)
    motion = mimika.load("x.mimika").motion
    assert (motion.fps, motion["fap3"].tolist()) == (0.025, [200])


@pytest.mark.parametrize(
    ("fps", "frames", "speed", "message"),
    [(1600, 2, 2, "not 3200: choose an fps"), (1, 30_000, 0.25, "at most 24 hours")],
)
def test_a_file_of_our_own_that_could_not_be_read_is_not_written(fps, frames, speed, message):
    motion = mimika.Motion(fps, ("jawOpen",), np.zeros((frames, 1), np.float32))
    with pytest.raises(MimikaError, match=message):
        mimika.Animation(motion, Speech((), (), frames / fps)).save("x.mimika", speed=speed)
    assert not Path("x.mimika").exists()


def test_a_file_of_version_1_opens():
    """Every later release must pass this with the same file."""
    old = mimika.load(VERSION_1)
    assert (old.head, old.lang, old.motion.fps, old.speech.duration) == ("child", "uk", 10, 0.3)
    assert old.motion["jawOpen"].tolist() == [0, 0.5, 0.25]
    assert [(p.ipa, p.end, p.stressed) for p in old.speech.phones] == [
        ("m", 0.1, None),
        ("a", 0.3, True),
    ]
    assert [(word.text, word.offset) for word in old.speech.words] == [("Ма!", 2)]
    assert (old.speech.sound.rate, old.speech.sound.samples.tolist()) == (8000, [0, 0.5, -0.25])


@pytest.mark.parametrize(
    ("fields", "members", "message"),
    [
        ({"version": 2, "frames": "other"}, {}, "needs a newer Mimika"),
        ({"frames": 100_000}, {}, "does not hold 100,000 frames"),
        ({"head": "../other.fdp"}, {}, "unknown head"),
        ({"phones": [["a", 2, 1, None]]}, {}, "out of order"),
        ({}, {"motion.f32": b"\xff" * 24}, "not numbers"),
        ({}, {"animation.json": b"[" * 200_000}, "nested too deep"),
        ({}, {"sound.f32": bytes(4_000_000)}, "compressed"),
    ],
)
def test_a_false_file_of_our_own_is_refused(fields, members, message):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile("x.mimika", "w") as new:
        description = json.dumps(json.loads(old.read("animation.json")) | fields)
        whole = {name: old.read(name) for name in old.namelist()} | {"animation.json": description}
        for name, data in (whole | members).items():
            new.writestr(name, data, zipfile.ZIP_DEFLATED if len(data) > 1e6 else None)
    with pytest.raises(MimikaError, match=message):
        mimika.load("x.mimika")


@pytest.mark.shared
def test_a_take_of_the_app_plays_and_our_header_is_its_own(shared, said):
    (path,) = (shared / "mpeg4/files/livelink").glob("*.csv")
    rows = list(csv.DictReader(path.read_text().splitlines()))
    motion = mimika.load(path).motion
    assert (round(motion.fps, 1), len(motion)) == (30, 600)
    for name in ("JawOpen", "JawLeft", "BrowInnerUp", "EyeBlinkRight"):
        wanted = [float(row[name]) for row in rows]
        assert motion[name[0].lower() + name[1:]] == pytest.approx(wanted, abs=1e-6)
    said.save("x.csv")
    assert Path("x.csv").read_text().split()[0].split(",") == list(rows[0])

"""FAPs, played on heads and read from files."""

import contextlib
import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mimika
from mimika import MimikaError, UnplayedWarning
from mimika.face.fap_fitting import without_faps
from mimika.face.fap_playing import play
from mimika.face.fap_shapes import playing, shown_faps
from mimika.face.faults import folds
from mimika.face.head import HEADS, load_head
from mimika.formats.fap import parse
from mimika.formats.heads import find_head
from mimika.motion.faps import as_motion, faps_in

ANGLES = (23, 24, 25, 26, 47, 48, 49, 50)
SONG = "mpeg4/files/heads/song/song.fdp"


def text_of(*frames, name="test", fps=25, numbers=None):
    """Each frame gives the FAPs that it sends, with a value or a text of several."""
    lines = [f"2.1 {name} {fps} {len(frames)}"]
    for number, frame in zip(numbers or range(len(frames)), frames, strict=True):
        lines.append(" ".join(str(int(fap in frame)) for fap in range(1, 69)))
        lines.append(" ".join(map(str, [number, *(frame[fap] for fap in sorted(frame))])))
    return "\n".join(lines) + "\n"


def played(text):
    return play(parse(text)[0])


def written(path):
    return np.array([line.split()[1:] for line in path.read_text().splitlines()[2::2]], float)


def one_at_a_time(value):
    return np.diag([value * (100 if n in ANGLES else 1) for n in range(1, 69)])[2:].astype(float)


def gap(head, motion):
    head = playing(head, motion)
    lips = head.vertices(motion, np.array([head.points["2.2"], head.points["2.3"]]))
    return lips[:, 0, 1] - lips[:, 1, 1]


@pytest.mark.parametrize("name", HEADS)
def test_faps_come_back_from_the_mesh(name):
    mixed = np.random.default_rng(0).uniform(-1, 1, (20, 66)) @ one_at_a_time(150)
    faps = np.vstack([one_at_a_time(250), one_at_a_time(-250), mixed])
    error = np.abs(shown_faps(load_head(name), as_motion(faps, 25)) - faps)
    error /= np.maximum(np.abs(faps).max(axis=0), 1)
    assert error[:132].max() < 0.02
    # A pupil's width is drawn before its eye turns.
    assert np.delete(error, [28, 29], axis=1).max() < 0.02


@pytest.mark.shared
@pytest.mark.parametrize("name", [*HEADS, SONG])
def test_each_fap_moves_its_point_as_the_standards_table_says(name, shared):
    head = find_head(name if name in HEADS else shared / name)
    motion = as_motion(one_at_a_time(250), 25)
    moves = playing(head, motion).vertices(motion) - head.rest
    at = {name: head.rest[vertex] for name, vertex in head.points.items()}
    units = {
        "IRISD": at["3.1"][1] - at["3.3"][1],
        "ES": at["3.5"][0] - at["3.6"][0],
        "ENS": at["3.5"][1] - at["9.15"][1],
        "MNS": at["9.15"][1] - at["2.2"][1],
        "MW": at["8.3"][0] - at["8.4"][0],
    }
    with (shared / "mpeg4/faps.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if len(row["axis"]) == 2]
    assert len(rows) == 56
    for row in rows:
        step = int(f"{row['axis'][0]}250") * units[row["unit"]] / 1024
        move = moves[int(row["number"]) - 3, head.points[row["feature_point"]]]
        wanted = step * np.eye(3)["xyz".index(row["axis"][1])]
        assert np.linalg.norm(move - wanted) < 0.02 * abs(step), row["name"]
    for number, pupil, way in ((23, "3.5", (1, 0)), (26, "3.6", (0, -1))):
        radius = np.linalg.norm(at[pupil] - at["left_eye" if pupil == "3.5" else "right_eye"])
        move = moves[number - 3, head.points[pupil], :2]
        assert move == pytest.approx(np.sin(0.25) * radius * np.array(way), abs=0.07)


def test_a_lip_or_a_lid_never_drags_the_one_that_faces_it():
    head = load_head("woman")
    motion = as_motion(one_at_a_time(-300), 25)
    moves = np.abs(playing(head, motion).vertices(motion) - head.rest)
    for numbers, other in (((5, 10, 16, 52, 57), head.upper_slit), ((4, 8, 17), head.lower_slit)):
        assert moves[np.subtract(numbers, 3)][:, other].max() < 0.2
    assert moves[19 - 3, head.points["3.9"]].max() == moves[21 - 3, head.points["3.13"]].max() == 0


def test_absurd_motion_is_limited_and_at_worst_creases_the_skin():
    head = load_head("woman")
    together = [(5, 10, 11, 52, 57, 58), (6, 7, 53, 54), (12, 13, 59, 60), (37, 38), (3,)]
    faps = np.zeros((len(together), 68))
    for row, numbers in zip(faps, together, strict=True):
        row[np.subtract(numbers, 1)] = -1e6 if 5 in numbers else 1e6
    skin = head.triangles[head.part("skin") & (head.rest[head.triangles[:, 0], 2] > -40)]
    alone = np.eye(68)[np.subtract([5, 6, 14, 19, 33, 39, 41, 52, 53, 59, 63], 1)] * 1e6
    motion = as_motion(np.vstack([faps, alone, -alone]), 25)
    posed = playing(head, motion).vertices(motion)
    assert 10 < np.abs(posed - head.rest).max() < 60
    areas = [folds(head.rest[skin], frame[skin]).sum() for frame in posed]
    assert max(areas[: len(together)]) < 10
    assert max(areas) < 60


def test_a_fap_that_is_left_out_holds_but_in_xfaces_files():
    frames = {31: 100}, {33: 5}
    assert played(text_of(*frames))["fap31"].tolist() == [100, 100]
    for name in ("Xface::FapFile", r"C:\exml2fap\files\TempFile"):
        assert played(text_of(*frames, name=name))["fap31"].tolist() == [100, 0]


def test_a_lips_edge_follows_its_twin_only_if_it_is_not_sent():
    assert played(text_of({53: 40}))["fap6"] == 40
    assert played(text_of({6: 0, 53: 40}))["fap6"] == 0
    assert played(text_of({6: 0, 53: 40}, name="Xface::FapFile"))["fap6"] == 40


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff# a comment\n\n" + text.replace("\n", " \r\n\r\n# more\r\n"),
        lambda text: text.replace(" ", "\t").rstrip(),
        lambda text: text.replace("test", "a name with 2 spaces").replace("2.1", "2.0"),
        lambda text: text.replace(" 0\n", " 0 0\n"),
        lambda text: text.replace("12.5", "12,5") + "\x1a",
        lambda text: text.replace("\n0 12.5", "\n1 12.5").replace("\n1 -7", "\n2 -7"),
    ],
)
def test_dialects_read_alike(change, tmp_path):
    (tmp_path / "a.FAP").write_bytes(change(text_of({31: 12.5}, {31: -7})).encode())
    motion = mimika.load(tmp_path / "a.FAP").motion
    assert (motion.fps, motion["fap31"].tolist()) == (25, [12.5, -7])
    assert not motion["eyeBlinkLeft"].any()


def test_a_skipped_frame_keeps_its_time():
    assert played(text_of({31: 1}, {31: 2}, numbers=[0, 3]))["fap31"].tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize(("m", "a"), [("1 0 63 0", "1 10 0 0"), (1, 10), (111_073, 201_073)])
def test_visemes_play_in_each_form(m, a):
    shut, wide = gap(load_head("woman"), played(text_of({1: m}, {1: a})))
    assert shut < 0.1 < 10 < wide


def test_visemes_blend_and_expressions_add():
    half = played(text_of({1: "10 0 21 0"}, {1: "10 0 63 0"}))["jawOpen"]
    assert half[0] == pytest.approx(half[1] / 3)
    faps = shown_faps(load_head("woman"), played(text_of({2: "1 63 0 0 0 0"}, {2: "0 0 2 63 0 0"})))
    assert faps[0, 59 - 1] > 100 > 0 > faps[1, 59 - 1]


def test_a_low_level_fap_overrides_only_itself():
    motion = played(text_of({2: 1}, {2: 1, 59: -80}, {}, {2: 1}))
    faps = shown_faps(load_head("man"), motion)
    assert faps[0, 59 - 1] > 100
    assert faps[:, 59 - 1] == pytest.approx([faps[0, 58], -80, -80, faps[0, 58]], abs=1)
    assert faps[:, 60 - 1] == pytest.approx(faps[0, 60 - 1], abs=1)


def test_a_file_can_define_a_viseme():
    frames = {1: "3 0 63 1", 3: 400}, {}, {1: "3 0 63 0"}
    assert played(text_of(*frames, name="Xface::FapFile"))["fap3"].tolist() == [400, 0, 400]


def test_values_that_mean_nothing_are_left_out_with_a_warning(tmp_path):
    (tmp_path / "a.fap").write_text(text_of({31: 9}, {1: 40, 31: "inf"}))
    with pytest.warns(UnplayedWarning, match="not numbers, from line 4 and FAP 1"):
        assert mimika.load(tmp_path / "a.fap").motion["fap31"].tolist() == [9, 9]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("25 2", "25 99999999999999", "line 1: the header counts 99999999999999 frames"),
        ("25 2", "nan 2", "line 1: the rate"),
        ("2.1", "ELF", "line 1: an MPEG-4 .fap begins"),
        ("\n1 8", "\n1 8 9", "line 4: 1 flags are set, and 2 values"),
        ("\n1 8", "\n1 x", "line 5: expected numbers"),
        ("\n1 8", "", "line 4: flags with no values"),
        ("\n1 8", "\n99999999999 8", "over 500,000 frames"),
        (" 0\n0 7", "\n0 7", "line 2: expected 68 flags, and found 67"),
    ],
)
def test_a_bad_file_names_its_line(old, new, message):
    with pytest.raises(MimikaError, match=message):
        parse(text_of({31: 7}, {31: 8}).replace(old, new))


@given(st.data())
def test_a_damaged_file_plays_or_is_refused(data):
    words = text_of({1: "1 2 3 1", 2: 3, 5: -9}, {2: "1 9 2 9 0 1", 49: 7}, {1: 4}).split(" ")
    junk = st.sampled_from(["", "1", "2", "-1", "nan", "1e999", "63.5", "\n", "#", "101010", "٣"])
    for _ in range(3):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(junk)
    with contextlib.suppress(MimikaError):
        assert np.isfinite(played(" ".join(words)).values).all()


def test_speech_survives_a_fap_with_its_closures(tmp_path):
    mimika.say("A baby, a map, a puma", still=True).save(tmp_path / "a.fap", fps=50)
    read = mimika.load(tmp_path / "a.fap")
    read.save(tmp_path / "b.fap")
    before, after = written(tmp_path / "a.fap"), written(tmp_path / "b.fap")
    assert np.all(np.abs(after - before) <= 1 + 0.02 * np.abs(before).max(axis=0))

    def closures(gaps):
        return np.count_nonzero(np.diff((gaps < 0.3).astype(int)) < 0) - 1

    head = load_head("woman")
    fitted, gaps = without_faps(read.motion), gap(head, read.motion)
    assert np.abs(gap(head, fitted) - gaps).max() < 1
    assert closures(gaps) == closures(gap(head, mimika.retarget(read.motion, "faps", fps=15))) == 6
    read.save(tmp_path / "a.macro", tmp_path / "a.csv", tmp_path / "a.png", size="32x32")
    assert closures(gap(head, mimika.load(tmp_path / "a.csv").motion)) == 6


@pytest.mark.shared
def test_other_programs_files_play(shared):
    head, files = load_head("woman"), sorted((shared / "mpeg4/files/fap").iterdir())
    shown = {file.stem: shown_faps(head, mimika.load(file).motion) for file in files}
    assert len(shown) == 17
    assert all(np.isfinite(faps).all() for faps in shown.values())
    joy, anger = shown["crystal_7_basic_emotion"][[5, 0]]
    assert joy[59 - 1] > 0 > anger[59 - 1]
    assert shown["xface_joy"][:, 59 - 1].mean() > 0 > shown["xface_fear"][:, 59 - 1].mean()
    assert not shown["crystal_basic_emotion"][2, 30:38].round().any()
    assert shown["greta_AU_Interpolation_1131"][0, 18:22] == pytest.approx(
        [626, 626, 133, 133], 0.02
    )
    assert shown["vreng_jag"][:, 49 - 1].max() == pytest.approx(56298)
    assert faps_in(mimika.load(files[8]).motion)[:, 3 - 1].max() > 0

"""Heads from OBJ, VRML97 and .fdp files, and `mimika inspect`."""

import contextlib
import gzip
import json
import re
import time
import warnings

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from masks import LOWER, PLACES, depth, mask, write_fdp, write_obj
from PIL import Image

import mimika
from mimika import MimikaError
from mimika.cli import main
from mimika.face.head import HEADS, load_head
from mimika.face.mpeg4 import measure_faps
from mimika.formats import obj, vrml
from mimika.formats.heads import find_head
from mimika.formats.inspection import inspect
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample
from mimika.motion.visemes import face_of
from mimika.render.shot import BACKDROP, Shot

TRIANGLE = "Shape { geometry IndexedFaceSet { coord Coordinate { point [0 0 0, 1 0 0, 0 1 0] }"
TRIANGLE += " coordIndex [0 1 2] } }"
TEXTURE = 'texture ImageTexture {{ url [ "{}" ] }}'


def gaps(head, motion):
    """(frames, columns) millimetres between the lips."""
    upper, lower = (head.vertices(motion, slit) for slit in (head.upper_slit, head.lower_slit))
    return (upper - lower)[..., 1]


def picture(head, face=None, view="front"):
    return Shot(head, view, 120, 160).draw(next(head.poses(Motion.still(face or {}))))


def scene(folder, text):
    (folder / "a.wrl").write_text(f"#VRML V2.0 utf8\n{text}")
    return vrml.read_meshes(folder / "a.wrl")[0]


def faults(*arguments):
    assert main(["inspect", *map(str, arguments)]) == 0
    return json.loads(arguments[-1].read_text())["faults"]


@pytest.mark.parametrize("write", [write_obj, write_fdp])
def test_a_mesh_with_points_speaks_and_emotes(write, tmp_path):
    head = find_head(write(tmp_path))
    faces = Motion.still(*map(face_of, "amui"), mimika.emotion("joy").face)
    wide, shut, *_ = gaps(head, faces).max(axis=1)
    assert abs(shut) < 0.01 < 12 < wide
    corner = (
        head.vertices(faces, np.array([head.points["2.4"]]))[:, 0] - head.rest[head.points["2.4"]]
    )
    assert corner[2, 0] < -5 < 2 < corner[3, 0]
    assert corner[4, 1] > 3


def test_points_by_place_find_the_right_lip_however_the_table_is_saved(tmp_path):
    path = write_obj(tmp_path)
    rows = [f" {n} ;{x};{y};{depth(x):.3f}".replace(".", ",") for n, (x, y) in PLACES.items()]
    text = "\r\n".join(["sep=;", "My points, 2026", "Point;X;Y;Z", ";;;", *rows]).replace("-", "−")
    (tmp_path / "mask.points.csv").write_text(text, encoding="utf-16")
    points = find_head(path).points
    assert {name: points[name] for name in PLACES} == mask()[2]


def test_a_table_takes_decimal_vertices_but_no_doubtful_cell(tmp_path):
    path, table = write_obj(tmp_path), tmp_path / "mask.points.csv"
    whole = table.read_text()
    table.write_text(whole.replace(",\n", ".0,\n"))
    assert find_head(path).points.items() >= mask()[2].items()
    for row, message in (("#REF!,7", "not an MPEG-4 feature"), ("9.3,1.000", "in plain digits")):
        table.write_text(f"{whole}{row}\n")
        with pytest.raises(MimikaError, match=rf"line {len(PLACES) + 2}: .*{message}"):
            find_head(path)


@pytest.mark.parametrize("name", ["2.1", "3.1", "8.1", "9.1", "10.1"])
def test_a_number_that_a_spreadsheet_cut_short_is_told(name, tmp_path, recwarn):
    """The mask is bent so that it has the points of the default head."""
    ours, path, points = load_head("woman"), write_obj(tmp_path), mask()[2]
    usual = {n: (ours.rest[v] - ours.rest[ours.points["2.2"]]) / 10 for n, v in ours.points.items()}
    points = {n: v for n, v in points.items() if n != f"{name}0"} | {name: points.get(name, 0)}
    lines = path.read_text().split("\n")
    for meant in (name, f"{name}0"):
        for point, place in ((name, meant), ("3.5", "3.5"), ("3.6", "3.6")):
            lines[points[point]] = "v {} {} {}".format(*usual[place])
        path.write_text("\n".join(lines))
        rows = (f"{point},{vertex}\n" for point, vertex in points.items())
        (tmp_path / "mask.points.csv").write_text("point,vertex\n" + "".join(rows))
        with contextlib.suppress(MimikaError):
            find_head(path)
        told = [f"cut {name}0 short" in str(note.message) for note in recwarn]
        assert any(told) == (meant != name)


def test_a_head_lists_what_it_lacks(tmp_path):
    path, table = write_obj(tmp_path), tmp_path / "mask.points.csv"
    whole = table.read_text()
    table.write_text(re.sub(r"(?m)^(2\.3|3\.6),.*", "", whole))
    with pytest.raises(MimikaError, match=r"lacks the feature points 2\.3 \(the lower.*3\.6"):
        mimika.say("a", head=path)
    table.write_text(whole.replace("2.2,", "@").replace("2.3,", "2.2,").replace("@", "2.3,"))
    with pytest.raises(MimikaError, match=r"on the wrong lip.*2\.2, 2\.3"):
        find_head(path)
    table.write_text(whole.replace("2.10,", "2.1,"))
    with pytest.raises(MimikaError, match=r"line 3: 2\.1 is given twice"):
        find_head(path)
    table.unlink()
    with pytest.raises(MimikaError, match=r"needs mask\.points\.csv beside it.*2\.1, 2\.2"):
        find_head(path)


def reshaped(folder, change):
    """The mask as an OBJ file, with its (n, 3) vertices changed."""
    path, vertices = write_obj(folder), change(mask()[0])
    lines = path.read_text().split("\n")
    lines[: len(vertices)] = ("v {} {} {}".format(*vertex) for vertex in vertices)
    path.write_text("\n".join(lines))
    return path


def test_vertices_counted_from_one_are_refused(tmp_path):
    """The mask is numbered anew, as on a grid the next vertices make a face too."""
    vertices, quads, points = mask()
    numbers = np.random.default_rng(0).permutation(len(vertices))
    lines = ["v {} {} {}".format(*vertex) for vertex in vertices[numbers.argsort()]]
    lines += ["f {} {} {} {}".format(*quad) for quad in numbers[quads] + 1]
    (tmp_path / "a.obj").write_text("\n".join(lines))

    def head(first):
        rows = (f"{name},{numbers[vertex] + first}\n" for name, vertex in points.items())
        (tmp_path / "a.points.csv").write_text("point,vertex\n" + "".join(rows))
        return find_head(tmp_path / "a.obj")

    with pytest.raises(MimikaError, match=r"a\.points\.csv: .*counted from 1.*take 1 from each"):
        head(1)
    with warnings.catch_warnings(action="ignore"), pytest.raises(MimikaError) as other:
        head(2)
    assert "counted from 1" not in str(other.value)
    assert head(0).points["2.2"] == numbers[points["2.2"]]


def test_a_head_with_z_up_is_told_the_axes(tmp_path, recwarn):
    path = reshaped(tmp_path, lambda vertices: vertices[:, [0, 2, 1]] * [1, -1, 1])
    with pytest.raises(MimikaError, match=r"must look along \+z with \+y up"):
        find_head(path)
    assert not recwarn


@pytest.mark.parametrize(
    ("neck", "body", "foot"), [(True, False, 0), (True, True, 0), (False, False, 1)]
)
def test_the_chin_turns_whole_and_the_foot_of_a_short_neck_stays(neck, body, foot, tmp_path):
    path = reshaped(
        tmp_path, lambda vertices: vertices - (vertices[:, [1]] < -4.1) * [0, 0, 6 * neck]
    )
    if body:
        path.write_text(path.read_text() + "v -9 -8 -6\nv 0 -40 -6\nv 9 -8 -6\nf -3 -2 -1\n")
    head = find_head(path)
    assert head.turning[0] == foot
    assert head.turning[head.rest[:, 1] >= head.rest[head.points["2.1"], 1]].min() == 1


def test_textures_are_drawn_upright_and_cut_where_clear(tmp_path):
    texels = np.full((40, 40, 4), (0, 200, 0, 255), np.uint8)
    texels[:20], texels[:, 28:, 3] = (200, 0, 0, 255), 0
    Image.fromarray(texels).save(tmp_path / "Skin.PNG")
    (tmp_path / "m.mtl").write_text("newmtl a\nKd 0 0 1\nmap_Kd -s 1 1 1 .\\skin.png\n")
    for path in (
        write_obj(tmp_path, top="mtllib m.mtl\nusemtl a\n"),
        write_fdp(tmp_path, TEXTURE.format("skin.png")),
    ):
        drawn = picture(find_head(path))
        assert (drawn[70, 60].argmax(), drawn[130, 60].argmax()) == (0, 1)
        assert BACKDROP[1, 2] <= drawn[100, 84, 2] <= BACKDROP[0, 2]
        with pytest.raises(MimikaError, match="it is the input"):
            mimika.say("a", head=path).save(tmp_path / "Skin.PNG")


def test_views_of_the_inside_are_refused(tmp_path):
    with pytest.raises(MimikaError, match="only Mimika's heads have the view cutaway"):
        mimika.say("a").save(tmp_path / "a.png", head=write_obj(tmp_path), view="front,cutaway")


@pytest.mark.parametrize(
    "name", ["../out.png", "a\\..\\..\\out.png", "link.png", "FULL", "file:///a.png", "C:\\a.png"]
)
def test_a_model_reads_nothing_outside_its_folder(name, tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "out.png")
    (folder / "link.png").symlink_to(tmp_path / "out.png")
    name = name.replace("FULL", str(tmp_path / "out.png"))
    (folder / "m.mtl").write_text(f"newmtl a\nmap_Kd {name}\n")
    (tmp_path / "out.wrl").touch()
    (folder / "link.wrl").symlink_to(tmp_path / "out.wrl")
    for write in (
        lambda: write_fdp(folder, TEXTURE.format(name)),
        lambda: write_fdp(folder, mesh=name.replace(".png", ".wrl")),
        lambda: write_obj(folder, top="mtllib m.mtl\nusemtl a\n"),
        lambda: write_obj(folder, top=f"mtllib {name}\n"),
    ):
        with pytest.raises(MimikaError, match=r"line \d.*(outside the model's|URL or a full path)"):
            find_head(write())


def test_vrml_nests_transforms_reuses_nodes_and_passes_over_the_rest(tmp_path):
    text = f"""PROTO P [ field SFFloat x 1 ] {{ Group {{ }} }} Inline {{ url "b.wrl" }}
    Transform {{ translation 1e1 0 # a comment
      0 rotation 0 0 1 1.5707963
      children DEF T Transform {{ scale 2 2 2 children [ {TRIANGLE} ] }} }}
    USE T ROUTE a.b TO c.d WorldInfo {{ info [ "# }} \\" ]" ] }}
    Switch {{ choice USE T }}
    Shape {{ appearance Appearance {{ texture PixelTexture {{ image 1 1 3 0xFF0000 }} }} }}"""
    turned, plain = scene(tmp_path, text)
    assert turned.vertices == pytest.approx(np.array([[10, 0, 0], [10, 2, 0], [8, 0, 0]]), abs=1e-6)
    assert (plain.name, plain.vertices.max()) == ("a.wrl_1", 2)
    (tmp_path / "a.wrl").write_bytes(gzip.compress((tmp_path / "a.wrl").read_bytes()))
    assert len(vrml.read_meshes(tmp_path / "a.wrl")[0]) == 2


def test_obj_counts_backwards_joins_lines_and_parts_groups(tmp_path):
    text = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0 # last\n"
    text += "g tongue\nf -4//1 -3//1 \\\n-2//1 -1//1\no b\nf 2 3 4"
    (tmp_path / "a.obj").write_text(text)
    quad, triangle = obj.read_meshes(tmp_path / "a.obj")[0]
    assert (quad.name, quad.triangles.tolist()) == ("tongue", [[0, 1, 2], [0, 2, 3]])
    assert triangle.numbers.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.wrl", "Group { children " * 100_000, "over 64 deep"),
        ("a.wrl", "DEF n Group {}" + " DEF n Group { children [USE n USE n] }" * 40, "20000"),
        ("a.wrl", "DEF a Group { children USE a }", "follows no DEF"),
        ("a.wrl", TRIANGLE.replace("0 1 2]", "0 1 99999999999]"), "line 2: coordIndex names"),
        ("a.obj", "v 0 0 0\nf 1 1 999999999", "line 2: a face names"),
        ("a.obj", "v 0 nan 0", "line 1: expected 3 numbers"),
        ("a.fdp", "<xfdp>" + "<a>" * 100_000, "over 16 deep"),
        ("a.fdp", '<!DOCTYPE x [<!ENTITY a "b">]><xfdp/>', "entities are never expanded"),
    ],
    ids=range(8),
)  # fmt: skip
def test_deep_nesting_and_false_numbers_are_refused_quickly(name, text, message, tmp_path):
    (tmp_path / name).write_text("#VRML V2.0 utf8\n" * name.endswith("wrl") + text)
    start = time.process_time()
    with pytest.raises(MimikaError, match=message):
        find_head(tmp_path / name)
    assert time.process_time() - start < 3


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_damaged_model_loads_or_is_refused(data, tmp_path):
    heads = {".obj": write_obj(tmp_path), ".fdp": write_fdp(tmp_path)}
    name = data.draw(st.sampled_from(["mask.obj", "mask.points.csv", "mask.wrl", "mask.fdp"]))
    words = re.split(r"([\s,\"/]+)", (tmp_path / name).read_text())
    junk = st.sampled_from(["", "0", "-1", "1e29", "nan", "[", "}", '"', "USE", "<", "\n", "2.2"])
    words[data.draw(st.integers(-40, 40))] = data.draw(junk)
    (tmp_path / name).write_text("".join(words))
    with contextlib.suppress(MimikaError):
        head = find_head(heads[".obj" if name.endswith(("obj", "csv")) else ".fdp"])
        assert np.isfinite(head.vertices(Motion.still(face_of("a")))).all()


@pytest.mark.shared
def test_song_says_a_sentence_and_shuts_her_lips(shared, tmp_path):
    path = shared / "mpeg4/files/heads/song/song.fdp"
    said = mimika.say("My baby maps a palm", head=path, emotion="joy")
    said.save(tmp_path / "song.mp4", size="96x96", fps=10)
    with av.open(tmp_path / "song.mp4") as film:
        assert film.streams.video[0].frames > 10
    head, motion = find_head(path), resample(said.motion, 30)
    widest = gaps(head, motion).max(axis=1)
    for phone in said.speech.phones:
        frames = widest[round(phone.start * 30) : round(phone.end * 30) + 1]
        assert frames.min() < 0.1 if phone.ipa in "pbm" else frames.max() > 2
    # Her textures are stored upside down.
    red, green, _ = picture(head, view="mouth")[:, 50:70].mean(axis=1).T
    assert abs((red - green).argmax() - 67) < 10


@pytest.mark.parametrize("name", HEADS)
def test_our_heads_have_no_fault(name):
    assert inspect(name).faults == []


def test_an_exported_head_is_the_same_head(tmp_path):
    assert main(["inspect", "child", "-o", str(tmp_path / "kid.fdp")]) == 0
    ours, read = load_head("child"), find_head(tmp_path / "kid.fdp")
    shared = [name for name in read.points if read.has(name)]
    assert len(shared) == 83
    places = [head.rest[[head.points[name] for name in shared]] for head in (ours, read)]
    assert places[1] / read.scale + places[0][shared.index("2.2")] == pytest.approx(
        places[0], abs=0.01
    )
    assert np.abs(picture(ours).astype(int) - picture(read)).mean() < 12
    speech = Motion.still(*map(face_of, "aiu"))
    lips = np.s_[:, 2:17]
    wanted = measure_faps(load_head("woman"), speech)[lips]
    assert measure_faps(read, speech)[lips] == pytest.approx(wanted, abs=25)


def test_inspect_finds_small_zones_and_mends_them(tmp_path):
    path = write_obj(tmp_path, dict.fromkeys((*LOWER, "8.2"), 0.9) | {"4.1": "3 1 3"})
    found = faults(path, "-o", tmp_path / "mended.fdp", "-o", tmp_path / "a.json")
    assert {fault["kind"] for fault in found} == {"fold", "tear", "past_bound", "wavy_lip"}
    assert {fault["point"] for fault in found} == {*LOWER, "8.2", "4.1"}
    assert all(fault["radii"] for fault in found)
    assert faults(tmp_path / "mended.fdp", "-o", tmp_path / "b.json") == []


def test_an_export_replaces_no_file_but_the_one_that_is_named(tmp_path, capsys):
    source, theirs = write_obj(tmp_path), write_fdp(tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert main(["inspect", str(source), "-o", str(theirs)]) == 2
    assert "mask.wrl', which is another file" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    for _ in range(2):
        assert main(["inspect", str(source), "-o", str(tmp_path / "new.fdp")]) == 0


def test_inspect_finds_sewn_lips(tmp_path):
    assert "crosses_slit" in {
        fault.kind for fault in inspect(str(write_obj(tmp_path, sewn=True))).faults
    }


def test_inspect_names_the_moment_of_a_motion(tmp_path):
    flags = " ".join(str(int(fap == 31)) for fap in range(1, 69))
    (tmp_path / "a.fap").write_text(f"2.1 a 10 2\n{flags}\n0 50\n{flags}\n1 3000\n")
    found = faults(write_obj(tmp_path), "--motion", tmp_path / "a.fap", "-o", tmp_path / "a.json")
    [fault] = (fault for fault in found if fault["kind"] == "past_bound")
    assert (fault["point"], fault["fap"], fault["time"]) == ("4.1", 31, 0.1)


def test_the_page_stands_alone_and_keeps_text_as_text(tmp_path):
    path = write_fdp(tmp_path).rename(tmp_path / "<b>$x.fdp")
    assert main(["inspect", str(path), "-o", str(tmp_path / "a.html")]) == 0
    page = (tmp_path / "a.html").read_text()
    assert "&lt;b&gt;$x.fdp" in page
    assert not re.search(r"<b>|https?:| src=", page)
    assert main(["inspect", str(path), "-o", str(path)]) == 2


@pytest.mark.shared
def test_inspect_finds_and_mends_alices_numbers(shared, tmp_path):
    alice = shared / "mpeg4/files/heads/alice/alice.fdp"
    found = faults(
        alice, "-o", tmp_path / "a.fdp", "-o", tmp_path / "a.html", "-o", tmp_path / "a.json"
    )
    wrong = {(fault["point"], fault["fap"]) for fault in found if fault["kind"] == "wrong_fap"}
    assert wrong == {("8.7", 58), ("8.8", 59)}
    assert [fault.kind for fault in inspect(str(tmp_path / "a.fdp")).faults] == ["missing_file"]

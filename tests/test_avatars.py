"""Users' glTF and VRM avatars as heads."""

import base64
import io
import json

import numpy as np
import pytest
import toys
from PIL import Image
from scipy.spatial.transform import Rotation
from toys import Glb, Toy

import mimika
from mimika import MimikaError
from mimika.cli import main
from mimika.formats.heads import find_head
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample
from mimika.render.shot import Shot

KINDS = {
    "arkit.glb": lambda: Toy(toys.ARKIT),
    "oculus.GLB": lambda: Toy(toys.OCULUS),
    "old.vrm": lambda: Toy(toys.VRM, vrm=0.1),
    "new.vrm": lambda: Toy(toys.VRM, vrm=1),
    "backwards.glb": lambda: Toy(toys.ARKIT, backwards=True),
}
FACE, TEETH, HEAD_BONE = 2, 3, 1


@pytest.fixture(scope="module")
def said():
    return mimika.say("Papa, move my boot", still=True)


@pytest.fixture(params=KINDS)
def avatar(request, tmp_path):
    return KINDS[request.param]().save(tmp_path / request.param)


def frames_of(said, sounds, fps=30):
    spans = [(phone.start, phone.end) for phone in said.speech.phones if phone.ipa[0] in sounds]
    assert spans
    return [slice(round(start * fps), round(end * fps) + 1) for start, end in spans]


def played(said, avatar, **options):
    """The vertices of the toy's face in each frame of its GLB, in millimetres."""
    said.save(avatar.with_name("out.glb"), head=avatar, **options)
    return 10 * Glb(avatar.with_name("out.glb")).morphed(FACE)[0]


def gaps(face):
    return face[:, toys.UPPER, 1] - face[:, toys.LOWER, 1]


@pytest.mark.parametrize("emotion", ["neutral", "joy"])
def test_lips_shut_open_and_round(said, avatar, emotion):
    face = played(said, avatar, emotion=emotion)
    width = face[:, toys.UPPER + 2, 0] - face[:, toys.UPPER - 2, 0]
    assert all(gaps(face)[span].min() < 0.01 for span in frames_of(said, "pbm"))
    assert gaps(face).min() > -3
    assert all(gaps(face)[span].max() > 9 for span in frames_of(said, "ɑ"))
    assert all(width[span].min() < 0.85 * 60 for span in frames_of(said, "u"))


def test_joy_lifts_the_corners(said, avatar):
    plain, glad = (
        played(said, avatar, emotion=name)[:, toys.UPPER - 2, 1] for name in ("neutral", "joy")
    )
    assert np.mean(glad - plain) > 1


def test_a_whole_body_is_framed_on_its_face(avatar):
    head = find_head(avatar)
    left, right = (head.rest[head.points[name]] for name in ("3.5", "3.6"))
    assert left[0] == pytest.approx(-right[0])
    assert 50 < left[1] < 70

    shot = Shot(head, "mouth", 64, 64)
    shut, wide = map(shot.draw, head.poses(Motion.still({"lips_close": 1}, {"jawOpen": 0.7})))

    def skin(picture):
        return picture[..., 1] > 2.0 * picture[..., 2]

    assert skin(shut)[8:48, 16:48].all()
    assert skin(wide)[8:22, 16:48].all()
    assert not skin(wide)[27:31, 31:33].any()


def test_the_picture_and_the_glb_show_the_same(said, avatar):
    head = find_head(avatar)
    lips = head.vertices(
        resample(said.motion, 30), np.array([head.points[p] for p in ("2.2", "2.3")])
    )
    drawn, written = lips[:, 0, 1] - lips[:, 1, 1], gaps(played(said, avatar))
    assert drawn / drawn.max() == pytest.approx(written / written.max(), abs=1e-3)


def test_all_else_is_untouched(said, avatar):
    toy = KINDS[avatar.name]().animate([0, 1], np.zeros(2 * len(targets_of(avatar))))
    before = Glb(toy.save(avatar))
    said.save(avatar.with_name("once.glb"), head=avatar)
    said.save(avatar.with_name("twice.glb"), head=avatar.with_name("once.glb"))
    after = Glb(avatar.with_name("twice.glb"))

    assert after.binary.startswith(before.binary)
    assert [each["name"] for each in after.json["animations"]] == ["take", "mimika"]
    assert after.json.keys() == before.json.keys()
    for key, value in before.json.items():
        if key in ("accessors", "bufferViews", "animations"):
            assert after.json[key][: len(value)] == value
        elif key != "buffers":
            assert after.json[key] == value
    assert np.all(after.track(FACE, "weights")[:, -1] == 0.5)
    assert np.array_equal(after.track(FACE, "weights"), after.track(TEETH, "weights"))


def targets_of(path):
    return Glb(path).json["meshes"][0]["extras"]["targetNames"]


def test_the_head_bone_turns_the_face_to_its_own_left_and_down(said, avatar):
    turned = said.with_channels({"head_yaw": 0.5, "head_pitch": 0.3})
    turned.save(avatar.with_name("out.glb"), head=avatar)
    glb = Glb(avatar.with_name("out.glb"))
    nose = Rotation.from_quat(glb.track(HEAD_BONE, "rotation")[0]).apply([0, 0, 1])
    assert nose == pytest.approx(
        [np.sin(0.5) * np.cos(0.3), -np.sin(0.3), np.cos(0.5) * np.cos(0.3)]
    )


def test_an_avatars_animation_is_read_back_with_its_closures(said, avatar):
    said.save(avatar.with_name("out.glb"), head=avatar)
    head, motion = find_head("woman"), mimika.load(avatar.with_name("out.glb"), still=True).motion
    lips = head.vertices(motion, np.array([head.points[p] for p in ("2.2", "2.3")]))
    gap = lips[:, 0, 1] - lips[:, 1, 1]
    assert all(gap[span].min() < 0.5 for span in frames_of(said, "pbm"))
    assert all(gap[span].max() > 9 for span in frames_of(said, "ɑ"))


@pytest.mark.parametrize(
    ("targets", "respell"),
    [
        (
            toys.ARKIT,
            lambda name: "blendShape1." + name.replace("Left", "_L").replace("Right", "_R"),
        ),
        (toys.ARKIT, lambda name: name[0].upper() + name[1:].replace("Left", ".L")),
        (
            toys.OCULUS,
            lambda name: name.replace("viseme_", "vrc.v_").replace("v_O", "v_oh").lower(),
        ),
        (toys.VOWELS, lambda name: "Face.M_F00_000_Fcl_MTH_" + toys.OLD_PRESETS[name].upper()),
    ],
)
def test_names_as_programs_spell_them(said, tmp_path, targets, respell):
    glad = said.with_emotion("joy")
    usual = played(glad, Toy(targets).save(tmp_path / "a.glb"))
    other = Toy({respell(name): shape for name, shape in targets.items()})
    assert np.array_equal(played(glad, other.save(tmp_path / "b.glb")), usual)


def odd_toy(tmp_path):
    shapes = {f"Mund {i}": 2 * shape for i, shape in enumerate(toys.VOWELS.values())}
    return Toy(shapes).save(tmp_path / "odd.glb")


@pytest.mark.parametrize(
    ("row", "head", "encoding"),
    [
        ("{},Mund {},0.5\n", "name,target,weight\n", "utf-8"),
        ('{};"mund {}";0,5;\r\n;;\r\n', "sep=;\r\nName;Target;Weight\r\n", "utf-8-sig"),
        ("5e-1,x,{},Mund {}\n", "weight,note,name,target\n", "utf-8"),
        (" {} \tMund {}\t.5\n", "# my vowels\n", "utf-16"),
        ("{}|Mund\xa0{}|0,5\n", "My vowels, by me\n\nname|target|weight\n", "utf-8"),
    ],
)
def test_a_name_map(said, tmp_path, row, head, encoding):
    rows = "".join(row.format(name, i) for i, name in enumerate(toys.VOWELS))
    (tmp_path / "odd.names.csv").write_bytes((head + rows).encode(encoding))
    usual = played(said, Toy(toys.VOWELS).save(tmp_path / "usual.glb"))
    assert played(said, odd_toy(tmp_path)) == pytest.approx(usual, abs=1e-3)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("jawOpn,Mund 0", "did you mean jawOpen"),
        ("aa,Mundd 3", "did you mean 'Mund 3'"),
        ("aa,Mund 0,lots", "must be a number"),
        ("aa,Mund 0,0,5", "more cells than"),
        ("#REF!,Mund 0", "is no name of"),
        ("aa", "give a name, a target"),
    ],
)
def test_a_bad_name_map_names_its_line(tmp_path, row, message):
    (tmp_path / "odd.names.csv").write_text(f"ih,Mund 1\n\n{row}\n")
    with pytest.raises(MimikaError, match=f"odd.names.csv, line 3: .*{message}"):
        find_head(odd_toy(tmp_path))


def prefixed_toy(tmp_path, teeth="t_"):
    """As the VALID avatars name their targets."""
    toy = Toy({f"h_expressions.Mund{i}": shape for i, shape in enumerate(toys.VOWELS.values())})
    face, other = (mesh["extras"]["targetNames"] for mesh in toy.json["meshes"][:2])
    face[-1], other[:-1] = "h_expressions.hat", (f"{teeth}Mund{i}" for i in range(5))
    return toy.save(tmp_path / "odd.glb")


@pytest.mark.parametrize(
    ("prefix", "more", "teeth"),
    [
        ("t_", "", [(0, 0.5)]),
        ("t_", "ou,t_Mund1", [(0, 0.5)]),
        ("t_", "aa,t_Mund0,0.2", [(0, 0.2)]),
        ("t_", "aa,t_Mund1", [(1, 1)]),
        ("t_", "ou,t_Mund0", []),
        ("L_", "", []),
        ("Wide_", "", []),
    ],
)
def test_teeth_follow_a_mapped_target_unless_the_map_says_otherwise(tmp_path, prefix, more, teeth):
    rows = "".join(f"{name},Mund{i},0.5\n" for i, name in enumerate(toys.VOWELS))
    (tmp_path / "odd.names.csv").write_text(rows + more)
    binds = find_head(prefixed_toy(tmp_path, prefix)).rig["aa"]
    assert binds == [(FACE, 0, 0.5), *((TEETH, *bind) for bind in teeth)]


def test_a_refusal_lists_every_target_as_a_map_may_name_it(tmp_path):
    with pytest.raises(MimikaError) as refusal:
        find_head(prefixed_toy(tmp_path))
    names = [*(f"Mund{i}" for i in range(5)), "hat", *(f"t_Mund{i}" for i in range(5))]
    assert str(refusal.value).endswith(f"Its own are {', '.join(map(repr, names))}")


@pytest.mark.parametrize("format", [None, "vrm"])
def test_a_vrm_is_written_only_as_the_format_glb(said, tmp_path, format):
    head, out = KINDS["new.vrm"]().save(tmp_path / "me.vrm"), tmp_path / "x.VRM"
    with pytest.raises(MimikaError, match="add --format glb"):
        said.save(out, head=head, format=format)
    said.save(out, head=head, format="glb")
    assert "VRMC_vrm" in Glb(out).json["extensions"]


@pytest.mark.parametrize("table", ["x.names.csv", "x.points.csv"])
def test_no_output_takes_the_name_of_an_avatars_table(said, tmp_path, table):
    with pytest.raises(MimikaError, match="would be read as an input"):
        said.save(tmp_path / table, head=Toy(toys.VOWELS).save(tmp_path / "x.glb"))


def test_what_is_missing_is_listed(tmp_path, capsys):
    targets = {"jawOpen": toys.ARKIT["jawOpen"], "mouthClose": toys.move(), "Grin": toys.SMILE}
    path = Toy(targets).save(tmp_path / "x.glb")
    assert main(["say", "Hi", "--head", str(path), "-o", str(tmp_path / "x.mp4")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "lacks the morph targets mouthClose, mouthFunnel, mouthPucker (ARKit)" in line
    for part in ("viseme_PP", "aa, ih, ou, ee, oh", "move nothing: mouthClose", "'Grin'"):
        assert part in line
    assert "x.names.csv" in line
    assert not (tmp_path / "x.mp4").exists()


def test_a_jaw_that_does_not_open_the_lips_is_refused(tmp_path):
    path = Toy(toys.ARKIT | {"jawOpen": toys.narrow(0.2)}).save(tmp_path / "x.glb")
    with pytest.raises(MimikaError, match="jawOpen does not part the lips"):
        find_head(path)


def test_a_gltf_with_files_beside_it_becomes_one_glb(said, tmp_path):
    toy = Toy(toys.ARKIT)
    usual = played(said, toy.save(tmp_path / "x.glb"))
    picture = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(picture, "JPEG")
    (tmp_path / "my skin.jpg").write_bytes(picture.getvalue())
    (tmp_path / "x.bin").write_bytes(toy.binary)
    inline = "data:application/octet-stream;base64," + base64.b64encode(toy.binary).decode()
    toy.json["buffers"] = [toy.json["buffers"][0] | {"uri": uri} for uri in (inline, "x.bin")]
    toy.json["images"] = [{"uri": "my%20skin.jpg"}]
    for view in toy.json["bufferViews"][::2]:
        view["buffer"] = 1
    (tmp_path / "x.gltf").write_text(json.dumps(toy.json), "utf-8-sig")

    assert np.array_equal(played(said, tmp_path / "x.gltf"), usual)
    glb = Glb(tmp_path / "out.glb")
    assert '"uri"' not in json.dumps(glb.json)
    assert glb.json["images"][0]["mimeType"] == "image/jpeg"
    assert picture.getvalue() in glb.binary
    with pytest.raises(MimikaError, match="it is the input"):
        said.save(tmp_path / "x.bin", format="glb", head=tmp_path / "x.gltf")


def test_the_avatar_is_never_written_over(said, tmp_path):
    path = Toy(toys.ARKIT).save(tmp_path / "x.glb")
    with pytest.raises(MimikaError, match="it is the input"):
        said.save(path, head=path)


def test_a_texture_for_graphics_cards_is_left_out_with_one_line(tmp_path, capsys):
    toy = Toy(toys.ARKIT)
    toy.json["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    path = toy.save(tmp_path / "x.glb")
    assert main(["say", "Hi", "--head", str(path), "-o", str(tmp_path / "y.glb")]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("mimika: ")
    assert "KTX2" in line


def test_an_emotion_that_gapes_leaves_room_for_speech(said, tmp_path):
    path = Toy(toys.VRM | {"surprised": toys.drop(0.02)}, vrm=1).save(tmp_path / "x.vrm")
    said.save(tmp_path / "out.glb", head=path, emotion="surprise")
    surprised = Glb(tmp_path / "out.glb").track(FACE, "weights")[:, len(toys.VRM)]
    assert 0.15 < surprised.max() < 0.3

"""glTF files that are animated, odd, broken or hostile."""

import contextlib
import json
import time

import numpy as np
import pytest
import toys
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import Toy

import mimika
from mimika import MimikaError, UnplayedWarning
from mimika.formats import registry
from mimika.formats.gltf.avatars import animate, read_head
from mimika.formats.gltf.document import Document
from mimika.motion.curves import Motion
from mimika.speech.timeline import Speech

COUNT = len(toys.ARKIT) + 1


def jaw(*values):
    return np.outer(values, np.arange(COUNT) == 0)


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [
        ("LINEAR", jaw(0, 0.8), lambda t: 0.4 * t),
        ("STEP", jaw(0.2, 0.8), lambda t: np.where(t < 2, 0.2, 0.8)),
        # Each key is a slope in, a value and a slope out: those of t³ / 10.
        ("CUBICSPLINE", jaw(0, 0, 0, 1.2, 0.8, 0), lambda t: t**3 / 10),
    ],
)
def test_interpolations(tmp_path, interpolation, values, expected):
    path = Toy(toys.ARKIT).animate([0, 2], values, interpolation).save(tmp_path / "x.glb")
    motion = mimika.load(path, still=True).motion
    times = np.arange(len(motion)) / motion.fps
    assert motion.fps >= 20
    assert times[-1] == 2
    assert motion["jawOpen"] == pytest.approx(expected(times), abs=1e-5)


def test_thinned_keys_keep_their_rate_and_their_peaks(tmp_path):
    frames = np.array([0, 7, 8, 9, 30_000, 30_001, 30_002])
    toy = Toy(toys.ARKIT).animate(frames / 60, jaw(0, 0, 0.9, 0, 0, 0.7, 0))
    motion = registry.read(toy.save(tmp_path / "x.glb")).motion
    assert motion.fps == 60
    assert motion["jawOpen"][[8, 30_001]] == pytest.approx([0.9, 0.7])


def test_other_animations_are_mentioned(tmp_path):
    toy = Toy(toys.ARKIT).animate([0], jaw(0.5), name="one").animate([0], jaw(0.1))
    with pytest.warns(UnplayedWarning, match="'one', and left 1 more"):
        assert registry.read(toy.save(tmp_path / "x.glb")).motion["jawOpen"] == [0.5]


@pytest.mark.parametrize(
    ("toy", "message"),
    [
        (lambda: Toy(toys.ARKIT), "no animation of morph targets"),
        (lambda: Toy({"Grin": toys.SMILE}).animate([0], [1, 0]), r"x\.names\.csv"),
        (lambda: Toy(toys.ARKIT).animate([0, 1e9], jaw(0, 1)), "at most 650,000 frames"),
        (lambda: Toy(toys.ARKIT).animate([1, 0], jaw(0, 1)), "must rise"),
        (lambda: Toy(toys.ARKIT).animate([0, 1], jaw(0, np.nan)), "not a number"),
        (lambda: Toy(toys.ARKIT).animate([0, 1], jaw(0)), "has 10 rows, and needs 20"),
    ],
)
def test_animations_that_cannot_be_played(tmp_path, toy, message):
    with pytest.raises(MimikaError, match=message):
        mimika.load(toy().save(tmp_path / "x.glb"))


def test_interleaved_quantised_and_sparse_arrays(tmp_path):
    rows = np.array([[32767, -32768, 0, 9], [0, 0, 0, 9], [0, 16384, 0, 9]], "<i2")
    accessor = {"bufferView": 0, "componentType": 5122, "normalized": True, "count": 3}
    indices = {"bufferView": 1, "componentType": 5121}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": 1, "byteOffset": 2}}
    root = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 32}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 22, "byteStride": 8},
            {"buffer": 0, "byteOffset": 24, "byteLength": 8},
        ],
        "accessors": [accessor | {"type": "VEC3", "sparse": sparse}],
    }
    binary = rows.tobytes() + np.array([1, 0, 0, 32767], "<i2").tobytes()
    (tmp_path / "x.glb").write_bytes(toys.pack(json.dumps(root).encode(), binary))
    expected = np.array([[1, -1, 0], [0, 0, 1], [0, 0.5, 0]])
    assert Document(tmp_path / "x.glb").floats(0, "VEC3") == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["buffers", "images"])
@pytest.mark.parametrize(
    "uri",
    [
        "../secret.bin",
        "%2e%2e%2fsecret.bin",
        "..\\secret.bin",
        "link.bin",
        "{folder}/secret.bin",
        "file://{folder}/secret.bin",
        "https://example.invalid/secret.bin",
        "//example.invalid/secret.bin",
    ],
)
def test_a_model_reaches_nothing_outside_its_folder(tmp_path, kind, uri):
    toy, folder = Toy(toys.ARKIT), tmp_path / "model"
    folder.mkdir()
    (tmp_path / "secret.bin").write_bytes(toy.binary)
    (folder / "link.bin").symlink_to(tmp_path / "secret.bin")
    # This one is used by no mesh, and would only be copied to the output.
    toy.json[kind].append({"uri": uri.format(folder=tmp_path), "byteLength": 4})
    said = mimika.Animation(Motion.still({}), Speech((), (), 1))
    with pytest.raises(MimikaError, match=r"outside the model's folder|a URL or a full path"):
        said.save(folder / "out.glb", head=toy.save(folder / "x.glb"))
    assert not (folder / "out.glb").exists()


def test_a_file_that_is_no_picture_is_not_copied_to_the_output(tmp_path):
    toy = Toy(toys.ARKIT)
    toy.json["images"].append({"uri": "diary.txt"})
    (tmp_path / "diary.txt").write_text("Dear diary")
    with pytest.raises(MimikaError, match="image 1 is not"):
        animate(read_head(toy.save(tmp_path / "x.glb")), Motion.still({}))


def put(root, path, value):
    *steps, last = path
    for step in steps:
        root = root[step]
    root[last] = value


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


ZEROS = {"componentType": 5126, "count": 2**32 - 1, "type": "VEC3"}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("accessors", 0, "count"), 999_999, "claims 999,999 rows"),
        (("accessors", 0), ZEROS, "at most 1,000,000 vertices"),
        (("accessors", 4), ZEROS, "has 4,294,967,295 rows, and needs 81"),
        (("accessors", 14, "count"), 2**31, "at most 2,000,000 triangles"),
        (("accessors", -1), ZEROS | {"type": "MAT4"}, "more than 300,000,000 numbers"),
        (("accessors", 0, "count"), -1, r"\$\.accessors\[0\]\.count"),
        (("bufferViews", 0, "byteLength"), 2**31, "runs past the end"),
        (("buffers", 0, "byteLength"), 2**31, "claims 2,147,483,648 bytes"),
        (("nodes", 1, "children"), [0], "its own ancestor"),
        (("nodes", 0, "children"), [1, 1], "two parents"),
        (("nodes", 2, "skin"), 7, "skin '7', and has 1"),
        (("nodes",), [{}] * 20_001, "at most 20,000 nodes"),
        (("extras",), nested(200), "nested more than 100 deep"),
        (("asset", "version"), "1.0", "not glTF 2.0"),
        (("extensionsRequired",), ["KHR_draco_mesh_compression"], "Draco.*gltf-transform"),
        (("extensionsRequired",), ["EXT_meshopt_compression"], "meshopt.*gltf-transform"),
    ],
)
def test_false_claims_are_refused_quickly(tmp_path, path, value, message):
    toy = Toy(toys.ARKIT)
    put(toy.json, path, value)
    start = time.process_time()
    with pytest.raises(MimikaError, match=message):
        read_head(toy.save(tmp_path / "x.glb"))
    assert time.process_time() - start < 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"[" * 1_000_000, "nested more than"),
        (b"", "not glTF 2.0"),
        (b'{\n"asset":\n oops}', "line 3: not glTF 2.0"),
        (b"glTF\2\0\0\0", "cut short"),
        (toys.pack(b"{}", bytes(100))[:-1], "cut short"),
    ],
    ids=["deep", "empty", "malformed", "header", "binary"],
)
def test_broken_files(tmp_path, data, message):
    (tmp_path / "x.gltf").write_bytes(data)
    with pytest.raises(MimikaError, match=message):
        mimika.load(tmp_path / "x.gltf")


def paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from paths(item, (*path, key))


def seeds():
    yield Toy(toys.ARKIT).animate([0, 0.1], jaw(0, 1))
    for version in (0.1, 1):
        yield Toy(toys.VRM, vrm=version).animate([0, 0.1], np.ones(48), "CUBICSPLINE")


SEEDS = [(json.dumps(toy.json), bytes(toy.binary), list(paths(toy.json))) for toy in seeds()]
VALUES = st.sampled_from(
    [*range(-2, 16), 5121, 5122, 5125, 5126, 2**32 - 1, 1e-30, 1e30, -1e30, 0.5, None, True, "",
     "1", "VEC3", "VEC4", "SCALAR", "STEP", "lips_close", [], {}, [0], [0] * 3, [0] * 4]
)  # fmt: skip


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_gives_a_result_or_an_error(tmp_path_factory, data):
    text, binary, places = data.draw(st.sampled_from(SEEDS))
    root, binary = json.loads(text), bytearray(binary)
    for place, value in data.draw(st.lists(st.tuples(st.sampled_from(places), VALUES), max_size=2)):
        with contextlib.suppress(LookupError, TypeError):
            put(root, place, json.loads(json.dumps(value)))
    spots = st.tuples(st.integers(0, len(binary) - 1), st.integers(0, 255))
    for spot, byte in data.draw(st.lists(spots, max_size=4)):
        binary[spot] = byte
    path = tmp_path_factory.getbasetemp() / "damaged.glb"
    path.write_bytes(toys.pack(json.dumps(root).encode(), binary))

    with contextlib.suppress(MimikaError):
        assert np.isfinite(registry.read(path).motion.values).all()
    with contextlib.suppress(MimikaError):
        head = read_head(path)
        assert np.isfinite(head.rest).all()
        assert np.isfinite(head.shapes.data).all()

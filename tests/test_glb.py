"""The GLB files that Mimika writes, as other people's programs see them."""

import base64
import io
import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import toys
from PIL import Image
from scipy.spatial import KDTree
from toys import Glb, Toy

import mimika
from mimika.face.head import load_head
from mimika.motion.curves import Motion
from mimika.motion.resampling import resample
from mimika.speech.timeline import Speech

BROWSER = Path(__file__).parent / "browser"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FPS = 30

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (BROWSER / "node_modules").is_dir()),
    reason="needs node, and `npm install` in tests/browser",
)


def node(script, *arguments):
    command = ["node", BROWSER / script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def said():
    return mimika.say("Bob, fill the shoe", emotion="joy:0.5").with_channels({"head_yaw": [0, 0.2]})


@pytest.fixture(scope="module")
def motion(said):
    return resample(said.motion, FPS)


@pytest.fixture(scope="module")
def written(said, tmp_path_factory):
    path = tmp_path_factory.mktemp("glb") / "said.glb"
    said.save(path)
    return path


def test_plain_morphing_gives_mimikas_own_mesh(written, motion):
    glb, head = Glb(written), load_head("woman")
    checked = set()
    for index, each in enumerate(glb.json["nodes"]):
        primitives = glb.json["meshes"][each["mesh"]]["primitives"] if "mesh" in each else ()
        for number, primitive in enumerate(primitives):
            part = glb.json["materials"][primitive["material"]]["name"]
            frames, rest = glb.morphed(index, number)
            # Where the lips touch, two vertices share a place, and either may be meant.
            own = np.unique(head.triangles[head.part(part)])
            twins = own[KDTree(head.rest[own]).query(1000 * rest, 2)[1]]
            errors = [1000 * frames[::3] - head.vertices(thinned(motion), t) for t in twins.T]
            assert np.abs(errors).max(axis=(1, 3)).min(axis=0).max() < 0.1, part
            checked.add(part)
    assert checked >= {"skin", "eyes", "tongue", "upper_teeth", "lower_teeth", "hair"}
    assert written.stat().st_size < 6e6


def thinned(motion):
    return replace(motion, values=motion.values[::3])


def test_it_is_read_back_with_every_channel_that_moves_the_face(written, motion):
    back = mimika.load(written).motion
    assert (back.fps, len(back)) == (FPS, len(motion))
    for name in motion.channels:
        if not name.startswith(("cue_", "grammar", "velum")):
            assert back[name] == pytest.approx(motion[name], abs=1e-6), name


@pytest.fixture(scope="module")
def pointed(said, written):
    """The GLB of a head that is a glTF with feature points. Its morph targets are not used."""
    model, head = Path(shutil.copy(written, written.with_name("bare.glb"))), load_head("woman")
    names = ("2.1", "2.2", "2.3", "2.4", "2.5", "3.5", "3.6")
    rows = [",".join([name, *map(str, head.rest[head.points[name]] / 1000)]) for name in names]
    model.with_name("bare.points.csv").write_text("\n".join(["point,x,y,z", *rows]))
    said.save(model.with_name("pointed.glb"), head=model)
    return model.with_name("pointed.glb")


def test_a_gltf_with_feature_points_speaks(pointed, motion):
    glb = Glb(pointed)
    skin = [material["name"] for material in glb.json["materials"]].index("skin")
    frames, rest = glb.morphed(node=2, primitive=skin)
    lips = 1000 * frames[:, np.linalg.norm(rest, axis=1) < 1e-6, 1]
    gaps = np.ptp(lips, axis=1)
    assert gaps[motion["lips_close"] == 1].max() < 0.2
    assert gaps[motion["jawOpen"].argmax()] > 10


@needs_node
def test_khronos_finds_no_error(said, written, pointed, tmp_path):
    blank = mimika.Animation(Motion.still({}), Speech((), (), 1))
    blank.save(tmp_path / "blank.glb", head="child", fps=1)
    models = [Toy(toys.ARKIT), Toy(toys.OCULUS), Toy(toys.VRM, vrm=0.1), Toy(toys.VRM, vrm=1)]
    for i, toy in enumerate(models):
        said.save(tmp_path / f"{i}.glb", head=toy.save(tmp_path / "toy.vrm"), fps=29.97)
    models[0].json["accessors"][0]["max"] = [0, 0, 0]
    broken = models[0].save(tmp_path / "broken.vrm")

    reports = node("validate.js", broken, written, pointed, *tmp_path.glob("*.glb"))
    assert reports.pop(str(broken))["errors"]
    assert [report["errors"] for report in reports.values()] == [[]] * 7
    assert reports[str(written)]["warnings"] == []


@needs_node
@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_three_js_plays_it_in_chromium(written, motion):
    head = load_head("woman")
    probes = np.array([head.points[name] for name in ("8.1", "8.2", "8.3", "2.1", "6.1")])
    chosen = [int(motion["lips_close"].argmax()), int(motion["jawOpen"].argmax())]
    request = {
        "times": [frame / FPS for frame in chosen],
        "probes": (head.rest[probes] / 1000).tolist(),
        "size": 96,
        "centre": [0, -0.005, 0],
        "height": 0.07,
    }
    answer = node("play.js", CHROMIUM, written, json.dumps(request))
    assert answer["errors"] == []

    poses = head.poses(replace(motion, values=motion.values[chosen]))
    for frame, pose in zip(answer["frames"], poses, strict=True):
        assert 1000 * np.array(frame["probes"]) == pytest.approx(head.turned(pose, probes), abs=0.1)
    files = (io.BytesIO(base64.b64decode(frame["picture"])) for frame in answer["frames"])
    shut, wide = (np.asarray(Image.open(file).convert("RGB"), int) for file in files)

    def teeth(picture):
        return np.sum((picture.min(axis=2) > 150) & (np.ptp(picture, axis=2) < 25))

    def dark(picture):
        return np.sum(picture.max(axis=2) < 70)

    red, green, blue = shut[10, 48]
    assert red > green > blue > 80
    assert teeth(shut) == 0
    assert teeth(wide) > 40
    assert dark(wide) > dark(shut) + 100

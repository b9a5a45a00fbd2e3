"""Damaged files end in a result, or in one line that says where the fault is.

FUZZ_SECONDS=60 pytest tests/test_fuzzing.py    # goes on for that long with each reader
"""

import os
import random
import re
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mimika
from mimika.formats import obj, registry, vrml

ROUNDS = 60
VERSION_1 = Path(__file__).parent / "animations" / "version-1.mimika"
SIGML = """<?xml version="1.0" encoding="utf-8"?>
<sigml><hns_sign gloss="a" speed="1.5"><hamnosys_nonmanual>
<hnm_mouthpicture picture="wa:lf"/><hnm_eyebrows tag="RB"/>
</hamnosys_nonmanual><hamnosys_manual><hamfist/></hamnosys_manual></hns_sign>
<hamgestural_sign duration="1"><sign_nonmanual><head_tier><head_par>
<head_movement movement="NO" amount="2"/></head_par></head_tier></sign_nonmanual></hamgestural_sign>
</sigml>"""
MODELS = {
    "a.obj": r"""mtllib m.mtl
v 0 0 0 1 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 1
g a
usemtl a
f 1/1/1 2/2/1 \
3/3/1 -1/-1
o b
usemtl b
f 2//1 3 4
""",
    "m.mtl": """newmtl a
Kd 1 0 0
map_Kd -s 1 1 1 t.png
newmtl b
Kd 0.5
""",
    "a.wrl": """#VRML V2.0 utf8
PROTO P [ field SFFloat x 1 ] { Group { } }
DEF T Transform { translation 1 0 0 rotation 0 0 1 1.5 scale 2 2 2 center 0 1 0 children [
DEF S Shape { appearance Appearance { material Material { diffuseColor 1 0 0 }
texture ImageTexture { url [ "t.png" ] } }
geometry DEF F IndexedFaceSet { ccw FALSE coord Coordinate { point [0 0 0, 1 0 0, 0 1 0, 1 1 0] }
color Color { color [1 0 0, 0 1 0] } colorIndex [0 1 0 -1 1 1 0]
texCoord TextureCoordinate { point [0 0, 1 0, 0 1, 1 1] } coordIndex [0 1 2 -1 1 3 2] } } ] }
Switch { whichChoice 0 choice USE T } LOD { level [USE S] } ROUTE a.b TO c.d
""",
}
PIECES = [
    *"\n\t\r\0,;:\"'{}[]<>&#-.=/\\09é²٣",
    *("", "nan", "inf", "1e999", "1e-320", "-1", "300", "9" * 400, "null", "true", "[]", "{}"),
    *("\\ud800", "&x;", "<!--", "?>", "{MACRO}", "{/MACRO}", "00:00:00:99", '""'),
]
SAMPLES = [
    ("livelink", ".csv"),
    ("oculus", ".csv"),
    ("vrm", ".json"),
    *(("rhubarb", extension) for extension in (".json", ".xml", ".tsv", ".dat")),
    ("mimika", ".mimika"),
    ("textgrid", ".TextGrid"),
    ("fap", ".fap"),
    ("macro", ".macro"),
    ("sigml", ".sigml"),
]


@pytest.fixture(scope="module")
def said():
    return mimika.say("Bob")


def damaged(data, chance):
    parts = re.findall(rb"[\w.]+|.", data, re.DOTALL)
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        at, other, length = (*chance.choices(range(len(parts) + 1), k=2), chance.randrange(40))
        piece = chance.choice(PIECES).encode()
        stop, new = chance.choice(
            [
                (at + 1, [piece]),
                (at + 1, [piece]),
                (at, [piece]),
                (at + 1, parts[other : other + 1]),
                (at + 1, [chance.randbytes(1)]),
                (at + length, []),
                (at, parts[other : other + length]),
                (len(parts), []),
            ]
        )
        parts[at:stop] = new
    return b"".join(parts)


def counting():
    stop, rounds = time.process_time() + float(os.getenv("FUZZ_SECONDS", "0")), 0
    while rounds < ROUNDS or time.process_time() < stop:
        yield (rounds := rounds + 1)


def damage_inside(path, chance):
    """Past the zip's checksums, which would catch most damage from outside."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["animation.json"] = damaged(members["animation.json"], chance)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


@pytest.mark.filterwarnings("ignore::mimika.UnplayedWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("format", "extension"), SAMPLES)
def test_a_damaged_file(format, extension, said, tmp_path):
    path = tmp_path / f"x{extension}"
    if format == "sigml":
        path.write_text(SIGML)
    elif format == "mimika":
        path.write_bytes(VERSION_1.read_bytes())
    else:
        said.save(path, format=format, fps=4)
    sample, chance = path.read_bytes(), random.Random(0)
    results = 0
    for rounds in counting():
        inside = format == "mimika" and rounds % 2
        path.write_bytes(sample if inside else damaged(sample, chance))
        if inside:
            damage_inside(path, chance)
        try:
            motion = registry.read(path).motion
        except mimika.MimikaError as error:
            assert "\n" not in str(error)
            assert format == "mimika" or re.search(r"line \d+", str(error))
        else:
            assert motion is None or (len(motion) and np.isfinite(motion.values).all())
            results += 1
    print(f"{format} {extension}: {rounds} files, {results} read")
    assert results < rounds


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", MODELS)
def test_a_damaged_model(name, tmp_path):
    for each, text in MODELS.items():
        (tmp_path / each).write_text(text)
    Image.new("RGB", (2, 2)).save(tmp_path / "t.png")
    reader, model = (vrml, name) if name == "a.wrl" else (obj, "a.obj")
    chance, results = random.Random(0), []
    for _ in counting():
        (tmp_path / name).write_bytes(damaged(MODELS[name].encode(), chance))
        try:
            meshes, _ = reader.read_meshes(tmp_path / model)
        except mimika.MimikaError as error:
            assert re.fullmatch(r".*, line \d+: .*", str(error))
            results.append(False)
        else:
            assert all(np.isfinite(mesh.vertices[mesh.triangles]).all() for mesh in meshes)
            results.append(True)
    assert any(results) > all(results)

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

import mimika
from mimika.formats import registry

ROUNDS = 60
VERSION_1 = Path(__file__).parent / "animations" / "version-1.mimika"
SIGML = """<?xml version="1.0" encoding="utf-8"?>
<sigml><hns_sign gloss="a" speed="1.5"><hamnosys_nonmanual>
<hnm_mouthpicture picture="wa:lf"/><hnm_eyebrows tag="RB"/>
</hamnosys_nonmanual><hamnosys_manual><hamfist/></hamnosys_manual></hns_sign>
<hamgestural_sign duration="1"><sign_nonmanual><head_tier><head_par>
<head_movement movement="NO" amount="2"/></head_par></head_tier></sign_nonmanual></hamgestural_sign>
</sigml>"""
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
    stop, results, rounds = time.process_time() + float(os.getenv("FUZZ_SECONDS", "0")), 0, 0
    while rounds < ROUNDS or time.process_time() < stop:
        rounds += 1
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

"""The examples in the manual's pages on the two interfaces run as they are printed."""

import re
import shlex
from pathlib import Path

import pytest

import mimika
from mimika.cli import main

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)
    assert blocks
    return blocks


@pytest.fixture(autouse=True)
def small_and_elsewhere(tmp_path, monkeypatch):
    save = mimika.Animation.save

    def save_small(animation, *paths, **options):
        save(animation, *paths, **options | {"size": (64, 64), "fps": 2})

    monkeypatch.setattr(mimika.Animation, "save", save_small)
    monkeypatch.chdir(tmp_path)


def test_the_commands_run():
    for line in examples("command-line.md", "sh")[0].splitlines():
        _, *arguments = shlex.split(line)
        assert main(arguments) == 0, line
        assert Path(arguments[-1]).stat().st_size


def test_the_python_runs():
    for block in examples("python.md", "python"):
        exec(block, {})
    assert {"bom-dia.mp4", "lesson.fap", "mumble.gif"} <= {path.name for path in Path().iterdir()}

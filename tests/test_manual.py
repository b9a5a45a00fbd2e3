"""The manual's examples run as they are printed, and its links lead somewhere."""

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


@pytest.mark.parametrize(
    "page", ["../README", "command-line", "emotions", "exchange", "marks", "mpeg4", "own-heads"]
)
def test_the_commands_run(page):
    for line in examples(f"{page}.md", "sh")[0].splitlines():
        _, *arguments = shlex.split(line)
        assert main(arguments) == 0, line
        assert Path(arguments[-1]).stat().st_size


def test_the_python_runs():
    for block in examples("python.md", "python") + examples("exchange.md", "python"):
        exec(block, {})
    assert {"bom-dia.mp4", "lesson.fap", "mumble.gif", "visemes.gif"} <= {
        path.name for path in Path().iterdir()
    }


@pytest.mark.parametrize(
    "page", [DOCS.parent / "README.md", *DOCS.glob("*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files_and_headings(page):
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), flags=re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}

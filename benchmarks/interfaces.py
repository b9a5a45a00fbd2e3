"""Time each feature as a command, in Python and over HTTP, at a usual size and at ten times that.

    python benchmarks/interfaces.py [--only WORD] [--seed N]

Prints a table of docs/speed.md, and exits with 1 if time or memory grows too fast. It needs the
extras `dev` and `video`. Linux and macOS only.
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import httpx
from run import PASSAGE, run, served

import mimika

SIZES = {"usual": 40, "tenfold": 400}
"""Words."""
MOST_GROWTH, MOST_MEGABYTES = 11, 1000


class Feature(NamedTuple):
    """Each way runs in a folder that holds the inputs."""

    command: str
    python: Callable[[], object] | None = None
    http: Callable[[httpx.Client], object] | None = None


def text() -> str:
    return Path("in.txt").read_text(encoding="utf-8")


def upload(field: str, name: str) -> dict[str, bytes]:
    return {field: Path(name).read_bytes()}


def export(http: httpx.Client, route: str, **body: object) -> bytes:
    job = http.post(f"api/exports/{route}", **body).raise_for_status().json()
    while job["state"] in ("waiting", "running"):
        time.sleep(0.02)
        job = http.get(f"api/exports/{job['id']}").json()
    return http.get(f"api/exports/{job['id']}/file").raise_for_status().content


FEATURES = [
    Feature(
        "say -f in.txt -o x.fap",
        lambda: mimika.say(text()).save("x.fap"),
        lambda http: export(http, "say?format=fap", json={"text": text()}),
    ),
    Feature(
        "say -f in.txt -o x.mp4",
        lambda: mimika.say(text()).save("x.mp4"),
        lambda http: export(http, "say?format=mp4", json={"text": text()}),
    ),
    Feature(
        "sync in.wav -o x.fap",
        lambda: mimika.sync("in.wav").save("x.fap"),
        lambda http: export(http, "sync?format=fap", files=upload("recording", "in.wav")),
    ),
    Feature(
        "sync in.wav --text-file in.txt -o x.fap",
        lambda: mimika.sync("in.wav", text=text()).save("x.fap"),
        lambda http: export(
            http, "sync?format=fap", files=upload("recording", "in.wav"), data={"text": text()}
        ),
    ),
    Feature("sync in.wav --live -o x.fap", lambda: mimika.sync("in.wav", live=True).save("x.fap")),
    Feature(
        "convert in.mimika -o x.glb",
        lambda: mimika.load("in.mimika").save("x.glb"),
        lambda http: export(http, "mimika?format=glb", files=upload("animation", "in.mimika")),
    ),
    Feature("convert in.fap -o x.mimika", lambda: mimika.load("in.fap").save("x.mimika")),
    Feature("inspect --motion in.fap -o x.html"),
    Feature("track in.mp4 -o x.fap", lambda: mimika.track("in.mp4").save("x.fap")),
    Feature("analyze in.mp4 -o x.csv", lambda: mimika.analyze("in.mp4").save("x.csv")),
    Feature("train in.mp4 -o x.speaker", lambda: mimika.train("in.mp4", output="x.speaker")),
    Feature(
        "batch in.csv --out x --format fap",
        lambda: mimika.run_batch("in.csv", out=tempfile.mkdtemp(dir="."), format="fap"),
    ),
]


def write_inputs(folder: Path, count: int, chance: random.Random) -> None:
    """Words in random order, so that no cache helps, and all that Mimika makes of them."""
    words = chance.choices(PASSAGE.split(), k=count)
    folder.mkdir()
    (folder / "in.txt").write_text(" ".join(words), encoding="utf-8")
    rows = "".join(f'{number},"{word}"\n' for number, word in enumerate(words))
    (folder / "in.csv").write_text(f"name,text\n{rows}", encoding="utf-8")
    outputs = " ".join(f"-o in.{end}" for end in ("wav", "fap", "mimika", "mp4"))
    run(f"say -f in.txt --size 640x480 --fps 25 {outputs}".split(), folder)


def seconds(work: Callable[..., object] | None, folders: list[Path], *given: object) -> list[float]:
    """In each folder, after a first call that loads what the work needs."""
    times = []
    for folder in [folders[0], *folders] if work else []:
        with chdir(folder):
            start = time.perf_counter()
            work(*given)
            times.append(time.perf_counter() - start)
    return times[1:]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the commands that have this word")
    parser.add_argument("--seed", type=int, default=0, help="of the text")
    args = parser.parse_args()
    features = [each for each in FEATURES if args.only in each.command]

    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        folders, chance = [Path(scratch, name) for name in SIZES], random.Random(args.seed)
        for folder in folders:
            write_inputs(folder, SIZES[folder.name], chance)
        # Commands go first, while this process is small: a child starts with its parent's peak.
        commands = [[run(each.command.split(), at) for at in folders] for each in features]
        print("| `mimika` | command | growth | memory | Python | HTTP |\n" + "| --- " * 6 + "|")
        with served() as link, httpx.Client(base_url=link, timeout=120, trust_env=False) as http:
            for feature, ((usual, _), (tenfold, peak)) in zip(features, commands, strict=True):
                ways = seconds(feature.python, folders), seconds(feature.http, folders, http)
                own, *others = (", ".join(f"{s:.2f}" for s in w) for w in ((usual, tenfold), *ways))
                over = tenfold / usual > MOST_GROWTH or peak >= MOST_MEGABYTES
                missed |= over
                cells = f"`{feature.command}`", own, f"{tenfold / usual:.1f}", f"{peak:.0f} MB"
                print("|", " | ".join([*cells, *others]), "|", "**missed**" * over, flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""Time Mimika as its users meet it: each figure is a whole process, start-up included.

    python benchmarks/run.py [--only WORD] [--repeats N]

Prints the table of docs/speed.md, and exits with 1 if a target is missed. Linux and macOS only.
"""

import argparse
import math
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mimika.render.views import VIEWS

PASSAGE = (
    "My brother bought five blue balloons at the market on Thursday. "
    "We watched them float above the old church, over the river and into the clouds. "
    "Should we follow them, or go home for supper? "
    "Nobody could choose, so we sat on the bridge and shared a bag of peaches. "
    "On the way back, a thin dog followed us through the village. "
    "Mother says that he may stay, if we give him a bath every week. "
)
MEGABYTES_A_UNIT = 1e-6 if sys.platform == "darwin" else 1024e-6
"""The unit in which the system reports peak memory."""


@dataclass(frozen=True)
class Case:
    name: str
    arguments: list[str]
    unit: Literal["s", "x real time", "MB"]
    target: float | None = None
    spoken: float = 0.0
    """Seconds of speech."""


def run(arguments: list[str], folder: Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command.

    A child starts with its parent's peak, so this script leaves all heavy work to children.
    """
    start = time.perf_counter()
    command = [sys.executable, "-m", "mimika", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * MEGABYTES_A_UNIT


@contextmanager
def served() -> Iterator[str]:
    """The link of a `mimika serve`, which stops when the block ends."""
    command = [sys.executable, "-m", "mimika", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def write_text(text: str, path: Path) -> float:
    """Write a text file, and return the seconds that it takes to say."""
    path.write_text(text, encoding="utf-8")
    run(["say", "-f", path.name, "-o", "x.wav"], path.parent)
    with wave.open(str(path.with_name("x.wav"))) as sound:
        return sound.getnframes() / sound.getframerate()


def cases(folder: Path) -> Iterator[Case]:
    yield Case("`mimika --help`", ["--help"], "s", 0.15)
    yield Case("`mimika say Hello -o x.fap`", ["say", "Hello", "-o", "x.fap"], "s", 1)
    yield Case("`mimika say Hello -o x.mp4`", ["say", "Hello", "-o", "x.mp4"], "s", 2)

    spoken = write_text(PASSAGE, folder / "short.txt")

    def film(name: str, *options: str, target: float | None = None) -> Case:
        return Case(name, ["say", "-f", "short.txt", *options], "x real time", target, spoken)

    yield film("MP4, 1280x720 at 30 fps", "-o", "x.mp4", target=3)
    for view in [*list(VIEWS)[1:], "front,cutaway"]:
        yield film(f"the same, `--view {view}`", "-o", "x.mp4", "--view", view)
    yield film("the same, `--cues --captions`", "-o", "x.mp4", "--cues", "--captions")
    yield film("WebM, 1280x720 at 30 fps", "-o", "x.webm")
    yield film("GIF, 640x480 at 25 fps", "-o", "x.gif")

    write_text(PASSAGE * math.ceil(600 / spoken), folder / "long.txt")
    long = ["say", "-f", "long.txt", "-o"]
    yield Case("ten minutes of text to .fap", [*long, "x.fap"], "s")
    yield Case("ten minutes of text to .fap, peak memory", [*long, "x.fap"], "MB", 1000)
    yield Case("ten minutes of text to MP4, peak memory", [*long, "x.mp4"], "MB", 1000)


def measure(case: Case, folder: Path) -> float:
    seconds, megabytes = run(case.arguments, folder)
    return {"s": seconds, "x real time": case.spoken / seconds, "MB": megabytes}[case.unit]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the cases whose name has this word")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    args = parser.parse_args()

    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| case | measured | target |\n| --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # A user's first run leaves Python's bytecode behind, which some machines switch off.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        # The first picture after an install compiles the rasteriser.
        run(["say", "Hello", "--view", ",".join(VIEWS), "-o", "x.mp4"], folder)
        for case in cases(folder):
            if args.only.lower() not in case.name.lower():
                continue
            repeats = 1 if case.unit == "MB" else args.repeats
            figure = statistics.median(measure(case, folder) for _ in range(repeats))
            target = ""
            if case.target:
                more_is_better = case.unit == "x real time"
                met = figure >= case.target if more_is_better else figure < case.target
                missed |= not met
                target = f"{'at least' if more_is_better else 'under'} {case.target:g}"
                target += "" if met else ": **missed**"
            print(f"| {case.name} | {figure:.3g} {case.unit} | {target} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

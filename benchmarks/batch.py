"""Time `mimika batch` as whole processes, start-up included.

    python benchmarks/batch.py [--lines N] [--videos N] [--seed N]

One worker is one process that draws and encodes on one thread. Prints the table of docs/batch.md,
and exits with 1 if a target is missed. The targets are for two cores. Linux and macOS only.
"""

import argparse
import platform
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

import mimika
from mimika.cores import cores

WORDS = re.findall(
    "[a-z]+", (Path(mimika.__file__).parent / "assets/scripts/en.txt").read_text("utf-8").lower()
)
SECONDS_FOR_A_THOUSAND, LEAST_GAIN = 15, 1.8


def write_manifest(path: Path, rows: int, chance: random.Random) -> None:
    texts = (" ".join(chance.choices(WORDS, k=chance.randint(3, 8))) for _ in range(rows))
    path.write_text("name,text\n" + "".join(f"{n},{text}.\n" for n, text in enumerate(texts)))


def run(manifest: Path, out: str, *options: str) -> tuple[float, float, float]:
    """The seconds on the clock, those of the CPU, and the peak megabytes, of all its processes."""
    command = [sys.executable, "-m", "mimika", "batch", manifest.name, "--out", out, *options]
    spent, peak, start = {}, 0.0, time.perf_counter()
    batch = psutil.Popen(command, cwd=manifest.parent, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as waiter:
        ended = waiter.submit(lambda: (batch.wait(), time.perf_counter()))
        while wait([ended], timeout=0.25).not_done:
            with suppress(psutil.Error):
                family = [batch, *batch.children(recursive=True)]
                spent |= {each.pid: sum(each.cpu_times()[:4]) for each in family}
                peak = max(peak, sum(each.memory_info().rss for each in family) / 1e6)
    status, end = ended.result()
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return end - start, sum(spent.values()), peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1000)
    parser.add_argument("--videos", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0, help="chooses the lines")
    args = parser.parse_args()
    chance, missed = random.Random(args.seed), False

    def show(case: str, figures: tuple[float, float, float], target: str = "") -> None:
        print("| {} | {:.1f} s | {:.1f} s | {:.0f} MB | {} |".format(case, *figures, target))

    print(f"{platform.platform()}, {cores()} cores, Python {platform.python_version()}\n")
    print("| case | time | CPU | memory | target |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch, "m.csv")
        if args.lines:
            write_manifest(manifest, args.lines, chance)
            figures = run(manifest, "lines", "--format", "fap")
            most = SECONDS_FOR_A_THOUSAND * args.lines / 1000
            missed |= figures[0] > most
            show(f"{args.lines:,} short lines to `.fap`", figures, f"under {most:g} s")
            show("the same, up to date", run(manifest, "lines", "--format", "fap"))
        if args.videos:
            write_manifest(manifest, 1, chance)
            run(manifest, "first", "--format", "mp4")  # compiles the rasteriser after an install
            write_manifest(manifest, args.videos, chance)
            one, two = (run(manifest, n, "--format", "mp4", "--workers", n) for n in "12")
            missed |= one[0] / two[0] < LEAST_GAIN
            show(f"{args.videos} videos on one worker", one)
            gain = f"{one[0] / two[0]:.2f} times as fast"
            show(f"the same on two: {gain}", two, f"at least {LEAST_GAIN} times")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

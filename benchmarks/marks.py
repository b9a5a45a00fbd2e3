"""What emotions and markers add to the processor time of `mimika say`, start-up included.

    python benchmarks/marks.py [--repeats N]

Prints the table of docs/marks.md, and exits with 1 if the target is missed. Linux and macOS only.
"""

import argparse
import math
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from run import PASSAGE, run, write_text

SENTENCE = "No, I am not sad. Where is my brother? Is he at the market?"
EXPRESSIVE = ["--signing", "--emotion", "joy:0.6,interest:0.3"]
MOST_ADDED = 0.10


def processor_seconds(arguments: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(arguments, folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="pairs of runs, for the median")
    repeats = parser.parse_args().repeats
    cases = {
        "three sentences to .fap": ["say", SENTENCE, "-o", "x.fap"],
        "three sentences to .mp4": ["say", SENTENCE, "-o", "x.mp4"],
        "ten minutes to .fap": ["say", "-f", "long.txt", "-o", "x.fap"],
    }
    print("| case | plain | with emotion and signing | added |\n| --- | --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(["say", "Hello", "-o", "x.png"], folder)  # compiles the rasteriser after an install
        spoken = write_text(PASSAGE, folder / "long.txt")
        (folder / "long.txt").write_text(PASSAGE * math.ceil(600 / spoken), encoding="utf-8")
        for name, command in cases.items():
            # By turns, so that a change in the machine's load falls on both alike.
            both = (command, command + EXPRESSIVE)
            pairs = [[processor_seconds(each, folder) for each in both] for _ in range(repeats)]
            plain, expressive = map(statistics.median, zip(*pairs, strict=True))
            added = expressive / plain - 1
            missed |= added > MOST_ADDED
            print(f"| {name} | {plain:.2f} s | {expressive:.2f} s | {added:.0%} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""How long ten minutes of motion take to go to each format, and back.

    python benchmarks/formats.py [--repeats N] [--emotion joy] [NAME ...]

Prints the table of docs/exchange.md, and exits with 1 if the target is missed. Times are of the
processor, in one process whose modules and head are loaded: the best of some runs.
"""

import argparse
import math
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from run import PASSAGE

import mimika
from mimika.formats.registry import FORMATS
from mimika.speech.timeline import Speech

SECONDS = 600
TARGET = 2.0


def ten_minutes(said: mimika.Animation) -> mimika.Animation:
    """A passage over and over, with no sound."""
    motion = said.motion
    period = len(motion) / motion.fps
    shifts = period * np.arange(math.ceil(SECONDS / period))

    def repeated(spans):
        moved = (
            replace(span, start=span.start + shift, end=span.end + shift)
            for shift in shifts.tolist()
            for span in spans
        )
        return tuple(span for span in moved if span.end <= SECONDS)

    values = np.tile(motion.values, (len(shifts), 1))[: round(SECONDS * motion.fps)]
    speech = Speech(repeated(said.speech.phones), repeated(said.speech.words), SECONDS)
    return mimika.Animation(replace(motion, values=values), speech)


def timed(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="formats; by default all that are read back")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--emotion")
    args = parser.parse_args()
    said = mimika.say(PASSAGE, emotion=args.emotion)
    long = ten_minutes(said)
    print("| format | size | write | read | both |\n| --- | --- | --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for kind in FORMATS:
            if not kind.readable or (args.names and kind.name not in args.names):
                continue
            path = Path(folder, "motion" + kind.extension)
            said.save(path, format=kind.name)
            mimika.load(path)
            steps = (partial(long.save, path, format=kind.name), partial(mimika.load, path))
            write, read = np.min([list(map(timed, steps)) for _ in range(args.repeats)], axis=0)
            missed |= write + read > TARGET
            cells = [f"{kind.name} `{kind.extension}`", f"{path.stat().st_size / 1e6:.1f} MB"]
            cells += [f"{seconds:.2f} s" for seconds in (write, read, write + read)]
            print("|", " | ".join(cells), "|", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

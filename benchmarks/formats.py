"""How long ten minutes of motion take to go to each format, and back.

    python benchmarks/formats.py [--repeats N] [--emotion joy] [NAME ...]
    python benchmarks/formats.py --lips

Prints the tables of docs/exchange.md, and exits with 1 if the target is missed. Times are by the
clock, in one process whose modules and head are loaded: the best of some runs.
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
from mimika.face.head import load_head
from mimika.face.translation import VOCABULARIES
from mimika.formats.registry import FORMATS
from mimika.speech.timeline import Speech

SECONDS = 600
TARGET = 2.0  # seconds
LIPS_TARGET = 1.0  # millimetres


def ten_minutes(said: mimika.Animation) -> mimika.Animation:
    """A passage over and over, with no sound."""
    motion = said.motion
    period = motion.duration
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
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare_lips() -> int:
    """How far the lips are from where they were, after a motion goes to a vocabulary and back."""
    head = load_head("woman")
    outline = [vertex for name, vertex in head.points.items() if name.startswith("8.")]
    lips = np.r_[outline, head.upper_slit, head.lower_slit]
    said = mimika.say(PASSAGE)
    plain, joyful = (
        mimika.retarget(each.motion, "mimika", fps=30) for each in (said, said.with_emotion("joy"))
    )

    def back(motion: mimika.Motion, vocabulary: str) -> mimika.Motion:
        return mimika.retarget(mimika.retarget(motion, vocabulary), "mimika")

    cases = {name: (plain, back(plain, name)) for name in VOCABULARIES if name != "mimika"}
    cases["arkit, with joy"] = joyful, back(joyful, "arkit")
    cases["arkit, on MakeHuman's shapes alone"] = plain, mimika.retarget(plain, "arkit")
    print("| through | mean | largest | widest gap in a closure |\n| --- | --- | --- | --- |")
    largest = {}
    for name, (before, after) in cases.items():
        errors = np.linalg.norm(head.vertices(before, lips) - head.vertices(after, lips), axis=2)
        apart = head.vertices(after, head.upper_slit) - head.vertices(after, head.lower_slit)
        gap = apart[before["lips_close"] == 1, :, 1].max()
        largest[name] = max(errors.max(), gap)
        print(f"| {name} | {errors.mean():.2f} mm | {errors.max():.2f} mm | {abs(gap):.2f} mm |")
    return int(largest["arkit"] > LIPS_TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="formats; by default all that are read back")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--emotion")
    parser.add_argument("--lips", action="store_true", help="measure what retargeting loses")
    args = parser.parse_args()
    if args.lips:
        return compare_lips()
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

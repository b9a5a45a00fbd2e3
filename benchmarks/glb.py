"""Ten minutes of motion to a GLB and back, in processor time, and the size of the file.

    python benchmarks/glb.py [AVATAR ...]

Prints the table of docs/avatars.md, and exits with 1 if the target is missed.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from formats import SECONDS, TARGET, ten_minutes
from run import PASSAGE

import mimika
from mimika.formats.heads import find_head

REPEATS = 3


def there_and_back(animation: mimika.Animation, head: str, path: Path) -> tuple[float, float]:
    start = time.process_time()
    animation.save(path, head=head)
    middle = time.process_time()
    back = mimika.load(path).motion
    assert len(back) == SECONDS * back.fps
    return middle - start, time.process_time() - middle


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("avatars", nargs="*", help="heads to time besides the default one")
    heads = ["woman", *parser.parse_args().avatars]
    print("| head | emotion | write | read | size |\n| --- | --- | --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "x.glb"
        for emotion in ("neutral", "joy"):
            animation = ten_minutes(mimika.say(PASSAGE, emotion=emotion))
            for head in heads:
                find_head(head)
                runs = [there_and_back(animation, head, path) for _ in range(REPEATS)]
                write, read = np.median(runs, axis=0)
                missed |= write + read > TARGET
                cells = f"{write:.2f} s | {read:.2f} s | {path.stat().st_size / 1e6:.0f} MB"
                print(f"| {Path(head).name} | {emotion} | {cells} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""Run every benchmark of speed, one after another.

    python benchmarks/everything.py [FOLDER]

FOLDER holds the lip-reading clips, with which `sync` is timed beside its peers. It needs all that
the scripts need, and exits with 1 if any of them fails or misses a target.
"""

import argparse
import subprocess
import sys
from pathlib import Path

PLAIN = ("run", "interfaces", "drawing", "marks", "formats", "glb", "batch")
OF_THE_APP = ("server", "stage", "listen", "editor", "lessons")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?")
    folder = parser.parse_args().folder
    scripts = [*([name] for name in PLAIN + OF_THE_APP), ["video", "speed"]]
    scripts += [["recordings", part, folder] for part in ("speed", "memory") if folder]
    failed = []
    for name, *arguments in scripts:
        print(f"\n## {name}\n", flush=True)
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]):
            failed.append(name)
    print(f"\nFailed, or missed a target: {', '.join(failed) or 'none'}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())

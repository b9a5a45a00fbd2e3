"""Build the heads that ship in the package.

pip download --no-deps anny==0.6.2
python -m tools.heads anny-0.6.2-py3-none-any.whl
"""

import argparse
from pathlib import Path

from mimika.face.head import FOLDER, save_head
from tools.heads.assemble import build_head
from tools.heads.makehuman import MakeHuman
from tools.heads.people import PEOPLE


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("wheel", type=Path, help="the wheel of anny")
    parser.add_argument("heads", nargs="*", default=list(PEOPLE), help="all of them by default")
    arguments = parser.parse_args()
    source = MakeHuman(arguments.wheel)
    for name in arguments.heads:
        head = build_head(source, PEOPLE[name])
        path = FOLDER / f"{name}.npz"
        save_head(head, path)
        counts = f"{len(head.rest)} vertices, {len(head.triangles)} triangles"
        print(
            f"{name}: {counts}, {head.shapes.shape[1]} shapes, {path.stat().st_size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main()

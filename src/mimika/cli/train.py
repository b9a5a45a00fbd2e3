"""Learn one person's way of speaking from videos with sound, for 'mimika sync --speaker'.

It needs the extra 'video'.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mimika.cli.watching import add_face_arguments, told
from mimika.speakers import train


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("videos", metavar="VIDEO", nargs="+", type=Path, help="ten minutes in all")
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the file to write")
    add_face_arguments(parser, neutral=False)


def run(args: Namespace) -> None:
    with told():
        print(_describe(train(*args.videos, output=args.output, face=args.face)))


def _describe(report: Mapping[str, Any]) -> str:
    lines = [
        f"videos: {report['videos']}, with {report['speech_seconds']:.0f} s of speech",
        f"the picture's delay: {report['offset_seconds'] * 1000:.0f} ms",
        f"components: {report['components']}, with {report['motion_kept']:.1%} of the motion",
        f"clips held out: {report['held_out_clips']}",
        f"{'':20}{'opening_r':>10}{'width_r':>10}",
    ]
    for way in ("recording", "live"):
        for model, r in report[way].items():
            lines.append(f"{f'{way}, {model}':20}{r['opening_r']:10.2f}{r['width_r']:10.2f}")
    return "\n".join(lines)

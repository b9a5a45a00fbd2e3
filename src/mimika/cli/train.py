"""Learn one person's way of speaking from videos with sound, for 'mimika sync --speaker'.

It needs the extra 'video'.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mimika.cli.watching import add_face_arguments
from mimika.errors import MimikaError
from mimika.speakers import reading_script, train


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("videos", metavar="VIDEO", nargs="*", type=Path, help="ten minutes in all")
    parser.add_argument("-o", "--output", metavar="MODEL", help="the file to write")
    parser.add_argument(
        "--script", metavar="LANG", help="only print a text to read on camera: en, pt, hu, uk or zh"
    )
    add_face_arguments(parser, neutral=False)


def run(args: Namespace) -> None:
    if args.script is not None:
        if args.videos or args.output:
            raise MimikaError("--script prints a text, and takes no videos and no output")
        sys.stdout.flush()
        sys.stdout.buffer.write(reading_script(args.script).encode())
        return
    if not (args.videos and args.output):
        raise MimikaError("give the videos and the model to write: mimika train VIDEO... -o MODEL")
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

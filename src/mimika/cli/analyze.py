"""Name the emotions, grammar markers and visemes that a face displays.

It needs the extra 'video'.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.cli.watching import add_face_arguments, inputs
from mimika.videos import analyze
from mimika.vision.report import WRITERS, check_reports


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO|IMAGE", type=Path)
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        action="append",
        required=True,
        help=f"a file to write; repeat for more: {' '.join(WRITERS)}",
    )
    add_face_arguments(parser)


def run(args: Namespace) -> None:
    check_reports(args.output, inputs(args))
    analyze(args.video, face=args.face, neutral=args.neutral).save(*args.output)

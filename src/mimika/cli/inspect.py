"""Show a head's feature points, zones and FAPUs, list its faults, and write it mended."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.face.head import HEADS
from mimika.formats.inspection import check_reports, inspect
from mimika.formats.inspection_page import verdict
from mimika.formats.options import DEFAULT_HEAD
from mimika.sources import load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "head",
        nargs="?",
        default=DEFAULT_HEAD,
        metavar="HEAD",
        help=f"{', '.join(HEADS)}, or a file with feature points (default: %(default)s)",
    )
    parser.add_argument(
        "--motion",
        type=Path,
        metavar="FILE",
        help="check over this .fap or other animation, not over the range of each FAP",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        action="append",
        required=True,
        help="a report as .html or .json, or the mended head as .fdp; repeat for more",
    )


def run(args: Namespace) -> None:
    check_reports(args.output, [Path(args.head), *filter(None, [args.motion])])
    found = inspect(args.head, args.motion and load(args.motion, still=True).motion)
    found.save(args.output)
    print(f"{found.name}: {verdict(found.faults).lower()}")

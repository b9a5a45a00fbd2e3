"""Make a file for each row of a manifest, or for each recording in a folder.

A manifest is a CSV file with the columns name, text, audio and lang, and any option as another.
A plain list, with a word or a sentence on each line, needs no header.
Options given here serve the rows that leave theirs empty. What is up to date is not made again.
"""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from mimika.batch.rows import OPTIONS
from mimika.batch.running import run_batch
from mimika.cli.common import add_options, add_signing_argument
from mimika.errors import MimikaError
from mimika.formats.registry import EXTENSIONS

MOST_SHOWN = 10
"""Rows with a message. The report has them all."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="MANIFEST.csv|FOLDER", type=Path)
    parser.add_argument(
        "--overwrite", action="store_true", help="replace files that are not as a batch made them"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="cores to use (default: all)")
    where.add_argument(
        "--cluster", metavar="ADDRESS", help="of a Dask scheduler (needs the extra 'cluster')"
    )
    add_signing_argument(parser)

    speech = parser.add_argument_group("speech", argument_default=SUPPRESS)
    speech.add_argument("--lang", help="en, pt-BR, hu, uk, zh or another language (default: en)")
    speech.add_argument("--voice", help="for texts: a natural voice of Piper, by name or folder")
    speech.add_argument("--speaker", metavar="MODEL", help="for recordings: from 'mimika train'")
    way = speech.add_mutually_exclusive_group()
    way.add_argument(
        "--transcribe", action="store_true", help="get missing transcripts from Whisper"
    )
    way.add_argument(
        "--live", action="store_true", help="use the streaming path where there is no transcript"
    )
    speech.add_argument("--whisper", metavar="MODEL", help="for --transcribe (default: base)")

    output = parser.add_argument_group("output", argument_default=SUPPRESS)
    output.add_argument(
        "-o", "--out", metavar="FOLDER", type=Path, required=True, help="made if it is missing"
    )
    output.add_argument(
        "--format",
        metavar="EXT",
        required=True,
        help=f"{' '.join(EXTENSIONS)}; or with a name, as in rhubarb.json",
    )
    add_options(parser, output)


def run(args: Namespace) -> None:
    report = run_batch(
        args.source,
        out=args.out,
        workers=args.workers,
        cluster=args.cluster,
        overwrite=args.overwrite,
        **{name: value for name, value in vars(args).items() if name in OPTIONS},
    )
    warned = [each for each in report.results if each.status == "made" and each.message]
    told = report.failed + warned
    for each in told[:MOST_SHOWN]:
        line = f"{each.row} ({each.name[:60]}) {each.status}: {each.message}"
        print("mimika:", "".join(c if c.isprintable() else " " for c in line), file=sys.stderr)
    if more := len(told[MOST_SHOWN:]):
        print(f"mimika: the report has messages for {more} more", file=sys.stderr)
    counts = Counter(each.status for each in report.results)
    summary = ", ".join(f"{counts[status]} {status}" for status in ("made", "up to date", "failed"))
    if report.failed:
        raise MimikaError(f"{summary}: see {report.path}")
    print(summary)

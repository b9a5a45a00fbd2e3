"""Write Sounds, Practise and Listen as an app for any HTTPS host. It then works offline."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.lessons.content import LANGUAGES
from mimika.server.site import write_site


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        type=Path,
        required=True,
        help="a new or empty folder, or an earlier site",
    )
    parser.add_argument(
        "--lang",
        nargs="+",
        action="extend",
        help=f"fewer make a smaller download (default: {' '.join(LANGUAGES)})",
    )


def run(args: Namespace) -> None:
    names = [name for given in args.lang or LANGUAGES for name in given.split(",")]
    megabytes = sum(pack["bytes"] for pack in write_site(args.output, names)) / 1e6
    print(f"Copy '{args.output}' to an HTTPS host. A phone fetches {megabytes:.0f} MB, once.")

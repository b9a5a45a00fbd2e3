"""What the commands that watch a real face have in common."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_face_arguments(parser: ArgumentParser, *, neutral: bool = True) -> None:
    parser.add_argument(
        "--face", type=int, metavar="N", help="which of several, from the left (default: largest)"
    )
    if neutral:
        parser.add_argument(
            "--neutral",
            type=_second_or_file,
            metavar="SECOND|FILE",
            help="where the face is seen at rest (default: it is found)",
        )


def inputs(args: Namespace) -> list[Path]:
    return [each for each in (args.video, args.neutral) if isinstance(each, Path)]


def _second_or_file(text: str) -> float | Path:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return Path(text)

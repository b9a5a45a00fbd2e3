"""What the commands that watch a real face have in common."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mimika.errors import VideoWarning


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


@contextmanager
def told() -> Iterator[None]:
    """Print each warning as one line."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", VideoWarning)
        warnings.showwarning = lambda line, *_, **__: print("mimika:", line, file=sys.stderr)
        yield


def _second_or_file(text: str) -> float | Path:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return Path(text)

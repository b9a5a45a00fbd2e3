"""Animate a file that Mimika reads, and write it in other formats."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.cli.common import add_animation_arguments, check_outputs, save, source_options
from mimika.sources import load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a Praat TextGrid")
    add_animation_arguments(parser)


def run(args: Namespace) -> None:
    check_outputs(args, args.file)
    save(load(args.file, **source_options(args)), args)

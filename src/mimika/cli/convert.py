"""Animate a file that Mimika reads, and write it in other formats."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.cli.common import add_animation_arguments, check_outputs, number, save, source_options
from mimika.sources import load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="phones, a script, or another tool's curves or cues"
    )
    parser.add_argument(
        "--script-fps",
        type=number,
        metavar="FPS",
        help="frames in a second of a MACRO script (default: 25) or a Moho .dat (24)",
    )
    parser.add_argument(
        "--audio", type=Path, metavar="RECORDING", help="the sound that the file's times refer to"
    )
    add_animation_arguments(parser)


def run(args: Namespace) -> None:
    check_outputs(args, args.file, args.audio)
    animation = load(
        args.file, audio=args.audio, script_fps=args.script_fps, **source_options(args)
    )
    save(animation, args)

"""Follow the face in a video, and give its movement to the head. It needs the extra 'video'."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.cli.common import add_animation_arguments, check_outputs, save, source_options
from mimika.cli.watching import add_face_arguments, inputs
from mimika.errors import MimikaError
from mimika.videos import track


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO", type=Path)
    add_face_arguments(parser)
    add_animation_arguments(parser)


def run(args: Namespace) -> None:
    options = source_options(args)
    if idle := options.keys() & {"clarity", "seed", "still"}:
        raise MimikaError(f"a tracked face moves as the person does: leave out --{min(idle)}")
    check_outputs(args, *inputs(args))
    save(track(args.video, face=args.face, neutral=args.neutral, **options), args)

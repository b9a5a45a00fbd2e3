"""The options of every command that makes an animation."""

from argparse import SUPPRESS, ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mimika.animation import Animation
from mimika.face.head import HEADS
from mimika.formats.options import DEFAULT_HEAD, FOR_OUTPUT, SPEEDS, check_options
from mimika.formats.outputs import plan_outputs
from mimika.formats.registry import EXTENSIONS
from mimika.formats.text import numeral
from mimika.motion.clarity import CLARITIES
from mimika.render.views import VIEWS

_FOR_SOURCE = ("head", "clarity", "seed", "still", "emotion")


def number(text: str) -> float:
    """With a decimal point or comma. argparse puts this function's name in its error."""
    return float(numeral(text))


def add_animation_arguments(parser: ArgumentParser) -> None:
    output = parser.add_argument_group("output", argument_default=SUPPRESS)
    output.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        action="append",
        required=True,
        help=f"a file to write; repeat for more: {' '.join(EXTENSIONS)}",
    )
    output.add_argument(
        "--format",
        default=None,
        help="where the extension leaves it open: oculus, vrm, rhubarb, ...",
    )
    add_options(parser, output)


def add_options(parser: ArgumentParser, output: _ArgumentGroup) -> None:
    """An option that is not given is left to the default of Python's interface."""
    output.add_argument(
        "--view", help=f"{', '.join(VIEWS)}; or several, as in front,cutaway (default: front)"
    )
    output.add_argument("--size", metavar="WxH", help="in pixels (default for video: 1280x720)")
    output.add_argument("--fps", type=number, help="frames a second (default: 30; 25 in a GIF)")
    output.add_argument(
        "--speed", type=number, help="from {} to {}, with the pitch kept".format(*SPEEDS)
    )
    output.add_argument(
        "--cues",
        action="store_true",
        help="draw voicing, air through the nose, friction and bursts",
    )
    output.add_argument(
        "--captions", action="store_true", help="draw the text, with the current word marked"
    )

    face = parser.add_argument_group("face", argument_default=SUPPRESS)
    face.add_argument("--head", help=f"{', '.join(HEADS)}, or a file (default: {DEFAULT_HEAD})")
    face.add_argument(
        "--clarity", help=f"{', '.join(CLARITIES)}, or a number from 0 to 1 (default: clear)"
    )
    face.add_argument(
        "--emotion", help='a name such as joy or anger, or a mixture: "joy:0.6,interest:0.3"'
    )
    face.add_argument("--seed", type=int, help="chooses the blinks and the head's movement")
    face.add_argument("--still", action="store_true", help="no blinks, glances or head movement")


def add_signing_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--signing",
        action="store_true",
        help="show questions, negation, affirmation and topics as sign languages do",
    )


def check_outputs(args: Namespace, *inputs: Path | None) -> None:
    """Refuse a bad output before the work of making the animation, not after it."""
    given: dict[str, Any] = {"head": DEFAULT_HEAD} | _given(args, FOR_OUTPUT)
    check_options(**given)
    plan_outputs(args.output, format=args.format, inputs=[path for path in inputs if path])


def source_options(args: Namespace) -> dict[str, Any]:
    return _given(args, _FOR_SOURCE)


def save(animation: Animation, args: Namespace) -> None:
    animation.save(*args.output, format=args.format, **_given(args, FOR_OUTPUT))


def _given(args: Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if name in args}

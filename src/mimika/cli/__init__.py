"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from mimika.cli.interrupts import interruptible
from mimika.errors import MimikaError

COMMANDS = {
    "say": "speak a text",
    "sync": "move the face to a recording",
    "convert": "animate a file of timed phones, or a script",
    "track": "follow the face in a video",
    "analyze": "name what a face displays",
    "train": "learn one person's way of speaking",
    "inspect": "show a head's feature points and zones, and list its faults",
    "batch": "make a file for each row of a table, or each recording in a folder",
    "serve": "open the app",
    "site": "write Sounds, Practise and Listen as an app that works offline",
}

BAD_INPUT = 2
INTERRUPTED = 128 + signal.SIGINT

# Collecting the libraries' objects at exit would take a tenth of a short command's time.
atexit.register(gc.freeze)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise MimikaError(f"{message} (see '{self.prog} --help')")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    try:
        with interruptible(), warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda line, *_, **__: print("mimika:", line, file=sys.stderr)
            _run(sys.argv[1:] if argv is None else argv)
    except MimikaError as error:
        return _fail(str(error), BAD_INPUT)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    return 0


def _run(argv: Sequence[str]) -> None:
    parser = _Parser(
        prog="mimika",
        description="A talking head that deaf and hard-of-hearing people can lip-read.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        # Only the command that is asked for is imported, which keeps `mimika --help` quick.
        if name in argv[:1]:
            module = import_module(f"mimika.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.add_arguments(command)

    args = parser.parse_args(argv)
    if args.version:
        print("mimika", import_module("importlib.metadata").version("mimika"))
    elif "run" in args:
        args.run(args)
    else:
        parser.error(f"give a command: {', '.join(COMMANDS)}")


def _fail(message: str, status: int) -> int:
    print("mimika:", *message.splitlines(), file=sys.stderr)
    return status

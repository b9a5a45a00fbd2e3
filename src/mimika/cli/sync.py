"""Move the face to a recording, or to a video's sound track, in any language."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.cli.common import (
    add_animation_arguments,
    add_signing_argument,
    check_outputs,
    save,
    source_options,
)
from mimika.errors import MimikaError
from mimika.formats.recording import read_stream
from mimika.recordings import sync
from mimika.speech.acoustic import RATE
from mimika.speech.timeline import Sound

STANDARD_INPUT = "-"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recording", metavar="RECORDING", help="a sound file or a video; - for standard input"
    )
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--text", help="what is said, with any marks")
    way.add_argument(
        "--text-file", type=Path, metavar="FILE", help="the same from plain text, SRT or WebVTT"
    )
    way.add_argument(
        "--transcribe",
        action="store_true",
        help="get the words from Whisper (needs the extra 'transcribe')",
    )
    way.add_argument("--live", action="store_true", help="use the streaming path, with no phones")
    parser.add_argument(
        "--whisper",
        metavar="MODEL",
        help="for --transcribe: tiny, base, small... or a folder (default: base)",
    )
    parser.add_argument(
        "--speaker", type=Path, metavar="MODEL", help="a way of speaking, from 'mimika train'"
    )
    parser.add_argument("--lang", help="the language of the words (default: en; Whisper tells it)")
    parser.add_argument(
        "--rate",
        type=int,
        metavar="HZ",
        help=f"of raw 16-bit mono samples on standard input (default: {RATE})",
    )
    add_signing_argument(parser)
    add_animation_arguments(parser)


def run(args: Namespace) -> None:
    piped = args.recording == STANDARD_INPUT
    if args.rate is not None and not piped:
        raise MimikaError("--rate is for raw samples on standard input: give - as the recording")
    # Standard input may be redirected from a file, which is an input too.
    check_outputs(
        args, Path("/dev/stdin" if piped else args.recording), args.text_file, args.speaker
    )
    animation = sync(
        _standard_input(args.rate) if piped else args.recording,
        text=args.text_file or args.text,
        lang=args.lang,
        signing=args.signing,
        live=args.live,
        speaker=args.speaker,
        transcribe=args.whisper or args.transcribe,
        **source_options(args),
    )
    save(animation, args)
    if "captions" in args and not animation.speech.words:
        hint = "the captions have no words: give them with --text, or use --transcribe"
        print("mimika:", hint, file=sys.stderr)


def _standard_input(rate: int | None) -> Sound:
    if not sys.stdin or sys.stdin.isatty():
        raise MimikaError("no sound on standard input: pipe some in, or name a recording")
    return read_stream(sys.stdin.buffer, name="standard input", rate=RATE if rate is None else rate)

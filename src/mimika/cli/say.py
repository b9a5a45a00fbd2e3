"""Speak a text, with a face that can be lip-read."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.cli.common import (
    add_animation_arguments,
    add_signing_argument,
    check_outputs,
    save,
    source_options,
)
from mimika.formats.text import read_text
from mimika.sources import say


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "text", nargs="?", metavar="TEXT", help="words, with any marks, and IPA between slashes"
    )
    source.add_argument("-f", "--file", type=Path, help="take the text from a file")
    parser.add_argument(
        "--lang", help="en, pt-BR, hu, uk, zh or another language (default: en, or the voice's)"
    )
    parser.add_argument(
        "--voice", help="a natural voice of Piper, by name or folder (needs the extra 'voices')"
    )
    add_signing_argument(parser)
    add_animation_arguments(parser)


def run(args: Namespace) -> None:
    check_outputs(args, args.file)
    text = read_text(args.file) if args.file else args.text
    save(
        say(text, lang=args.lang, voice=args.voice, signing=args.signing, **source_options(args)),
        args,
    )

"""Open the app: speak, learn the sounds, practise lip-reading, follow a live voice, and edit."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mimika.server.serving import DEFAULT_HOST, DEFAULT_PORT, serve


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help=f"0 takes any that is free (default: {DEFAULT_PORT})",
    )
    parser.add_argument(
        "--host",
        default=DEFAULT_HOST,
        help="0.0.0.0 opens it to your network, behind a token (default: this computer alone)",
    )
    parser.add_argument(
        "--cert", type=Path, metavar="FILE", help="for HTTPS, which a phone's microphone needs"
    )
    parser.add_argument("--key", type=Path, metavar="FILE", help="the certificate's private key")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(args: Namespace) -> None:
    browse = not args.no_browser and sys.stdout.isatty()
    serve(args.host, args.port, cert=args.cert, key=args.key, browse=browse)

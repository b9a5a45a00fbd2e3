"""Runs the server until Ctrl-C, and says how to reach it."""

import errno
import logging
import os
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from types import FrameType

import psutil
import segno
import uvicorn
from fastapi import FastAPI

from mimika.errors import MimikaError
from mimika.server.app import create_app
from mimika.server.data import APP
from mimika.server.guard import is_loopback
from mimika.server.speaking import warm_up

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000

_GRACE = 1  # seconds for requests to finish, after Ctrl-C
_EVERYWHERE = ("0.0.0.0", "::")


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stopping takes a second or two. A second Ctrl-C must not skip the clearing up."""
        self.should_exit = True


def serve(host: str, port: int, *, cert: Path | None, key: Path | None, browse: bool) -> None:
    if not APP.is_dir():
        raise MimikaError("the app is not built: install Mimika with pip, or build it in web/")
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        token = None if is_loopback(address) else secrets.token_urlsafe(16)
        server = _Server(_config(create_app(token=token, names=[host]), cert, key))

        def link(name: str) -> str:
            place = f"[{name}]" if ":" in name else name
            query = f"?token={token}" if token else ""
            return f"{'https' if cert else 'http'}://{place}:{port}/{query}"

        warm_up()
        is_everywhere = address in _EVERYWHERE
        names = _own_addresses() if is_everywhere else [host if token else address]
        _announce([*map(link, names)], is_open=bool(token), is_secure=bool(cert))
        if browse:
            # Only under loopback's name does plain HTTP get the microphone.
            own = link("localhost" if is_everywhere and not cert else names[0])
            threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()
        # Closing the terminal clears up as Ctrl-C does, unless nohup says otherwise.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, server.handle_exit)
        server.run([listener])


def _config(app: FastAPI, cert: Path | None, key: Path | None) -> uvicorn.Config:
    if key and not cert:
        raise MimikaError("--key needs its certificate: give --cert")
    config = uvicorn.Config(
        app,
        ssl_certfile=cert,
        ssl_keyfile=key,
        log_level="error",
        access_log=False,  # it would hold the token
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE,
    )
    # That a request outlasted the grace is no error.
    logging.getLogger("uvicorn.error").addFilter(lambda line: "graceful" not in str(line.msg))
    try:
        config.load()
    except OSError as error:
        files = f"{cert} and {key}" if key else cert
        raise MimikaError(f"cannot read a PEM certificate and key in {files}: {error}") from None
    return config


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=host == "::"
        )
    except (OverflowError, TypeError, ValueError) as error:
        raise MimikaError(f"cannot listen on {host!r}, port {port}: {error}") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise MimikaError(f"port {port} is in use: choose another with --port") from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise MimikaError(f"cannot listen on {host!r}, port {port}: {cause}") from None
    # Or each answer's last packet would wait 40 ms for the one before it to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _own_addresses() -> list[str]:
    """Those of a home's or a school's network come before those of containers."""
    links = psutil.net_if_stats()
    found = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in links and links[name].isup
    ]
    found = [address for address in found if not is_loopback(address)] or [DEFAULT_HOST]
    return sorted(found, key=lambda address: address.startswith(("169.254.", "172.")))


def _announce(links: list[str], *, is_open: bool, is_secure: bool) -> None:
    if is_open:
        is_unicode = sys.stdout.encoding.lower().startswith("utf")
        segno.make_qr(links[0]).terminal(sys.stdout, compact=is_unicode)
    print("Mimika is at", "\n          or ".join(links))
    if is_open:
        print("Anyone on your network who has this link can use it, until you stop it.")
    if is_open and not is_secure:
        print("Without --cert, the traffic is not encrypted and other devices have no microphone.")
    print("Press Ctrl-C to stop.", flush=True)

"""Who may ask, and how much they may send. Every request passes through here first."""

import asyncio
import re
import socket
from collections.abc import Collection
from contextlib import nullcontext
from ipaddress import ip_address
from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mimika.server.limits import MAX_JSON, MAX_SILENCE, MAX_UPLOAD, MAX_UPLOADS, MEGABYTE
from mimika.server.problems import FAULT, problem
from mimika.server.work import Places

POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; "
    "media-src 'self' data: blob:; connect-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
HEADERS = {
    "content-security-policy": POLICY,
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), geolocation=(), microphone=(self)",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}

_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


class Guard:
    """With no token, it answers only under loopback's names.

    With one, it also answers under any address, the machine's name and `names`. Another site can
    point a name of its own at this machine, but it cannot do so with those.
    """

    def __init__(self, app: ASGIApp, token: str | None, names: Collection[str]) -> None:
        self.app, self.token = app, token
        own = socket.gethostname().removesuffix(".local")
        self.names = {name.lower() for name in (own, f"{own}.local", *names)}
        self.uploads = Places("uploads", MAX_UPLOADS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started = False

        async def send_safely(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                headers.update(HEADERS)
                is_personal = scope["path"].startswith("/api/")
                headers["cache-control"] = "no-store" if is_personal else "private, no-cache"
            await send(message)

        request = Request(scope)
        is_upload = request.headers.get("content-type", "").lower().startswith("multipart/")
        try:
            answer = self._turned_away(request) or self.app
            bounded = _bounded(request, receive, MAX_UPLOAD if is_upload else MAX_JSON)
            with self.uploads.taken() if is_upload else nullcontext():
                await answer(scope, bounded, send_safely)
            return
        except HTTPException as error:
            answer = problem(error.status_code, error.detail, error.headers)
        except asyncio.CancelledError:
            answer = problem(503, "the server is stopping")
        except Exception:
            if not started:
                await problem(500, FAULT)(scope, receive, send_safely)
            raise
        if not started:
            await answer(scope, receive, send_safely)

    def _turned_away(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if not ((match := _HOST.fullmatch(host)) and self._is_ours(match[1] or match[2])):
            return problem(403, "this server does not go by that name: use the link that it prints")
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return problem(403, "this server answers only its own pages")
        if self.token is None:
            return None

        # Cookies know no ports, so two servers on one machine need two names.
        cookie = f"mimika-{request.scope['server'][1]}"
        if self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # which takes the token out of the address bar
            is_secure = request.scope["scheme"] == "https"
            welcome.set_cookie(cookie, self.token, httponly=True, secure=is_secure, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").rpartition(" ")[2]
        if self._is_token(request.cookies.get(cookie, "")) or self._is_token(bearer):
            return None
        detail = "open the link, or scan the QR code, that the server shows"
        return problem(401, detail, {"www-authenticate": "Bearer"})

    def _is_ours(self, host: str) -> bool:
        is_open = self.token is not None
        return is_loopback(host) or (is_open and (host in self.names or _is_address(host)))

    def _is_token(self, given: str) -> bool:
        return given.isascii() and compare_digest(given, self.token or "")


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _bounded(request: Request, receive: Receive, most: int) -> Receive:
    """Refuse a body by its declared length, or else as soon as it grows too large or stalls."""
    too_large = HTTPException(413, f"the request is larger than {most // MEGABYTE} MB")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    count, is_coming = 0, True

    async def counted() -> Message:
        nonlocal count, is_coming
        try:
            async with asyncio.timeout(MAX_SILENCE if is_coming else None):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, f"nothing more came for {MAX_SILENCE} seconds") from None
        is_coming = message.get("more_body", False)
        count += len(message.get("body", b""))
        if count > most:
            raise too_large
        return message

    return counted

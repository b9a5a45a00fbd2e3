"""Serves the files under `data/`. Each is made and compressed once, however many ask at once."""

import gzip
from collections import defaultdict
from collections.abc import Awaitable, Callable
from hashlib import sha256
from mimetypes import guess_type

import anyio
import anyio.to_thread
from fastapi import HTTPException, Request, Response

from mimika.server.data import Files


def packed_route(files: Files) -> Callable[[Request], Awaitable[Response]]:
    packed: dict[str, tuple[bytes, str]] = {}
    making: defaultdict[str, anyio.Lock] = defaultdict(anyio.Lock)

    async def route(request: Request) -> Response:
        path = request.path_params["path"]
        if path not in files:
            raise HTTPException(404)
        async with making[path]:
            if path not in packed:
                packed[path] = await anyio.to_thread.run_sync(_pack, files[path])
        body, tag = packed[path]
        headers = {"etag": tag, "vary": "Accept-Encoding"}
        if request.headers.get("if-none-match") == tag:
            return Response(None, 304, headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            headers["content-encoding"] = "gzip"
        else:
            body = gzip.decompress(body)
        return Response(body, 200, headers, guess_type(path)[0] or "application/octet-stream")

    return route


def _pack(make: Callable[[], bytes]) -> tuple[bytes, str]:
    """A file in gzip, and its ETag."""
    body = gzip.compress(make(), compresslevel=6, mtime=0)
    return body, f'W/"{sha256(body).hexdigest()[:32]}"'

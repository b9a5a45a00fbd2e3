"""A site's files in a few zipped packs, which `web/src/offline/offline.worker.ts` keeps.

A phone then makes a dozen requests, not thousands, whether or not the host compresses, and no
host can rewrite a file on its way.
"""

import gzip
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from mimetypes import MimeTypes
from pathlib import Path, PurePosixPath
from typing import TypedDict

FOLDER = "offline"
_LARGE = 500_000  # bytes. Such a file is a pack by itself, and is not fetched again for another
_DEPTH = 3  # of the folders that are packed whole, as data/lessons/en is
_LEVEL = 6  # gzip's highest takes several times as long, to save a hundredth


class Pack(TypedDict):
    url: str
    bytes: int
    files: dict[str, tuple[int, int, str]]
    """Where each file starts and ends in the unzipped pack, and its media type."""


def grouped(site: Path, names: Iterable[str]) -> list[list[str]]:
    """The files that are likely to change together."""
    groups = defaultdict(list)
    for name in sorted(names):
        large = (site / name).stat().st_size > _LARGE
        groups[(name,) if large else PurePosixPath(name).parent.parts[:_DEPTH]].append(name)
    return list(groups.values())


def write_pack(site: Path, names: Iterable[str]) -> Pack:
    types = MimeTypes()  # without this machine's own, which may call a script plain text
    joined, files = bytearray(), {}
    for name in names:
        start = len(joined)
        joined += (site / name).read_bytes()
        kind = types.guess_type(name)[0] or "application/octet-stream"
        kind += "; charset=utf-8" if kind.startswith("text/") else ""
        files[name] = (start, len(joined), kind)
    # Not named .gz, which some hosts would have the browser unzip.
    url = f"{FOLDER}/{hashlib.sha256(joined).hexdigest()[:16]}.pack"
    (site / FOLDER).mkdir(exist_ok=True)
    size = (site / url).write_bytes(gzip.compress(joined, _LEVEL, mtime=0))
    return Pack(url=url, bytes=size, files=files)

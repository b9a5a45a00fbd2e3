"""An uploaded file, on disk only for as long as it is needed."""

import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio.to_thread
from fastapi import UploadFile

from mimika.errors import MimikaError
from mimika.server.problems import one_line

_LONGEST_NAME = 100


@dataclass(frozen=True, slots=True)
class Upload:
    path: Path
    """Where it lies. No part of this comes from the client."""
    name: str
    """What the client calls it, which serves only in messages."""

    def named(self, message: str) -> str:
        """A message as the client should read it."""
        return one_line(message.replace(str(self.path), self.name))


def scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder that only this user can read."""
    return tempfile.TemporaryDirectory(prefix="mimika-")


@asynccontextmanager
async def received(file: UploadFile, suffix: str = "") -> AsyncIterator[Upload]:
    """The upload as a file with this suffix. A `MimikaError` comes out with the client's name."""
    name = re.split(r"[/\\]", file.filename or "")[-1][-_LONGEST_NAME:] or "the file"
    with scratch() as folder:
        upload = Upload(Path(folder, f"upload{suffix}"), name)
        with upload.path.open("wb") as copy:
            await anyio.to_thread.run_sync(lambda: shutil.copyfileobj(file.file, copy))
        try:
            yield upload
        except MimikaError as error:
            error.args = (upload.named(str(error)),)
            raise

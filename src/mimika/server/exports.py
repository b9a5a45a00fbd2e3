"""The routes that make a file in any format, as a job that can be watched and cancelled."""

import asyncio
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, UploadFile
from fastapi.responses import FileResponse
from pydantic import Field

from mimika.animation import Animation
from mimika.errors import MimikaError, too_long
from mimika.formats.options import RATES, SIDES, SPEEDS
from mimika.formats.registry import FORMATS
from mimika.render.views import VIEWS
from mimika.server import limits
from mimika.server.models import HeadName, Model
from mimika.server.problems import FAULT, busy, one_line
from mimika.server.sources import RecordingForm, Text
from mimika.server.uploads import received, scratch
from mimika.server.work import Queue
from mimika.sources import load

KINDS = {
    kind.name + ("" if kind.extension.lower() == f".{kind.name}" else kind.extension): kind
    for kind in FORMATS
}
"""Each format by a name of its own: "mp4", "rhubarb.json"."""

if TYPE_CHECKING:
    KindName = str
    ViewName = str
else:
    KindName = Literal[tuple(KINDS)]
    ViewName = Literal[tuple(VIEWS)]

# Films have a queue of their own, so that nothing quick waits behind one.
_FILMS = Queue("exports", at_once=2, most=limits.MAX_EXPORTS)
_OTHERS = Queue("exports", at_once=2, most=limits.MAX_EXPORTS)
_FILM_NAMES = ("mp4", "webm", "gif")
_LONGEST_STEM = 40

router = APIRouter(prefix="/exports", tags=["exports"])


class Output(Model):
    """A format ignores the options that it has no use for."""

    format: KindName
    name: str = Field("", max_length=limits.MAX_TEXT)
    """Its first letters and digits name the file."""
    head: HeadName | None = None
    """In place of the source's own."""
    view: list[ViewName] = Field(["front"], min_length=1, max_length=len(VIEWS))
    """Several are set side by side."""
    width: int | None = Field(None, ge=SIDES[0], le=limits.MAX_SIDE)
    height: int | None = Field(None, ge=SIDES[0], le=limits.MAX_SIDE)
    fps: float | None = Field(None, ge=RATES[0], le=limits.MAX_FPS)
    speed: float = Field(1, ge=SPEEDS[0], le=SPEEDS[1])
    cues: bool = False
    captions: bool = False

    @property
    def file_name(self) -> str:
        stem = "-".join(re.findall(r"[^\W_]+", self.name))[:_LONGEST_STEM].strip("-")
        return (stem or "mimika") + KINDS[self.format].extension


class Export(Model):
    id: str
    name: str
    """Of the file."""
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    progress: float = 0
    """From 0 to 1. It counts a film's frames, and leaps for other formats."""
    detail: str | None = None
    """Why it failed."""


@dataclass(frozen=True, slots=True)
class _Job:
    export: Export
    path: Path
    task: asyncio.Task[None]


class Exports:
    """The jobs of one server. Each is a task that owns its files, and deletes them as it ends."""

    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}

    async def start(
        self,
        source: Callable[..., Animation],
        output: Output,
        file: UploadFile | None = None,
        suffix: str = "",
    ) -> Export:
        """`source` must pickle. It is given the path of `file`, if there is one."""
        if (output.width is None) != (output.height is None):
            raise MimikaError("give both width and height, or neither")
        async with AsyncExitStack() as inputs:
            if file:
                upload = await inputs.enter_async_context(received(file, suffix))
                source = partial(source, upload.path)
            if len(self._jobs) >= limits.MAX_EXPORTS:
                raise busy("exports")
            export, folder = Export(id=secrets.token_urlsafe(16), name=output.file_name), scratch()
            path = Path(folder.name, f"export{KINDS[output.format].extension}")
            task = asyncio.create_task(_run(export, source, output, path, inputs.pop_all()))

        def forget(_: object) -> None:
            del self._jobs[export.id]
            folder.cleanup()

        self._jobs[export.id] = _Job(export, path, task)
        task.add_done_callback(forget)
        await asyncio.sleep(0)  # the task takes charge of its inputs before it can be cancelled
        return export

    def find(self, id: str) -> _Job:
        if id not in self._jobs:
            raise HTTPException(404, "there is no such export: it was cancelled, or has expired")
        return self._jobs[id]

    async def delete(self, id: str) -> None:
        task = self.find(id).task
        if not task.cancelling():  # a second time would cut its clearing up short
            task.cancel()
        await asyncio.wait([task])

    async def close(self) -> None:
        while self._jobs:
            await self.delete(next(reversed(self._jobs)))  # the last first, so that none starts


async def _run(
    export: Export,
    source: Callable[[], Animation],
    output: Output,
    path: Path,
    inputs: AsyncExitStack,
) -> None:
    def count(done: int, total: int, unit: str) -> None:
        export.state = "running"
        if unit == "frames":
            export.progress = done / total

    queue = _FILMS if output.format in _FILM_NAMES else _OTHERS
    try:
        async with inputs:
            await queue.in_child(partial(write, source, output, path), count)
    except MimikaError as error:
        export.state, export.detail = "failed", one_line(str(error).replace(str(path), export.name))
    except Exception:
        logging.getLogger("uvicorn.error").exception("an export failed")
        export.state, export.detail = "failed", FAULT
    else:
        export.state, export.progress = "done", 1
    await asyncio.sleep(limits.EXPORT_KEPT)


def write(source: Callable[[], Animation], output: Output, path: Path) -> None:
    animation = source()
    if animation.base.duration > limits.MAX_SECONDS + 1:
        raise too_long("the animation", limits.MAX_SECONDS)
    animation.save(
        path,
        format=KINDS[output.format].name,
        size=(output.width, output.height) if output.width and output.height else None,
        **output.model_dump(include={"head", "view", "fps", "speed", "cues", "captions"}),
    )


async def _exports(request: Request) -> Exports:
    exports: Exports = request.app.state.exports
    return exports


Jobs = Annotated[Exports, Depends(_exports)]
Wanted = Annotated[Output, Query()]


@router.post("/say", status_code=202)
async def export_text(text: Text, output: Wanted, jobs: Jobs) -> Export:
    """Start to export what `api/say` would play."""
    return await jobs.start(text.animation, output)


@router.post("/sync", status_code=202)
async def export_recording(
    form: Annotated[RecordingForm, Form(media_type="multipart/form-data")],
    output: Wanted,
    jobs: Jobs,
) -> Export:
    """Start to export what `api/sync` would play."""
    return await jobs.start(form.without_file().animation, output, form.recording)


@router.post("/mimika", status_code=202)
async def export_animation(animation: UploadFile, output: Wanted, jobs: Jobs) -> Export:
    """Start to export a `.mimika` file."""
    return await jobs.start(load, output, animation, ".mimika")


@router.get("/{id}")
async def export_state(id: str, jobs: Jobs) -> Export:
    """How far an export has come."""
    return jobs.find(id).export


@router.get(
    "/{id}/file",
    response_class=FileResponse,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
async def export_file(id: str, jobs: Jobs) -> FileResponse:
    """The file of an export that is done."""
    job = jobs.find(id)
    if job.export.state != "done":
        raise HTTPException(409, job.export.detail or "the export is not done yet")
    return FileResponse(job.path, filename=job.export.name, media_type="application/octet-stream")


@router.delete("/{id}", status_code=204)
async def delete_export(id: str, jobs: Jobs) -> None:
    """Cancel an export, or delete its file before that expires."""
    await jobs.delete(id)

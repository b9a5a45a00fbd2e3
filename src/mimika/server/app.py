"""Puts the routes together."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.middleware.gzip import DEFAULT_EXCLUDED_CONTENT_TYPES

from mimika.server import editor, exports, lessons, speaking
from mimika.server.data import APP, data_files
from mimika.server.guard import Guard
from mimika.server.packing import packed_route
from mimika.server.problems import Problem, explain_refusals

ROUTERS: list[APIRouter] = [
    speaking.router,
    exports.router,
    lessons.router,
    editor.router,
]
"""Each is served under `/api`."""


def create_app(*, token: str | None = None, names: Collection[str] = ()) -> FastAPI:
    """With no token it serves loopback alone. `Guard` says what `names` are."""
    app = FastAPI(
        title="Mimika",
        summary="A talking head that deaf and hard-of-hearing people can lip-read.",
        description="A server that is open to a network wants `Authorization: Bearer TOKEN`.",
        version=version("mimika"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both pages would load their scripts from another site
        redoc_url=None,
        lifespan=_lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.exports = exports.Exports()
    explain_refusals(app)
    refusal = {"model": Problem, "description": "A refusal"}
    for router in ROUTERS:
        app.include_router(router, prefix="/api", responses={"4XX": refusal})
    app.add_route("/data/{path:path}", packed_route(data_files()))
    app.mount("/", StaticFiles(directory=APP, html=True, check_dir=False))

    # The lowest level saves nearly as much as the others, in a fraction of their time.
    packed = (*DEFAULT_EXCLUDED_CONTENT_TYPES, "application/octet-stream")
    app.add_middleware(GZipMiddleware, compresslevel=1, exclude_content_types=packed)
    app.add_middleware(Guard, token=token, names=names)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    try:
        yield
    finally:
        await app.state.exports.close()

"""Puts the routes together."""

from functools import cache
from mimetypes import guess_type

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from mimika.errors import MimikaError
from mimika.server.data import APP, data_files


def create_app() -> FastAPI:
    app = FastAPI(title="Mimika", docs_url=None, redoc_url=None)
    files = {path: cache(make) for path, make in data_files().items()}

    @app.exception_handler(MimikaError)
    def refuse(request: Request, error: MimikaError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    @app.get("/data/{path:path}")
    def data(path: str) -> Response:
        if path not in files:
            raise HTTPException(404)
        return Response(files[path](), media_type=guess_type(path)[0])

    app.mount("/", StaticFiles(directory=APP, html=True))
    return app

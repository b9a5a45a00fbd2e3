"""Every refusal is `{"detail": "one line"}`."""

import json
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from mimika.errors import MimikaError, WrongScriptError

FAULT = "a fault in Mimika: the server's log has more"
_LONGEST_LINE = 500


class Problem(BaseModel):
    detail: str
    """One line, which names the cause."""
    lang: str | None = None
    """A language that may be meant, if the text is not written as its own is."""


def busy(what: str) -> HTTPException:
    detail = f"the server has too many {what}: try again in a moment"
    return HTTPException(429, detail, {"retry-after": "5"})


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **more: str
) -> Response:
    body = json.dumps({"detail": one_line(detail), **more})  # in ASCII, whatever it quotes
    return Response(body, status, headers, "application/json")


def one_line(message: str) -> str:
    return " ".join(message.split())[:_LONGEST_LINE].encode(errors="replace").decode()


def explain_refusals(app: FastAPI) -> None:
    @app.exception_handler(MimikaError)
    async def bad_input(request: Request, error: MimikaError) -> Response:
        detail = str(error).replace("--lang", "the language")
        if isinstance(error, WrongScriptError) and error.lang:
            return problem(400, detail, lang=error.lang)
        return problem(400, detail)

    @app.exception_handler(RequestValidationError)
    async def bad_field(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        part, *path = first["loc"]
        field = part if first["type"] == "json_invalid" else ".".join(map(str, path)) or part
        return problem(422, f"{field}: {first['msg']}")

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

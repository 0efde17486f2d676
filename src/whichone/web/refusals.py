"""Every refusal is `{"error": "..."}`."""

from __future__ import annotations

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from whichone.core.schema import InputError


class Busy(Exception):
    """The queue is full."""


class Missing(Exception):
    """What was asked for has been deleted, or never was."""


class Conflict(Exception):
    """An edit was made to something that has changed since its author saw it."""


class Unavailable(Exception):
    """The model has not been loaded."""


_STATUS: dict[type[Exception], int] = {Busy: 429, Missing: 404, Conflict: 409, Unavailable: 503}


def add_handlers(app: FastAPI) -> None:
    kinds: list[type[Exception]] = [InputError, *_STATUS, ClientDisconnect, HTTPException, RequestValidationError]
    for kind in kinds:
        app.add_exception_handler(kind, _refusal)


def _refusal(_: Request, error: Exception) -> JSONResponse:
    status, message = _status_and_message(error)
    headers = {"Retry-After": "5"} if isinstance(error, Busy) else None
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status, headers)


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, ClientDisconnect):
        return 400, "The upload was broken off."
    if isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors()[:5])
        return 422, "; ".join(problems)
    return _STATUS.get(type(error), 422), str(error)

"""The page and its routes, put together. docs/web.md describes them."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse, HTMLResponse

from whichone import __version__
from whichone.readers.reader import Reader
from whichone.report import pages
from whichone.web import refusals
from whichone.web.audit_routes import audit_routes
from whichone.web.audits import AuditQueue
from whichone.web.exams.exam_file import data_folder
from whichone.web.exams.routes import exam_routes
from whichone.web.exams.store import ExamStore
from whichone.web.guard import Guard
from whichone.web.html import render
from whichone.web.media_types import media_type
from whichone.web.model import Model
from whichone.web.questions import question_routes
from whichone.web.worker import Worker

STATIC = {path.name: path for path in [*(Path(__file__).parent / "static").iterdir(), pages.STYLE]}


def create_app(reader: Reader | Model, quit: Callable[[], None] = lambda: None) -> FastAPI:
    """`quit` is what the page's Quit button does."""
    model = reader if isinstance(reader, Model) else Model.loaded(reader)
    audits, exams = AuditQueue(), ExamStore(model, data_folder() / "exams")
    worker = Worker(exams.check_next, audits.check_next)
    model.on_change = worker.wake

    async def sweep() -> None:
        while True:
            await asyncio.sleep(60)
            audits.forget_old()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(sweep())
        exams.remove_unfinished()
        worker.start()
        model.start()
        yield
        sweeping.cancel()
        worker.close()

    # FastAPI's own documentation pages load scripts from the internet, so only /openapi.json is kept.
    app = FastAPI(title="whichone", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Guard)
    refusals.add_handlers(app)
    app.include_router(question_routes(model))
    app.include_router(audit_routes(model, audits, worker))
    app.include_router(exam_routes(exams, worker))
    app.include_router(_page_routes(model, quit))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is ready."""
        return {"status": "ok", "model": (await model.when_ready()).name, "version": app.version}

    return app


def _page_routes(model: Model, quit: Callable[[], None]) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.get("/")
    def page() -> HTMLResponse:
        return render("page.html", model=model)

    @routes.get("/static/{name}")
    async def static(name: str) -> FileResponse:
        if name not in STATIC:
            raise refusals.Missing("There is no such file.")
        return FileResponse(STATIC[name], media_type=media_type(name))

    @routes.get("/page/model")
    def model_state() -> HTMLResponse:
        return render("model.html", model=model)

    routes.post("/page/model", status_code=204)(model.start)
    routes.post("/page/quit", status_code=204)(quit)
    return routes

"""The routes that the page uses for exams. They serve the page alone, and may change with it."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Form, Header, Query, Request, UploadFile
from fastapi.responses import HTMLResponse, Response
from pydantic import Json
from starlette.concurrency import run_in_threadpool

from whichone.analysis.audit import beyond
from whichone.analysis.audit.outcome import CANNOT_SEE, Outcome
from whichone.web.attachments import attachment, audit_report
from whichone.web.exams import downloads, exam_file, skipped, view
from whichone.web.exams.edits import AnyEdit
from whichone.web.exams.history import Step, Tab, Way
from whichone.web.exams.open_exam import OpenExam
from whichone.web.exams.store import ExamStore
from whichone.web.exams.uploads import Upload
from whichone.web.html import render
from whichone.web.worker import Worker

Field = Annotated[str, Form()]
Told = dict[str, str | None]


def _reading_options(
    key_style: Field = "", columns: Field = "", encoding: Field = "", format: Field = ""
) -> dict[str, str]:
    given = {"key_style": key_style, "columns": columns, "encoding": encoding, "format": format}
    return {name: value.strip() for name, value in given.items() if value.strip()}


def _tab(whichone_tab: Annotated[Json[Tab] | None, Header()] = None) -> Tab:
    return whichone_tab or Tab()


ReadingOptions = Annotated[dict[str, str], Depends(_reading_options)]
FromTab = Annotated[Tab, Depends(_tab)]
Choice = Annotated[downloads.Choice, Query()]


def exam_routes(exams: ExamStore, worker: Worker) -> APIRouter:
    routes = APIRouter(prefix="/page/exams", include_in_schema=False)
    _list_routes(routes, exams)
    _editing_routes(routes, exams, worker)
    _showing_routes(routes, exams, worker)
    _download_routes(routes, exams)
    return routes


def _list_routes(routes: APIRouter, exams: ExamStore) -> None:
    async def add(upload: Upload, request: Request) -> dict[str, str]:
        id = await run_in_threadpool(exams.add, upload)
        if await request.is_disconnected():  # The teacher cancelled it while it was being read.
            await run_in_threadpool(exams.delete, id)
        return {"id": id}

    @routes.get("")
    def list_exams() -> HTMLResponse:
        return render("exam-list.html", listings=exam_file.listings(exams.folder), folder=exams.folder)

    @routes.post("", status_code=201)
    async def open_upload(
        request: Request, options: ReadingOptions, file: UploadFile, keys: UploadFile | None = None
    ) -> dict[str, str]:
        upload = Upload(file.filename or "exam", await file.read(), options=options)
        if keys and keys.filename:
            upload = replace(upload, key_name=keys.filename, key_content=await keys.read())
        return await add(upload, request)

    @routes.post("/{id}/again", status_code=201)
    async def read_again(id: str, request: Request, options: ReadingOptions) -> dict[str, str]:
        """The same upload with other options, as a new exam."""
        upload = await run_in_threadpool(exam_file.ExamFile(exams.folder, id).upload)
        return await add(replace(upload, options=options), request)

    @routes.delete("/{id}", status_code=204)
    def delete_exam(id: str) -> None:
        exams.delete(id)


def _editing_routes(routes: APIRouter, exams: ExamStore, worker: Worker) -> None:
    def taken(step: Step) -> Told:
        """What to tell the teacher, and the passage or question to show them."""
        worker.wake()
        touched = [id for id, record in step.patch.items() if record is not None]
        return {"said": f"{step.said.rstrip('.')}.", "at": next(iter(touched), None)}

    @routes.post("/{id}/edit")
    def edit(id: str, edit: Annotated[AnyEdit, Body()], tab: FromTab) -> Told:
        return taken(exams.open(id).edit(edit, tab))

    @routes.post("/{id}/history/{way}")
    def reverse(id: str, way: Way, revision: Annotated[int, Body(embed=True)], tab: FromTab) -> Told:
        return taken(exams.open(id).reverse(way, tab, revision))

    @routes.post("/{id}/propose")
    def propose_keys(id: str, tab: FromTab) -> Told:
        return taken(exams.open(id).propose_keys(tab))

    @routes.post("/{id}/confirm/{seen}")
    def confirm_keys(id: str, seen: str, tab: FromTab) -> Told:
        return taken(exams.open(id).confirm_keys(tab, seen))

    @routes.post("/{id}/keys")
    def take_keys(id: str, keys: UploadFile, tab: FromTab) -> Told:
        return taken(exams.open(id).take_keys(keys.filename or "keys", keys.file.read(), tab))

    @routes.post("/{id}/model/{order}")
    def run_model(id: str, order: Literal["start", "stop"]) -> Told:
        exams.open(id).run_model(order == "start")
        return taken(Step("The model is reading" if order == "start" else "The model is stopped", {}))


def _showing_routes(routes: APIRouter, exams: ExamStore, worker: Worker) -> None:
    @routes.get("/{id}")
    def show(id: str, query: Annotated[view.ViewQuery, Query()], tab: FromTab) -> Response:
        """204 if nothing has changed since the view with the page's stamp."""
        exam, model_state = exams.open(id), exams.model.state
        stamp = f"{exam.stamp()}.{model_state}.{len(tab.others)}"
        worker.wake()
        if stamp == query.stamp:
            return Response(status_code=204)
        now = exam.snapshot()
        page = view.page_of(now, query)
        exam.read_first([card.id for card in page.cards])
        return render(
            "exam.html",
            exam=exam,
            now=now,
            stamp=stamp,
            query=query,
            page=page,
            model_state=model_state,
            reversible=exam.reversible(tab),
            overview=view.overview(now.review),
            renumbered=view.renumbered(now, exam.as_read, page.cards),
            editor_start=lambda shown: skipped.editor_start(shown, now.records, exam.summary),
            seconds_left=exams.seconds_for(len(now.waiting)),
            menu=downloads.menu(exam),
        )

    @routes.get("/{id}/coverage")
    def coverage(id: str) -> HTMLResponse:
        return render("coverage.html", coverage=_outcome(exams, exams.open(id)).coverage(), cannot_see=CANNOT_SEE)


def _download_routes(routes: APIRouter, exams: ExamStore) -> None:
    @routes.get("/{id}/preview")
    def preview(id: str, choice: Choice) -> downloads.Preview:
        return downloads.preview(exams.open(id), choice)

    @routes.get("/{id}/download/{what}")
    def download(
        id: str, what: Literal[downloads.Part, "changes", "audit.html", "audit.xlsx", "upload"], choice: Choice
    ) -> Response:
        exam = exams.open(id)
        if what == "changes":
            return downloads.changes(exam, choice)
        if what == "upload":
            upload = exam.file.upload()
            return attachment(upload.name, upload.content)
        if what == "audit.html" or what == "audit.xlsx":
            return audit_report(_outcome(exams, exam), what.removeprefix("audit."))
        return downloads.handout(exam, choice, what)


def _outcome(exams: ExamStore, exam: OpenExam) -> Outcome:
    now, reader = exam.snapshot(), exams.model.reader
    review = now.review
    audit = Outcome(exam.summary.name, now.records.bank, review.findings, summary=exam.summary, pending=review.unread)
    if reader is None or review.unread == len(review.cards):
        return audit
    return replace(audit, model=reader.name, beyond_model=beyond(reader))

"""The routes with which a program audits a bank. Nothing of it is stored."""

from __future__ import annotations

import asyncio
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool

from whichone.analysis.audit import beyond
from whichone.analysis.audit.outcome import Outcome
from whichone.core import banks
from whichone.formats.reading import read_with_summary
from whichone.report.findings import tally
from whichone.web.attachments import audit_report
from whichone.web.audits import AuditJob, AuditQueue
from whichone.web.model import Model
from whichone.web.refusals import Conflict, Missing
from whichone.web.worker import Worker

UPLOAD = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


def audit_routes(model: Model, audits: AuditQueue, worker: Worker) -> APIRouter:
    routes, one_upload_at_a_time = APIRouter(), asyncio.Lock()

    def held(id: str, finished: bool = False) -> AuditJob:
        if (job := audits.get(id)) is None:
            raise Missing("There is no such audit. It may have been cancelled, or have expired.")
        if finished and job.state != "done":
            raise Conflict(f"The audit is {job.state}, so it has no report.")
        return job

    @routes.post("/api/audit", status_code=202, openapi_extra=UPLOAD)
    async def start_audit(
        request: Request,
        name: str = "upload",
        use_model: bool = True,
        format: str | None = None,
        encoding: str | None = None,
        columns: str | None = None,
        key_style: str | None = None,
    ) -> dict[str, Any]:
        """The body is a bank file's own bytes, in any format that whichone reads; `name` is the file's name."""
        content = await request.body()
        async with one_upload_at_a_time:
            bank, summary = await run_in_threadpool(
                read_with_summary,
                name,
                content=content,
                format=format,
                encoding=encoding,
                columns=columns,
                key_style=key_style,
            )
        audits.add(job := AuditJob(bank, summary, model if use_model else None))
        worker.wake()
        return _status(job)

    @routes.get("/api/audit/{id}")
    def audit_status(id: str) -> dict[str, Any]:
        """How far the audit is, and its findings once `state` is "done"."""
        return _status(held(id))

    @routes.delete("/api/audit/{id}", status_code=204)
    def drop_audit(id: str) -> None:
        """Cancel the audit, and forget it and its bank."""
        audits.drop(held(id).id)

    @routes.get("/api/audit/{id}/report.{kind}")
    def report(id: str, kind: Literal["html", "xlsx"]) -> Response:
        """The report that `whichone audit -o` writes."""
        job = held(id, finished=True)
        name, unable = (model.now().name, beyond(model.now())) if job.model else (None, [])
        outcome = Outcome(job.summary.name, job.bank, job.findings, name, job.summary, beyond_model=unable)
        return audit_report(outcome, kind)

    return routes


def _status(job: AuditJob) -> dict[str, Any]:
    state = job.state  # Read once: the worker may finish meanwhile.
    return {
        "id": job.id,
        "state": state,
        "progress": job.progress,
        "seconds_left": job.seconds_left,
        "error": job.error,
        "read": "\n".join([str(job.summary), *job.summary.notices()]),
        "summary": tally(job.findings, banks.count(job.bank)) if state == "done" else None,
        "findings": [finding.to_dict() for finding in job.findings] if state == "done" else None,
    }

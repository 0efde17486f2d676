"""The routes for a single question."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict

from whichone.analysis.audit.rules.language import is_foreign
from whichone.analysis.explanation import explain
from whichone.core.schema import MOST_OPTIONS, InputError, Passage, Question
from whichone.formats.common.option_text import split_cell
from whichone.formats.drafts import QuestionDraft
from whichone.formats.summary import counted
from whichone.readers.reader import Reader
from whichone.report import pages
from whichone.web.html import render
from whichone.web.model import Model
from whichone.web.refusals import Busy

MOST_WAITING = 64

Result = TypeVar("Result")


class QuestionRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    passage: str = ""
    question: str = ""
    options: list[str]
    key: str | None = None

    def bank(self) -> list[Passage]:
        if not 2 <= len(self.options) <= MOST_OPTIONS:
            cause = f"The question has {counted(len(self.options), 'option')}"
            raise InputError(cause, f"Give at least 2 and at most {MOST_OPTIONS}.")
        return [Passage(self.passage, [Question(self.question, self.options, self.key)])]

    def as_pasted(self) -> QuestionRequest:
        """Without the number and letters that came along from an exam paper, where options may share a line."""
        lines = split_cell(self.options[0]) if len(self.options) == 1 else self.options
        draft = QuestionDraft(self.question, list(lines), "").tidy()
        return self.model_copy(update={"question": draft.text, "options": draft.options})

    def cautions(self) -> list[str]:
        found = []
        if not self.passage.strip():
            found.append("There is no passage, so this answer is a guess from general knowledge.")
        if not self.question.strip():
            found.append("There is no question, so this is only the option that seems to fit best.")
        if is_foreign("\n".join([self.passage, self.question, *self.options])):
            found.append("The text does not look like English, and the model knows no other language well.")
        return found


def question_routes(model: Model) -> APIRouter:
    """Single questions have a thread of their own, so an audit never holds one up."""
    routes, worker, waiting = APIRouter(), ThreadPoolExecutor(1), 0

    async def in_turn(work: Callable[[Reader], Result]) -> Result:
        nonlocal waiting
        if waiting >= MOST_WAITING:
            raise Busy(f"{MOST_WAITING} questions are already waiting. Try again in a moment.")
        waiting += 1
        try:
            return await asyncio.wrap_future(worker.submit(work, await model.when_ready()))
        finally:
            waiting -= 1

    @routes.post("/api/answer")
    async def answer_one(asked: QuestionRequest) -> dict[str, Any]:
        """The record of `whichone answer --json`."""
        return await in_turn(lambda reader: reader.answer_all(asked.bank())[0].to_dict())

    @routes.post("/api/explain")
    async def explain_one(asked: QuestionRequest) -> dict[str, Any]:
        """The record of `whichone explain --json`."""
        return await in_turn(lambda reader: explain(reader, asked.bank())[0].to_dict())

    @routes.post("/page/explain", include_in_schema=False)
    async def explain_for_page(asked: QuestionRequest) -> HTMLResponse:
        def answered(reader: Reader) -> HTMLResponse:
            tidy = asked.as_pasted()
            explanation = pages.explanation_fragment(explain(reader, tidy.bank())[0])
            return render("answer.html", cautions=tidy.cautions(), explanation=explanation)

        return await in_turn(answered)

    return routes

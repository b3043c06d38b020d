"""What the chair's page may ask for: controls, answers and exports."""

import asyncio
from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, Field, StringConstraints

from moderator.events import Control
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.notes.settings import WriterSettings
from moderator.outputs.formats import render
from moderator.outputs.options import Extra, Format
from moderator.server.views import Parts, cited_text
from moderator.snapshot import off_the_loop
from moderator.store import parser_for

CONTROLS = parser_for(Control)


class Question(BaseModel):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class CatchUp(BaseModel):
    minutes: float = Field(gt=0, le=1440)


class Export(BaseModel):
    format: Format
    include: list[Extra] = Field(default_factory=list)


class ChairRequests:
    def __init__(self, journal: Journal, settings: WriterSettings, answering: asyncio.Lock) -> None:
        """The models share the processor with live speech, so only who holds `answering` may use them."""
        self._journal = journal
        self._settings = settings
        self._answering = answering

    async def control(self, request: web.Request) -> web.Response:
        control = CONTROLS.validate_json(await request.read())
        assert isinstance(control, Control)
        self._journal.control(control)
        return web.json_response({})

    async def ask(self, request: web.Request) -> web.Response:
        question = Question.model_validate_json(await request.read()).question

        def answer(meeting: Meeting) -> list[Parts]:
            # Imported here, off the loop, because it brings in the model runtimes.
            from moderator.notes.ask import ask

            found = ask(meeting, question, self._settings)
            notices = [cited_text(meeting, found.notice, [])] if found.notice else []
            return [cited_text(meeting, found.text, found.turns), *notices]

        async with self._answering:
            return web.json_response(await off_the_loop(self._journal, answer))

    async def catch_up(self, request: web.Request) -> web.Response:
        minutes = CatchUp.model_validate_json(await request.read()).minutes

        def recap(meeting: Meeting) -> list[Parts]:
            from moderator.notes.ask import catch_up

            lines = catch_up(meeting, minutes, self._settings)
            return [cited_text(meeting, line.text, line.turns) for line in lines]

        async with self._answering:
            return web.json_response(await off_the_loop(self._journal, recap))

    async def export(self, request: web.Request) -> web.Response:
        export = Export.model_validate_json(await request.read())
        file = await off_the_loop(
            self._journal, lambda meeting: render(meeting, export.format, export.include)
        )
        return web.Response(body=file, content_type="application/octet-stream")

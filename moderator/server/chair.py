"""What the chair's page may ask for: controls, answers and exports."""

import asyncio
import copy
from collections.abc import Callable
from typing import Annotated, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from moderator.errors import UserError
from moderator.events import Control
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.notes.settings import WriterSettings
from moderator.outputs.formats import render
from moderator.outputs.options import Extra, Format
from moderator.server.views import Parts, cited_text
from moderator.store import parser_for

Result = TypeVar("Result")


class Question(BaseModel):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class CatchUp(BaseModel):
    minutes: float = Field(gt=0, le=1440)


class Export(BaseModel):
    format: Format
    include: list[Extra] = Field(default_factory=list)


class ChairRequests:
    def __init__(self, journal: Journal, settings: WriterSettings) -> None:
        self._journal = journal
        self._settings = settings
        self._controls = parser_for(Control)
        # The models share the processor with live speech, so they answer one question at a time.
        self._writer = asyncio.Lock()

    async def control(self, request: web.Request) -> web.Response:
        control = self._controls.validate_json(await request.read())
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

        async with self._writer:
            return web.json_response(await self._off_the_loop(answer))

    async def catch_up(self, request: web.Request) -> web.Response:
        minutes = CatchUp.model_validate_json(await request.read()).minutes

        def recap(meeting: Meeting) -> list[Parts]:
            from moderator.notes.ask import catch_up

            lines = catch_up(meeting, minutes, self._settings)
            return [cited_text(meeting, line.text, line.turns) for line in lines]

        async with self._writer:
            return web.json_response(await self._off_the_loop(recap))

    async def export(self, request: web.Request) -> web.Response:
        export = Export.model_validate_json(await request.read())
        file = await self._off_the_loop(lambda meeting: render(meeting, export.format, export.include))
        return web.Response(body=file, content_type="application/octet-stream")

    async def _off_the_loop(self, work: Callable[[Meeting], Result]) -> Result:
        while True:
            meeting = self._journal.meeting
            # Turns are frozen, so the snapshot can share them.
            snapshot = copy.deepcopy(meeting, {id(meeting.turns): dict(meeting.turns)})
            result = await asyncio.to_thread(work, snapshot)
            # Otherwise the result may hold words that were struck meanwhile.
            if snapshot.struck == self._journal.meeting.struck:
                return result


@web.middleware
async def explain_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Bad input gets one sentence, which the page shows."""
    try:
        return await handler(request)
    except UserError as error:
        raise web.HTTPConflict(text=str(error)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        subject = fault["loc"][-1] if fault["loc"] else "request"
        raise web.HTTPBadRequest(text=f"Check the {subject}: {fault['msg']}.") from None

"""One meeting as the command line shows it: its views, its keys and its end."""

import asyncio
import sys
from contextlib import AsyncExitStack
from datetime import datetime
from functools import partial
from typing import Self

import typer
from rich.console import Console

from moderator.agenda.model import Agenda
from moderator.agenda.reading import read_agenda
from moderator.cli.keys import KEYS, controls_from_keyboard, finish_on_interrupt
from moderator.cli.options import MeetingOptions
from moderator.events import Notice
from moderator.hearing import load_speech
from moderator.outputs.folder import check_folder, write_minutes
from moderator.outputs.formats import render
from moderator.outputs.terminal_lines import print_json, print_notice, print_plain
from moderator.outputs.terminal_view import show_live
from moderator.plugins.hooks import Joiner
from moderator.preparation import NewMeeting, unfinished_meeting
from moderator.runner import Runner
from moderator.sources.source import Sound, Source


class Session:
    """`agenda` stands in where the options name none. A `live` meeting does not wait for its models."""

    def __init__(
        self,
        options: MeetingOptions,
        source: str,
        title: str,
        hears: bool,
        *,
        agenda: Agenda | None = None,
        date: datetime | None = None,
        live: bool = True,
        opens_browser: bool = False,
    ) -> None:
        self._options = options
        self._opens_browser = opens_browser
        if options.resume:
            self.journal = unfinished_meeting(source)
            self._runner = self._get_ready(hears, live, self.journal.meeting.id)
        else:
            agenda = read_agenda(options.agenda) if options.agenda else agenda
            new = NewMeeting(agenda, options.title, options.follows)
            self._runner = self._get_ready(hears, live, None)
            if options.agenda and agenda and not agenda.items:
                text = f"{options.agenda} holds no agenda, so topics will be found from the talk."
                self._runner.notices.append(Notice(subject="agenda", text=text))
            self.journal = new.store(source, title, date)
        self.hearing = self._runner.hearing(self.journal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.journal.store.close()

    def hear(self, sound: Sound, origin: float) -> None:
        self.run(self.hearing(sound, origin))

    def join(self, joiner: Joiner) -> None:
        self.run(joiner.source(self.journal, self.hearing))

    def run(self, source: Source) -> None:
        try:
            asyncio.run(self._run(source))
        except asyncio.CancelledError:
            typer.echo(f"Aborted. `moderator minutes {self.journal.store.id}` has what was heard.", err=True)
            raise typer.Exit(130) from None
        finally:
            self.journal.store.forget_voices()
        meeting, out = self.journal.meeting, self._options.out
        if out:
            write_minutes(out, meeting)
        elif not self._options.json:
            typer.echo(f"\n{render(meeting, 'md').decode()}")
        where = f"The minutes are in {out}. " if out else ""
        typer.echo(f"{where}To read, correct or export: moderator open {meeting.id}", err=True)

    def _get_ready(self, hears: bool, live: bool, meeting_id: str | None) -> Runner:
        if self._options.out:
            check_folder(self._options.out, meeting_id)
        runner = Runner(self._options, hears)
        if hears and not live:
            load_speech(self._options.speech())
        return runner

    async def _run(self, source: Source) -> None:
        options, journal = self._options, self.journal
        console = Console(stderr=options.json)
        in_terminal = console.is_terminal and not options.no_ui
        async with AsyncExitStack() as stack:
            journal.listeners.append(print_notice)
            if options.json:
                for event in () if options.resume else journal.history:
                    print_json(event)
                journal.listeners.append(print_json)
            elif not in_terminal:
                journal.listeners.append(partial(print_plain, journal))
            if not options.no_ui:
                await self._open_dashboard(stack, in_terminal)
            interrupt = stack.enter_context(finish_on_interrupt(journal))
            has_keys = sys.stdin.isatty() and console.is_terminal
            if has_keys:
                stack.enter_context(controls_from_keyboard(journal, interrupt))
            if in_terminal:
                view = asyncio.create_task(
                    show_live(journal, console, KEYS if has_keys else "Ctrl-C finishes")
                )
                stack.push_async_callback(_cancel, view)
            await self._runner.run(journal, source, options.resume)

    async def _open_dashboard(self, stack: AsyncExitStack, in_terminal: bool) -> None:
        from moderator.server.browser import open_in_browser
        from moderator.server.dashboard import serve_dashboard

        options = self._options
        dashboard = serve_dashboard(self.journal, options.host, options.port, options.writing())
        links = await stack.enter_async_context(dashboard)
        typer.echo(f"Dashboard: {links.chair}\nRoom view: {links.room}", err=True)
        if self._opens_browser and in_terminal:
            await open_in_browser(links.chair)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])

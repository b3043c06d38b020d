"""One meeting as the command line runs it: its options, its models, its views and its end."""

import asyncio
import sys
from contextlib import AsyncExitStack
from datetime import datetime
from functools import partial
from typing import Self

import typer
from rich.console import Console

from moderator.agenda import stage as agenda_stage
from moderator.cli.keys import KEYS, controls_from_keyboard, finish_on_interrupt
from moderator.cli.options import MeetingOptions
from moderator.cli.preparation import NewMeeting, unfinished_meeting
from moderator.events import Control, Notice, Resumed, SetLanguage, Turn
from moderator.inference.devices import device_problems
from moderator.languages import language_code
from moderator.notes import stage as notes_stage
from moderator.notes.settings import WriterSettings
from moderator.outputs.folder import check_folder, write_minutes
from moderator.outputs.formats import render
from moderator.outputs.terminal_lines import print_json, print_notice, print_plain
from moderator.outputs.terminal_view import show_live
from moderator.pipeline import run_meeting
from moderator.sources.source import Sound, Source
from moderator.speech.settings import SpeechSettings


class Session:
    def __init__(
        self,
        options: MeetingOptions,
        source: str,
        title: str,
        hears: bool,
        date: datetime | None = None,
        opens_browser: bool = False,
    ) -> None:
        self._options = options
        self._opens_browser = opens_browser
        self._speech = SpeechSettings(
            options.whisper, options.speaker_model, options.speakers, options.keep_audio
        )
        self._writing = WriterSettings(writer=options.writer, llm=options.llm, llm_model=options.llm_model)
        self._language = language_code(options.language) if options.language else None
        self._notices: list[Notice] = []
        if options.resume:
            self.journal = unfinished_meeting(source)
            self._get_ready(hears, self.journal.meeting.id)
        else:
            new = NewMeeting(options)
            self._get_ready(hears, None)
            if new.lacks_agenda:
                self._say(
                    "agenda", f"{options.agenda} holds no agenda, so topics will be found from the talk."
                )
            self.journal = new.store(source, title, date)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.journal.store.close()

    def resume_point(self) -> float:
        """Where a recording picks up: after the last turn, and after anything struck or off the record."""
        events = self.journal.store.events()
        times = [e.end if isinstance(e, Turn) else e.at for e in events if isinstance(e, Turn | Control)]
        return max(times, default=0.0)

    def hear(self, sound: Sound, origin: float) -> None:
        from moderator.speech.stream import SpeechStream

        self.run(SpeechStream(sound, self.journal, self._speech, origin))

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

    def _get_ready(self, hears: bool, meeting_id: str | None) -> None:
        if self._options.out:
            check_folder(self._options.out, meeting_id)
        agenda_stage.relevance_folder(self._options.relevance_model)
        if hears:
            self._load_speech()
        notes_models = [] if self._options.no_notes else notes_stage.models_needed(self._writing)
        for model in (*agenda_stage.MODELS, *notes_models):
            model.ensure()
        if self._options.no_notes:
            self._say("notes", "No notes were taken in this meeting.")
        for engine, problem in device_problems().items():
            self._say(engine, f"{engine} is using the CPU, because CUDA does not work: {problem}")

    def _load_speech(self) -> None:
        # A transcript needs none of this, and it is slow to import.
        from moderator.speech.voices import BuiltInVoices, voice_model
        from moderator.speech.whisper import load_whisper

        if isinstance(voice_model(self._speech.speaker_model), BuiltInVoices):
            self._say("voices", "Using the built-in voice model, as the default one could not be fetched.")
        load_whisper(self._speech.whisper)

    def _say(self, subject: str, text: str) -> None:
        self._notices.append(Notice(subject=subject, text=text))

    async def _run(self, source: Source) -> None:
        options, journal = self._options, self.journal
        console = Console(stderr=options.json)
        in_terminal = console.is_terminal and not options.no_ui
        async with AsyncExitStack() as stack:
            journal.listeners.append(print_notice)
            if options.json:
                for event in () if options.resume else journal.store.events():
                    print_json(event)
                journal.listeners.append(print_json)
            elif not in_terminal:
                journal.listeners.append(partial(print_plain, journal))
            for event in ([Resumed()] if options.resume else []) + self._notices:
                journal.announce(event)
            if self._language:
                journal.announce(fixed := SetLanguage(language=self._language))
                source.obey(fixed)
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
            agenda = partial(
                agenda_stage.AgendaStage, strictness=options.nudges, relevance_model=options.relevance_model
            )
            notes = None if options.no_notes else partial(notes_stage.NotesStage, settings=self._writing)
            await run_meeting(journal, source, agenda, notes)

    async def _open_dashboard(self, stack: AsyncExitStack, in_terminal: bool) -> None:
        from moderator.server.browser import open_in_browser
        from moderator.server.dashboard import serve_dashboard

        dashboard = serve_dashboard(self.journal, self._options.host, self._options.port, self._writing)
        links = await stack.enter_async_context(dashboard)
        typer.echo(f"Dashboard: {links.chair}\nRoom view: {links.room}", err=True)
        if self._opens_browser and in_terminal:
            await open_in_browser(links.chair)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])

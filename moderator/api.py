"""The Python API: start a meeting or take up a stored one, and iterate over its events."""

import asyncio
import os
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from moderator.agenda.reading import parse_agenda, read_agenda
from moderator.audio import Samples, from_pcm
from moderator.calls.settings import DEFAULT_CALL
from moderator.errors import UserError, complaint, first_of
from moderator.events import Closing, Control, End, Event, Tick
from moderator.inputs import FileInput, PushedInput
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.notes.ask import Answer, ask
from moderator.notes.settings import WriterSettings
from moderator.outputs.formats import render
from moderator.outputs.options import Extra
from moderator.plugins.hooks import Joiner
from moderator.plugins.registry import make
from moderator.preparation import NewMeeting
from moderator.retention import obey_retention
from moderator.runner import Runner
from moderator.settings import Settings, load
from moderator.store import Store, find_folder, parser_for

_CONTROLS = parser_for(Control)


def start(
    source: str | os.PathLike[str] | Joiner | None = None,
    *,
    agenda: str | os.PathLike[str] | None = None,
    title: str | None = None,
    follows: str | None = None,
    speed: float = 0.0,
    **settings: Any,
) -> Run:
    """Starts a meeting, which is stored like any other.

    `source` is a recording or a transcript, a call's link, or a Joiner of your own. With none, the meeting
    hears what you `push`. `agenda` is a file, or its text if that has several lines. `settings` are those of
    the settings file, such as `language="de"`.
    """
    if unknown := settings.keys() - {setting.name for setting in fields(Settings)}:
        raise TypeError(f"start() got an unexpected keyword argument {min(unknown)!r}")
    if not speed >= 0:
        raise UserError("Check the speed: it must be 0 or more.")
    obey_retention()
    is_text = isinstance(agenda, str) and "\n" in agenda
    read = parse_agenda(str(agenda)) if is_text else read_agenda(Path(agenda)) if agenda else None
    new = NewMeeting(read, title, follows)
    if isinstance(source, str) and "://" in source:
        source = make("sources", "browser", source, settings=DEFAULT_CALL)
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        file = FileInput(path, speed)
        runner = Runner(load(Settings, settings), file.hears)
        return Run(runner, new.store(path.name, path.stem, file.date), file)
    runner = Runner(load(Settings, settings), hears=True)
    return Run(runner, new.store(getattr(source, "name", "audio stream"), "Meeting"), source or PushedInput())


def stored(meeting: str = "last") -> Stored:
    """`meeting` is a stored meeting's id, or `last`."""
    obey_retention()
    return Stored(find_folder(meeting).name, load(Settings).writing())


class Stored:
    """It holds nothing open, and reads the meeting as it stands each time."""

    def __init__(self, meeting_id: str, writing: WriterSettings) -> None:
        self.id = meeting_id
        self._writing = writing

    def __iter__(self) -> Iterator[Event]:
        with Store.open(self.id) as store:
            return iter(store.events())

    def minutes(self, format: str = "md", include: Collection[str] = ()) -> bytes:
        """In any format of `moderator minutes`."""
        if unknown := set(include) - set(Extra):
            raise UserError(f"The minutes cannot include {min(unknown)}; choose from {', '.join(Extra)}.")
        return render(self._meeting(), format, [Extra(extra) for extra in include])

    def ask(self, question: str) -> Answer:
        return ask(self._meeting(), question, self._writing)

    def control(self, control: Mapping[str, Any]) -> None:
        """Anything that the chair can do, such as {"type": "strike", "turns": [3]}."""
        try:
            parsed = _CONTROLS.validate_python(dict(control))
        except ValidationError as error:
            raise UserError(complaint(error)) from None
        assert isinstance(parsed, Control)
        self._with_journal(lambda journal: journal.control(parsed))

    def _meeting(self) -> Meeting:
        with Store.open(self.id) as store:
            return store.meeting()

    def _with_journal(self, work: Callable[[Journal], None]) -> None:
        with Store.open(self.id) as store:
            work(Journal(store))


class Run(Stored):
    """A meeting that runs in a thread of its own. Leaving its `with` block ends it, with its minutes."""

    def __init__(self, runner: Runner, journal: Journal, joiner: Joiner) -> None:
        super().__init__(journal.store.id, runner.settings.writing())
        self._journal, self._joiner = journal, joiner
        self._events: SimpleQueue[Event | None] = SimpleQueue()
        self._failure: BaseException | None = None
        self._begun = threading.Event()
        # Guards the change from running to over, after which the loop takes no more work.
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        for event in journal.history:
            self._events.put(event)
        journal.listeners.append(
            lambda event: None if isinstance(event, Tick | Closing) else self._events.put(event)
        )
        self._thread = threading.Thread(target=asyncio.run, args=(self._run(runner),), daemon=True)
        self._thread.start()
        self._begun.wait()

    def __iter__(self) -> Iterator[Event]:
        """Each event once, until the meeting is over. A failure is raised after the events before it."""
        while event := self._events.get():
            yield event
        self._events.put(None)
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()
        self.wait()

    def push(self, sound: Samples | bytes, name: str | None = None, at: float | None = None) -> None:
        """Mono sound at 16 kHz: floats from -1 to 1, or the bytes of 16-bit PCM.

        `name` is the participant whose own track it is, and `at` when it began, on a clock that tracks share.
        """
        if not isinstance(self._joiner, PushedInput):
            raise UserError("This meeting has a source of its own, so it takes no pushed sound.")
        samples = (
            from_pcm(bytes(sound)) if isinstance(sound, bytes | bytearray | memoryview) else np.asarray(sound)
        )
        if samples.ndim != 1 or samples.dtype.kind != "f":
            raise UserError("Push one channel of floats, or the bytes of 16-bit PCM.")
        self._joiner.sound.push(np.nan_to_num(samples.astype(np.float32)).clip(-1, 1), name or "", name, at)

    def end(self) -> None:
        """Stops listening. Events go on until what was heard is minuted."""
        if self._loop:
            self._with_journal(lambda journal: journal.control(End()) if journal.live else None)

    def wait(self) -> None:
        """Until the meeting is over. If it failed, the first call raises why."""
        self._thread.join()
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    async def _run(self, runner: Runner) -> None:
        journal, loop = self._journal, asyncio.get_running_loop()
        self._loop = loop
        try:
            source = self._joiner.source(journal, runner.hearing(journal))
            # Set once the meeting first waits, by when it takes controls.
            loop.call_soon(self._begun.set)
            await runner.run(journal, source)
        except Exception as error:
            self._failure = first_of(error)
        finally:
            with self._lock:
                self._loop = None
            # Work that was handed over just before is done first.
            await asyncio.sleep(0)
            with suppress(OSError):
                journal.store.forget_voices()
            journal.store.close()
            self._begun.set()
            self._events.put(None)

    def _with_journal(self, work: Callable[[Journal], None]) -> None:
        done: Future[None] = Future()

        def on_the_loop() -> None:
            try:
                work(self._journal)
                done.set_result(None)
            except Exception as error:
                done.set_exception(error)

        with self._lock:
            if loop := self._loop:
                loop.call_soon_threadsafe(on_the_loop)
        if loop:
            return done.result()
        self._thread.join()
        return super()._with_journal(work)

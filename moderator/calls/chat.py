"""Moderates in a call's chat, whatever carries the messages."""

import asyncio
import math
import re
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

from moderator.agenda.events import Nudge
from moderator.calls import wording
from moderator.calls.commands import MinutesCommands
from moderator.calls.events import ChatCommands, Disclosure
from moderator.calls.settings import ChatSettings
from moderator.errors import UserError
from moderator.events import End, Event, Notice, Record
from moderator.journal import Journal
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.outputs.text import one_line

SECONDS_BETWEEN_POSTS = 1.5
SECONDS_BETWEEN_NUDGES = 30.0
SECONDS_BETWEEN_WELCOMES = 300.0
SECONDS_BEFORE_REPEATING = 15.0
MOST_COMMANDS_A_MINUTE = 12
MOST_WAITING = 6
LONGEST_COMMAND = 500

_COMMAND = re.compile(r"!([a-z]+)\b[\s:]*(.*)", re.IGNORECASE)
_UNTOLD = (
    "The bot could not say in the chat that it is transcribing, so it is paused. Tell everyone, then confirm"
    " on the dashboard or press m."
)


class ChatModerator:
    """Use it with `async with`, on the journal's loop, while the meeting is live.

    `post` returns whether people got the message. `via` names an outside service that carries the sound.
    """

    def __init__(
        self,
        journal: Journal,
        post: Callable[[str], Awaitable[bool]],
        longest: int,
        settings: ChatSettings,
        writing: WriterSettings = DEFAULT_SETTINGS,
        keeps_audio: bool = False,
        via: str | None = None,
    ) -> None:
        self._journal = journal
        self._send = post
        self._longest = longest
        self._settings = settings
        self._announcement = wording.announcement(keeps_audio, bool(writing.llm), via)
        self._minutes = MinutesCommands(journal, writing)
        self._outbox: deque[str] = deque(maxlen=MOST_WAITING)
        self._news = asyncio.Event()
        self._greeted = asyncio.Event()
        self._questions: asyncio.Queue[tuple[str, str]] = asyncio.Queue()
        self._posting = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        self._last: dict[str, float] = {}
        self._commands_used: deque[float] = deque(maxlen=MOST_COMMANDS_A_MINUTE)
        self._pausers: set[str | None] = set()
        # Whether the pause is the chair's, and whether it only waits for the call to be told.
        self._chair_paused = not journal.meeting.on_record and journal.meeting.call.told_by != "nobody"
        self._untold = False
        self._own_control = False
        self._believed_on_record = True

    async def __aenter__(self) -> Self:
        self._journal.listeners.append(self._follow)
        if self._settings.commands:
            self._journal.control(ChatCommands(on=True))
        self._tasks = [asyncio.create_task(loop()) for loop in (self._deliver, self._answer)]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._journal.listeners.remove(self._follow)
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def greet(self) -> None:
        """Call it on getting in, and on getting back in. Nothing is heard until people are told."""
        confirmed = self._settings.told or self._journal.meeting.call.told_by == "chair"
        self._untold = not confirmed
        self._settle_record()
        self._last["welcome"] = time.monotonic()
        if await self._post(self._announcement):
            self._disclosed(Disclosure(by="chat"))
            self._believed_on_record = True
            self._news.set()
        elif confirmed:
            self._disclosed(Disclosure(by="chair"))
        elif self._untold:
            self._journal.announce(Disclosure(by="nobody"))
            self._journal.announce(Notice(subject="consent", level="warning", text=_UNTOLD))
        self._greeted.set()

    def welcome(self) -> None:
        """Someone has joined late, and may not see what the chat held before."""
        if self._journal.meeting.on_record and self._is_due("welcome", SECONDS_BETWEEN_WELCOMES):
            self._say(self._announcement)

    async def farewell(self) -> None:
        self._outbox.clear()
        if self._journal.meeting.call.told_by == "chat":
            await self._post(wording.FAREWELL)

    def hear(self, name: str, text: str, sender_id: str | None) -> None:
        """Takes each new public message once. Only commands are looked at, and none is stored as typed.

        `sender_id` is what nobody else in the call can take. Only the chair ends a pause that has none.
        """
        if not self._journal.live or not (found := _COMMAND.match(one_line(text[:LONGEST_COMMAND]))):
            return
        command, words = found[1].lower(), found[2]
        sender = sender_id or (name if name and self._settings.trust_names else None)
        if command == "pause":
            self._pausers.add(sender)
            self._settle_record()
        elif command == "resume":
            self._resume(name, sender)
        elif command == "leave":
            self._journal.control(End())
        elif command == "agenda":
            self._say_once(wording.agenda(self._journal.meeting))
        elif command in self._minutes.changing or command in self._minutes.reading:
            self._use_minutes(command, words)

    def _resume(self, name: str, sender: str | None) -> None:
        if name == self._settings.chair:
            self._pausers.clear()
            self._chair_paused = False
        elif sender:
            self._pausers.discard(sender)
        self._settle_record()
        if not self._journal.meeting.on_record:
            self._say_once(wording.NOT_YOURS_TO_RESUME if sender else wording.SENDER_UNKNOWN)

    def _use_minutes(self, command: str, words: str) -> None:
        used, now = self._commands_used, time.monotonic()
        if refusal := self._refusal():
            self._say_once(refusal)
        elif (len(used) == used.maxlen and now - used[0] < 60) or self._questions.qsize() >= MOST_WAITING:
            self._say_once(wording.SLOW_DOWN)
        else:
            used.append(now)
            if command in self._minutes.changing:
                self._say(self._minutes.changing[command](words))
            else:
                self._questions.put_nowait((command, words))

    def _refusal(self) -> str | None:
        if not self._journal.meeting.call.commands:
            return wording.COMMANDS_OFF
        return None if self._journal.meeting.on_record else wording.OFF_THE_RECORD

    def _settle_record(self) -> None:
        on = not (self._pausers or self._chair_paused or self._untold)
        if on != self._journal.meeting.on_record and self._journal.live:
            self._own_control = True
            self._journal.control(Record(on=on))
            self._own_control = False

    def _disclosed(self, disclosure: Disclosure) -> None:
        self._untold = False
        self._journal.announce(disclosure)
        if "consent" in self._journal.meeting.notices:
            self._journal.announce(Notice(subject="consent", text="Everyone has been told."))
        self._settle_record()

    def _follow(self, event: Event) -> None:
        match event:
            case Record():
                if not self._own_control:
                    self._obey_chair(event.on)
                self._news.set()
            case ChatCommands(on=True):
                self._say_once(wording.COMMANDS_ON)
            case Nudge() if not self._settings.private and self._journal.meeting.on_record:
                if self._is_due("nudge", SECONDS_BETWEEN_NUDGES):
                    self._say(wording.nudge(event, self._journal.meeting))

    def _obey_chair(self, on: bool) -> None:
        self._chair_paused = not on
        if on:
            self._pausers.clear()
            if self._untold:
                self._believed_on_record = True
                self._disclosed(Disclosure(by="chair"))

    def _is_due(self, what: str, seconds: float) -> bool:
        now = time.monotonic()
        if due := now - self._last.get(what, -math.inf) >= seconds:
            self._last[what] = now
        return due

    def _say_once(self, text: str) -> None:
        if self._is_due(text, SECONDS_BEFORE_REPEATING):
            self._say(text)

    def _say(self, text: str) -> None:
        self._outbox.append(text)
        self._news.set()

    async def _answer(self) -> None:
        while True:
            command, words = await self._questions.get()
            try:
                answer = await self._minutes.reading[command](words)
            except Exception as error:  # One question must not silence the rest.
                cause = error if isinstance(error, UserError) else type(error).__name__
                self._journal.announce(
                    Notice(subject="chat", level="warning", text=f"!{command} failed: {cause}")
                )
                answer = "I could not answer that."
            # The chair may have turned the commands off meanwhile.
            self._say(self._refusal() or answer)

    async def _deliver(self) -> None:
        await self._greeted.wait()
        while await self._news.wait():
            on_record = self._journal.meeting.on_record
            # Whether it is listening goes first, and is never crowded out.
            if not self._untold and on_record != self._believed_on_record:
                self._believed_on_record = on_record
                paused = wording.PAUSED_FOR_THE_CHAIR if None in self._pausers else wording.PAUSED
                text = wording.LISTENING if on_record else paused
            elif self._outbox:
                text = self._outbox.popleft()
            else:
                self._news.clear()
                continue
            if not await self._post(text) and self._is_due("failure", SECONDS_BETWEEN_WELCOMES):
                failure = "A message could not be posted in the call's chat. Nudges still show here."
                self._journal.announce(Notice(subject="chat", level="warning", text=failure))

    async def _post(self, text: str) -> bool:
        async with self._posting:
            await asyncio.sleep(self._last.get("post", -math.inf) + SECONDS_BETWEEN_POSTS - time.monotonic())
            posted = await self._send(wording.plain(text, self._longest))
            self._last["post"] = time.monotonic()
            return posted

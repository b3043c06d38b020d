"""What the bot says in a call's chat."""

import re

from moderator.agenda.events import Nudge
from moderator.meeting import Meeting
from moderator.outputs.text import one_line

PAUSED = "Paused: nothing is being transcribed. Whoever paused can type !resume, or ask the chair."
PAUSED_FOR_THE_CHAIR = "Paused: nothing is being transcribed. Ask the chair when I may go on."
LISTENING = "I am transcribing again. Type !pause to stop me."
FAREWELL = "I have stopped transcribing and am leaving."
NOT_YOURS_TO_RESUME = "Still paused: only whoever paused, or the chair, can resume."
SENDER_UNKNOWN = "Still paused: names in this chat can be copied, so only the chair can resume."
COMMANDS_OFF = "That command is off until the chair turns it on. Anyone can use !pause, !leave and !agenda."
COMMANDS_ON = "The chair has turned on !recap, !ask QUESTION, !action TASK, !park and !next."
OFF_THE_RECORD = "I am paused, so that command does nothing now."
SLOW_DOWN = "That is too many commands at once. Please try again in a moment."


def announcement(keeps_audio: bool, uses_llm: bool, via: str | None) -> str:
    return " ".join(
        [
            "I am a bot, transcribing this call to take minutes for whoever invited me.",
            "Type !pause to stop me, or !leave to send me away.",
            "The audio is recorded too." if keeps_audio else "I keep no audio.",
            *([f"The sound reaches me through {via}."] if via else []),
            *(["Text goes to a language model."] if uses_llm else []),
        ]
    )


def nudge(given: Nudge, meeting: Meeting) -> str:
    """A drift nudge on the dashboard quotes the tangent. In the chat that would outlive a strike."""
    if given.kind != "off_agenda":
        return given.text
    agenda = meeting.agenda
    item = agenda.current if given.item is None else given.item
    if item is None or item in agenda.found:
        return "Shall we get back to the agenda?"
    return f"Shall we get back to “{agenda.items[item].title}”?"


def agenda(meeting: Meeting) -> str:
    """Topics that were found in the talk are left out: they tell what was said."""
    state = meeting.agenda
    items = [
        f"{index + 1}. {item.title}"
        + (f" ({item.minutes:g} min)" if item.minutes else "")
        + (" - now" if index == state.current else "")
        for index, item in enumerate(state.items)
        if index not in state.found
    ]
    return f"Agenda: {'; '.join(items)}" if items else "This meeting has no agenda."


def plain(text: str, longest: int) -> str:
    """One line that mentions nobody. Some services refuse characters beyond U+FFFF, or count them twice."""
    text = re.sub(r"(?<!\w)@", "＠", one_line(re.sub(r"[^\x00-\uffff]", "", text)))
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"

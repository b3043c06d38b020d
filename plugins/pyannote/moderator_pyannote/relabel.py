"""From who pyannote says spoke when, to corrections that keep every name already given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from moderator.events import Control, Correct, Turn
from moderator.meeting import Meeting
from moderator.notes.events import WriteLine
from moderator.notes.state import NotesState
from moderator.plugins.hooks import Finished

# A turn moves only to a voice that held this much of it, and this many times more than the next voice.
LEAST_SHARE, LEAD = 0.5, 2.0
SECONDS_TO_BE_SOMEONE = 4.0
_LABEL = re.compile(r"Speaker (\d+)")


class Stretch(NamedTuple):
    start: float
    end: float
    voice: str


def movable_turns(finished: Finished) -> set[int]:
    """Those whose speaker came from the voice alone: not from a call's platform, nor from the chair."""
    events = finished.events
    by_voice = {turn.id for turn in events if isinstance(turn, Turn) and _LABEL.fullmatch(turn.speaker)}
    return by_voice - {event.turn for event in events if isinstance(event, Correct) and event.speaker}


def corrections(finished: Finished, stretches: list[Stretch], may_split: bool = True) -> list[Control]:
    meeting, movable = finished.meeting, movable_turns(finished)
    # A turn's first label, where that came from its voice, since the chair may have given two one name.
    labels = {turn.id: turn.speaker for turn in meeting.turns.values()} | {
        turn.id: turn.speaker for turn in finished.events if isinstance(turn, Turn) and turn.id in movable
    }
    voices = {turn.id: voice for turn in meeting.turns.values() if (voice := _voice_of(turn, stretches))}
    milliseconds: dict[str, Counter[str]] = defaultdict(Counter)
    names = {}
    for turn in map(meeting.turns.__getitem__, voices):
        milliseconds[labels[turn.id]][voices[turn.id]] += round(1000 * (turn.end - turn.start))
        names[labels[turn.id]] = turn.speaker
    homes = {label: heard.most_common(1)[0][0] for label, heard in milliseconds.items()}

    def is_named(label: str) -> bool:
        return not _LABEL.fullmatch(names[label])

    # Of the labels that are mostly one voice, a named one claims it, or else the one heard longest.
    claims = sorted(homes, key=lambda label: (is_named(label), milliseconds[label][homes[label]]))
    owners = {homes[label]: names[label] for label in claims}
    taken = _LABEL.findall(" ".join([*labels.values(), *meeting.names, *meeting.talk_time()]))
    numbers = count(max(map(int, taken), default=0) + 1)
    for voice, length in sum(milliseconds.values(), Counter[str]()).items():
        if may_split and voice not in owners and length >= 1000 * SECONDS_TO_BE_SOMEONE:
            owners[voice] = f"Speaker {next(numbers)}"
    moves = {
        turn: owners[voice]
        for turn, voice in voices.items()
        if turn in movable
        and owners.get(voice) not in (None, meeting.turns[turn].speaker)
        # Two people who were given different names stay two, however alike they sound.
        and not (is_named(labels[turn]) and homes[labels[turn]] == voice)
    }
    return [*(Correct(turn=turn, speaker=name) for turn, name in moves.items()), *_lines(meeting, moves)]


def _voice_of(turn: Turn, stretches: list[Stretch]) -> str | None:
    held: dict[str, float] = defaultdict(float)
    for start, end, voice in stretches:
        if start < turn.end and end > turn.start:
            held[voice] += min(end, turn.end) - max(start, turn.start)
    first, second, *_ = [*sorted(held.values(), reverse=True), 0.0, 0.0]
    is_clear = first > LEAST_SHARE * (turn.end - turn.start) and first >= LEAD * second
    return max(held, key=held.__getitem__) if is_clear else None


def _lines(meeting: Meeting, moves: dict[int, str]) -> Iterator[WriteLine]:
    """A line names whoever spoke the turns that it cites, so it moves with them."""
    everywhere = _renamings(meeting, list(meeting.turns), moves)
    for line in meeting.notes.lines.values():
        notes = NotesState()
        notes.apply(line, everywhere | _renamings(meeting, line.turns, moves))
        if line.id not in meeting.notes.edited and (moved := notes.lines[line.id]) != line:
            yield WriteLine(**moved.model_dump(include=WriteLine.model_fields.keys() - {"type"}))


def _renamings(meeting: Meeting, turns: list[int], moves: dict[int, str]) -> dict[str, str]:
    """The speakers whose `turns` all went to one other speaker."""
    went: dict[str, set[str]] = defaultdict(set)
    for turn in filter(None, map(meeting.turns.get, turns)):
        went[turn.speaker].add(moves.get(turn.id, turn.speaker))
    return {old: min(new) for old, new in went.items() if len(new) == 1 and old not in new}

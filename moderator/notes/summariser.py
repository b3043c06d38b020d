"""Notes and an overview from a model that reads long talk, such as a tuned DialogLED.

Its sentences come without citations, so each is traced to the talk that it draws on, and is then checked like
any other line. One that fails gives way to the usual note on that talk.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from moderator.events import Notice
from moderator.inference.seq2seq import seq2seq
from moderator.inference.writers import card_of, model_of, untuned_warning
from moderator.meeting import Meeting
from moderator.notes.buffer import is_english
from moderator.notes.events import Line
from moderator.notes.evidence import MOST_CITED, Evidence, gather, in_order, turns_of
from moderator.notes.overview import MOST_LINES
from moderator.notes.scribe import Scribe
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.settings import WriterSettings
from moderator.notes.summary_prompt import SUMMARY_TOKENS, Wanted, fitted, split_summary, summary_prompt
from moderator.notes.tangents import in_tangent
from moderator.notes.words import FUNCTION_WORDS, REPORTING_STEMS, stems

# A sentence is about the talk only if one thing said holds this much of it.
LEAST_SHARED_WORDS = 2
LEAST_SHARE = 0.4
# How many sentences before its focus a line may draw on.
REACH = 6
_ECHOED_LABEL = re.compile(r"^[^:.?!]{1,40}: ")


class Summariser:
    def __init__(self, folder: Path, scribe: Scribe) -> None:
        self._model, self._card, self._scribe = model_of(folder), card_of(folder), scribe
        if not self._card.tuned:
            scribe.notices.append(Notice(subject="writer", level="warning", text=untuned_warning(folder)))

    def notes(self, talk: Sequence[Sentence], count: int, so_far: Sequence[str] = ()) -> list[Line]:
        """At most `count`, in the order spoken."""
        return self._lines("notes", talk, count, so_far)

    def overview(self, meeting: Meeting) -> list[Line]:
        """From the whole meeting. Where that is too long, what the minutes cite is read first."""
        if not is_english(meeting):
            return []
        turns = (turn for turn in meeting.turns.values() if not in_tangent(meeting, turn.start))
        cited = {turn for line in meeting.notes.lines.values() for turn in line.turns}
        lines = self._lines("overview", sentences_of(turns), MOST_LINES, first=cited)
        return [
            line.model_copy(update={"id": line.id.replace("note", "summary"), "section": "summary"})
            for line in lines
        ]

    def _lines(
        self,
        wanted: Wanted,
        talk: Sequence[Sentence],
        count: int,
        so_far: Sequence[str] = (),
        first: Collection[int] = (),
    ) -> list[Line]:
        lines: dict[tuple[int, int], Line] = {}
        for text, focus in self._drafts(wanted, talk, so_far, first):
            if focus.key not in lines and len(lines) < count:
                index = talk.index(focus)
                line = self._scribe.checked(_attributed(text, focus), _evidence(talk, index))
                plain = gather("note", talk, index)
                lines[focus.key] = line or self._scribe.copied(plain) or self._scribe.write(plain)
        return [lines[key] for key in sorted(lines)]

    def _drafts(
        self, wanted: Wanted, talk: Sequence[Sentence], so_far: Sequence[str], first: Collection[int]
    ) -> Iterator[tuple[str, Sentence]]:
        """Each sentence that the model writes, with the one said that it is most about."""
        writer = seq2seq(self._model)
        if not (read := fitted(talk, writer.most_tokens, first)):
            return
        written, _ = writer.write(summary_prompt(wanted, read, self._card, so_far), "", SUMMARY_TOKENS)
        for text in split_summary(written):
            if focus := focus_of(text, read):
                yield text, focus


def summariser_for(settings: WriterSettings, scribe: Scribe) -> Summariser | None:
    if settings.writer and card_of(settings.writer).task == "summaries":
        return Summariser(settings.writer, scribe)
    return None


def focus_of(text: str, talk: Sequence[Sentence]) -> Sentence | None:
    """The statement that shares most with `text`, among those of the speaker whom it starts with, if any."""
    speakers = {sentence.speaker for sentence in talk}
    named = {speaker for speaker in speakers if text.startswith((f"{speaker} ", f"{speaker}:"))} or speakers
    claimed = set(stems(text)) - REPORTING_STEMS - set(stems(" ".join(speakers)))

    def shared(sentence: Sentence) -> int:
        return len(claimed.intersection(stems(sentence.text)))

    statements = (each for each in talk if each.speaker in named and not each.text.endswith("?"))
    best = max(statements, key=shared, default=None)
    if not best or text.endswith("?") or shared(best) < max(LEAST_SHARED_WORDS, LEAST_SHARE * len(claimed)):
        return None
    return best


def _attributed(text: str, focus: Sentence) -> str:
    """A note says who said it."""
    text = _ECHOED_LABEL.sub("", text)
    for name in (focus.speaker, focus.speaker.partition(" ")[0]):
        if text.startswith(f"{name} "):
            return focus.speaker + text.removeprefix(name)
    if text.partition(" ")[0].lower() in FUNCTION_WORDS - {"i"}:
        text = text[0].lower() + text[1:]
    return f"{focus.speaker} said that {text}"


def _evidence(talk: Sequence[Sentence], index: int) -> Evidence:
    """The speaker's own nearby sentences are cited if they lent the line a word."""
    evidence = gather("note", talk, index)
    nearby = talk[max(0, index - REACH) : index]
    own = [sentence for sentence in nearby if sentence.speaker == evidence.focus.speaker]
    context = in_order([*evidence.context, *own])
    while len(turns_of([evidence.focus, *context])) > MOST_CITED:
        context.pop(0)
    return replace(evidence, context=tuple(context))

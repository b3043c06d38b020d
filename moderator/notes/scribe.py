"""From evidence to a line of the minutes: write it, cite it, check it, and quote if it fails."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from moderator.events import Notice
from moderator.inference.seq2seq import is_loaded, seq2seq
from moderator.inference.writers import line_writer
from moderator.notes.check import fault_in, fault_in_copy
from moderator.notes.clarity import points_back
from moderator.notes.consensus import decision_wording
from moderator.notes.due import amended_date, due_in, redated
from moderator.notes.events import Line
from moderator.notes.evidence import Evidence, has_pronoun_object, in_order, leans_on_context, quote, turns_of
from moderator.notes.llm import LlmError
from moderator.notes.names import name_pattern, short_names
from moderator.notes.points import point_of
from moderator.notes.prompt import Prompt, claim_of, opening
from moderator.notes.reported import reported
from moderator.notes.sentences import Sentence
from moderator.notes.settings import WriterSettings
from moderator.notes.tasks import task_wording
from moderator.notes.words import REPORTING_STEMS, length, stems
from moderator.plugins import models as plugins
from moderator.plugins.apart import PluginError

LINES_BEFORE_RETRYING = 20
LONG_SENTENCE = 22
LEAST_KEPT = 0.75
# A quote brings a second sentence of context if the two are no longer than this.
SHORT_CONTEXT = 22


class Scribe:
    def __init__(self, settings: WriterSettings) -> None:
        self._settings = settings
        self._writer = line_writer(settings.writer)
        name = settings.plugin or ("llm" if settings.llm else None)
        self._drafter = plugins.writer(name, settings) if name else None
        self._drafter_rest = 0
        self.chosen = bool(name or settings.writer)
        self.notices: list[Notice] = []

    def write(self, evidence: Evidence, background: Sequence[str] = (), hurried: bool = False) -> Line:
        """`background` is the summary so far, which only an LLM has room for.

        A hurried scribe keeps to the speaker's words, rather than have someone wait for the writer to load.
        """
        copy = self.copied(evidence)
        # A small model adds nothing to a statement that stands alone, and is apt to garble a long task.
        plain = evidence.section != "action" or length(evidence.focus.gist) > LONG_SENTENCE
        if copy and (evidence.wording or (plain and not self.chosen)):
            return copy
        # A task that can be copied needs no context, from which the writer might borrow the wrong thing.
        if copy and evidence.section == "action" and len(stems(claim_of(copy))) > 1:
            evidence = replace(evidence, context=())
        if evidence.section == "note" and not (self.chosen or _needs_context(evidence)):
            point = replace(evidence.focus, text=point_of(evidence.focus.gist))
            return quoted(Evidence("note", point))
        if self.chosen or not hurried or is_loaded():
            for text in filter(None, self._drafts(evidence, background, last_resort=not copy)):
                line = self.checked(text, evidence)
                if line and not _says_less(line, evidence, copy):
                    return line
        return copy or quoted(evidence)

    def checked(self, text: str, evidence: Evidence) -> Line | None:
        cited = _sources(text, evidence)
        passes = not self._settings.check or not fault_in(text, evidence, cited)
        return _line(evidence, text, cited) if passes else None

    @staticmethod
    def copied(evidence: Evidence) -> Line | None:
        """The line in the speaker's own words, turned to the third person, if they stand alone."""
        if not (wording := evidence.wording or _wording(evidence)):
            return None
        text, cited = f"{opening(evidence)} {wording}", in_order([evidence.focus, *evidence.support])
        return None if fault_in_copy(text, evidence, cited) else _line(evidence, text, cited)

    def _drafts(
        self, evidence: Evidence, background: Sequence[str], last_resort: bool
    ) -> Iterator[str | None]:
        if self._drafter and not self._drafter_rest:
            try:
                yield self._drafter.write(evidence, background)
                return
            except (LlmError, PluginError) as error:
                self._drafter_rest = LINES_BEFORE_RETRYING
                who = f"writer {self._settings.plugin}" if self._settings.plugin else "LLM server"
                text = f"The {who} failed ({error}), so the local writer took over."
                self.notices.append(Notice(subject="llm", text=text, level="warning"))
        self._drafter_rest = max(0, self._drafter_rest - 1)
        yield self._local_draft(evidence)
        # Without context, a second draft has less to go wrong with.
        if last_resort and evidence.section != "note" and evidence.context:
            yield self._local_draft(replace(evidence, context=()))

    def _local_draft(self, evidence: Evidence) -> str | None:
        if evidence.context and (date := amended_date(evidence.focus.text)):
            first = evidence.context[-1]
            evidence = replace(evidence, focus=replace(first, text=redated(first.text, date)), context=())
        # Only a task takes words from its replies. Shown "legal hasn't said", the writer would use "legal".
        prompt = Prompt(evidence if evidence.section == "action" else replace(evidence, support=()))
        written = seq2seq(self._writer).generate(prompt.text, prompt.opening)
        if not written or not written.startswith(prompt.opening):
            return None
        return opening(evidence) + prompt.unmasked(written.removeprefix(prompt.opening))


def _says_less(line: Line, evidence: Evidence, copy: Line | None) -> bool:
    """As when "ring the venue and book the room" loses its second half, or a question its verb."""
    if evidence.section == "question" and evidence.focus.text.endswith("?"):
        content = set(stems(evidence.focus.gist))
    else:
        content = set(stems(claim_of(copy))) if copy and evidence.section == "action" else set()
    return len(content.intersection(stems(line.text))) < LEAST_KEPT * len(content)


def _needs_context(note: Evidence) -> bool:
    return bool(note.context) and points_back(point_of(note.focus.gist))


def _wording(evidence: Evidence) -> str | None:
    match evidence.section:
        case "note":
            return None if _needs_context(evidence) else reported(point_of(evidence.focus.gist))
        case "action" if evidence.owner:
            return task_wording(evidence.focus)
        case "decision":
            return decision_wording(evidence.focus)
    return None


def quoted(evidence: Evidence) -> Line:
    """The words themselves, after the sentence that they lean on if they do."""
    focus = evidence.focus
    vague = evidence.section != "note" and len(stems(focus.gist)) < 5 and has_pronoun_object(focus)
    before = evidence.context[-1:] if vague or leans_on_context(focus) else ()
    if vague and sum(length(said.gist) for said in evidence.context[-2:]) <= SHORT_CONTEXT:
        before = evidence.context[-2:]
    # A bare "yes" is cited, but is worth reading only as the answer to a question.
    asks = evidence.section == "question" or (evidence.section == "decision" and focus.text.endswith("?"))
    after = [said for said in evidence.support if asks or _says_more(said)]
    return _line(evidence, quote([*before, focus, *after]), [*before, focus, *evidence.support])


def _says_more(reply: Sentence) -> bool:
    return len(stems(reply.gist)) >= 3 or bool(due_in(reply.text))


def _sources(text: str, evidence: Evidence) -> list[Sentence]:
    """The focus, its support, and every sentence of the context that lent the line a word or a name."""
    cited = [evidence.focus, *evidence.support]
    own = {word for sentence in cited for word in stems(f"{sentence.speaker} {sentence.text}")}
    borrowed = set(stems(text)) - own - REPORTING_STEMS
    for sentence in reversed(evidence.context):
        if lent := borrowed.intersection(stems(f"{sentence.speaker} {sentence.text}")):
            cited.append(sentence)
            borrowed -= lent
    return in_order(cited)


def _line(evidence: Evidence, text: str, cited: Sequence[Sentence]) -> Line:
    # The name that a request ends with is whom it was put to, and no part of the task.
    called = name_pattern(short_names([evidence.owner] if evidence.owner else []))
    return Line(
        id=evidence.id,
        section=evidence.section,
        text=re.sub(rf", {called}\.$", ".", text),
        turns=turns_of(cited),
        owner=evidence.owner,
        due=evidence.due,
    )

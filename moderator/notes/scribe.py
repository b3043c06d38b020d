"""From evidence to a line of the minutes: write it, cite it, check it, and quote if it fails."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from moderator.events import Notice
from moderator.inference.models import Model
from moderator.inference.seq2seq import adapted_writer, is_loaded, seq2seq
from moderator.notes.check import fault_in
from moderator.notes.due import amended_date, redated
from moderator.notes.events import Line
from moderator.notes.evidence import Evidence, has_pronoun_object, in_order, leans_on_context, quote, turns_of
from moderator.notes.llm import Llm, LlmError
from moderator.notes.prompt import Prompt, opening
from moderator.notes.sentences import Sentence
from moderator.notes.settings import WriterSettings
from moderator.notes.words import REPORTING_STEMS, stems
from moderator.paths import bundled

LINES_BEFORE_RETRYING_LLM = 20


def writer_model(settings: WriterSettings) -> Model:
    return adapted_writer(settings.writer or bundled("models/writer"))


class Scribe:
    def __init__(self, settings: WriterSettings, hurried: bool = False) -> None:
        """A hurried scribe quotes, rather than keep someone waiting while the default writer loads."""
        self._only_quotes = hurried and not (settings.llm or settings.writer or is_loaded())
        self._settings = settings
        self._writer = writer_model(settings)
        self._llm = Llm(settings.llm, settings.llm_model, settings.llm_timeout) if settings.llm else None
        self._llm_rest = 0
        self.notices: list[Notice] = []

    def write(self, evidence: Evidence, background: Sequence[str] = ()) -> Line:
        """`background` is the summary so far, which only an LLM has room for."""
        if self._only_quotes:
            return quoted(evidence)
        for text in filter(None, self._drafts(evidence, background)):
            cited = _sources(text, evidence)
            if not self._settings.check or not fault_in(text, evidence, cited):
                return _line(evidence, text, cited)
        return quoted(evidence)

    def _drafts(self, evidence: Evidence, background: Sequence[str]) -> Iterator[str | None]:
        if self._llm and not self._llm_rest:
            try:
                yield self._llm.write(evidence, background)
                return
            except LlmError as error:
                self._llm_rest = LINES_BEFORE_RETRYING_LLM
                text = f"The LLM server failed ({error}), so the local writer took over."
                self.notices.append(Notice(subject="llm", text=text, level="warning"))
        self._llm_rest = max(0, self._llm_rest - 1)
        yield self._local_draft(evidence)
        # A second draft has less to go wrong with: no context, and for a note the plainest opening.
        if evidence.section == "note" and not leans_on_context(evidence.focus):
            yield self._local_draft(replace(evidence, context=()), " said that")
        elif evidence.section != "note" and evidence.context:
            yield self._local_draft(replace(evidence, context=()))

    def _local_draft(self, evidence: Evidence, going_on: str = "") -> str | None:
        if evidence.context and (date := amended_date(evidence.focus.text)):
            first = evidence.context[-1]
            evidence = replace(evidence, focus=replace(first, text=redated(first.text, date)), context=())
        prompt = Prompt(evidence)
        written = seq2seq(self._writer).generate(prompt.text, prompt.opening + going_on)
        if not written or not written.startswith(prompt.opening):
            return None
        return opening(evidence) + prompt.unmasked(written.removeprefix(prompt.opening))


def quoted(evidence: Evidence) -> Line:
    """The words themselves, after the sentence that they lean on if they do."""
    focus = evidence.focus
    vague = evidence.section != "note" and len(stems(focus.gist)) < 5 and has_pronoun_object(focus)
    cited = [*(evidence.context[-1:] if vague or leans_on_context(focus) else ()), focus, *evidence.support]
    return _line(evidence, quote(cited), cited)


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
    return Line(
        id=evidence.id,
        section=evidence.section,
        text=text,
        turns=turns_of(cited),
        owner=evidence.owner,
        due=evidence.due,
    )

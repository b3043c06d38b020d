"""`moderator ask`."""

from pathlib import Path
from typing import Annotated

import typer


def ask(
    meeting_id: Annotated[str, typer.Argument(metavar="ID", help="A meeting's id, or `last`.")],
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="Each one in quotes.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object for each question.")] = False,
    writer: Annotated[Path | None, typer.Option(help="A folder made by `moderator train writer`.")] = None,
    llm: Annotated[
        str | None, typer.Option(metavar="URL", help="Write with this OpenAI-compatible server.")
    ] = None,
    llm_model: Annotated[str | None, typer.Option(help="The model to ask that server for.")] = None,
) -> None:
    """Answer questions about a meeting, citing what was said."""
    from moderator.clock import timestamp
    from moderator.notes import ask as answers
    from moderator.settings import Settings, load
    from moderator.store import Store

    with Store.open(meeting_id) as store:
        meeting = store.meeting()
    flags = {"writer": writer, "llm": llm, "llm_model": llm_model}
    settings = load(Settings, {name: value for name, value in flags.items() if value is not None}).writing()
    for question in questions:
        answer = answers.ask(meeting, question, settings)
        if answer.notice:
            typer.echo(answer.notice, err=True)
        if as_json:
            typer.echo(answer.model_dump_json())
            continue
        times = dict.fromkeys(timestamp(meeting.turns[turn].start) for turn in answer.turns)
        heading = f"{question}\n" if len(questions) > 1 else ""
        typer.echo(heading + answer.text + (f" [{', '.join(times)}]" if times else ""))

"""`moderator train topics`."""

from pathlib import Path
from typing import Annotated

import typer


def topics(
    files: Annotated[list[Path], typer.Argument(help="AMI or ICSI (.jsonl[.gz]), with their topics.")],
    out: Annotated[Path, typer.Option(help="A folder made by `moderator train relevance`, to add to.")],
    cache: Annotated[Path | None, typer.Option(help="Keep sentence vectors here between runs.")] = None,
) -> None:
    """Train the model that finds where topics change in a meeting with no agenda."""
    from moderator.training.topics import train_topics

    train_topics(files, out, cache)
    typer.echo(f"Use it with --relevance-model {out}")

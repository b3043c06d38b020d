"""`moderator train decisions`."""

from pathlib import Path
from typing import Annotated

import typer

from moderator.cli.train_writer import Out, Seed


def decisions(
    data: Annotated[Path, typer.Argument(help="A folder that holds ami/, icsi/ and qmsum/.")],
    out: Out,
    sentences: Annotated[int, typer.Option(min=100, help="How many sentences to train on.")] = 15_000,
    seed: Seed = 0,
) -> None:
    """Train the classifier that finds decisions, actions and open questions."""
    from moderator.training.decisions import train_decisions

    train_decisions(data, out, sentences, seed)
    typer.echo(f"Saved in {out}")

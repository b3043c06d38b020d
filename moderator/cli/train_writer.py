"""`moderator train writer`."""

from pathlib import Path
from random import Random
from typing import Annotated

import typer

Data = Annotated[Path, typer.Argument(help="A folder that holds ami/, icsi/ and qmsum/.")]
Out = Annotated[Path, typer.Option(help="The folder to fill. An interrupted run carries on from it.")]
Seed = Annotated[int, typer.Option(help="Seeds every random choice.")]


def writer(
    data: Data,
    out: Out,
    base: Annotated[str, typer.Option(help="The T5 model to adapt.")] = "google/flan-t5-base",
    epochs: Annotated[int, typer.Option(min=1)] = 3,
    seed: Seed = 0,
) -> None:
    """Train the adapter that writes the lines of the minutes."""
    from moderator.training.writer import train_writer, writer_epochs

    train_writer(writer_epochs(data, epochs, Random(seed)), base, out, seed)
    typer.echo(f"Use it with --writer {out}")

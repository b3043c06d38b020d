"""`moderator train voices`."""

from pathlib import Path
from typing import Annotated

import typer


def voices(
    folder: Annotated[Path, typer.Argument(help="Recordings, in a subfolder for each speaker.")],
    out: Annotated[Path, typer.Option(help="The file to write.")] = Path("head.npz"),
    seed: int = 0,
) -> None:
    """Train the head of the built-in voice model."""
    from moderator.training.voices import train

    train(folder, out, seed)
    typer.echo(f"Wrote {out}.")

"""`moderator train relevance`."""

from pathlib import Path
from typing import Annotated

import typer


def relevance(
    files: Annotated[list[Path], typer.Argument(help="QMSum, AMI or ICSI (.jsonl[.gz]), or TCR (.json).")],
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("relevance"),
    variants: Annotated[int, typer.Option(min=1, help="Augmented versions of each meeting.")] = 4,
    epochs: Annotated[int, typer.Option(min=1)] = 7,
    seed: int = 0,
    cache: Annotated[Path | None, typer.Option(help="Keep sentence vectors here between runs.")] = None,
) -> None:
    """Train the model that follows the agenda, hears drift and grades relevance."""
    from moderator.training.relevance.train import train

    train(files, out, variants, epochs, seed, cache)
    typer.echo(f"Wrote {out}. Use it with --relevance-model {out}")

"""`moderator train writer`."""

from pathlib import Path
from random import Random
from typing import Annotated, Literal

import typer
from typer import Option

from moderator.errors import UserError

Out = Annotated[Path, Option(help="The folder to fill. An interrupted run carries on from it.")]
Seed = Annotated[int, Option(help="Seeds every random choice.")]
_METHODS, _BUDGET = "Methods", "Budget"


def writer(
    out: Out,
    data: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Folders that hold ami/, icsi/ or qmsum/; QMSum, AMI, ICSI, DialogSum, SAMSum or MediaSum"
            " files; transcripts to denoise.",
            show_default=False,
        ),
    ] = None,
    meeting: Annotated[
        list[str] | None, Option(help="A stored meeting to learn from, with its corrections. Repeatable.")
    ] = None,
    base: Annotated[
        str, Option(help="A T5, BART or LED by name or folder, a trained writer, or `shipped`.")
    ] = "google/flan-t5-base",
    task: Annotated[
        Literal["lines", "summaries"] | None,
        Option(help="A line from its evidence, or notes from long talk. An LED's default is summaries."),
    ] = None,
    full: Annotated[bool, Option("--full", help="Train every weight, not a LoRA adapter.")] = False,
    denoise: Annotated[
        int, Option(min=0, help="Steps of DialogLM's denoising to take first.", rich_help_panel=_METHODS)
    ] = 0,
    tags: Annotated[
        bool, Option("--tags", help="Have the annotator tag the input.", rich_help_panel=_METHODS)
    ] = False,
    annotator: Annotated[
        str, Option(help="The causal language model behind --tags.", rich_help_panel=_METHODS)
    ] = "distilbert/distilgpt2",
    confit: Annotated[
        bool, Option("--confit", help="Add ConFiT's two losses.", rich_help_panel=_METHODS)
    ] = False,
    buffer: Annotated[
        bool, Option("--buffer", help="Give a summariser the summary so far.", rich_help_panel=_METHODS)
    ] = False,
    epochs: Annotated[int, Option(min=0, help="0 only denoises.", rich_help_panel=_BUDGET)] = 3,
    steps: Annotated[
        int | None, Option(min=1, help="Steps of tuning, in place of epochs.", rich_help_panel=_BUDGET)
    ] = None,
    tokens: Annotated[int | None, Option(min=64, help="The longest input.", rich_help_panel=_BUDGET)] = None,
    batch: Annotated[int | None, Option(min=1, help="Examples a step.", rich_help_panel=_BUDGET)] = None,
    rate: Annotated[float | None, Option(min=0, help="Peak learning rate.", rich_help_panel=_BUDGET)] = None,
    sample: Annotated[
        int | None, Option(min=0, help="Pairs an epoch from DATA's folders.", rich_help_panel=_BUDGET)
    ] = None,
    scored: Annotated[int, Option(min=1, help="Held-out pairs to score.", rich_help_panel=_BUDGET)] = 48,
    seed: Seed = 0,
) -> None:
    """Train a model that writes the minutes."""
    if not data and not meeting:
        raise UserError("Give DATA, or a stored meeting with --meeting.")
    from rich.console import Console

    from moderator.inference.writers import SHIPPED, untuned_warning
    from moderator.training.writer import Recipe, check_out_folder, train_writer
    from moderator.training.writer_material import gather_material

    recipe = Recipe(
        base=str(SHIPPED) if base == "shipped" else base,
        task=task,
        full=full,
        epochs=epochs,
        steps=steps,
        denoise=denoise,
        annotator=annotator if tags else None,
        confit=confit,
        buffer=buffer,
        tokens=tokens,
        batch=batch,
        rate=rate,
        sample=sample,
        scored=scored,
        seed=seed,
    )
    check_out_folder(out, recipe)
    material = gather_material(data or [], meeting or [], recipe.card(), Random(seed))
    typer.echo(
        f"Pairs: {len(set(material.own))} from files and meetings, {len(material.corpus)} from folders,"
        f" {len(material.written)} bundled, {len(material.held_out)} held out.",
        err=True,
    )
    Console().print(train_writer(material, recipe, out).table())
    typer.echo(f"Use it with --writer {out}" if epochs else untuned_warning(out))

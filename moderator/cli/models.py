"""`moderator models`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from moderator.errors import UserError
from moderator.paths import models_home

if TYPE_CHECKING:
    from moderator.inference.models import Model

models = typer.Typer(help="Show the models, fetch them for use offline, or export a writer.")
NewFolder = Annotated[Path, typer.Option(help="A new or empty folder.")]


def default_models(whisper_name: str = "auto") -> list[Model]:
    from moderator.agenda.stage import MODELS
    from moderator.notes.stage import models_needed
    from moderator.speech.models import SEGMENTATION, VOICES, onnx_whisper, whisper

    needed = [
        onnx_whisper("base"),
        whisper("auto"),
        whisper(whisper_name),
        SEGMENTATION,
        VOICES,
        *MODELS,
        *models_needed(),
    ]
    return list({model.name: model for model in needed}.values())


@models.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    if context.invoked_subcommand:
        return
    typer.echo(f"Models in {models_home()}")
    for model in default_models():
        size = sum(file.stat().st_size for file in model.folder.rglob("*"))
        state = f"{size / 1e6:.0f} MB" if model.folder.is_dir() else "not fetched"
        typer.echo(f"{state:>13}  {model.name}: {model.purpose}")


@models.command()
def fetch(
    whisper: Annotated[str, typer.Option(help="A further Whisper size or repository.")] = "auto",
) -> None:
    """Fetch and convert all that a meeting needs. After this, nothing needs the network."""
    from moderator.inference.models import ModelUnavailableError
    from moderator.speech.models import VOICES

    for model in default_models(whisper):
        try:
            model.ensure()
        except ModelUnavailableError:
            if model != VOICES:
                raise
            typer.echo(
                f"{model.repo} could not be fetched, so the built-in voice model will be used.", err=True
            )
    typer.echo(f"The models are ready in {models_home()}.")


@models.command()
def export(
    writer: Annotated[str, typer.Argument(help="A T5, BART or LED by name or folder, or a trained writer.")],
    out: NewFolder,
    precision: Annotated[
        Literal["int8", "fp16", "fp32"], typer.Option(help="int8 for a CPU, fp16 for CUDA.")
    ] = "int8",
) -> None:
    """Convert a writer to ONNX, in a folder that --writer takes on any machine."""
    _refuse_if_filled(out)
    from moderator.inference.export_writer import export_writer
    from moderator.inference.writers import card_of, untuned_warning

    if not card_of(writer).tuned:
        typer.echo(untuned_warning(writer), err=True)
    export_writer(writer, out, precision)
    typer.echo(f"Use it with --writer {out}")


@models.command()
def lengthen(
    bart: Annotated[str, typer.Argument(help="A BART by name or folder.")],
    out: NewFolder,
    tokens: Annotated[int, typer.Option(min=64, max=65536, help="The longest input.")] = 5120,
    reach: Annotated[int, typer.Option(min=1, max=512, help="Tokens seen on each side of a token.")] = 256,
) -> None:
    """Make an LED, which reads long talk, from a BART."""
    _refuse_if_filled(out)
    from moderator.training.lengthen import lengthen

    lengthen(bart, out, tokens, window=2 * reach)
    typer.echo(f"Tune it with `moderator train writer DATA --base {out} --out DIR`.")


def _refuse_if_filled(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty; choose another --out.")

"""`moderator models` and `moderator doctor`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from moderator.errors import UserError
from moderator.paths import meetings_home, models_home

if TYPE_CHECKING:
    from moderator.inference.models import Model

models = typer.Typer(help="Show the models, fetch them for use offline, or export a writer.")
SOUND_CHECK_SECONDS = 2
NewFolder = Annotated[Path, typer.Option(help="A new or empty folder.")]


def _default_models(whisper_name: str = "auto") -> "list[Model]":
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
    for model in _default_models():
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

    for model in _default_models(whisper):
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


def doctor(
    device: Annotated[
        str | None, typer.Option(help="The microphone to check, by a part of its name.")
    ] = None,
) -> None:
    """Check the models, the GPU and the microphone. It exits with 1 if meetings could not run."""
    broken = _check_models()
    _check_gpu()
    _check_sound(device)
    home = meetings_home()
    free = shutil.disk_usage(next(place for place in (home, *home.parents) if place.exists())).free
    _report("ok" if free > 1e9 else "note", f"Meetings are stored in {home}, with {free / 1e9:.0f} GB free.")
    raise typer.Exit(int(broken))


def _report(verdict: str, text: str) -> None:
    typer.echo(f"{verdict:<5} {text}")


def _check_models() -> bool:
    from moderator.speech.models import VOICES

    broken = False
    for model in _default_models():
        if not model.folder.is_dir():
            instead = (
                "the built-in voice model stands in" if model == VOICES else "it is fetched on first use"
            )
            _report("note", f"{model.name} is not here; {instead}. `moderator models fetch` tries now.")
        elif damaged := model.damaged_files():
            _report("FAIL", f"{damaged[0]} is damaged or missing; delete {model.folder} to fetch it again.")
            broken = True
        else:
            _report("ok", f"{model.name} ({model.purpose})")
    return broken


def _check_gpu() -> None:
    from moderator.inference.devices import ENGINES, device_for

    for engine in ENGINES:
        found = device_for(engine)
        if found.problem:
            _report("note", f"{engine} uses the CPU, because CUDA does not work: {found.problem}")
        else:
            _report("ok", f"{engine} uses {'CUDA' if found.cuda else 'the CPU'}.")


def _check_sound(wanted: str | None) -> None:
    from moderator.audio import loudness
    from moderator.sources import sound_devices as devices
    from moderator.sources.channel import Channel

    try:
        channel = Channel("microphone", devices.finder(wanted, devices.default_microphone), True)
        _report(
            "...", f"Say something: listening to {channel.device.name} for {SOUND_CHECK_SECONDS} seconds."
        )
        level = max(map(loudness, channel.sample(SOUND_CHECK_SECONDS)), default=0)
        if level > 0.2:
            _report("ok", f"The microphone hears sound, at up to {60 * (level - 1):.0f} dB.")
        else:
            _report("note", "The microphone is silent or very quiet; check that it is unmuted and permitted.")
        _report("ok", f"--system-audio would hear {devices.default_loopback().name}.")
    except UserError as error:
        _report("note", str(error))

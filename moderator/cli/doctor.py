"""`moderator doctor`."""

import shutil
from typing import Annotated

import typer

from moderator.cli.models import default_models
from moderator.errors import UserError
from moderator.paths import meetings_home

SOUND_CHECK_SECONDS = 2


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
    for model in default_models():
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

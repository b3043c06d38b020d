"""The commands that run a meeting. They import late, so that `moderator --help` stays quick."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from moderator.cli.options import MeetingOptions, with_meeting_options

Speed = Annotated[float, typer.Option(min=0, help="1 is real time; 0 is as fast as possible.")]

MUTE_NOTICE = "Muting your call app does not mute moderator. To mute it, press m or use the dashboard."
CONSENT_NOTICE = (
    "I am using Moderator to transcribe this meeting and take minutes. {processing} {audio} The transcript"
    " and minutes stay with me until I delete them. If you object, or want something left out, tell me and I"
    " will pause it or erase that part."
)


@with_meeting_options
def replay(
    options: MeetingOptions,
    file: Annotated[Path, typer.Argument(help="Any audio or video, or a transcript.")],
    speed: Speed = 0,
) -> None:
    """Run a recording or a transcript through the same pipeline as a live meeting."""
    _replay(options, file, speed)


@with_meeting_options
def demo(options: MeetingOptions, speed: Speed = 3) -> None:
    """Watch a short invented meeting, spoken by synthetic voices."""
    from moderator.paths import bundled

    example = bundled("examples/meeting")
    typer.echo("This meeting is invented, and its three voices are synthetic.", err=True)
    options = dataclasses.replace(options, agenda=options.agenda or example / "agenda.md")
    _replay(options, example / "meeting.opus", speed, is_demo=True)


@with_meeting_options
def listen(
    options: MeetingOptions,
    device: Annotated[str | None, typer.Option(help="The microphone, by a part of its name.")] = None,
    system_audio: Annotated[
        bool, typer.Option("--system-audio", help="Also hear the computer's own sound: the rest of a call.")
    ] = False,
    system_device: Annotated[str | None, typer.Option(help="Take that sound from this device.")] = None,
    list_devices: Annotated[bool, typer.Option("--list-devices", help="Show the devices, and stop.")] = False,
) -> None:
    """Moderate a live meeting from a microphone, beside any call app."""
    from moderator.sources import sound_devices as devices

    if list_devices:
        for found in devices.sound_devices():
            typer.echo(
                f"{'computer sound' if found.loopback else 'microphone':<15} {found.name}  [{found.id}]"
            )
        return

    from moderator.cli.session import Session
    from moderator.inputs import live_origin
    from moderator.sources.channel import Channel
    from moderator.sources.microphone import LiveSound
    from moderator.store import SPOOL

    microphone = Channel("microphone", devices.finder(device, devices.default_microphone), True)
    speakers = None
    if system_audio or system_device:
        speakers = Channel("computer's sound", devices.finder(system_device, devices.default_loopback), False)
    with Session(options, source="microphone", title="Meeting", hears=True) as session:
        consent = CONSENT_NOTICE.format(
            processing="Text goes to a language model." if options.llm else "It runs on my own computer.",
            audio="The audio is recorded too." if options.keep_audio else "No audio is kept.",
        )
        heard = " and ".join(channel.device.name for channel in (microphone, speakers) if channel)
        typer.echo(f"Listening to {heard}.\n{MUTE_NOTICE}\nA notice to paste:\n\n{consent}\n", err=True)
        sound = LiveSound(microphone, speakers, session.journal.store.folder / SPOOL)
        session.hear(sound, live_origin(session.journal))


def _replay(options: MeetingOptions, file: Path, speed: float, is_demo: bool = False) -> None:
    from moderator.cli.session import Session
    from moderator.inputs import FileInput

    content = FileInput(file, speed)
    date = None if is_demo else content.date
    with Session(
        options, file.name, file.stem, content.hears, date=date, live=False, opens_browser=is_demo
    ) as session:
        session.join(content)
    if content.cut_short:
        raise typer.Exit(1)

"""The command that joins a call. It imports late, so that `moderator --help` stays quick."""

from pathlib import Path
from typing import Annotated

import typer

from moderator.calls.settings import DEFAULT_CALL, CallSettings, ChatSettings
from moderator.cli.options import MeetingOptions, with_meeting_options
from moderator.errors import UserError
from moderator.settings import option

_CALL, _CHAT = "Call", "Chat"


@with_meeting_options
def join(
    options: MeetingOptions,
    link: Annotated[str, typer.Argument(help="A Teams, Zoom or Meet link in quotes, or an .ics invitation.")],
    check: Annotated[
        bool, option("Only report what the bot finds on the call's page.", _CALL, "--check")
    ] = False,
    name: Annotated[str, option("The bot's name. It always includes “bot”.", _CALL)] = DEFAULT_CALL.name,
    passcode: Annotated[
        str | None,
        typer.Option(help="If the link holds none.", envvar="MODERATOR_PASSCODE", rich_help_panel=_CALL),
    ] = None,
    now: Annotated[bool, option("Do not wait for the invitation's start.", _CALL, "--now")] = False,
    wait: Annotated[
        float, option("How long to wait for the host, or in the lobby.", _CALL, metavar="MINUTES")
    ] = DEFAULT_CALL.wait_minutes,
    browser: Annotated[Path | None, option("The Chrome, Edge or Chromium to use.", _CALL)] = None,
    show_browser: Annotated[bool, option("Show its window.", _CALL, "--show-browser")] = False,
    profile: Annotated[Path | None, option("A YAML file of selectors and texts.", _CALL)] = None,
    via: Annotated[str, option("Another way in, such as a bot service.", _CALL, metavar="NAME")] = "browser",
    private: Annotated[bool, option("Keep nudges out of the chat.", _CHAT, "--private")] = False,
    chat_commands: Annotated[
        bool, option("Let anyone use !recap, !ask, !action, !park and !next.", _CHAT, "--chat-commands")
    ] = False,
    told: Annotated[
        bool, option("Everyone knows of the transcript, even if the bot cannot post.", _CHAT, "--told")
    ] = False,
    chair: Annotated[
        str | None, option("The name in the chat that may end anyone's pause.", _CHAT, metavar="NAME")
    ] = None,
    trust_names: Annotated[
        bool, option("Take !resume by name, which a guest could copy.", _CHAT, "--trust-names")
    ] = False,
) -> None:
    """Send a bot into a Teams, Zoom or Meet call, to moderate in its chat and take minutes."""
    from moderator.agenda.reading import read_agenda

    if not wait > 0:
        raise UserError("Check --wait: it must be more than 0.")
    invitation = None
    if "://" not in link and link.lower().endswith((".ics", ".ical")):
        invitation = read_agenda(Path(link))
        if not invitation.link:
            raise UserError(f"{link} holds no link to a call.")
        link = invitation.link
    settings = CallSettings(
        name=name,
        passcode=passcode,
        start=invitation.start if invitation and not now else None,
        wait_minutes=wait,
        chat=ChatSettings(
            private=private, commands=chat_commands, told=told, chair=chair, trust_names=trust_names
        ),
        browser=browser,
        profile=profile,
        show_browser=show_browser,
    )
    if check:
        if via != "browser":
            raise UserError("--check looks at the page in a browser, so it cannot go with --via.")
        _check(link, settings)
        return

    from moderator.cli.session import Session
    from moderator.plugins.registry import make

    joiner = make("sources", via, link, settings=settings)
    with Session(options, joiner.name, joiner.name, hears=True, agenda=invitation) as session:
        session.join(joiner)
        if session.journal.meeting.call.state == "lost":
            raise typer.Exit(1)


def _check(link: str, settings: CallSettings) -> None:
    import asyncio

    from moderator.calls.check import Check
    from moderator.calls.joiner import BrowserCall

    if not asyncio.run(Check(BrowserCall(link, settings).call, typer.echo).run()):
        raise typer.Exit(1)

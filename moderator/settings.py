"""Each setting, defined once: a field here is a key of the TOML file, a MODERATOR_ variable and a flag.

They are dataclasses, and pydantic is imported late, so that `moderator --help` stays quick.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from annotated_types import Ge, Gt, Le, MinLen
from typer import Option

from moderator.errors import UserError
from moderator.notes.settings import WriterSettings
from moderator.speech.settings import SpeechSettings

_SPEECH, _NOTES, _PLUGINS, _SERVER = "Speech", "Notes", "Plugins", "Server"
_LISTS = ("output", "after")


def option(help: str, panel: str | None = None, *flags: str, metavar: str | None = None) -> Any:
    return Option(*flags, help=help, rich_help_panel=panel, metavar=metavar)


_Whisper = Annotated[str, option("auto, a size, a repository, or a faster-whisper folder.", _SPEECH)]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a meeting is heard and minuted."""

    nudges: Annotated[Literal["quiet", "gentle", "strict"], option("How readily to speak up.")] = "gentle"
    relevance_model: Annotated[Path | None, option("A folder made by `moderator train relevance`.")] = None

    language: Annotated[str | None, option("A code such as de. By default it is detected.", _SPEECH)] = None
    speakers: Annotated[int | None, Ge(1), option("How many people will speak, as a hint.", _SPEECH)] = None
    whisper: _Whisper = SpeechSettings.whisper
    speaker_model: Annotated[Path | None, option("An ONNX voice model with a `feats` input.", _SPEECH)] = None
    keep_audio: Annotated[bool, option("Store the sound with the meeting.", _SPEECH)] = False

    no_notes: Annotated[bool, option("No summaries, decisions or actions.", _NOTES, "--no-notes/--notes")] = (
        False
    )
    writer: Annotated[
        Path | None, option("A folder made by `moderator train writer` or `moderator models export`.", _NOTES)
    ] = None
    llm: Annotated[str | None, option("Write with this OpenAI-compatible server.", _NOTES, metavar="URL")] = (
        None
    )
    llm_model: Annotated[str | None, option("The model to ask that server for.", _NOTES)] = None

    recogniser: Annotated[str, option("Have a plugin recognise the words.", _PLUGINS, metavar="NAME")] = (
        SpeechSettings.recogniser
    )
    writer_plugin: Annotated[
        str | None, option("Have a plugin write the lines.", _PLUGINS, metavar="NAME")
    ] = None
    output: Annotated[
        list[str] | None,
        option("Send the meeting to this output. May be repeated.", _PLUGINS, metavar="NAME"),
    ] = None
    after: Annotated[
        list[str] | None,
        option("Run this pass after the meeting. May be repeated.", _PLUGINS, metavar="NAME"),
    ] = None

    def speech(self) -> SpeechSettings:
        return SpeechSettings(
            whisper=self.whisper,
            recogniser=self.recogniser,
            speaker_model=self.speaker_model,
            speakers=self.speakers,
            keep_audio=self.keep_audio,
        )

    def writing(self) -> WriterSettings:
        return WriterSettings(
            writer=self.writer, llm=self.llm, llm_model=self.llm_model, plugin=self.writer_plugin
        )


@dataclass(frozen=True, kw_only=True)
class Retention:
    retention_days: Annotated[
        float | None, Gt(0), option("Delete stored meetings when they are this old.", _SERVER)
    ] = None


@dataclass(frozen=True, kw_only=True)
class ServerSettings(Retention, Settings):
    # A server spends its cores on more meetings, not on a larger model.
    whisper: _Whisper = "base"
    host: Annotated[str, option("The address to listen on.", _SERVER)] = "127.0.0.1"
    port: Annotated[int, Ge(0), Le(65535), option("Its port; 0 takes any free one.", _SERVER)] = 8750
    public_url: Annotated[
        str | None, option("The address that users see, behind a proxy.", _SERVER, metavar="URL")
    ] = None
    max_meetings: Annotated[
        int | None, Ge(1), option("How many may run at once. By default, 3 for each core.", _SERVER)
    ] = None
    max_upload_mb: Annotated[int, Ge(1), option("The largest file that may be sent.", _SERVER)] = 2000
    idle_minutes: Annotated[
        float, Gt(0), option("End a meeting whose audio has not come for this long.", _SERVER)
    ] = 10
    partials: Annotated[bool, option("Show provisional text, at the cost of capacity.", _SERVER)] = False
    ray: Annotated[
        str | None, option("Run the models on the Ray cluster at this address.", _SERVER, metavar="HOST:PORT")
    ] = None
    # Not a flag: other users of the machine can read a command line.
    token: Annotated[str | None, MinLen(16)] = field(default=None, repr=False, metadata={"flag": False})

    def speech(self) -> SpeechSettings:
        return replace(super().speech(), partials=self.partials)


def settings_file() -> Path:
    default = platformdirs.user_config_path("moderator", appauthor=False) / "settings.toml"
    return Path(os.environ.get("MODERATOR_CONFIG") or default).expanduser()


def load[Kind: Settings | Retention](
    kind: type[Kind], given: Mapping[str, Any] | None = None, lasting: type[Any] | None = None
) -> Kind:
    """`given` overrules the variables, and they the file. Those two set only the fields of `lasting`."""
    stored, given = _file(), given or {}
    known = {setting.name for setting in fields(ServerSettings)}
    if unknown := [key for key, value in stored.items() if key not in known and not isinstance(value, dict)]:
        raise UserError(f"{settings_file()} sets {unknown[0]}, and there is no such setting.")
    _check_retention(stored)
    names = {setting.name for setting in fields(lasting or kind)}
    variables: dict[str, Any] = _variables("MODERATOR_")
    variables |= {name: variables[name].replace(",", " ").split() for name in _LISTS if name in variables}
    values = {name: value for name, value in (stored | variables).items() if name in names}
    return _checked(kind, values | dict(given), "", variables, given)


def _check_retention(stored: dict[str, Any]) -> None:
    """Two slips that would otherwise pass, and delete what was to be kept or keep what was to go."""
    place = f"retention_days in {settings_file()}"
    if isinstance(stored.get("retention_days"), bool):  # It would be read as one day.
        raise UserError(f"Check {place}: it must be a number of days.")
    for name, value in stored.items():
        if isinstance(value, dict) and "retention_days" in value:
            raise UserError(f"Check {place}: it must come above [{name}] and any other table.")


def table[T](kind: type[T], name: str) -> T | None:
    """The file's table [name], under the variables MODERATOR_NAME_*, if either sets anything."""
    variables = _variables(f"MODERATOR_{name.upper()}_")
    values = file_table(name) | variables
    return _checked(kind, values, f"{name}.", variables) if values else None


def file_table(name: str) -> dict[str, Any]:
    found = _file().get(name)
    return found if isinstance(found, dict) else {}


def _file() -> dict[str, Any]:
    import tomllib

    path = settings_file()
    if not path.exists() and not os.environ.get("MODERATOR_CONFIG"):
        return {}
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UserError(f"Cannot read the settings in {path}: {error.strerror}.") from None
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from None


def _variables(prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(prefix).lower(): value
        for name, value in os.environ.items()
        if name.startswith(prefix) and value
    }


def _checked[T](
    kind: type[T],
    values: dict[str, Any],
    prefix: str,
    variables: Collection[str],
    given: Collection[str] = (),
) -> T:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        # Never the value, which may be a secret.
        fault = error.errors()[0]
        name = str(fault["loc"][0]) if fault["loc"] else ""
        if name in given:
            place = f"--{name.replace('_', '-')}"
        elif name in variables:
            place = f"MODERATOR_{prefix}{name}".replace(".", "_").upper()
        else:
            place = f"{prefix}{name} in {settings_file()}"
        raise UserError(f"Check {place}: {fault['msg'].removeprefix('Value error, ')}.") from None

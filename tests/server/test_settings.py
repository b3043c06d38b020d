"""Settings and retention."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from moderator.calls.rtms.settings import ZoomSettings
from moderator.cli.app import app
from moderator.cli.options import MeetingOptions
from moderator.errors import UserError
from moderator.journal import Journal
from moderator.settings import ServerSettings, Settings, load, table
from moderator.store import Store, meeting_folders
from tests.server.served import Served


@pytest.fixture
def configure(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "settings.toml").write_text(text)
        monkeypatch.setenv("MODERATOR_CONFIG", str(tmp_path / "settings.toml"))

    return write


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def stored_days_ago(days):
    with Store.create("Old", "a.txt", [], date=datetime(2001, 1, 1, tzinfo=UTC)) as store:
        folder = store.folder
    return folder.rename(folder.with_name(f"{datetime.now(UTC) - timedelta(days):%Y%m%d-%H%M%S}-00000"))


def test_a_flag_overrules_a_variable_and_that_the_file(configure, monkeypatch):
    configure('nudges = "strict"\nlanguage = "de"\nspeakers = 4\nkeep_audio = true\nhost = "0.0.0.0"')
    monkeypatch.setenv("MODERATOR_LANGUAGE", "fr")
    monkeypatch.setenv("MODERATOR_SPEAKERS", "5")
    monkeypatch.setenv("MODERATOR_OUTPUT", "folder, webhook")
    got = []
    monkeypatch.setattr("moderator.cli.meetings._replay", lambda options, *_: got.append(options))
    invoke("replay", "a.wav", "--speakers", 6, "--no-keep-audio")
    # The server's address must not put a private dashboard on the network.
    assert got == [MeetingOptions(nudges="strict", language="fr", speakers=6, output=["folder", "webhook"])]
    assert load(ServerSettings).host == "0.0.0.0"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("retention_day = 3", "sets retention_day, and there is no such setting"),
        ("retention_days = 0", "Check retention_days in .*settings.toml"),
        ("retention_days = nan", "Check retention_days"),
        ("retention_days = true", "a number of days"),
        ("[zoom]\nretention_days = 30", r"above \[zoom\]"),
        ('token = "hunter2"', "Check token in"),
        ("token = hunter2", "is not valid TOML"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(configure, text, said):
    configure(text)
    with pytest.raises(UserError, match=said) as refusal:
        load(ServerSettings)
    assert "hunter2" not in str(refusal.value)


def test_a_named_file_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("MODERATOR_CONFIG", str(tmp_path / "missing.toml"))
    with pytest.raises(UserError, match=r"missing\.toml"):
        load(Settings)


def test_a_table_takes_its_secrets_from_the_environment(configure, monkeypatch):
    assert table(ZoomSettings, "zoom") is None
    configure('[zoom]\nclient_id = "app"\nwebhook_token = "a"')
    monkeypatch.setenv("MODERATOR_ZOOM_CLIENT_SECRET", "b")
    assert table(ZoomSettings, "zoom").client_secret.get_secret_value() == "b"


@pytest.mark.parametrize("command", [["list"], ["search", "budget"], ["actions"], ["minutes", "last"]])
def test_every_command_obeys_retention_which_counts_from_the_storing(configure, command):
    old, recent = stored_days_ago(31), stored_days_ago(29)
    invoke(*command)
    assert meeting_folders() == [old, recent]
    configure("retention_days = 30")
    invoke(command[0], "--help")
    assert meeting_folders() == [old, recent]
    invoke(*command)
    assert meeting_folders() == [recent]


def test_retention_spares_a_meeting_that_is_in_use(configure):
    configure("retention_days = 30")
    with Journal(Store(stored_days_ago(31))).store as store:
        invoke("list")
        assert meeting_folders() == [store.folder]


@pytest.mark.server
def test_the_server_obeys_its_retention_flag_and_gives_links_for_its_proxy(tmp_path):
    _, recent = stored_days_ago(3), stored_days_ago(1)
    with Served(
        tmp_path, "--no-notes", "--retention-days", 2, "--public-url", "https://localhost:8443"
    ) as server:
        [meeting] = server.listed()
    assert meeting_folders() == [recent]
    assert meeting["links"]["events"].startswith("wss://localhost:8443/api/")


def test_with_no_command_the_commands_are_listed():
    assert "Stored meetings:\n  list " in invoke().output


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "moderator", "--help"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert "typer" in imported
    assert not imported & {
        "numpy",
        "pydantic",
        "aiohttp",
        "av",
        "asyncio",
        "playwright",
        "ray",
        "onnxruntime",
        "rich",
    }

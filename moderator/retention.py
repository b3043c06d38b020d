"""Deletes the meetings that are older than the retention setting allows."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from moderator.errors import UserError
from moderator.settings import Retention, load

SECONDS_A_DAY = 86_400


def expired_folders(days: float | None) -> list[Path]:
    if days is None:
        return []
    from moderator.store import meeting_folders

    return [folder for folder in meeting_folders() if _days_stored(folder) >= days]


def obey_retention() -> None:
    """A meeting that is open in some process is left for the next time."""
    for folder in expired_folders(load(Retention).retention_days):
        from moderator.archive import delete_meeting

        with suppress(UserError):
            delete_meeting(folder)


def _days_stored(folder: Path) -> float:
    """By its id, not its date: an old recording that was replayed today is a day old tomorrow."""
    try:
        stored = datetime.strptime(folder.name[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    except ValueError:  # Someone renamed it, so its age is unknown.
        return 0.0
    return (datetime.now(UTC) - stored).total_seconds() / SECONDS_A_DAY

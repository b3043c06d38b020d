"""A source that sends Recall.ai's bot into the call."""

from collections.abc import Callable

from moderator.calls.settings import CallSettings
from moderator.plugins import hookimpl
from moderator.plugins.hooks import Joiner


def join(link: str, settings: CallSettings | None = None) -> Joiner:
    from moderator_recall.service import Recall

    return Recall(link, settings or CallSettings()).call


@hookimpl
def moderator_sources() -> dict[str, Callable[..., Joiner]]:
    return {"recall": join}

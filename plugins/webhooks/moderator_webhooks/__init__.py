"""Outputs that send a meeting's minutes to a signed webhook, to Slack or to Teams."""

from collections.abc import Callable

from moderator.plugins import hookimpl
from moderator.plugins.hooks import Output
from moderator_webhooks.channels import slack, teams
from moderator_webhooks.signed import SignedWebhook


@hookimpl
def moderator_outputs() -> dict[str, Callable[[], Output]]:
    return {"webhook": SignedWebhook, "slack": slack, "teams": teams}

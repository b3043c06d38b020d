"""Zoom's chat messages, in each of the shapes that they are known to come in."""

import json
from contextlib import suppress

from moderator.calls.rtms.protocol import Message

_NEW, _TO_EVERYONE = 1, 1


def public_message(content: Message) -> tuple[Message, str] | None:
    """The sender and text of a new message to everyone. Private ones, edits and reactions give nothing."""
    sender = content.get("sender") or (content if "user_id" in content else None)
    if "sender" not in content and "chat_session" not in content:
        with suppress(ValueError, TypeError, RecursionError):
            content = content | json.loads(content["data"])
    # The outer sender counts, or anyone could type JSON to speak as someone else.
    sender = sender or content.get("sender") or content
    if session := content.get("chat_session"):
        public = session.get("type") == _TO_EVERYONE
    else:
        public = not (content.get("receiver") or {}).get("user_id")
    if public and content.get("operation_type", _NEW) == _NEW and isinstance(content["data"], str):
        return sender, content["data"]
    return None

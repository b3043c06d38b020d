"""The head of the minutes as messages for Slack or Teams. What people said stays plain text in both."""

import html
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from moderator.events import Ended, Event
from moderator.meeting import Meeting
from moderator.outputs.outline import outline
from moderator.plugins.settings import Address, PluginSettings
from moderator_webhooks.delivery import deliver

Json = dict[str, Any]

SECTIONS = ("Overview", "Decisions", "Actions", "Open questions")
# Slack takes 50 blocks of 3,000 characters, and about 13,000 in all; Teams takes 28 KB.
MOST_BLOCKS = 45
MOST_BYTES = 12_000
LONGEST_LINE = 550
# Slack takes one message a second.
SECONDS_BETWEEN_MESSAGES = 1.0


class _Settings(PluginSettings):
    url: Address


@dataclass
class Channel:
    url: str
    block: Callable[[str, bool], Json]
    message: Callable[[list[Json]], Json]

    def handle(self, event: Event, meeting: Meeting) -> None:
        if isinstance(event, Ended) and meeting.turns:
            for number, message in enumerate(self.messages(meeting)):
                time.sleep(SECONDS_BETWEEN_MESSAGES if number else 0)
                deliver(self.url, json.dumps(message).encode())

    def messages(self, meeting: Meeting) -> Iterator[Json]:
        blocks: list[Json] = []
        for text, is_heading in _lines(meeting):
            for start in range(0, len(text), LONGEST_LINE):
                block = self.block(text[start : start + LONGEST_LINE], is_heading)
                if len(blocks) == MOST_BLOCKS or len(json.dumps([*blocks, block])) > MOST_BYTES:
                    yield self.message(blocks)
                    blocks = []
                blocks.append(block)
        yield self.message(blocks)


def _lines(meeting: Meeting) -> Iterator[tuple[str, bool]]:
    minutes = outline(meeting)
    yield minutes.title, True
    yield " · ".join(f"{label}: {value}" for label, value in minutes.facts.items()), False
    yield from ((remark, False) for remark in minutes.remarks)
    for section in minutes.sections:
        if section.heading in SECTIONS:
            yield section.heading, True
            yield section.remark, False
            for entry in section.entries:
                asides = " · ".join(filter(None, (entry.detail, entry.cited)))
                yield f"• {entry.text} ({asides})" if asides else f"• {entry.text}", False


def slack() -> Channel:
    def block(text: str, is_heading: bool) -> Json:
        # Slack's mentions and links are all written in angle brackets.
        plain: Json = {"type": "plain_text", "text": html.escape(text, quote=False), "emoji": False}
        return {"type": "header" if is_heading and len(plain["text"]) <= 150 else "section", "text": plain}

    def message(blocks: list[Json]) -> Json:
        # The notification's text is fixed, since Slack reads that one as markup.
        return {"text": "Minutes of a meeting", "blocks": blocks, "unfurl_links": False}

    return Channel(_Settings.load("slack").url, block, message)


def teams() -> Channel:
    def block(text: str, is_heading: bool) -> Json:
        # A TextRun takes no Markdown. A zero-width space breaks up <at> tags and {{DATE()}} functions.
        plain = text.replace("<", "<\u200b").replace("{", "{\u200b")
        run = {"type": "TextRun", "text": plain, "weight": "Bolder" if is_heading else "Default"}
        return {"type": "RichTextBlock", "inlines": [run]}

    def message(blocks: list[Json]) -> Json:
        card = {"type": "AdaptiveCard", "version": "1.2", "body": blocks, "msteams": {"width": "Full"}}
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        return {"type": "message", "attachments": [attachment]}

    return Channel(_Settings.load("teams").url, block, message)

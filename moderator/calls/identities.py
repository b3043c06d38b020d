"""Tells a chat's senders apart on a page that gives only their names, which any guest can copy."""

import secrets
from collections import Counter


class Identities:
    """A name stands for one person for as long as the platform lists it exactly once."""

    def __init__(self) -> None:
        self._by_name: dict[str, str] = {}

    def follow(self, everyone: list[str]) -> None:
        self._by_name = {
            name: self._by_name.get(name) or secrets.token_hex(8)
            for name, holders in Counter(everyone).items()
            if name and holders == 1
        }

    def of(self, name: str) -> str | None:
        return self._by_name.get(name)

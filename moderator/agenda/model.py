"""An agenda, however it was written."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

Strictness = Literal["quiet", "gentle", "strict"]


class AgendaItem(BaseModel):
    title: str
    minutes: float | None = None
    owner: str | None = None
    details: list[str] = Field(default_factory=list)


class Agenda(BaseModel):
    title: str | None = None
    link: str | None = None
    items: list[AgendaItem] = Field(default_factory=list)
    start: datetime | None = None
    invitees: list[str] = Field(default_factory=list)

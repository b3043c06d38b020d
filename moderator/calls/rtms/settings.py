"""The Zoom app that `moderator serve` answers for."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, SecretStr

Secret = Annotated[SecretStr, Field(min_length=1)]


class ZoomSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    client_id: str = Field(min_length=1)
    client_secret: Secret
    webhook_token: Secret
    protocol: int = Field(default=1, ge=1, le=2)
    agendas: Path | None = None
    """A folder of agendas, each named for a meeting's number."""
    private: bool = False
    commands: bool = False

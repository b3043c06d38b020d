"""A plugin's settings: a table of the settings file, or MODERATOR_ variables."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from yarl import URL

from moderator.errors import UserError
from moderator.settings import settings_file, table


def _web_address(text: str) -> str:
    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("it must be an address that starts with https://")
    return text


Address = Annotated[str, AfterValidator(_web_address), Field(repr=False)]


class PluginSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    @classmethod
    def load(cls, name: str) -> Self:
        """From the table [name] and the variables MODERATOR_NAME_*. A refusal never quotes a value."""
        try:
            return table(cls, name) or cls()
        except ValidationError as error:
            key = error.errors()[0]["loc"][0]
            variable = f"MODERATOR_{name}_{key}".upper()
            raise UserError(f"Set {variable}, or {key} under [{name}] in {settings_file()}.") from None

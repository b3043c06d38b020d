"""A plugin's settings, from the environment."""

from typing import Self

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from moderator.errors import UserError


class PluginSettings(BaseSettings):
    """Give a subclass an `env_prefix`, and make it with `load`."""

    model_config = SettingsConfigDict(frozen=True, env_ignore_empty=True, enable_decoding=False)

    @classmethod
    def load(cls) -> Self:
        """A refusal names the variable and never its value, which may be a secret."""
        try:
            return cls()
        except ValidationError as error:
            first = error.errors()[0]
            variable = f"{cls.model_config['env_prefix']}{first['loc'][0]}".upper()
            reason = first["msg"].removeprefix("Value error, ")
            problem = "is not set" if first["type"] == "missing" else f"cannot be used: {reason}"
            raise UserError(f"{variable} {problem}.") from None

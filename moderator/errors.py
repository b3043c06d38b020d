"""The one exception that users are meant to see."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class UserError(Exception):
    """A failure that the user can put right. Its message is one sentence, shown with no traceback."""


def first_of(error: BaseException) -> BaseException:
    """The cause beneath the groups that tasks wrap a failure in."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def complaint(error: ValidationError) -> str:
    fault = error.errors()[0]
    field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "request")
    return f"Check the {field}: {fault['msg']}."

"""How a request fails: with one sentence, which a page can show. Logs get no words and no secrets."""

import logging
import traceback

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from moderator.errors import UserError, complaint, first_of

log = logging.getLogger("moderator")


@web.middleware
async def explain_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPException, ConnectionError:
        raise
    except UserError as error:
        raise web.HTTPConflict(text=str(error)) from None
    except ValidationError as error:
        raise web.HTTPBadRequest(text=complaint(error)) from None
    except Exception as error:
        raise web.HTTPInternalServerError(text=f"The request failed: {logged('A request', error)}") from None


def logged(subject: str, error: BaseException) -> str:
    """Logs a failure, and gives its cause. Only our own messages are sure to quote no link and no speech."""
    error = first_of(error)
    if isinstance(error, UserError):
        cause, where = str(error), ""
    else:
        cause = f"{getattr(error, 'strerror', None) or type(error).__name__}."
        where = f"\n{''.join(traceback.format_tb(error.__traceback__))}"
    log.error("%s failed: %s%s", subject, cause, where)
    return cause

"""The two routes that Zoom adds to `moderator serve`."""

import asyncio

from aiohttp import web
from pydantic import BaseModel, ValidationError

from moderator.calls.rtms.captions import Captions, caption_address
from moderator.calls.rtms.protocol import sign
from moderator.calls.rtms.receiver import Host, Receiver
from moderator.calls.rtms.settings import ZoomSettings
from moderator.calls.rtms.webhook import Webhook, is_genuine
from moderator.errors import UserError

LARGEST_BODY = 64 * 1024
BODY_SECONDS = 10


class _CaptionRequest(BaseModel):
    url: str


def mount_zoom(app: web.Application, host: Host, settings: ZoomSettings) -> None:
    receiver, token = Receiver(host, settings), settings.webhook_token.get_secret_value()

    async def webhook(request: web.Request) -> web.Response:
        # The validation request too: its answer would otherwise sign anything for anyone.
        if not is_genuine(token, request.headers, body := await _body(request)):
            return _refusal(401, "The signature is wrong, or over five minutes old.")
        try:
            sent = Webhook.model_validate_json(body)
        except ValidationError:
            return _refusal(400, "That is not a Zoom webhook.")
        if sent.event == "endpoint.url_validation":
            plain = sent.payload.plain_token
            return web.json_response({"plainToken": plain, "encryptedToken": sign(token, plain.encode())})
        receiver.receive(sent, request.headers.get("x-zm-request-id"))
        return web.json_response({})

    async def use_captions(request: web.Request) -> web.Response:
        try:
            url = caption_address(_CaptionRequest.model_validate_json(await _body(request)).url)
        except ValidationError:
            return _refusal(400, 'Send {"url": "the caption address"}.')
        except UserError as error:
            return _refusal(400, str(error))
        if not (call := receiver.call_of(request.match_info["id"])):
            return _refusal(404, "That meeting is not a running Zoom stream.")
        call.use_captions(Captions(url))
        return web.Response(status=204)

    app.router.add_post("/zoom/webhook", webhook)
    app.router.add_put("/api/meetings/{id}/zoom-captions", use_captions)
    app.on_cleanup.append(lambda _: receiver.close())


async def _body(request: web.Request) -> bytes:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            await request.content.readexactly(LARGEST_BODY + 1)
    except asyncio.IncompleteReadError as whole:
        return whole.partial
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    raise web.HTTPRequestEntityTooLarge(LARGEST_BODY, request.content_length or LARGEST_BODY + 1)


def _refusal(status: int, text: str) -> web.Response:
    return web.json_response({"error": text}, status=status)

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
            raise web.HTTPUnauthorized(text="The signature is wrong, or over five minutes old.")
        try:
            sent = Webhook.model_validate_json(body)
        except ValidationError:
            raise web.HTTPBadRequest(text="That is not a Zoom webhook.") from None
        if sent.event == "endpoint.url_validation":
            plain = sent.payload.plain_token
            return web.json_response({"plainToken": plain, "encryptedToken": sign(token, plain.encode())})
        receiver.receive(sent, request.headers.get("x-zm-request-id"))
        return web.json_response({})

    async def use_captions(request: web.Request) -> web.Response:
        try:
            url = caption_address(_CaptionRequest.model_validate_json(await _body(request)).url)
        except ValidationError:
            raise web.HTTPBadRequest(text='Send {"url": "the caption address"}.') from None
        except UserError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        if not (call := receiver.call_of(request.match_info["id"])):
            raise web.HTTPNotFound(text="That meeting is not a running Zoom stream.")
        if not await call.use_captions(Captions(url)):
            raise web.HTTPBadGateway(text="Zoom did not take a caption at that address; copy it again.")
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

"""Janus's API, over its Unix socket."""

import asyncio
import itertools
import json
import socket


class Janus:
    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._socket.connect(str(path))
        self._socket.setblocking(False)
        self._numbers = itertools.count()
        self._asking = asyncio.Lock()
        self._session = {}

    async def attach(self, plugin):
        if not self._session:
            self._session = {"session_id": (await self.ask("create"))["data"]["id"]}
        return (await self.ask("attach", plugin=f"janus.plugin.{plugin}"))["data"]["id"]

    async def tell(self, handle, request, jsep=None, **body):
        """Returns the plugin's answer, with the offer if it makes one."""
        extra = {"jsep": jsep} if jsep else {}
        reply = await self.ask("message", handle_id=handle, body={"request": request, **body}, **extra)
        assert "error" not in reply["plugindata"]["data"], reply
        return reply["plugindata"]["data"] | {"jsep": reply.get("jsep")}

    async def ask(self, verb, **fields):
        loop, transaction = asyncio.get_running_loop(), str(next(self._numbers))
        request = {"janus": verb, "transaction": transaction, **self._session, **fields}
        async with self._asking:
            await loop.sock_sendall(self._socket, json.dumps(request).encode())
            while True:
                reply = json.loads(await loop.sock_recv(self._socket, 1 << 16))
                if reply.get("transaction") == transaction and reply["janus"] != "ack":
                    assert reply["janus"] != "error", reply
                    return reply

    async def close(self):
        if self._session:
            await self.ask("destroy")
        self._socket.close()

"""The real `moderator serve`, and a client for it."""

import json
import os
import re
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

from websockets.sync.client import connect
from yarl import URL

from moderator.audio import RATE, to_pcm
from tests.commands import COMMAND

TOKEN = "a-token-for-these-tests"
TALK = """Ana: Good morning, we are here to settle the budget for the new library.
Ben: I suggest that we paint the reading room green.
Ana: My password is swordfish, but do not write that down.
Ben: I will send the quotation to the council by Friday.
"""
_BOUNDARY = "between-the-parts"


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.1)
    return result


def form(**fields):
    """A file is given as (name, content)."""
    body = b""
    for name, value in fields.items():
        filename, content = (
            (f'; filename="{value[0]}"', value[1]) if isinstance(value, tuple) else ("", value)
        )
        body += f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"{filename}\r\n\r\n'.encode()
        body += (content if isinstance(content, bytes) else str(content).encode()) + b"\r\n"
    return {
        "body": body + f"--{_BOUNDARY}--\r\n".encode(),
        "headers": {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"},
    }


def socket_to(link, **query):
    return connect(str(URL(link).update_query(query)), proxy=None, max_size=None, max_queue=None)


def events_from(socket):
    for message in socket:
        yield json.loads(message)


def next_event(socket, kind):
    return next(event for event in events_from(socket) if event["type"] == kind)


def push(socket, sound):
    for start in range(0, len(sound), RATE):
        socket.send(to_pcm(sound[start : start + RATE]))


class Served:
    def __init__(self, folder, *options, **environment):
        self.home = folder / "home"
        self._log = folder / "server.log"
        ours = {"MODERATOR_HOME": str(self.home), "MODERATOR_CONFIG": os.devnull, "MODERATOR_TOKEN": TOKEN}
        # The plugin beside this file gives sources that need no call.
        ours["PYTHONPATH"] = str(Path(__file__).parent / "plugin")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", *map(str, options)],
                stdout=log,
                stderr=log,
                env=os.environ | ours | environment,
            )
        until(lambda: "Serving on" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.base = URL(re.search(r"Serving on (\S+)", self.log)[1])
        assert self.base.host == "127.0.0.1"
        self.token = (ours | environment)["MODERATOR_TOKEN"] or (self.home / ".server-token").read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text()

    def ask(self, method, path, body=None, token=None, headers=()):
        headers = dict(headers) | {"Authorization": f"Bearer {self.token if token is None else token}"}
        connection = HTTPConnection(self.base.host, self.base.port, timeout=300)
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        response = connection.getresponse()
        response.content = response.read()
        response.text = response.content.decode(errors="replace")
        connection.close()
        return response

    def json(self, method, path, body=None, **options):
        response = self.ask(method, path, body, **options)
        assert response.status < 300, response.text
        return json.loads(response.text)

    def start(self, **fields):
        return self.json("POST", "/api/meetings", fields)

    def upload(self, name="talk.txt", content=TALK, **fields):
        return self.json("POST", "/api/meetings", **form(file=(name, content), **fields))

    def state(self, meeting):
        return self.json("GET", f"/api/meetings/{meeting['id']}")

    def minutes(self, meeting):
        return self.json("GET", f"/api/meetings/{meeting['id']}/minutes")

    def control(self, meeting, **control):
        self.json("POST", f"/api/meetings/{meeting['id']}/control", control)

    def end(self, meeting):
        return self.json("POST", f"/api/meetings/{meeting['id']}/end?wait=true")

    def finished(self, meeting):
        until(lambda: self.state(meeting)["status"] not in ("live", "finishing"))
        return self.state(meeting)

    def listed(self):
        return self.json("GET", "/api/meetings")["meetings"]

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from moderator.notes.llm import Llm
from moderator.notes.scribe import Scribe
from moderator.notes.settings import WriterSettings
from tests.notes.talk import Run, events_of, evidence_of

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SCRIPT = "Ben: The contract is ready.\nAna: I'll send it to the landlord by Friday."
ACTION = evidence_of("action", SCRIPT, owner="Ana", due="by Friday")


@pytest.fixture(scope="module")
def real_server():
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        port = probe.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with subprocess.Popen([program, "serve", MODEL, *options]) as server:
        try:
            while server.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.3)
            assert server.poll() is None, "`transformers serve` needs fastapi, uvicorn and openai"
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def scripted_server(reply):
    """Answers with `reply`, or with None stalls."""
    requests, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(json.dumps({"data": [{"id": "first"}]}))

        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.answer(reply) if reply else finished.wait()

        def answer(self, body):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            finished.set()
            server.shutdown()


def completion(text):
    return json.dumps({"choices": [{"message": {"content": text}}]})


def test_a_real_server_writes_under_the_same_check(real_server):
    assert "landlord" in Llm(real_server, MODEL, 120).write(ACTION, [])
    settings = WriterSettings(llm=real_server, llm_model=MODEL, llm_timeout=120)
    run = Run(settings=settings).feed(*events_of(SCRIPT)).close()
    (action,) = run.lines("action")
    assert "contract" in action.text and (action.owner, action.turns) == ("Ana", [1, 2])
    assert "llm" not in run.meeting.notices


def test_a_good_reply_is_used_and_the_request_is_bounded():
    with scripted_server(completion("Ana will send the landlord the contract.")) as (url, requests):
        line = Scribe(WriterSettings(llm=url)).write(ACTION, ["An earlier note."] * 5000)
    assert (line.text, line.turns) == ("Ana will send the landlord the contract.", [1, 2])
    assert requests[0]["model"] == "first" and len(json.dumps(requests[0])) < 3000


def test_an_invention_is_replaced_by_the_quote():
    with scripted_server(completion("Ana will send the contract to the bank by Monday.")) as (url, _):
        line = Scribe(WriterSettings(llm=url)).write(ACTION)
    assert line.text == "Ben: “The contract is ready.” Ana: “I'll send it to the landlord by Friday.”"


@pytest.mark.parametrize(("reply", "cause"), [(None, "no reply in 1 s"), ("<html>", "not a chat completion")])
def test_the_local_writer_takes_over_and_says_so(reply, cause):
    with scripted_server(reply) as (url, _):
        run = Run(settings=WriterSettings(llm=url, llm_timeout=1 if reply is None else 60))
        run.feed(*events_of(SCRIPT)).close()
    assert run.text("action") == "Ana will send the contract to the landlord by Friday."
    assert cause in run.meeting.notices["llm"].text

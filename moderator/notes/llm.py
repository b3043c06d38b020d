"""Writing a line with an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import json
import os
import threading
import urllib.request
from collections.abc import Sequence
from concurrent.futures import Future
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit

from moderator.errors import UserError
from moderator.notes.evidence import Evidence
from moderator.notes.prompt import opening
from moderator.notes.settings import WriterSettings

# With these a request stays under 1,000 tokens or so, however long the meeting.
MOST_BACKGROUND_CHARACTERS = 700
MOST_EVIDENCE_CHARACTERS = 1500
MOST_REPLY_TOKENS = 80

_INSTRUCTIONS = (
    "You write one sentence for the minutes of a meeting. Use only the words and facts of the excerpt, in the"
    " third person, and say what any 'it' or 'that' stands for. Reply with the sentence alone."
)
_EXAMPLE = (
    "Excerpt:\nAna: The lease is ready.\nBen: I'll sign it on Monday.\n"
    "Write the action in: I'll sign it on Monday.\nBegin with: Ben will",
    "Ben will sign the lease on Monday.",
)


class LlmError(Exception):
    """The server gave no usable reply."""


class Llm:
    def __init__(self, url: str, model: str | None, timeout: float) -> None:
        try:
            address = urlsplit(url)
            if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
                raise ValueError(url)
        except ValueError:
            raise UserError(f"--llm needs an address such as http://localhost:11434/v1, not {url}.") from None
        self._url = url.rstrip("/").removesuffix("/chat/completions") + (
            "" if address.path.strip("/") else "/v1"
        )
        self._model, self._timeout = model, timeout
        # Talk meant for a server on this machine must not leave it by way of a proxy.
        local = address.hostname in ("localhost", "127.0.0.1", "::1")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if local else None))

    def write(self, evidence: Evidence, background: Sequence[str]) -> str:
        reply: Future[str] = Future()

        def fetch() -> None:
            try:
                reply.set_result(self._complete(_request(evidence, background)))
            except HTTPError as error:
                reply.set_exception(LlmError(f"it answered {error.code} {error.reason}"))
            except (OSError, HTTPException) as error:
                reply.set_exception(LlmError(str(getattr(error, "reason", error))))
            except ValueError, LookupError, TypeError, AttributeError:
                reply.set_exception(LlmError("its reply was not a chat completion"))

        # A socket's timeout starts again with every byte, so only a thread can bound the whole wait.
        threading.Thread(target=fetch, daemon=True).start()
        try:
            return reply.result(self._timeout)
        except TimeoutError:
            raise LlmError(f"it gave no reply in {self._timeout:g} s") from None

    def _complete(self, request: str) -> str:
        self._model = self._model or self._call("models")["data"][0]["id"]
        turns = zip(("system", "user", "assistant", "user"), (_INSTRUCTIONS, *_EXAMPLE, request), strict=True)
        messages = [{"role": role, "content": content} for role, content in turns]
        body = {"model": self._model, "messages": messages, "temperature": 0, "max_tokens": MOST_REPLY_TOKENS}
        choice = self._call("chat/completions", body)["choices"][0]
        if choice.get("finish_reason") == "length":
            return ""
        return str(choice["message"]["content"].strip().partition("\n")[0].strip('"“” '))

    def _call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"{self._url}/{path}", data, {"Content-Type": "application/json"})
        if key := os.environ.get("MODERATOR_LLM_KEY"):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        with self._opener.open(request, timeout=self._timeout + 1) as response:
            return json.loads(response.read(1 << 20))


def load_writer(settings: WriterSettings) -> Llm:
    if not settings.llm:
        raise UserError("The llm writer needs a server's address, given as --llm.")
    return Llm(settings.llm, settings.llm_model, settings.llm_timeout)


def _request(evidence: Evidence, background: Sequence[str]) -> str:
    earlier = " ".join(background)[-MOST_BACKGROUND_CHARACTERS:]
    excerpt = "\n".join(f"{sentence.speaker}: {sentence.gist}" for sentence in evidence.sentences)
    return (
        (f"Earlier, for background only: {earlier}\n" if earlier else "")
        + f"Excerpt:\n{excerpt[-MOST_EVIDENCE_CHARACTERS:]}\n"
        + f"Write the {evidence.section} in: {evidence.focus.gist}\nBegin with: {opening(evidence)}"
    )

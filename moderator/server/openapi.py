"""Each endpoint is described once. That makes both its route and its part of the OpenAPI document."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from aiohttp.typedefs import Handler
from pydantic import BaseModel, TypeAdapter

from moderator.server.access import roles_for

Json = dict[str, Any]
_TEXT = {"text/plain": {"schema": {"type": "string"}}}
_BINARY = {"type": "string", "format": "binary"}


@dataclass(frozen=True)
class Endpoint:
    """`body` and `reply` are types or their adapters, and a `reply` may also be a media type."""

    method: str
    path: str
    handler: Handler
    summary: str
    query: type[BaseModel] | None = None
    body: Any = None
    reply: Any = None
    status: int = 200
    takes_files: bool = False
    open: bool = False


def document(endpoints: Sequence[Endpoint]) -> Json:
    types: list[Any] = [
        (kind, "validation", kind if isinstance(kind, TypeAdapter) else TypeAdapter(kind))
        for endpoint in endpoints
        for kind in (endpoint.query, endpoint.body, endpoint.reply)
        if kind and not isinstance(kind, str)
    ]
    found, shared = TypeAdapter.json_schemas(types, ref_template="#/components/schemas/{model}")
    schemas, named = {kind: schema for (kind, _), schema in found.items()}, shared["$defs"]
    paths: dict[str, Json] = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, schemas, named)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Moderator", "version": version("moderator")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": named, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(endpoint: Endpoint, schemas: dict[Any, Json], named: dict[str, Json]) -> Json:
    success: Json = {"description": "A WebSocket." if endpoint.status == 101 else "Done."}
    if isinstance(endpoint.reply, str):
        success["content"] = {endpoint.reply: {}}
    elif endpoint.reply:
        success["content"] = {"application/json": {"schema": schemas[endpoint.reply]}}
    operation: Json = {
        "operationId": endpoint.handler.__name__,
        "summary": endpoint.summary,
        "parameters": _parameters(endpoint, named),
        "responses": {
            str(endpoint.status): success,
            "default": {"description": "A refusal, in one sentence.", "content": _TEXT},
        },
    }
    if endpoint.open:
        operation["security"] = []
    elif roles := roles_for(endpoint.method, endpoint.path):
        operation["description"] = f"The meeting's own {' or '.join(roles)} token opens this too."
    if endpoint.body:
        content = {"application/json": {"schema": schemas[endpoint.body]}}
        if endpoint.takes_files:
            form = named[endpoint.body.__name__]
            content["multipart/form-data"] = {
                "schema": form | {"properties": form["properties"] | {"file": _BINARY}}
            }
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def _parameters(endpoint: Endpoint, named: dict[str, Json]) -> list[Json]:
    meeting = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
    query = named[endpoint.query.__name__] if endpoint.query else {}
    return [meeting] * ("{id}" in endpoint.path) + [
        {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
        for name, schema in query.get("properties", {}).items()
    ]

"""Request bodies. The routes read their own, to parse them as the command line does."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool

from whyso.decoding import decode, parse_json
from whyso.problem.errors import InvalidInput

_BODY = "The request body"
_QUICK_TO_PARSE_BYTES = 20_000

Body = TypeVar("Body")
Sent = TypeVar("Sent", bound=BaseModel)


def body_schema(body: type[BaseModel]) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    schema = body.model_json_schema()
    content = {"application/json": {"schema": _inlined(schema, schema.pop("$defs", {}))}}
    return {"requestBody": {"required": True, "content": content}}


def validated(kind: type[Sent], example: str, *, strict: bool | None = None) -> Callable[[Any], Sent]:
    """A reader for `parsed`."""

    def read(document: Any) -> Sent:
        try:
            return kind.model_validate(document, strict=strict)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:
                raise InvalidInput(f"{_BODY} must be a JSON object, such as {example}.") from None
            place = ".".join(map(str, fault["loc"][:3]))
            raise InvalidInput(f"This is not a valid request. {place}: {fault['msg']}.") from None

    return read


async def parsed(read: Callable[[Any], Body], request: Request) -> Body:
    body = await request.body()

    def parse() -> Body:
        return read(parse_json(decode(body, _BODY), _BODY))

    return parse() if len(body) <= _QUICK_TO_PARSE_BYTES else await run_in_threadpool(parse)


def _inlined(part: Any, definitions: dict[str, Any]) -> Any:
    """A reference would be looked up from the top of the OpenAPI document, where these definitions are not."""
    if isinstance(part, list):
        return [_inlined(item, definitions) for item in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        return _inlined(definitions[part["$ref"].rpartition("/")[2]], definitions)
    return {name: _inlined(value, definitions) for name, value in part.items()}

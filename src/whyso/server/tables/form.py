"""The multipart form of an upload, and its schema."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import PureWindowsPath
from typing import Any

from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from whyso.decoding import parse_json
from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.estimates import EstimateRequest, items
from whyso.problem.runs import AskRequest, Upload
from whyso.server.bodies import validated

_LISTS = ("graph", "unobserved", "adjust", "categorical", "assume", "outcome_range")
_OF_A_QUESTION = ("question", "method", "strict", "samples", "model")
_FLAGS = ("stream", "background")
_SLICE_BYTES = 65_536
_LONGEST_NAME = 255
_EXAMPLE = "curl -F file=@table.csv"
_NO_BACKGROUND = (
    "The table is not stored, so an estimate cannot wait in the background or be resumed. "
    "Use `stream` to follow a long one."
)
_FILE = {"type": "string", "format": "binary", "description": "CSV, TSV, Parquet or Excel. Its rows are not stored."}
_JSON = {
    "type": "string",
    "description": "Other fields as one JSON object. In its lists, a name may hold commas and quotes.",
}


class _Parser(MultiPartParser):
    spool_max_size = limits.TABLE_BYTES  # So that no row reaches the disk.
    complete = False

    def on_end(self) -> None:
        self.complete = True


async def read_form(request: Request) -> tuple[Upload, dict[str, Any]]:
    """The file, and the other fields. An empty field counts as absent."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise InvalidInput(f"The body must be multipart/form-data with the table in `file`, as from {_EXAMPLE}.")
    async with aclosing(_slices(request)) as body:
        parser = _Parser(request.headers, body, max_files=1)
        try:
            form = await parser.parse()
        except MultiPartException as error:
            raise InvalidInput(f"This is not a valid form. {error.message}") from None
    try:
        if not parser.complete:
            raise InvalidInput("This is not a valid form. It ends before its closing boundary.")
        parts = form.multi_items()
        files = [part for name, part in parts if name == "file"]
        if len(files) != 1 or not isinstance(file := files[0], UploadFile):
            raise InvalidInput(f"Send the table as one file in the field `file`, as from {_EXAMPLE}. Mind the @.")
        # Some clients send the whole path, with either kind of slash.
        name = PureWindowsPath(file.filename or "").name[-_LONGEST_NAME:] or "table"
        texts = [(field, text) for field, text in parts if isinstance(text, str) and text]
        return Upload(name, await file.read()), await asyncio.to_thread(_fields, texts)
    finally:
        await form.close()


def request_in(fields: dict[str, Any]) -> tuple[EstimateRequest | AskRequest, bool]:
    """What is asked of the table, and whether to stream the answer."""
    flags = {name: fields[name] for name in _FLAGS if name in fields}
    options = _ask_request({"question": "", **flags})
    if options.background:
        raise InvalidInput(_NO_BACKGROUND)
    rest = {name: value for name, value in fields.items() if name not in flags}
    if "question" not in rest:
        if stray := [name for name in rest if name in _OF_A_QUESTION]:
            raise InvalidInput(f"`{stray[0]}` goes with a `question`, and none was sent.")
        return EstimateRequest.of(rest), options.stream
    if stray := [name for name in rest if name in EstimateRequest.model_fields]:
        raise InvalidInput(f"Send a `question` or fields such as `{stray[0]}`, not both.")
    return _ask_request(rest), options.stream


def form_schema(*, with_request: bool) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    properties: dict[str, Any] = {"file": _FILE}
    if with_request:
        asking = AskRequest.model_json_schema()["properties"]
        asking["question"]["description"] = "A question in English, in place of the fields above."
        fields = EstimateRequest.model_json_schema()["properties"]
        fields |= {name: asking[name] for name in (*_OF_A_QUESTION, "stream")}
        properties |= {name: _without_null(field) for name, field in fields.items()} | {"json": _JSON}
    schema = {"type": "object", "properties": properties, "required": ["file"], "additionalProperties": False}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


async def _slices(request: Request) -> AsyncGenerator[bytes]:
    """The guards hand over the body in one piece, and parsing that would stall the loop."""
    async for piece in request.stream():
        for start in range(0, len(piece), _SLICE_BYTES):
            yield piece[start : start + _SLICE_BYTES]
            await asyncio.sleep(0)


def _fields(texts: list[tuple[str, str]]) -> dict[str, Any]:
    if sum(len(name) + len(text) for name, text in texts) > limits.PROBLEM_BYTES:
        raise LimitExceeded(f"The fields beside the file are longer than {limits.PROBLEM_BYTES:,} characters.")
    fields: dict[str, Any] = {}
    for name, text in texts:
        if name in _LISTS:
            fields.setdefault(name, []).extend(items(text))
        elif name in fields:
            raise _twice(name)
        else:
            fields[name] = text
    packed = parse_json(fields.pop("json", "{}"), "The field `json`")
    if not isinstance(packed, dict):
        raise InvalidInput('The field `json` must be an object, such as {"adjust": ["age"]}.')
    if both := fields.keys() & packed.keys():
        raise _twice(min(both))
    return fields | {name: value for name, value in packed.items() if value is not None}


def _twice(name: str) -> InvalidInput:
    return InvalidInput(f"The field {name!r:.80} was sent twice.")


def _ask_request(fields: dict[str, Any]) -> AskRequest:
    # Not strictly, because a form has only text.
    return validated(AskRequest, "", strict=False)(fields)


def _without_null(field: dict[str, Any]) -> dict[str, Any]:
    """A form leaves a field out, and has no null."""
    kind: dict[str, Any] = field.get("anyOf", [{}])[0]
    return kind | {name: value for name, value in field.items() if name != "anyOf" and value is not None}

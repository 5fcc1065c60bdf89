"""The routes under /v1/evaluations. Nothing that a client sends becomes a path, an argument or an address."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from whyso.llm.choice import NO_MODEL
from whyso.problem.errors import InvalidInput, NotSetUp
from whyso.problem.evaluations import OUT, Evaluation, EvaluationList, EvaluationRequest, EvaluationSettings
from whyso.problem.runs import MethodList
from whyso.server.bodies import body_schema, parsed, validated
from whyso.server.errors import Refusal
from whyso.server.evaluations.shelf import Shelf
from whyso.server.run_routes import TheService, described

router = APIRouter(prefix="/v1/evaluations", responses=described({422: "A malformed request"}))

_UNKNOWN = described({404: "No such evaluation"})
_TOO_EARLY = _UNKNOWN | described({409: "It is not `done` or `stopped`"})
_JSON_LINES = "application/x-ndjson"
_BYTES_AT_A_TIME = 2**18
# The report holds clients' and models' text, and must not run as a page of this server, which may hold the key.
_AS_A_DOWNLOAD = {
    "Content-Disposition": 'attachment; filename="report.html"',
    "Content-Security-Policy": "sandbox allow-scripts",
}


async def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


TheShelf = Annotated[Shelf, Depends(_shelf)]


def _evaluation(shelf: TheShelf, id: Annotated[str, Path(description="The `id` of an Evaluation.")]) -> Evaluation:
    if not re.fullmatch("[0-9a-f]{32}", id):
        raise Refusal(404, "not_found", "There is no such evaluation.")
    return shelf.find(id)


Found = Annotated[Evaluation, Depends(_evaluation)]


def _content(media_type: str, schema: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {"schema": {"type": schema}}}}}


@router.post("", status_code=202, openapi_extra=body_schema(EvaluationRequest))
async def start_evaluation(request: Request, response: Response, service: TheService, shelf: TheShelf) -> Evaluation:
    """Queue an evaluation of the questions in the body."""
    asked = await parsed(validated(EvaluationRequest, '{"questions": [{"question": "..."}]}'), request)
    settings = _settled(asked, service.methods())
    cells = sum(1 if method == "builtin" else max(1, len(settings.models)) for method in settings.methods)
    started = await run_in_threadpool(shelf.add, settings, asked.questions, cells * len(asked.questions))
    response.headers["Location"] = f"{router.prefix}/{started.id}"
    return started


@router.get("")
def list_evaluations(shelf: TheShelf, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> EvaluationList:
    """List the evaluations, newest first."""
    return EvaluationList(evaluations=shelf.newest(limit))


@router.get("/{id}", responses=_UNKNOWN)
def get_evaluation(found: Found) -> Evaluation:
    """Get an evaluation's state and progress."""
    return found


@router.get("/{id}/results", response_class=Response, responses=_UNKNOWN | _content(_JSON_LINES, "string"))
def get_evaluation_results(shelf: TheShelf, found: Found) -> Response:
    """Get the lines of results.jsonl so far."""
    try:
        results = (shelf.root / found.id / OUT / "results.jsonl").open("rb")
    except FileNotFoundError:
        return Response(media_type=_JSON_LINES)
    return StreamingResponse(_whole_lines(results), media_type=_JSON_LINES)


@router.get("/{id}/summary", response_class=Response, responses=_TOO_EARLY | _content("application/json", "object"))
def get_evaluation_summary(shelf: TheShelf, found: Found) -> Response:
    """Get summary.json."""
    return Response(_final_file(shelf, found, "summary.json"), media_type="application/json")


@router.get("/{id}/report", response_class=Response, responses=_TOO_EARLY | _content("text/html", "string"))
def get_evaluation_report(shelf: TheShelf, found: Found) -> Response:
    """Get report.html, as a download."""
    return Response(_final_file(shelf, found, "report.html"), headers=_AS_A_DOWNLOAD, media_type="text/html")


@router.post("/{id}/cancel", responses=_UNKNOWN)
def cancel_evaluation(shelf: TheShelf, found: Found) -> Evaluation:
    """Stop an evaluation, and keep its work. One that has ended stays as it is."""
    return shelf.cancel(found.id)


@router.post("/{id}/resume", status_code=202, responses=_UNKNOWN | described({409: "It has not ended"}))
def resume_evaluation(
    shelf: TheShelf,
    service: TheService,
    found: Found,
    max_calls: Annotated[int | None, Query(ge=1, le=10**12)] = None,
    max_tokens: Annotated[int | None, Query(ge=1, le=10**12)] = None,
    max_cost: Annotated[float | None, Query(gt=0, le=1e12)] = None,
) -> Evaluation:
    """Queue what is left of an evaluation, failed results included. A limit that is given replaces the old one."""
    budget = {"max_calls": max_calls, "max_tokens": max_tokens, "max_cost": max_cost}
    settings = found.settings.model_copy(update={name: limit for name, limit in budget.items() if limit})
    _settled(settings, service.methods())
    return shelf.resume(found, settings)


@router.delete("/{id}", status_code=204, responses=_UNKNOWN)
def delete_evaluation(shelf: TheShelf, found: Found) -> None:
    """Remove an evaluation and all its files. One that is running stops."""
    shelf.remove(found.id)


def _settled(asked: EvaluationSettings, offered: MethodList) -> EvaluationSettings:
    """With the server's defaults filled in. Raises whatever can be refused at once."""
    if not set(asked.models) <= set(offered.models):
        raise InvalidInput(f"This server does not offer that model. It offers: {', '.join(offered.models) or 'none'}.")
    methods: list[str] = list(dict.fromkeys(asked.methods)) if asked.methods else [offered.default]
    if any(method.name in methods and not method.available for method in offered.methods):
        raise NotSetUp(NO_MODEL)
    models = [] if methods == ["builtin"] else list(dict.fromkeys(asked.models or offered.models[:1]))
    if asked.max_cost and not set(models) <= asked.prices.keys():
        raise InvalidInput("`max_cost` needs each model's price in `prices`.")
    given = {name: getattr(asked, name) for name in EvaluationSettings.model_fields}
    return EvaluationSettings.model_validate(given | {"methods": methods, "models": models})


def _final_file(shelf: Shelf, found: Evaluation, name: str) -> bytes:
    if found.state not in ("done", "stopped"):
        raise Refusal(409, "not_ready", f"The evaluation is {found.state}, so it has no {name}.")
    return (shelf.root / found.id / OUT / name).read_bytes()


def _whole_lines(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while lines := file.readlines(_BYTES_AT_A_TIME):
            if not lines[-1].endswith(b"\n"):  # It is still being written.
                yield b"".join(lines[:-1])
                return
            yield b"".join(lines)

"""The routes under /v1/runs."""

import re
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from whyso.problem.answer import Answer
from whyso.problem.runs import Error, ErrorBody, Run, RunList, RunRequest
from whyso.server.errors import Refusal
from whyso.server.service import Service, cancelled
from whyso.server.store import records

Found = TypeVar("Found")


def described(errors: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """Error responses, for the OpenAPI document."""
    return {status: {"model": ErrorBody, "description": text} for status, text in errors.items()}


router = APIRouter(prefix="/v1/runs", responses=described({422: "A malformed request"}))
_UNKNOWN = described({404: "No such run"})
_ENDED_BADLY = described(
    {409: "The run was cancelled", 413: "It was past a limit", 500: "It failed", 502: "Its model failed"}
)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _run_id(id: Annotated[str, Path(description="The `id` of an Answer or a Run.")]) -> str:
    return _found(re.fullmatch("[0-9a-f]{32}", id))[0]


TheService = Annotated[Service, Depends(_service)]
RunId = Annotated[str, Depends(_run_id)]


@router.get("")
async def list_runs(
    service: TheService,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    after: Annotated[str | None, Query(pattern="^[0-9]{1,18}$", description="The last page's `next`.")] = None,
) -> RunList:
    """List the stored runs, newest first."""
    return await service.database.run(records.page, limit, int(after) if after else None)


@router.get(
    "/{id}",
    response_model=Answer,
    responses={202: {"model": Run, "description": "Still queued or running"}, **_UNKNOWN, **_ENDED_BADLY},
)
async def get_run(service: TheService, run_id: RunId) -> Response:
    """Get a run's answer, or the error that it ended with."""
    record = _found(await service.database.run(records.find, run_id))
    match record.run.state:
        case "done":
            return Response(record.outcome_json, media_type="application/json")
        case "failed":
            error = Error.model_validate_json(record.outcome_json)
            raise Refusal(record.error_status, error.code, error.message)
        case "cancelled":
            raise cancelled()
    return accepted(record.run)


@router.get("/{id}/request", responses=_UNKNOWN)
async def get_request(service: TheService, run_id: RunId) -> RunRequest:
    """Get what was sent to start a run."""
    return _found(await service.database.run(records.request_of, run_id))


@router.post("/{id}/cancel", responses=_UNKNOWN)
async def cancel_run(service: TheService, run_id: RunId) -> Run:
    """Stop a run, on whichever replica has it. One that has ended stays as it is."""
    run = _found(await service.database.run(records.cancel, run_id))
    if run.state == "cancelled":
        service.worker.stop(run_id)
    return run


@router.delete("/{id}", status_code=204, responses=_UNKNOWN)
async def delete_run(service: TheService, run_id: RunId) -> None:
    """Remove a run and all that is kept about it. One that is running stops."""
    _found(await service.database.run(records.remove, run_id))
    service.worker.stop(run_id)


def sent(answer: Answer) -> Response:
    return Response(answer.model_dump_json(), media_type="application/json")


def accepted(run: Run) -> Response:
    """The response for a run that has no answer yet."""
    headers = {"Location": f"/v1/runs/{run.id}", "Retry-After": "1"}
    return Response(run.model_dump_json(), 202, headers, "application/json")


def _found(found: Found | None) -> Found:
    if not found:
        raise Refusal(404, "not_found", "There is no such run. It may have been deleted, or have expired.")
    return found

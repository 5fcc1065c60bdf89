"""The routes that take an upload."""

from fastapi import APIRouter, Request, Response

from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput
from whyso.problem.runs import ColumnList
from whyso.server.guards.base import COLUMNS_PATH, ESTIMATE_PATH
from whyso.server.run_routes import TheService, described, sent
from whyso.server.service import answer_of
from whyso.server.streaming import EVENTS, stream
from whyso.server.tables.form import form_schema, read_form, request_in
from whyso.server.waiting import while_connected

router = APIRouter(responses=described({422: "A malformed form, request or table"}))


@router.post(
    ESTIMATE_PATH,
    response_model=Answer,
    responses={200: EVENTS, **described({409: "The run was cancelled", 502: "The model failed"})},
    openapi_extra=form_schema(with_request=True),
)
async def estimate(request: Request, service: TheService) -> Response:
    """Estimate an effect from a table. A list may be repeated, or separated by commas."""
    upload, fields = await read_form(request)
    asked, streamed = request_in(fields)
    order = service.table_order(upload, asked)
    if streamed:
        return await stream(service, order)

    async def answer() -> Answer:
        return await answer_of(await service.start(order))

    return sent(await while_connected(request, answer()))


@router.post(COLUMNS_PATH, openapi_extra=form_schema(with_request=False))
async def list_columns(request: Request, service: TheService) -> ColumnList:
    """List a table's columns. Nothing is stored."""
    upload, fields = await read_form(request)
    if fields:
        raise InvalidInput("This route takes only `file`.")
    return await while_connected(request, service.tables.columns(upload))

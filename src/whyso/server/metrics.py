"""The Prometheus metrics. Every label's values come from a fixed list, never from a request."""

import logging

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from whyso.problem.answer import Answer

PATH = "/metrics"

_log = logging.getLogger(__name__)
_registry = CollectorRegistry()
ProcessCollector(registry=_registry)

REQUESTS = Counter("whyso_requests", "HTTP requests that ended.", ["method", "route", "status"], registry=_registry)
REQUEST_SECONDS = Histogram(
    "whyso_request_seconds",
    "From a request's headers to the end of its response.",
    ["route"],
    buckets=[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600],
    registry=_registry,
)
IN_FLIGHT = Gauge("whyso_requests_in_flight", "Requests that hold a place.", registry=_registry)
LOG_LINES_DROPPED = Counter("whyso_log_lines_dropped", "Lines lost because nothing read the log.", registry=_registry)
_ANSWERS = Counter("whyso_answers", "Answers given.", ["method", "status"], registry=_registry)
_MODEL_CALLS = Counter("whyso_model_calls", "Calls to the model behind those answers.", registry=_registry)
_MODEL_TOKENS = Counter("whyso_model_tokens", "Tokens in those calls.", ["direction"], registry=_registry)

router = APIRouter()


@router.get(PATH, response_class=PlainTextResponse)
async def metrics() -> Response:
    """This process's metrics, in Prometheus's text format."""
    return Response(generate_latest(_registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def record_answer(answer: Answer) -> None:
    """Count an answer, and log its id and cost."""
    _ANSWERS.labels(answer.method, answer.status).inc()
    _MODEL_CALLS.inc(answer.usage.model_calls)
    _MODEL_TOKENS.labels("input").inc(answer.usage.input_tokens)
    _MODEL_TOKENS.labels("output").inc(answer.usage.output_tokens)
    fields = {"run": answer.id, "method": answer.method, "status": answer.status, **answer.usage.model_dump()}
    _log.info("answer", extra={"fields": fields})

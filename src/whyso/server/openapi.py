"""The OpenAPI document and its page: what the guards add to every route, and the examples."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from whyso.server.guards.base import is_limited, is_open

_DESCRIPTION = (
    "Answers causal questions and shows its work. An `Answer` comes with 200 whatever its `status`, so check that "
    'field. Every error is `{"error": {"code", "message"}}`.'
)
_KEY = {"type": "http", "scheme": "bearer", "description": "WHYSO_API_KEY. Needed only where the operator has set one."}
_ERROR_BODY = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorBody"}}}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}

_FROM_ANY_ROUTE = {"403": "The Host or the Origin is not allowed", "500": "A bug in whyso"}
_FROM_CLOSED_ROUTES = {"401": "The key is missing or wrong"}
_FROM_LIMITED_ROUTES = {
    "408": "The body came too slowly",
    "413": "Past a size limit",
    "429": "Too many requests at once",
    "503": "Something needed is not available, or the server is stopping",
}

_RAIN = (
    "Rain affects traffic. The probability of traffic given rain is 70%. The probability of traffic given no rain is "
    "30%. Will rain increase the chance of traffic?"
)
_EXAMPLES: dict[str, dict[str, dict[str, Any]]] = {
    "/v1/ask": {
        "plain": {"summary": "A textbook question: yes, by 0.4", "value": {"question": _RAIN}},
        "strict": {
            "summary": "The same with no added assumption",
            "value": {"question": _RAIN, "method": "builtin", "strict": True},
        },
        "stream": {"summary": "Steps as server-sent events", "value": {"question": _RAIN, "stream": True}},
        "background": {"summary": "A run to fetch later", "value": {"question": _RAIN, "background": True}},
    },
    "/v1/evaluations": {
        "labelled": {
            "summary": "One labelled question, to follow and fetch later",
            "value": {"questions": [{"question": _RAIN, "answer": "yes"}], "methods": ["builtin"]},
        },
    },
    "/v1/explain": {
        "plain": {
            "summary": "What happened in between? This needs a model",
            "value": {"premise": "Mara left a pie on the windowsill.", "ending": "She served ice cream instead."},
        },
    },
    "/v1/rewrite": {
        "plain": {
            "summary": "The ending after a different event. This needs a model",
            "value": {
                "premise": "Omar had a train to catch.",
                "initial": "He set two alarms.",
                "ending": "He reached the station early. He had a coffee on the platform.",
                "counterfactual": "He forgot to set an alarm.",
            },
        },
    },
    "/v1/solve": {
        "confounded": {
            "summary": "Adjust for a measured cause: yes, by 0.1",
            "value": {
                "variables": {"age": ["young", "old"]},
                "graph": ["age -> drug", "age -> recovery", "drug -> recovery"],
                "facts": [
                    "P(age=old) = 0.5",
                    "P(recovery=1 | drug=0, age=young) = 0.7",
                    "P(recovery=1 | drug=1, age=young) = 0.8",
                    "P(recovery=1 | drug=0, age=old) = 0.3",
                    "P(recovery=1 | drug=1, age=old) = 0.4",
                ],
                "query": "ATE(drug -> recovery) > 0",
            },
        },
        "bounds": {
            "summary": "A hidden cause: undetermined, from -0.29 to 0.71",
            "value": {
                "graph": ["exercise -> recovery", "exercise <-> recovery"],
                "facts": [
                    "P(exercise=1) = 0.6",
                    "P(recovery=1 | exercise=1) = 0.75",
                    "P(recovery=1 | exercise=0) = 0.35",
                ],
                "query": "ATE(exercise -> recovery) > 0",
            },
        },
        "graph": {
            "summary": "What to adjust for: the season",
            "value": {
                "graph": ["season -> advert", "season -> sales", "advert -> visits", "visits -> sales"],
                "query": "adjustment_sets(advert -> sales)",
            },
        },
    },
}


def documented_app(**options: Any) -> FastAPI:
    """An application with no routes yet, whose /docs loads nothing from elsewhere."""
    app = FastAPIOffline(
        title="whyso",
        version=version("whyso"),
        description=_DESCRIPTION,
        redoc_url=None,
        static_url="/docs/static",
        generate_unique_id_function=lambda route: route.name,
        **options,
    )
    generate = app.openapi
    app.openapi = lambda: _completed(generate())  # type: ignore[method-assign]
    return app


def _completed(document: dict[str, Any]) -> dict[str, Any]:
    """FastAPI keeps the document and hands it over again, so doing this twice must change nothing."""
    document["components"]["securitySchemes"] = {"key": _KEY}
    for fastapis_own_error in ("HTTPValidationError", "ValidationError"):
        document["components"]["schemas"].pop(fastapis_own_error, None)
    for path, operations in document["paths"].items():
        for operation in operations.values():
            _add_guards(path, operation)
    for path, examples in _EXAMPLES.items():
        document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["examples"] = examples
    return document


def _add_guards(path: str, operation: dict[str, Any]) -> None:
    errors = dict(_FROM_ANY_ROUTE)
    if not is_open(path):
        operation["security"] = [{"key": []}, {}]
        errors |= _FROM_CLOSED_ROUTES | (_FROM_LIMITED_ROUTES if is_limited(path) else {})
    responses = {status: {"description": text} for status, text in errors.items()} | operation["responses"]
    for status, response in responses.items():
        if int(status) >= 400:
            response["content"] = _ERROR_BODY
        if status == "429":
            response["headers"] = _RETRY_AFTER
    operation["responses"] = dict(sorted(responses.items()))

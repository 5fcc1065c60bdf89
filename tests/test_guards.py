"""The guards, in front of a few routes made for the purpose."""

import asyncio
import ipaddress
import json
import logging
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager

import httpx2
import pytest
from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families
from running import run

from whyso.problem.errors import InvalidInput, ModelFailed, NotSetUp
from whyso.server import metrics
from whyso.server.errors import refusal_of
from whyso.server.guards import guard
from whyso.server.listening import check_exposure
from whyso.server.logs import JsonLines
from whyso.server.settings import ServerSettings

KEY = "0123456789abcdef-key"
BEARER = {"Authorization": f"Bearer {KEY}"}
PRIVATE = "my-private-words"
PATIENCE = 60


def guarded(failure=None, **settings):
    app = FastAPI()
    app.state.arrived, app.state.finish = asyncio.Event(), asyncio.Event()
    app.include_router(metrics.router)

    @app.get("/healthz")
    @app.get("/v1/things/{name}")
    async def get(limit: int = 0):
        return {}

    @app.post("/v1/echo")
    async def echo(request: Request):
        if failure:
            raise failure
        return len(await request.body())

    @app.get("/v1/plain")
    async def plain():
        return PlainTextResponse("A library's own words", 416, {"Content-Range": "bytes */5"})

    @app.get("/v1/stream")
    async def stream():
        async def events():
            yield "event: step\ndata: {}\n\n"
            app.state.arrived.set()
            if failure:
                raise failure
            await app.state.finish.wait()

        return StreamingResponse(events(), media_type="text/event-stream")

    guard(app, ServerSettings.read(**settings))
    return app


def client_of(failure=None, **settings):
    return TestClient(guarded(failure, **settings), base_url="http://127.0.0.1:8000")


@asynccontextmanager
async def concurrently(app):
    async with (
        asyncio.timeout(PATIENCE),
        httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://127.0.0.1") as client,
    ):
        yield client


def outcome(response):
    if response.status_code < 400:
        return response.status_code
    body = response.json()
    assert (list(body), list(body["error"])) == (["error"], ["code", "message"])
    return response.status_code, body["error"]["code"]


@pytest.fixture
def log(caplog):
    """The lines so far, as the server would write them."""
    caplog.handler.setFormatter(JsonLines())
    caplog.set_level(logging.INFO, "whyso")
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


@pytest.mark.parametrize(
    "host",
    ["localhost", "LocalHost:9", "localhost.:9", "127.0.0.1:8000", "[::1]:8000", "10.1.2.3", "a.test", "x.y.b.test:8"],
)
def test_addresses_and_listed_names_are_served(host):
    assert outcome(client_of(allowed_hosts="A.test, *.b.test").get("/healthz", headers={"Host": host})) == 200


@pytest.mark.parametrize(
    "host",
    [
        *("other.test", "x.a.test", "b.test", "xb.test", "localhost.other.test", "127.0.0.1.other.test"),
        *("localhost@other.test", "other.test/.b.test", "localhost:80:80", "localhost:x", "[::1", "::1", ""),
    ],
)
def test_other_hosts_are_refused_even_with_the_key(host):
    client = client_of(allowed_hosts="a.test,*.b.test", api_key=KEY)
    assert outcome(client.get("/healthz", headers={"Host": host, **BEARER})) == (403, "host_not_allowed")


def test_a_star_allows_every_host_but_no_other_origin():
    client = client_of(allowed_hosts="*")
    assert outcome(client.post("/v1/echo", headers={"Host": "any.test"})) == 200
    assert outcome(client.post("/v1/echo", headers={"Origin": "http://any.test"})) == (403, "origin_not_allowed")


@pytest.mark.parametrize(
    "headers",
    [
        pytest.param({}, id="curl"),
        pytest.param({"Origin": "http://127.0.0.1:8000"}, id="the page"),
        pytest.param({"Host": "a.test", "Origin": "https://a.test"}, id="a proxy that keeps the Host"),
        pytest.param({"Origin": "https://app.test"}, id="a proxy that rewrites it, or another page"),
    ],
)
def test_our_own_and_listed_origins_are_served(headers):
    client = client_of(allowed_hosts="a.test", allowed_origins="https://App.test:443/")
    assert outcome(client.post("/v1/echo", headers=headers)) == 200


@pytest.mark.parametrize("method", ["POST", "GET", "OPTIONS"])
@pytest.mark.parametrize(
    "origin", ["https://other.test", "null", "", "http://127.0.0.1:3000", "http://app.test", "https://app.test.x.test"]
)
def test_other_origins_are_refused(method, origin):
    headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    response = client_of(allowed_origins="https://app.test").request(method, "/v1/echo", headers=headers)
    assert outcome(response) == (403, "origin_not_allowed")
    assert "access-control-allow-origin" not in response.headers


def test_a_listed_origin_passes_its_preflight_and_can_read_errors():
    client, origin = client_of(KeyError(), allowed_origins="https://app.test", api_key=KEY), "https://app.test"
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    responses = [
        client.options("/v1/echo", headers={"Origin": origin, **asking}),
        client.post("/v1/echo", headers={"Origin": origin}),
        client.post("/v1/echo", headers={"Origin": origin, **BEARER}),
    ]
    assert [(r.status_code, r.headers["access-control-allow-origin"]) for r in responses] == [
        (status, origin) for status in (200, 401, 500)
    ]


@pytest.mark.parametrize(
    "sent",
    ["", "Bearer", KEY, f"Basic {KEY}", f"Bearer {KEY}x", f"Bearer {KEY[:-1]}", f"Bearer {KEY.upper()}", "Bearer é"],
)
def test_only_the_key_is_the_key(sent):
    response = client_of(api_key=KEY).post(f"/v1/echo?key={KEY}", headers={"Authorization": sent.encode()})
    assert (outcome(response), response.headers["www-authenticate"]) == ((401, "unauthorized"), "Bearer")


def test_the_key_opens_everything_and_health_needs_none():
    client = client_of(api_key=f" {KEY}\n")
    assert outcome(client.post("/v1/echo", headers={"Authorization": f"bearer  {KEY}"})) == 200
    paths = ["/healthz", "/metrics", "/no/such/route", "/healthz/x", "/docsx"]
    assert [client.get(path).status_code for path in paths] == [200, 401, 401, 401, 401]


@pytest.mark.parametrize("chunked", [False, True])
def test_the_body_limit_is_exact(chunked):
    async def post(size):
        async def chunks():
            for _ in range(size):
                yield b"x"

        async with concurrently(guarded(body_bytes=100)) as client:
            return await client.post("/v1/echo", content=chunks() if chunked else b"x" * size)

    assert asyncio.run(post(100)).json() == 100
    assert outcome(asyncio.run(post(101))) == (413, "limit_exceeded")


def test_a_trickling_body_loses_its_place():
    async def trickle():
        while True:
            yield b" "
            await asyncio.sleep(0.01)

    async def scenario():
        async with concurrently(guarded(concurrent_requests=1, client_seconds=0.2)) as client:
            return await client.post("/v1/echo", content=trickle()), await client.post("/v1/echo")

    assert list(map(outcome, asyncio.run(scenario()))) == [(408, "request_timeout"), 200]


def samples(text):
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


@pytest.mark.parametrize("ending", ["finishes", "is cancelled"])
def test_a_full_server_says_429_until_a_stream_ends(ending):
    async def scenario():
        app = guarded(concurrent_requests=1)
        async with concurrently(app) as client:
            stream = asyncio.create_task(client.get("/v1/stream"))
            await app.state.arrived.wait()
            refused, health, counts = [await client.get(path) for path in ("/v1/things/a", "/healthz", "/metrics")]
            assert (outcome(refused), refused.headers["retry-after"]) == ((429, "too_many_requests"), "1")
            assert outcome(health) == 200
            assert [s.value for s in samples(counts.text) if s.name == "whyso_requests_in_flight"] == [1]
            app.state.finish.set() if ending == "finishes" else stream.cancel()
            await asyncio.wait([stream])
            assert outcome(await client.get("/v1/things/a")) == 200

    asyncio.run(scenario())


def test_libraries_errors_have_the_one_shape():
    client = client_of()
    assert outcome(client.get("/v1/things/a?limit=many")) == (422, "invalid_input")
    assert outcome(client.get("/v2")) == (404, "not_found")
    assert (outcome(wrong := client.put("/v1/echo")), wrong.headers["allow"]) == ((405, "method_not_allowed"), "POST")
    assert (outcome(plain := client.get("/v1/plain"))[0], plain.headers["content-range"]) == (416, "bytes */5")


@pytest.mark.parametrize(
    ("failure", "expected", "logged"),
    [
        (KeyError(PRIVATE), (500, "internal_error"), "KeyError"),
        (ExceptionGroup(PRIVATE, [OSError(PRIVATE)]), (500, "internal_error"), "OSError"),
        (ModelFailed(f"The model m at inner.test answered 400: {PRIVATE}."), (502, "model_failed"), "answered 400"),
        (NotSetUp("There is nothing in /srv/inner."), (503, "not_set_up"), "/srv/inner"),
    ],
)
def test_a_failure_tells_the_client_no_internals_and_the_log_no_question(log, failure, expected, logged):
    client = client_of(failure, concurrent_requests=1)
    response, stream = client.post("/v1/echo"), client.get("/v1/stream")
    assert outcome(response) == expected
    assert stream.text.endswith(f"event: error\ndata: {response.text}\n\n")
    assert not [word for word in (PRIVATE, "inner", ".py", "Error") if word in response.text]
    cause, request = [line for line in log() if line["request"] == response.headers["x-request-id"]]
    assert logged in json.dumps(cause)
    assert (request["route"], request["status"], request["code"]) == ("/v1/echo", *expected)
    assert PRIVATE not in json.dumps(log())


def test_nothing_that_a_client_wrote_is_logged_or_counted(log):
    client = client_of(InvalidInput(PRIVATE), api_key=KEY)
    client.get(f"/v1/things/{PRIVATE}?q={PRIVATE}", headers={**BEARER, "User-Agent": PRIVATE, "X-Request-Id": PRIVATE})
    client.post("/v1/echo", content=PRIVATE, headers=BEARER)
    client.request(PRIVATE, f"/{PRIVATE}", headers=BEARER)
    for header in ("Authorization", "Host", "Origin"):
        client.get("/v1/things/a", headers={header: PRIVATE})
    assert [(line["method"], line["route"], line["status"]) for line in log()] == [
        ("GET", "/v1/things/{name}", 200),
        ("POST", "/v1/echo", 422),
        ("other", "none", 404),
        *(("GET", "none", status) for status in (401, 403, 403)),
    ]
    recorded = (json.dumps(log()) + client.get("/metrics", headers=BEARER).text).lower()
    assert 'whyso_requests_total{method="get",route="/v1/things/{name}",status="200"}' in recorded
    assert PRIVATE not in recorded
    assert KEY not in recorded


def test_a_librarys_message_and_an_exceptions_are_left_out(log):
    logging.getLogger("some.library").warning(f"Could not parse {PRIVATE}", extra={"fields": {"text": PRIVATE}})
    logging.getLogger("whyso.part").warning("It raised %s.", ValueError(PRIVATE))
    library, own = log()
    assert "test_guards.py" in library["source"]
    assert own["event"] == "It raised ValueError."
    assert PRIVATE not in json.dumps(library)


def test_a_fault_in_another_process_is_located(log):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        refusal_of(pool.submit(ipaddress.ip_address, PRIVATE).exception())
    [line] = log()
    assert line["exceptions"][-1]["stack"][-1].endswith(" in ip_address")
    assert PRIVATE not in json.dumps(line)


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.7"])
def test_another_address_needs_a_key_or_the_flag(address):
    with pytest.raises(InvalidInput, match=r"(?s)WHYSO_API_KEY.*--allow-no-key"):
        check_exposure(address, ServerSettings.read(), allow_no_key=False)
    assert "no API key" in check_exposure(address, ServerSettings.read(), allow_no_key=True)
    assert check_exposure(address, ServerSettings.read(api_key=KEY), allow_no_key=False) is None
    assert "guess" in check_exposure(address, ServerSettings.read(api_key="short"), allow_no_key=False)


def test_the_command_does_not_start_beyond_loopback_with_an_empty_key():
    status, _, said = run("serve", "--host", "0.0.0.0", "--port", "0", env={"WHYSO_API_KEY": ""})
    assert (status, "--allow-no-key" in said, "listening" in said) == (2, True, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_KEY", " "),
        ("API_KEY", "two wörds"),
        ("ALLOWED_HOSTS", "https://a.test"),
        ("ALLOWED_HOSTS", "a.test:8000"),
        ("ALLOWED_HOSTS", "*a.test"),
        ("ALLOWED_ORIGINS", "*"),
        ("ALLOWED_ORIGINS", "a.test"),
        ("ALLOWED_ORIGINS", "https://a.test/page"),
        ("MODELS", "small,line\nbreak"),
        ("CONCURRENT_REQUESTS", "0"),
        ("CLIENT_SECONDS", "inf"),
        ("LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"WHYSO_{name}", value)
    with pytest.raises(InvalidInput, match=f"^WHYSO_{name} is not valid") as caught:
        ServerSettings.read()
    assert "wörds" not in str(caught.value)


def test_the_default_model_leads_the_list(monkeypatch):
    monkeypatch.setenv("WHYSO_MODEL", "small")
    assert ServerSettings.read().models == ("small",)
    monkeypatch.setenv("WHYSO_MODELS", "org/large, small,")
    assert ServerSettings.read().models == ("small", "org/large")
    assert ServerSettings.read(model="tiny").models == ("tiny", "org/large", "small")

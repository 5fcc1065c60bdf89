"""The HTTP service."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import httpx2
import pytest
from fastapi.testclient import TestClient
from running import PROBLEM, QUESTION, serving, without_weights

from whyso.graphs import entry
from whyso.problem import limits
from whyso.problem.answer import Answer
from whyso.server.app import create_app


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), raise_server_exceptions=False) as client:
        yield client


@pytest.fixture(scope="module")
def url_without_weights(tmp_path_factory):
    with serving(without_weights(tmp_path_factory.mktemp("empty"))) as url:
        yield url


def refusal(response):
    body = response.json()
    assert list(body) == ["error"]
    assert list(body["error"]) == ["code", "message"]
    return response.status_code, body["error"]["code"]


def test_solve(client):
    response = client.post("/v1/solve", content=PROBLEM.read_bytes())
    answer = Answer.model_validate(response.json())
    assert (response.status_code, answer.answer, answer.value) == (200, "yes", pytest.approx(0.11))


def test_the_problem_in_an_answer_solves_to_the_same_result(client):
    asked = client.post("/v1/ask", json={"question": QUESTION, "method": "builtin", "strict": False}).json()
    solved = client.post("/v1/solve", json=asked["problem"]).json()
    assert asked["value"] == solved["value"] == pytest.approx(0.125)


def test_every_status_is_a_200(client):
    clash = {"graph": ["X -> Y"], "facts": ["P(X=1) = 0.2", "P(X=1) = 0.7"], "query": "P(X=1)"}
    responses = client.post("/v1/solve", json=clash), client.post("/v1/ask", json={"question": "Where is Peru?"})
    assert [(r.status_code, r.json()["status"]) for r in responses] == [(200, "inconsistent"), (200, "unreadable")]


@pytest.mark.parametrize("path", ["/v1/ask", "/v1/solve"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"null",
        b"[]",
        b"{}",
        b"\xff\xfe{}",
        b'{"question": "\\ud800", "query": "\\udfff"}',
        b'{"\\ud800": 1}',
        b'{"question": NaN}',
        b'{"query": 1e999}',
        b'{"question": "a", "question": "b"}',
        b'{"question": ""}',
        b'{"question": 7}',
        b'{"question": "Why?", "method": "guess"}',
        b'{"question": "Why?", "strict": "maybe"}',
        b'{"graph": ["X -> Y", "Y -> X"], "query": "P(Y=1)"}',
        b'{"graph": ["X -> Y"], "facts": ["P(X=1) = 1.3"], "query": "P(Y=1)"}',
        pytest.param(b'{"query": ' + b"[" * 500 + b"]" * 500 + b"}", id="deep"),
        pytest.param(b"[" * 200_000, id="deeper"),
        pytest.param(b"9" * 5000, id="digits"),
    ],
)
def test_a_malformed_request_is_a_422(client, path, body):
    assert refusal(client.post(path, content=body)) == (422, "invalid_input")


def test_past_a_limit_is_a_413(client):
    long_question = {"question": "x" * (limits.QUESTION_CHARACTERS + 1)}
    assert refusal(client.post("/v1/ask", json=long_question)) == (413, "limit_exceeded")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_it_ends(url_without_weights, chunked):
    connection = HTTPConnection(url_without_weights.removeprefix("http://"), timeout=60)
    size = limits.PROBLEM_BYTES + 1
    connection.putrequest("POST", "/v1/solve")
    connection.putheader(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", str(size))))
    connection.endheaders(b"%x\r\n%s\r\n" % (size, b" " * size) if chunked else b"")
    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (413, "limit_exceeded")
    connection.close()


def test_other_errors_have_the_same_shape(client):
    assert refusal(client.get("/v2/ask")) == (404, "not_found")
    assert refusal(client.get("/v1/ask")) == (405, "method_not_allowed")


def test_a_fault_shows_no_internals(client, monkeypatch):
    monkeypatch.setattr(entry, "solve", lambda _: {}["secret"])
    response = client.post("/v1/solve", content=PROBLEM.read_bytes())
    assert refusal(response) == (500, "internal_error")
    assert "secret" not in response.text


def test_without_weights_only_ask_is_unavailable(url_without_weights):
    with httpx2.Client(base_url=url_without_weights, trust_env=False, timeout=60) as client:
        assert client.get("/healthz").json() == {"status": "ok"}
        assert client.post("/v1/solve", content=PROBLEM.read_bytes()).json()["answer"] == "yes"
        assert refusal(client.post("/v1/ask", json={"question": QUESTION})) == (503, "not_set_up")


def test_slow_requests_hold_up_no_others(client, monkeypatch):
    slow_requests = 12
    all_started, finish = threading.Barrier(slow_requests + 1, timeout=60), threading.Event()

    def slow_ask(question, **_):
        all_started.wait()
        assert finish.wait(60)
        return Answer(method="builtin", status="undetermined", explanation=question)

    monkeypatch.setattr(entry, "ask", slow_ask)
    with ThreadPoolExecutor(slow_requests) as pool:
        slow = [pool.submit(client.post, "/v1/ask", json={"question": "Hard?"}) for _ in range(slow_requests)]
        all_started.wait()
        quick = [client.get("/healthz"), client.post("/v1/solve", content=PROBLEM.read_bytes())]
        finish.set()
    assert {response.status_code for response in [*quick, *(request.result() for request in slow)]} == {200}


def test_openapi_describes_both_bodies(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path, field in (("/v1/ask", "question"), ("/v1/solve", "query")):
        assert paths[path]["post"]["requestBody"]["content"]["application/json"]["schema"]["required"] == [field]

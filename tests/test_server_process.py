"""What only a real server shows: slow clients, its log, and signals."""

import json
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPResponse
from urllib.parse import urlsplit

import httpx2
import pytest
import running
from model_server import HANG, PATIENCE, YES, error
from running import PROBLEM, QUESTION, WHYSO, run, started
from stores import replica

pytestmark = pytest.mark.http

KEY = "0123456789abcdef-key"
PRIVATE = "zebrafinch"
WITH_MODEL = ("--method", "io", "--model", "small")
CLIENT_SECONDS = 2
IMPATIENT = {"WHYSO_CLIENT_SECONDS": str(CLIENT_SECONDS)}


@pytest.fixture(scope="module")
def impatient_url():
    with started({**IMPATIENT, "WHYSO_CONCURRENT_REQUESTS": "1"}) as server:
        assert httpx2.get(f"{server.url}/healthz", trust_env=False, timeout=PATIENCE).status_code == 200
        yield server.url
    assert '"level": "error"' not in server.log


def connect(url):
    address = urlsplit(url)
    return socket.create_connection((address.hostname, address.port), timeout=PATIENCE)


def client_of(url, **options):
    return httpx2.Client(base_url=url, trust_env=False, timeout=PATIENCE, **options)


def reply_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.load(response)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_closed_after(connection, sent):
    try:
        connection.sendall(sent)
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize(
    "start",
    [
        pytest.param(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nSlow: ", id="headers"),
        pytest.param(b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n", id="body"),
        pytest.param(b"POST /v1/solve HTTP/1.1\r\nHost: a.test\r\nContent-Length: 99999\r\n\r\n", id="refused body"),
    ],
)
def test_a_client_that_trickles_is_dropped(impatient_url, start):
    with connect(impatient_url) as connection:
        connection.sendall(start)
        until(lambda: is_closed_after(connection, b"x"))
    with client_of(impatient_url) as client:
        assert client.post("/v1/solve", content=PROBLEM.read_bytes()).status_code == 200


def test_a_client_that_says_nothing_is_dropped(impatient_url):
    with connect(impatient_url) as connection, suppress(ConnectionResetError):
        assert connection.recv(1) == b""


def test_a_client_that_reads_nothing_is_dropped(impatient_url):
    with connect(impatient_url) as connection:
        # More than the system's buffers hold.
        connection.sendall(b"GET /docs/static/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n" * 30)
        until(lambda: is_closed_after(connection, b"\r\n"))


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"this is not HTTP\r\n\r\n", 400, "bad_request"),
        (b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400, "bad_request"),
        (b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{", 408, "request_timeout"),
    ],
)
def test_broken_http_gets_the_one_shape(impatient_url, sent, status, code):
    with connect(impatient_url) as connection:
        connection.sendall(sent)
        got, body = reply_on(connection)
    assert (got, body["error"]["code"]) == (status, code)


def test_a_load_balancers_check_needs_no_host(impatient_url):
    with connect(impatient_url) as connection:
        connection.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert reply_on(connection) == (200, {"status": "ok"})


def test_the_log_is_json_lines_without_questions_or_keys(model_server):
    model_server.say(f"{PRIVATE}\n{YES}", lambda request: error(400, f"Cannot take {request.prompt}"))
    question = {"question": f"Does the {PRIVATE} sing?"}
    call = {"name": "solve", "arguments": {"query": f"P({PRIVATE}"}}
    with (
        started({"WHYSO_API_KEY": KEY, "WHYSO_LOG_LEVEL": "DEBUG"}, *WITH_MODEL) as server,
        client_of(server.url, headers={"Authorization": f"Bearer {KEY}", "X-Forwarded-For": PRIVATE}) as client,
    ):
        answer = client.post(f"/v1/ask?q={PRIVATE}", json=question).json()
        failed = client.post("/v1/ask", json=question)
        streamed = client.post("/v1/ask", json={**question, "stream": True})
        background = client.post("/v1/ask", json={**question, "background": True}).headers["location"]
        until(lambda: client.get(background).status_code != 202)
        stored = client.get(background)
        client.post("/v1/solve", json=call["arguments"])
        client.get(f"/v1/runs/{PRIVATE}")
        tool_results = [
            client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
            for method, params in (
                ("tools/call", {"name": "ask", "arguments": question}),
                ("tools/call", call),
                ("tools/call", {"name": PRIVATE}),
                (PRIVATE, {}),
            )
        ]
        counts = client.get("/metrics").text
    for response in (failed, streamed, stored, tool_results[0]):
        assert "The language model answered 400." in response.text
        assert str(model_server.server_port) not in response.text.replace(background.split("/")[-1], "")
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert (lines[0]["event"], lines[-1]["event"]) == ("listening", "stopping")
    assert [line["run"] for line in lines if line["event"] == "answer"] == [answer["id"]]
    assert 'whyso_answers_total{method="io",status="unverified"} 1.0' in counts
    assert not [secret for secret in (PRIVATE, KEY) if secret in server.log + counts]


def test_a_log_that_nobody_reads_stops_nothing():
    command = [*WHYSO, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            with client_of(process.stderr.readline().split()[-1]) as client:
                # Their lines are more than a pipe holds.
                assert {client.get("/nothing").status_code for _ in range(500)} == {404}
            process.terminate()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


def refuses_connections(url):
    try:
        connect(url).close()
    except ConnectionError:
        return True
    return False


def ask_both_ways(pool, client):
    return [pool.submit(client.post, "/v1/ask", json={"question": QUESTION, "stream": s}) for s in (False, True)]


def test_sigterm_finishes_the_requests_in_flight(model_server):
    arrived, finish = threading.Semaphore(0), threading.Event()
    model_server.say(lambda _: arrived.release() or (finish.wait(PATIENCE) and YES))
    with started(IMPATIENT, *WITH_MODEL) as server, client_of(server.url) as client, ThreadPoolExecutor(2) as pool:
        asking = ask_both_ways(pool, client)
        assert all(arrived.acquire(timeout=PATIENCE) for _ in asking)
        server.process.send_signal(signal.SIGTERM)
        until(lambda: refuses_connections(server.url))
        time.sleep(CLIENT_SECONDS + 0.5)  # A slow answer must not be taken for a slow client.
        finish.set()
        assert ['"answer":"yes"' in request.result().text for request in asking] == [True, True]
        assert server.process.wait(PATIENCE) == 0
    assert {json.loads(line)["level"] for line in server.log.splitlines()} == {"info"}


def test_sigterm_does_not_wait_for_ever(model_server):
    model_server.say(HANG)
    with (
        started({"WHYSO_SHUTDOWN_SECONDS": "1"}, *WITH_MODEL) as server,
        client_of(server.url) as client,
        ThreadPoolExecutor(2) as pool,
    ):
        asking = ask_both_ways(pool, client)
        assert all(model_server.hanging.acquire(timeout=PATIENCE) for _ in asking)
        server.process.send_signal(signal.SIGTERM)
        plain, streamed = (request.result() for request in asking)
        assert (plain.status_code, plain.json()["error"]["code"]) == (503, "shutting_down")
        assert streamed.text.endswith(f"event: error\ndata: {plain.text}\n\n")
        assert server.process.wait(PATIENCE) == 0
    with replica() as client:
        runs = client.get("/v1/runs").json()["runs"]
        assert [client.get(f"/v1/runs/{run['id']}").json()["error"]["code"] for run in runs] == ["interrupted"] * 2


def test_a_thread_that_never_ends_does_not_hold_up_the_exit(monkeypatch):
    stuck = "import threading, whyso.cli; threading.Thread(target=threading.Event().wait).start(); whyso.cli.main()"
    monkeypatch.setattr(running, "WHYSO", [sys.executable, "-c", stuck])
    with started({"WHYSO_SHUTDOWN_SECONDS": "0"}) as server:
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(PATIENCE) == 0
    assert "did not stop in time" in server.log


def test_further_models_need_a_default(model_server):
    status, _, said = run("serve", "--port", "0", env={"WHYSO_MODELS": "small"})
    assert (status, "WHYSO_MODEL or --model" in said) == (2, True)

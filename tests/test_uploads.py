"""The form, limits and turns of an upload, with a stand-in for the estimate. They need no extra."""

import asyncio
import json
from threading import Event, Semaphore

import httpx2
import pytest
from fastapi.testclient import TestClient
from model_server import PATIENCE

from whyso import Answer, Step
from whyso.graphs.progress import announce
from whyso.server.app import create_app
from whyso.server.settings import ServerSettings

TABLE = b"t,y\n0,secret-cell\n"
FILE = {"file": ("C:\\Users\\ann\\my table.csv", TABLE)}
FIELDS = {"treatment": "t", "outcome": "y"}


@pytest.fixture
def app(tmp_path, monkeypatch):
    """Its estimate is the file and the request that reached it."""

    def echo(table, request):
        return Answer(method="estimate", status="estimated", explanation=table, text=request.model_dump_json())

    monkeypatch.setattr("whyso.graphs.estimate_entry.has_extra", lambda: True)
    monkeypatch.setattr("whyso.server.tables.working.table_sent", lambda content, name: f"{name} {len(content)}")
    monkeypatch.setattr("whyso.server.tables.working.estimate_from", echo)
    limits = {"body_bytes": 1000, "upload_bytes": 3_000_000, "concurrent_uploads": 2, "table_threads": 1}
    return create_app(settings=ServerSettings.read(home=tmp_path, **limits))


@pytest.fixture
def client(app):
    with TestClient(app) as client:
        yield client


def test_lists_may_be_repeated_separated_or_json_and_no_row_is_stored(client, tmp_path):
    forms = [
        {"adjust": ["a", "b", "é"], "outcome_range": ["0", "9"], "instrument": "", "background": "false"},
        {"adjust": ["a, b", "é"], "outcome_range": "0,9", "randomized": "false"},
        {"json": json.dumps({"adjust": ["a", "b", "é"], "outcome_range": [0, 9], "method": None})},
    ]
    answers = [client.post("/v1/estimate", files=FILE, data=FIELDS | form).json() for form in forms]
    assert len({answer["text"] for answer in answers}) == 1
    assert json.loads(answers[0]["text"]).items() >= {"adjust": ["a", "b", "é"], "outcome_range": [0, 9]}.items()
    assert answers[0]["explanation"] == f"my table.csv {len(TABLE)}"

    run = client.get("/v1/runs").json()["runs"][0]
    assert (run["kind"], run["title"], client.get(f"/v1/runs/{run['id']}").json()) == ("estimate", "t -> y", answers[2])
    assert client.get(f"/v1/runs/{run['id']}/request").json()["body"]["file"] == "my table.csv"
    assert not [file for file in tmp_path.rglob("*.*") if b"secret-cell" in file.read_bytes()]
    assert 'route="/v1/estimate",status="200"' in client.get("/metrics").text


def test_a_bad_form_is_told_what_is_wrong(client, monkeypatch):
    whole = client.build_request("POST", "/v1/estimate", files=FILE, data=FIELDS)
    multipart = {"Content-Type": whole.headers["Content-Type"]}
    for words, sent in {
        "must be multipart": {"json": FIELDS},
        "Missing boundary": {"content": b"x", "headers": {"Content-Type": "multipart/form-data"}},
        "Invalid multipart": {"content": b"x", "headers": multipart},
        "closing boundary": {"content": whole.read()[:-10], "headers": multipart},
        "Mind the @": {"files": {"file": (None, "/etc/table.csv")}, "data": FIELDS},
        "Too many files": {"files": FILE | {"graph": ("graph.txt", b"t -> y")}},
        "Name the treatment": {"files": FILE},
        "adjsut": {"files": FILE, "data": FIELDS | {"adjsut": "a"}},
        "'outcome' was sent twice": {"files": FILE, "data": FIELDS | {"outcome": ["y", "z"]}},
        "'treatment' was sent twice": {"files": FILE, "data": FIELDS | {"json": '{"treatment": "z"}'}},
        "must be an object": {"files": FILE, "data": {"json": "[]"}},
        "is not stored": {"files": FILE, "data": FIELDS | {"background": "true"}},
        "not both": {"files": FILE, "data": FIELDS | {"question": "Does it?"}},
        "goes with a `question`": {"files": FILE, "data": FIELDS | {"strict": "true"}},
        "cannot use a table": {"files": FILE, "data": {"question": "Does it?", "method": "cot"}},
        "does not offer": {"files": FILE, "data": {"question": "Does it?", "model": "other"}},
    }.items():
        response = client.post("/v1/estimate", **sent)
        assert (response.status_code, words in response.json()["error"]["message"]) == (422, True), response.text
    for origin in ("https://other.test", "null"):
        assert client.post("/v1/estimate", files=FILE, data=FIELDS, headers={"Origin": origin}).status_code == 403

    monkeypatch.setattr("whyso.graphs.estimate_entry.has_extra", lambda: False)
    response = client.post("/v1/estimate", files=FILE, data=FIELDS)
    assert response.status_code == 503 and "`estimate` extra" in response.text
    assert client.get("/v1/runs").json()["runs"] == []


def in_process(app):
    return httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost")


def test_only_an_upload_may_be_large_and_it_is_not_read_past_its_limit(app):
    async def check():
        for path, headers, pieces in [
            ("/v1/estimate", {}, 4),
            ("/v1/columns", {"Content-Length": "3000001"}, 0),
            ("/v1/solve", {}, 1),
            ("/mcp", {}, 1),
        ]:
            taken = []

            async def endless(taken=taken):
                while True:
                    taken.append(1)
                    yield bytes(1_000_000)

            assert (await client.post(path, content=endless(), headers=headers)).status_code == 413
            assert len(taken) == pieces
        response = await client.post("/v1/estimate", files={"file": ("a.csv", bytes(2_900_000))}, data=FIELDS)
        assert response.json()["explanation"] == "a.csv 2900000"

    client = in_process(app)
    asyncio.run(check())


def test_tables_take_turns_and_a_cancelled_one_keeps_its_turn_until_it_stops(app, monkeypatch):
    started, go_on, events = Semaphore(0), Event(), []

    def slow(table, request):
        events.append(f"start {request.seed}")
        started.release()
        try:
            go_on.wait(PATIENCE)
            announce(Step(step="rows", summary="Some."))
            events.append(f"finish {request.seed}")
        finally:
            events.append(f"end {request.seed}")
        return Answer(method="estimate", status="estimated", explanation="Done.")

    def post(**fields):
        return asyncio.create_task(client.post("/v1/estimate", files=FILE, data=FIELDS | fields))

    async def check():
        first = post(seed="1")
        assert await asyncio.to_thread(started.acquire, timeout=PATIENCE)
        second = post(seed="2", stream="true")
        while len(runs := (await client.get("/v1/runs")).json()["runs"]) < 2:
            assert not second.done()
        full = await post()
        assert (full.status_code, full.headers["Retry-After"]) == (429, "5")
        await client.post(f"/v1/runs/{runs[1]['id']}/cancel")
        assert (await first).status_code == 409
        assert (await client.get("/v1/runs")).is_success and events == ["start 1"]
        go_on.set()
        lines = (await second).text.splitlines()
        assert [line for line in lines if line.startswith("event")] == ["event: run", "event: step", "event: answer"]
        assert events == ["start 1", "end 1", "start 2", "finish 2", "end 2"]

    monkeypatch.setattr("whyso.server.tables.working.estimate_from", slow)
    client = in_process(app)
    asyncio.run(check())

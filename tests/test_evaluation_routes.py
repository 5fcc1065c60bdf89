"""Evaluations over HTTP. The tests that run one start a process, and so belong to `make test-runs`."""

import json
import os
from itertools import count

import httpx2 as httpx
import pytest
from fastapi.testclient import TestClient
from model_server import HANG, PATIENCE, YES, error
from polling import eventually
from running import started

from whyso.server.app import create_app
from whyso.server.evaluations import shelf
from whyso.server.settings import ServerSettings

ROUTE = "/v1/evaluations"
QUESTIONS = [{"question": f"Does lever {number} move it?", "answer": "yes", "rung": number % 2} for number in range(4)]


@pytest.fixture
def idle(tmp_path):
    """A server that queues evaluations and runs none."""
    with TestClient(create_app(settings=ServerSettings.read(home=tmp_path, model="m", background_runs=0))) as client:
        yield client


def start(client, **fields):
    response = client.post(ROUTE, json={"questions": QUESTIONS, "methods": ["io"], **fields})
    assert response.status_code == 202, response.text
    return response.headers["location"]


def ended(client, url):
    return eventually(lambda: (now := client.get(url).json())["state"] not in ("queued", "running") and now)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"out": "elsewhere"}, "out: Extra inputs"),
        ({"path": "questions.csv"}, "path: Extra inputs"),
        ({"ray": "auto"}, "ray: Extra inputs"),
        ({"questions": "questions.csv"}, "questions: Input should be a valid list"),
        ({"questions": [QUESTIONS[0], {"question": "Why?", "answer": "maybe"}]}, "questions.1.answer"),
        ({"models": ["other"]}, "does not offer that model"),
        ({"concurrency": 17}, "concurrency"),
        ({"max_cost": 1}, "needs each model's price"),
    ],
)
def test_a_request_names_no_file_address_or_unlisted_model(idle, tmp_path, fields, words):
    response = idle.post(ROUTE, json={"questions": QUESTIONS, **fields})
    assert (response.status_code, words in response.json()["error"]["message"]) == (422, True), response.text
    assert not (tmp_path / "evaluations").exists()


@pytest.mark.parametrize("id", ["%2E%2E", "..%2F..", "0" * 32, "*"])
def test_an_id_is_no_path(idle, id):
    start(idle)
    for method, ending in [("get", ""), ("get", "/results"), ("get", "/report"), ("post", "/cancel"), ("delete", "")]:
        assert idle.request(method, f"{ROUTE}/{id}{ending}").status_code == 404
    assert len(idle.get(ROUTE).json()["evaluations"]) == 1


def test_the_queue(idle, tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_WAITING", 2)
    first, second = start(idle, methods=["builtin", "io"]), start(idle)
    assert idle.post(ROUTE, json={"questions": QUESTIONS}).status_code == 429
    listed = idle.get(ROUTE).json()["evaluations"]
    assert [(each["state"], each["total"]) for each in listed] == [("queued", 4), ("queued", 8)]
    assert (idle.get(f"{first}/results").text, idle.get(f"{first}/summary").status_code) == ("", 409)
    assert idle.post(f"{first}/resume").status_code == 409
    assert idle.post(f"{first}/cancel").json()["state"] == "cancelled"
    assert idle.post(f"{first}/resume?max_calls=7").json()["settings"]["max_calls"] == 7
    assert [idle.delete(url).status_code for url in (first, second, second)] == [204, 204, 404]
    assert not list((tmp_path / "evaluations").iterdir())


def test_only_those_that_ended_long_ago_expire(idle, tmp_path):
    old, waiting, recent = start(idle), start(idle), start(idle)
    for url in (old, recent):
        idle.post(f"{url}/cancel")
    for url in (old, waiting):
        os.utime(tmp_path / url.removeprefix("/v1/") / "progress.json", (0, 0))
    shelf.Shelf(ServerSettings.read(home=tmp_path, keep_days=1)).sweep()
    assert [idle.get(url).status_code for url in (old, waiting, recent)] == [404, 200, 200]


@pytest.mark.durability
def test_an_evaluation_outlasts_a_killed_server_a_failure_and_its_budget(model_server, tmp_path):
    calls = count()
    script = {0: error(400, "the provider's own words"), 2: HANG}
    model_server.say(lambda _: script.get(next(calls), YES))
    with started({"WHYSO_MODEL": "m"}) as server, httpx.Client(base_url=server.url) as client:
        url = start(client, max_calls=3)
        assert model_server.hanging.acquire(timeout=PATIENCE)
        so_far = client.get(f"{url}/results").text
        assert client.get(url).json()["state"] == "running"
        server.process.kill()
        assert model_server.abandoned.acquire(timeout=PATIENCE)
    assert [json.loads(line)["outcome"] for line in so_far.splitlines()] == ["failed", "right"]
    with started({"WHYSO_MODEL": "m"}) as server, httpx.Client(base_url=server.url) as client:
        assert ended(client, url).items() >= {"state": "stopped", "answered": 3, "total": 4}.items()
        client.post(f"{url}/resume?max_calls=4")
        assert ended(client, url)["state"] == "done"
        summary, report = client.get(f"{url}/summary"), client.get(f"{url}/report")
    assert (summary.json()["metrics"]["accuracy"], list(summary.json()["groups"])) == (100, ["rung"])
    assert len(model_server.requests) == 6
    assert "100.0" in report.text
    assert report.headers["content-security-policy"].startswith("sandbox")
    for internal in (str(tmp_path), f":{model_server.server_port}", "own words"):
        assert internal not in so_far + summary.text + report.text


@pytest.mark.durability
def test_cancelling_stops_the_calls_and_a_wrong_key_fails_the_evaluation(model_server, tmp_path):
    model_server.say(HANG, error(401, "the provider's own words"))
    with TestClient(create_app(model="m")) as client:
        url = start(client)
        assert model_server.hanging.acquire(timeout=PATIENCE)
        client.post(f"{url}/cancel")
        assert model_server.abandoned.acquire(timeout=PATIENCE)
        client.post(f"{url}/resume")
        assert ended(client, url)["error"] == {"code": "model_failed", "message": "The language model answered 401."}
    assert "own words" in (tmp_path / "home" / url.removeprefix("/v1/") / "errors.log").read_text()

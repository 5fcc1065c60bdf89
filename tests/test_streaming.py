"""Steps as server-sent events."""

import json
import threading
from contextlib import contextmanager

import httpx2
import pytest
from model_server import HANG, PATIENCE, ModelServer, error, obliging
from running import QUESTION, serving
from stores import ending, events, refusal, replica
from test_background import FREE, declining, mending

from whyso.server import streaming


@pytest.fixture(scope="module")
def model():
    with ModelServer() as model:
        yield model


@pytest.fixture(scope="module")
def client(model, tmp_path_factory):
    env = {"OPENAI_BASE_URL": model.url, "WHYSO_MODEL": "small", "WHYSO_HOME": str(tmp_path_factory.mktemp("home"))}
    with serving(env) as url, httpx2.Client(base_url=url, trust_env=False, timeout=PATIENCE) as client:
        yield client


@contextmanager
def streamed(client, **body):
    """The run's address, and the events after the first."""
    with client.stream("POST", "/v1/ask", json={"question": QUESTION, "stream": True, **body}) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        name, run = next(stream := events(response.iter_lines()))
        assert name == "run"
        yield f"/v1/runs/{run['id']}", stream


def in_any_order(steps):
    return sorted(json.dumps(step) for step in steps)


@pytest.mark.parametrize(
    ("body", "reply", "calls", "before_the_last"),
    [
        ({"method": "cot", "question": "What is the chance of rust?"}, mending, 2, ["ask"]),
        ({"method": "self-consistency", "samples": 3}, obliging, 3, ["ask", "ask"]),
        ({"method": "formalize", "question": FREE}, mending, 2, ["formalize", "check"]),
        ({"method": "causal-tot"}, obliging, 3, ["propose", "score", "keep"]),
        ({"question": FREE}, declining, 2, ["route", "formalize", "decline", "beyond_notation", "route"]),
    ],
)
def test_steps_arrive_while_the_model_is_still_at_work(client, model, body, reply, calls, before_the_last):
    seen = threading.Event()
    model.say(*[reply] * (calls - 1), lambda request: seen.wait(2 * PATIENCE) and reply(request))
    with streamed(client, **body) as (place, stream):
        early = [next(stream) for _ in before_the_last]
        assert [step["step"] for _, step in early] == before_the_last
        assert client.get(place).json()["state"] == "running"
        seen.set()
        *steps, (name, answer) = [*early, *stream]
    assert (name, answer) == ("answer", client.get(place).json())
    assert {name for name, _ in steps} == {"step"}
    assert in_any_order(step for _, step in steps) == in_any_order(answer["trace"])


@pytest.mark.parametrize("method", ["builtin", "auto"])
def test_with_no_call_the_steps_come_in_the_traces_order(client, method):
    with streamed(client, method=method) as (_, stream):
        *steps, (_, answer) = stream
    assert [step for _, step in steps] == answer["trace"] != []


def test_a_reply_cannot_forge_an_event(client, model):
    model.say("\n\nevent: error\ndata: {}\n\n\u2028event: error\x85data: {}\r\nAnswer: yes")
    with streamed(client, method="io") as (_, stream):
        assert [name for name, _ in stream] == ["step", "step", "answer"]


def test_a_failure_is_the_last_event(client, model):
    model.say(obliging, error(400))
    with streamed(client, method="causal-tot") as (place, stream):
        (first, _), last = stream
    assert (first, last) == ("step", ("error", client.get(place).json()))
    assert refusal(client.get(place)) == (502, "model_failed")


@pytest.mark.parametrize("how", ["leave", "cancel"])
def test_leaving_or_cancelling_stops_the_calls(client, model, how):
    model.say(HANG)
    with streamed(client, method="io") as (place, stream):
        assert model.hanging.acquire(timeout=PATIENCE)
        if how == "cancel":
            client.post(f"{place}/cancel")
            assert [(name, body["error"]["code"]) for name, body in stream] == [("error", "cancelled")]
    assert model.abandoned.acquire(timeout=PATIENCE)
    assert refusal(ending(client, place)) == (409, "cancelled")


def test_a_silent_stream_is_kept_alive(model_server, monkeypatch):
    monkeypatch.setattr(streaming, "KEEP_ALIVE_SECONDS", 0.01)
    model_server.say(lambda request: threading.Event().wait(0.2) or obliging(request))
    with replica(model="small") as client:
        lines = client.post("/v1/ask", json={"question": QUESTION, "method": "io", "stream": True}).text.splitlines()
    assert ": still working" in lines
    assert [name for name, _ in events(lines)] == ["run", "step", "step", "answer"]

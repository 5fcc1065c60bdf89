"""`explain` and `rewrite` through each way in."""

import asyncio
import json

import pytest
from fastapi.testclient import TestClient
from langchain_core.language_models import FakeListLLM
from model_server import DROP, Response, completion, continuation, error
from polling import eventually
from scripted import Scripted
from typer.testing import CliRunner

import whyso
from whyso.cli.commands import app
from whyso.graphs.stories import graph
from whyso.server.app import create_app

PIE = {"premise": "Mara left a pie on the sill.", "ending": "She served ice cream instead."}
TRAIN = {
    "premise": "Omar had a train to catch.",
    "initial": "He set two alarms.",
    "ending": "He came early. He had a coffee.",
    "counterfactual": "He forgot to set an alarm.",
}
CROW, LATE = "A crow ate it.", "He came late. He had a coffee."


@pytest.fixture
def model(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_MODEL", "small")
    return model_server


def command(task, story, *options):
    return CliRunner().invoke(app, [task, *(f"--{name}={text}" for name, text in story.items()), *options])


def test_a_chat_model_explains(model):
    model.say(f"```python\n# {CROW}\n```")
    answer = whyso.explain(**PIE)
    assert (answer.method, answer.status, answer.text, answer.usage.model_calls) == ("explain", "unverified", CROW, 1)
    [request] = model.requests
    assert (request.body["temperature"], request.body["max_tokens"]) == (0, 256)
    assert request.body["stop"] and not [stop for stop in request.body["stop"] if stop in request.prompt]
    assert request.body["messages"][-1]["content"] in answer.trace[0].prompt


def test_a_completion_model_continues_the_prompt(model, monkeypatch):
    monkeypatch.setenv("WHYSO_COMPLETION", "1")
    model.say(continuation(" He came late.\n    # He had a coffee.\n    "))
    answer = whyso.rewrite(**TRAIN, shots=1)
    [request] = model.requests
    assert (answer.text, answer.usage.input_tokens, request.path[-15:]) == (LATE, 100, "/v1/completions")
    assert request.body.pop("prompt").count("def main():") == 2
    assert request.body == {"model": "small", "temperature": 0, "max_tokens": 256, "stop": ["# end\n", "\ndef "]}
    model.say(CROW)
    assert whyso.explain(**PIE, completion=False).text == CROW


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (error(404), "no /completions"),
        (DROP, "could not be reached"),
        (Response(200, b"<html>"), "no reply"),
        (Response(200, {"choices": []}), "no reply"),
        (Response(200, {"error": {"message": "Too hot"}}), "Too hot"),
        (completion("A chat reply."), "no reply"),
    ],
)
def test_a_completion_model_that_fails_says_how(model, response, said):
    model.say(response)
    with pytest.raises(whyso.ModelFailed, match=said):
        whyso.explain(**PIE, completion=True)


def test_the_users_settings_win_and_a_refused_stop_is_dropped(model, monkeypatch):
    monkeypatch.setenv("WHYSO_TEMPERATURE", "0.7")
    monkeypatch.setenv("WHYSO_REPLY_TOKENS", "8192")
    model.say(error(400, "Unsupported parameter: 'stop'"), CROW)
    assert whyso.explain(**PIE).text == CROW
    sent = model.requests[-1].body
    assert (sent["temperature"], sent["max_tokens"], "stop" in sent) == (0.7, 8192, False)


def test_the_cache_tells_a_document_from_a_chat(model, monkeypatch):
    monkeypatch.setenv("WHYSO_CACHE", "1")
    model.say(CROW, continuation(" It fell."))
    texts = [whyso.explain(**PIE, completion=plain).text for plain in (False, True, False, True)]
    assert (texts, len(model.requests)) == ([CROW, "It fell."] * 2, 2)


def test_a_callers_own_models_work():
    assert asyncio.run(whyso.aexplain(**PIE, model=Scripted([CROW]))).text == CROW
    answer = whyso.explain(**PIE, model=FakeListLLM(responses=[f" {CROW}\ndef more():"]))
    assert answer.text == CROW and answer.trace[0].prompt.startswith("# task")


def test_a_graph_runs_with_no_context(model):
    model.say(LATE)
    assert asyncio.run(graph.rewrite.ainvoke(TRAIN))["answer"].text == LATE


def test_a_copy_is_pointed_out(model):
    model.say(TRAIN["ending"], LATE)
    assert ["unchanged" in whyso.rewrite(**TRAIN).explanation for _ in range(2)] == [True, False]


def test_thinking_past_the_limit_is_unreadable_and_names_the_setting(model):
    model.say(completion("<think>Perhaps a bird", "length"))
    answer = whyso.explain(**PIE)
    assert (answer.status, answer.text) == ("unreadable", None) and "WHYSO_REPLY_TOKENS" in answer.explanation


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"initial": " \n\x00"}, "The initial event is empty"),
        ({"ending": "a" * 2001}, "the limit is 2,000"),
        ({"premise": None}, "premise: Input should be a valid string"),
        ({"premise": "\udc80"}, "not text"),
        ({"prompt": "rust"}, "'java'"),
        ({"shots": 2}, "shots"),
    ],
)
def test_bad_input_is_refused_before_any_call(model, change, said):
    with pytest.raises(whyso.InvalidInput, match=said):
        whyso.rewrite(**TRAIN | change)
    assert not model.requests


def test_with_no_model_it_says_so():
    with pytest.raises(whyso.NotSetUp, match="WHYSO_MODEL"):
        whyso.explain(**PIE)


def test_the_command_shows_the_word_diff(model):
    model.say("He came [bold]late. He had a coffee.", "Sure!")
    shown = command("rewrite", TRAIN, "--prompt", "java")
    assert shown.exit_code == 0 and "public class" in model.requests[0].prompt
    assert "He came [-early.-] {+[bold]late.+} He had a coffee." in shown.stdout and "Unverified" in shown.stdout
    empty = command("explain", PIE, "--json")
    assert (empty.exit_code, json.loads(empty.stdout)["status"]) == (1, "unreadable")


def test_http_answers_stores_streams_and_queues(model):
    model.say(LATE)
    with TestClient(create_app()) as client:
        answer = client.post("/v1/rewrite", json=TRAIN).json()
        assert [(run["change"], run["text"]) for run in answer["trace"][-1]["changes"]] == [
            ("kept", "He came"),
            ("removed", "early."),
            ("added", "late."),
            ("kept", "He had a coffee."),
        ]
        assert client.get(f"/v1/runs/{answer['id']}").json() == answer
        assert client.get(f"/v1/runs/{answer['id']}/request").json() == {"kind": "rewrite", "body": TRAIN}

        model.say(CROW)
        events = client.post("/v1/explain", json=PIE | {"stream": True}).text
        assert [line for line in events.splitlines() if "event:" in line] == [
            "event: run",
            "event: step",
            "event: answer",
        ]
        run = client.post("/v1/explain", json=PIE | {"background": True}).json()
        assert (run["kind"], run["title"]) == ("explain", PIE["premise"])
        eventually(lambda: client.get(f"/v1/runs/{run['id']}").status_code != 202)
        assert client.get(f"/v1/runs/{run['id']}").json()["text"] == CROW

        model.say(error(400))
        bodies = [PIE, TRAIN, [], PIE | {"model": "other"}, PIE | {"ending": "a" * 2001}]
        assert [client.post("/v1/explain", json=body).status_code for body in bodies] == [502, 422, 422, 422, 413]

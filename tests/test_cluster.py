"""The exchange between a run and its workers, with Ray's place taken by plain objects. test_ray.py has Ray itself."""

import asyncio
import json
import pickle
import socket
import sys
from types import SimpleNamespace

import pytest
from model_server import YES, error
from scripted import ScriptedSandbox
from test_causal_pot import OUTPUT, PROGRAM, QUESTION, block

import whyso
from whyso.evaluation import cluster
from whyso.evaluation.preparing import prepare
from whyso.evaluation.questions import read_questions
from whyso.evaluation.runner import run
from whyso.evaluation.settings import Settings
from whyso.evaluation.spending import Budget


class Died(Exception):
    pass


class Actor:
    """Whatever goes in or out is pickled. `dies` says which messages find it dead."""

    def __init__(self, kind, dies):
        self._instance, self._dies = kind(), dies

    def __getattr__(self, name):
        async def call(*arguments):
            if self._dies(name):
                raise Died("The node is gone.")
            return copied(await getattr(self._instance, name)(*copied(arguments)))

        return SimpleNamespace(remote=lambda *arguments: asyncio.ensure_future(call(*arguments)))


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture
def spread(model_server, tmp_path, monkeypatch):
    def evaluate(method, dies=lambda _: False, address="auto", **budget):
        ray = SimpleNamespace(
            init=lambda *_, **__: None,
            shutdown=lambda: None,
            kill=lambda _: None,
            cluster_resources=lambda: {"CPU": 1},
            exceptions=SimpleNamespace(RayError=Died),
            remote=lambda **_: lambda kind: SimpleNamespace(remote=lambda: Actor(kind, dies)),
        )
        monkeypatch.setitem(sys.modules, "ray", ray)
        (tmp_path / "q.jsonl").write_text((json.dumps({"question": QUESTION, "answer": "yes"}) + "\n") * 2)
        prepared = prepare(read_questions(tmp_path / "q.jsonl"), Settings(method, model="m"))
        return run(prepared, tmp_path / "out", Budget(**budget), ray=address)

    return evaluate


def test_a_program_runs_in_the_workers_sandbox_and_an_outage_is_a_failure(spread, model_server, install):
    model_server.say(lambda request: block(PROGRAM) if "Python program" in request.prompt else YES)
    install(ScriptedSandbox([OUTPUT, whyso.SandboxFailed("Gone.")]))
    summary = spread("causal-pot")
    assert (summary.counts.right, summary.counts.failed, summary.usage.model_calls) == (1, 1, 3)


def test_the_budget_and_a_wrong_key_reach_through_a_worker(spread, model_server):
    assert (spread("self-consistency", calls=7).unanswered, len(model_server.requests)) == (1, 7)
    model_server.say(error(401))
    with pytest.raises(whyso.ModelFailed, match="The run was stopped"):
        spread("self-consistency")


def test_a_question_that_keeps_losing_its_worker_fails_and_pays_once(spread, model_server):
    summary = spread("io", dies=lambda message: message == "next_event")
    assert (summary.counts.failed, summary.usage.model_calls, len(model_server.requests)) == (2, 2, 2)


def test_workers_that_cannot_start_stop_the_run(spread):
    with pytest.raises(whyso.NotSetUp, match="cannot start: The node is gone"):
        spread("io", dies=lambda message: message == "prepare")


def test_an_address_where_nothing_listens_is_refused_at_once(spread):
    with socket.socket() as deaf, pytest.raises(whyso.NotSetUp, match="Cannot join the Ray cluster"):
        deaf.bind(("127.0.0.1", 0))
        spread("io", address=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_without_ray_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(whyso.NotSetUp, match=r"\.\[ray\]"), cluster.connected("auto", [], None):
        pass

"""Background runs, with replicas in this process. test_durability.py has those that need a real crash."""

import json
import os
import pickle
import threading
from collections import Counter
from itertools import count

import pytest
from model_server import HANG, PATIENCE, YES, obliging
from polling import eventually
from running import QUESTION
from stores import ending, kept_to_resume, refusal, replica, sql, submit

from whyso.graphs.causal_tot import graph as causal_tot
from whyso.server.store.leases import MOST_STARTS

FREE = "salt affects rust: 30% of salted cars rust vs 10% of the others, so is salt making it worse??"
FACTS = ["P(rust=1 | salt=1) = 30%", "P(rust=1 | salt=0) = 10%"]
DRAFT = json.dumps({"graph": ["salt -> rust"], "facts": FACTS, "query": "ATE(salt -> rust) > 0"})


def mending(request):
    """A first reply that cannot be used, and then a good one."""
    messages = request.body["messages"]
    if messages[0]["role"] == "system":
        return DRAFT if len(messages) > 2 else "Hmm."
    return "Answer: 3/8" if len(messages) > 1 else "Hmm."


def declining(request):
    beyond = '{"decline": "beyond_notation", "why": "It asks about a feedback loop."}'
    return beyond if request.body["messages"][0]["role"] == "system" else obliging(request)


class Stalling:
    """Gives so many replies, and then hangs until told to go on. `paid` counts the replies to each prompt."""

    def __init__(self, reply, replies):
        self.paid, self._reply, self._turns, self._replies = Counter(), reply, count(), replies

    def __call__(self, request):
        if next(self._turns) >= self._replies:
            return HANG
        self.paid.update([request.prompt])
        return self._reply(request)

    def go_on(self):
        self._replies = float("inf")


def cut_short(store, model_server, reply, replies, **body):
    """Start a run, and stop its server after so many replies."""
    model_server.say(model := Stalling(reply, replies))
    with replica(model="small") as client:
        place = submit(client, **body)
        assert model_server.hanging.acquire(timeout=PATIENCE)
        eventually(lambda: (kept := kept_to_resume(store))[0] and kept[1] == replies)
    model.go_on()
    return place, model


def gist(answer):
    return answer | {"id": None, "usage": answer["usage"] | {"seconds": None}}


@pytest.mark.parametrize(
    ("body", "reply", "replies"),
    [
        ({"method": "cot", "question": "What is the chance of rust?"}, mending, 1),
        ({"method": "self-consistency", "question": "What is the chance of rust?"}, mending, 7),
        ({"method": "formalize", "question": FREE, "samples": 3}, mending, 4),
        ({"method": "causal-tot"}, obliging, 0),
        ({"method": "causal-tot"}, obliging, 9),
        ({"method": "auto", "question": FREE}, declining, 4),
    ],
    ids=lambda value: value["method"] if isinstance(value, dict) else getattr(value, "__name__", value),
)
def test_a_resumed_run_pays_for_nothing_twice_and_gives_the_same_answer(
    store, model_server, caplog, body, reply, replies
):
    place, model = cut_short(store, model_server, reply, replies, **body)
    with replica(model="small") as client:
        resumed, paid = ending(client, place).json(), model.paid.copy()
        model.paid.clear()
        unbroken = client.post("/v1/ask", json={"question": QUESTION, **body}).json()
    assert resumed["status"] in ("solved", "unverified")
    assert (gist(resumed), paid) == (gist(unbroken), model.paid)
    assert resumed["usage"]["model_calls"] == paid.total() > replies
    assert (place, kept_to_resume(store)) == (f"/v1/runs/{resumed['id']}", (0, 0))
    assert "cannot be read" not in caplog.text


@pytest.mark.parametrize(("body", "reply"), [({"method": "causal-tot"}, obliging), ({"question": FREE}, declining)])
def test_finished_steps_are_not_run_again(store, model_server, monkeypatch, body, reply):
    place, _ = cut_short(store, model_server, reply, 6, **body)
    stages, proposing = [], causal_tot.proposing
    monkeypatch.setattr(causal_tot, "proposing", lambda *given: stages.append(len(given[1])) or proposing(*given))
    with replica(model="small") as client:
        assert ending(client, place).json()["answer"] == "yes"
    assert stages[0] >= 2


class _MakesAFolder:
    def __init__(self, path):
        self._path = str(path)

    def __reduce__(self):
        return os.mkdir, (self._path,)


@pytest.mark.parametrize("fault", ["another version", "damaged", "code"])
def test_without_a_usable_checkpoint_the_calls_are_still_not_repeated(store, model_server, tmp_path, fault):
    place, model = cut_short(store, model_server, obliging, 5, method="causal-tot")
    column, value = {
        "another version": ("written_by", "whyso 0.0.1"),
        "damaged": ("content", b"\x80\x04\x95"),
        "code": ("content", pickle.dumps(_MakesAFolder(tmp_path / "made"))),
    }[fault]
    sql(store, f"UPDATE whyso_checkpoints SET {column} = :value", value=value)
    with replica(model="small") as client:
        answer = ending(client, place).json()
    assert (answer["answer"], answer["usage"]["model_calls"], model.paid.total()) == ("yes", 10, 10)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("budget", "amount", "calls"), [("CALLS", "7", 7), ("TOKENS", "600", 6), ("SECONDS", "900", 5)]
)
def test_budgets_count_both_lives(store, model_server, monkeypatch, budget, amount, calls):
    monkeypatch.setenv(f"WHYSO_QUESTION_{budget}", amount)
    place, model = cut_short(store, model_server, obliging, 5, method="causal-tot")
    earlier = 1000 if budget == "SECONDS" else 100
    for name, call in sql(store, "SELECT id, call_json FROM whyso_calls"):
        slower = json.dumps(json.loads(call) | {"seconds": earlier})
        sql(store, "UPDATE whyso_calls SET call_json = :call WHERE id = :id", call=slower, id=name)
    with replica(model="small") as client:
        answer = ending(client, place).json()
    assert f"WHYSO_QUESTION_{budget}" in answer["explanation"]
    assert (answer["usage"]["model_calls"], answer["usage"]["input_tokens"]) == (model.paid.total(), 100 * calls)
    assert answer["usage"]["seconds"] > earlier


def test_a_model_that_is_no_longer_listed_is_not_called(store, model_server):
    place, model = cut_short(store, model_server, obliging, 0, method="io")
    with replica() as client:
        assert refusal(ending(client, place)) == (503, "not_set_up")
    assert not model.paid


def test_replicas_share_the_queue_and_run_each_once(store, model_server):
    settings = {"model": "small", "background_runs": 2}
    with replica(background_runs=0, model="small") as client:
        places = [submit(client, question=f"Does lever {number} move it?", method="io") for number in range(16)]
        assert client.get(places[0]).json()["state"] == "queued"
        four_at_once = threading.Barrier(4, timeout=PATIENCE)
        model_server.say(*[lambda _: YES if four_at_once.wait() >= 0 else HANG] * 4, YES)
        with replica(**settings), replica(**settings):
            assert {ending(client, place).json()["answer"] for place in places} == {"yes"}
    assert len({request.prompt for request in model_server.requests}) == len(model_server.requests) == 16


@pytest.mark.parametrize(("verb", "tail", "after"), [("POST", "/cancel", 409), ("DELETE", "", 404)])
@pytest.mark.parametrize("elsewhere", [False, True])
def test_cancel_and_delete_stop_the_calls_and_leave_nothing(store, model_server, verb, tail, after, elsewhere):
    model_server.say(obliging, obliging, HANG)
    with replica(model="small") as client, replica(background_runs=0) as other:
        place = submit(client, method="causal-tot")
        assert model_server.hanging.acquire(timeout=PATIENCE)
        assert (kept_to_resume(store), other.get(place).json()["state"]) == ((1, 2), "running")
        assert (other if elsewhere else client).request(verb, place + tail).is_success
        assert model_server.abandoned.acquire(timeout=PATIENCE)
    with replica(model="small") as client:
        assert (client.get(place).status_code, kept_to_resume(store), len(model_server.requests)) == (after, (0, 0), 3)


def test_the_queue_is_bounded_and_a_cancelled_run_frees_its_place(store):
    with replica(background_runs=0, queued_runs=2) as client:
        cancelled, _ = submit(client), submit(client)
        full = client.post("/v1/ask", json={"question": QUESTION, "background": True})
        assert (refusal(full), full.headers["retry-after"]) == ((429, "too_many_requests"), "5")
        assert client.post(f"{cancelled}/cancel").json()["state"] == "cancelled"
        last = submit(client)
    with replica() as client:
        assert ending(client, last).json()["answer"] == "yes"
        assert refusal(client.get(cancelled)) == (409, "cancelled")


def orphan(store, place, starts, background=True):
    """Leave the run as a server does that has died."""
    held = "state = 'running', holder = 'dead', held_until = 0, starts = :starts, background = :background"
    sql(store, f"UPDATE whyso_runs SET {held} WHERE id = :id", starts=starts, background=background, id=place[-32:])


def test_a_dead_servers_runs_are_taken_over_or_given_up(store):
    with replica(background_runs=0) as client:
        unlucky, deadly, foreground = places = [submit(client) for _ in range(3)]
    orphan(store, unlucky, MOST_STARTS - 1)
    orphan(store, deadly, MOST_STARTS)
    orphan(store, foreground, 0, background=False)
    with replica() as client:
        taken_over, *failed = (ending(client, place) for place in places)
    assert taken_over.json()["answer"] == "yes"
    assert [refusal(response) for response in failed] == [(500, "given_up"), (503, "interrupted")]


def test_runs_that_may_have_caused_crashes_are_kept_apart(store, model_server):
    model_server.say(HANG)
    with replica(background_runs=0, model="small") as client:
        places = [submit(client, method="io") for _ in range(3)]
    sql(store, "UPDATE whyso_runs SET starts = 2 WHERE id != :id", id=places[2][-32:])
    with replica(model="small") as client:
        assert all(model_server.hanging.acquire(timeout=PATIENCE) for _ in range(2))
        assert [client.get(place).json()["state"] for place in places] == ["running", "queued", "running"]
    # An orderly stop is no crash.
    assert sql(store, "SELECT state, starts FROM whyso_runs ORDER BY number") == [("queued", n) for n in (2, 2, 0)]


def test_a_server_that_has_lost_a_run_writes_nothing_more_to_it(store, model_server):
    def taken_over_meanwhile(request):
        sql(store, "UPDATE whyso_runs SET holder = 'another', held_until = held_until + 1000")
        return obliging(request)

    model_server.say(taken_over_meanwhile)
    with replica(model="small", shutdown_seconds=PATIENCE) as client:
        submit(client, method="io")
        eventually(lambda: model_server.requests)
    assert sql(store, "SELECT state, holder, outcome_json FROM whyso_runs") == [("running", "another", None)]
    assert kept_to_resume(store)[1] == 0

"""Stored runs: fetching, listing, deleting and expiring them."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from model_server import error
from polling import eventually
from running import PROBLEM, QUESTION, run
from stores import ending, refusal, replica, sql, submit

import whyso

ODD = "NUL \x00, quotes '\"\\, %s :name ?, a line\u2028break, \x1b[31m, é 中文 🎲 \uffff"


def solve(client, query="P(X=1)"):
    return client.post("/v1/solve", json={"facts": ["P(X=1) = 1/4"], "graph": ["X -> Y"], "query": query}).json()["id"]


def listed(client, **query):
    return client.get("/v1/runs", params=query).json()


def test_an_answer_and_its_request_come_back_after_a_restart(store):
    sent = {"ask": {"question": QUESTION, "strict": False}, "solve": json.loads(PROBLEM.read_text())}
    with replica() as client:
        responses = {kind: client.post(f"/v1/{kind}", json=body) for kind, body in sent.items()}
    with replica() as client:
        for kind, response in responses.items():
            place = f"/v1/runs/{response.json()['id']}"
            assert client.get(place).content == response.content
            assert client.get(f"{place}/request").json() == {"kind": kind, "body": sent[kind]}
        solved, asked = listed(client)["runs"]
    assert abs(datetime.fromisoformat(asked.pop("created")) - datetime.now(UTC)) < timedelta(minutes=10)
    assert asked == {
        "id": responses["ask"].json()["id"],
        "state": "done",
        "kind": "ask",
        "method": "builtin",
        "status": "solved",
        "answer": "yes",
        "title": " ".join(QUESTION.split())[:120],
    }
    assert (solved["kind"], solved["title"]) == ("solve", sent["solve"]["query"])


def test_any_text_is_stored(store, model_server):
    model_server.say(f"{ODD}\nAnswer: yes")
    with replica(model="small") as client:
        for body in ({"method": "builtin"}, {"method": "io"}):
            answer = client.post("/v1/ask", json={"question": ODD, **body}).json()
            assert client.get(f"/v1/runs/{answer['id']}").json() == answer
        place = submit(client, question=ODD, method="io")
        assert ending(client, place).json()["trace"][0]["reply"].startswith(ODD)
        assert client.get(f"{place}/request").json()["body"]["question"] == ODD
        assert [run["title"] for run in listed(client)["runs"]] == [ODD.replace("\u2028", " ")] * 3


def test_pages_skip_and_repeat_nothing_while_runs_come_and_go(store):
    with replica() as client:
        ids = [solve(client) for _ in range(6)][::-1]
        first = listed(client, limit=3)
        solve(client)
        client.delete(f"/v1/runs/{ids[2]}")
        second = listed(client, limit=3, after=first["next"])
    assert [run["id"] for run in first["runs"] + second["runs"]] == ids
    assert second["next"] is None


def test_a_deleted_run_is_gone_and_bad_addresses_are_refused(store):
    with replica() as client:
        gone, kept = solve(client), solve(client)
        assert client.delete(f"/v1/runs/{gone}").status_code == 204
        for name in (gone, "%00", "x" * 5000, "1'%20OR%20'1'='1"):
            for verb, tail in (("GET", ""), ("GET", "/request"), ("POST", "/cancel"), ("DELETE", "")):
                assert refusal(client.request(verb, f"/v1/runs/{name}{tail}")) == (404, "not_found")
        for query in ("limit=0", "limit=201", "limit=a", "after=%00", "after=-1", f"after={'9' * 19}"):
            assert refusal(client.get(f"/v1/runs?{query}")) == (422, "invalid_input")
        assert client.post(f"/v1/runs/{kept}/cancel").json()["state"] == "done"
        assert [run["id"] for run in listed(client, after="9" * 18)["runs"]] == [kept]


def test_only_runs_that_ended_long_ago_expire(store):
    with replica(background_runs=0) as client:
        old, recent, waiting = solve(client), solve(client), submit(client)
    sql(store, "UPDATE whyso_runs SET created = created - 86400 * 9, ended = ended - 86400 * 1.9")
    sql(store, "UPDATE whyso_runs SET ended = ended - 86400 * 0.2 WHERE id = :id", id=old)
    with replica(keep_days=2, background_runs=0) as client:
        eventually(lambda: client.get(f"/v1/runs/{old}").status_code == 404)
        assert [client.get(place).status_code for place in (f"/v1/runs/{recent}", waiting)] == [200, 202]


def test_a_failed_run_gives_its_error_again(store, model_server):
    model_server.say(error(400))
    with replica(model="small") as client:
        first = client.post("/v1/ask", json={"question": QUESTION, "method": "io"})
        [failed] = listed(client)["runs"]
        again, later = client.get(f"/v1/runs/{failed['id']}"), ending(client, submit(client, method="io"))
    assert (failed["state"], refusal(first)) == ("failed", (502, "model_failed"))
    assert (again.status_code, again.json()) == (later.status_code, later.json()) == (502, first.json())


@pytest.mark.parametrize("how", [{}, {"stream": True}, {"background": True}])
def test_what_can_be_refused_at_once_is_and_leaves_no_run(tmp_path, how):
    refused = [
        ({"question": " "}, 422),
        ({"question": "x" * 20_001}, 413),
        ({"method": "cot"}, 503),
        ({"model": "unlisted"}, 422),
        ({"stream": True, "background": True}, 422),
    ]
    with replica(home=tmp_path) as client:
        for body, status in refused:
            assert client.post("/v1/ask", json={"question": QUESTION, **how, **body}).status_code == status
        assert listed(client) == {"runs": [], "next": None}


def test_a_request_chooses_among_the_listed_models(model_server):
    with replica(model="small", models="large") as client:
        for body in ({}, {"model": "large"}):
            client.post("/v1/ask", json={"question": QUESTION, "method": "io", **body})
        ending(client, submit(client, method="io", model="large"))
        offered = client.get("/v1/methods").json()
    assert [request.body["model"] for request in model_server.requests] == ["small", "large", "large"]
    assert (offered["default"], offered["models"]) == ("auto", ["small", "large"])
    assert all(method["available"] for method in offered["methods"])
    with replica() as client:
        methods = client.get("/v1/methods").json()["methods"]
    assert [method["name"] for method in methods if method["available"]] == ["auto", "builtin"]


def test_python_and_the_command_line_store_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYSO_HOME", str(tmp_path))
    assert whyso.ask(QUESTION).status == "solved"
    assert run("solve", PROBLEM)[0] == 0
    assert list(tmp_path.iterdir()) == []

"""Real servers that are killed, stopped, frozen or cut off from their store."""

import multiprocessing
import os
import signal
import threading
import time
from contextlib import contextmanager

import httpx2
import psutil
import pytest
from model_server import PATIENCE, obliging
from opening_together import open_when_all_are_ready
from polling import eventually
from postgres import PASSWORD
from running import PROBLEM, QUESTION, started
from sqlalchemy.exc import OperationalError
from stores import ending, events, kept_to_resume, refusal, replica, sql, submit
from test_background import FREE, Stalling, mending

from whyso.server.store.tables import FORMAT

pytestmark = pytest.mark.durability


@contextmanager
def served(**env):
    """A client, and its server."""
    with (
        started({"WHYSO_MODEL": "small", "WHYSO_LEASE_SECONDS": "1", **env}) as server,
        httpx2.Client(base_url=server.url, trust_env=False, timeout=PATIENCE) as client,
    ):
        yield client, server


def test_a_kill_loses_nothing_that_was_acknowledged_or_paid_for(store, model_server):
    model_server.say(model := Stalling(mending, 4))
    with served() as (client, server):
        place = submit(client, question=FREE, method="formalize", samples=3)
        eventually(lambda: kept_to_resume(store)[1] == 4 and len(model_server.requests) == 6)
        with client.stream("POST", "/v1/ask", json={"question": QUESTION, "method": "io", "stream": True}) as response:
            _, streamed = next(stream := events(response.iter_lines()))
            eventually(lambda: len(model_server.requests) == 7)
            solved = client.post("/v1/solve", content=PROBLEM.read_bytes())
            server.process.kill()
            stream.close()
    model.go_on()
    with replica(model="small") as client:
        assert client.get(f"/v1/runs/{solved.json()['id']}").content == solved.content
        assert refusal(ending(client, f"/v1/runs/{streamed['id']}")) == (503, "interrupted")
        answer = ending(client, place).json()
    assert (answer["value"], answer["usage"]["model_calls"], model.paid.total()) == (0.2, 6, 6)


def test_a_frozen_replicas_run_is_taken_over_and_it_does_not_go_on(store, model_server):
    model_server.say(model := Stalling(obliging, 3))
    with served() as (client, server):
        place = submit(client, method="causal-tot")
        assert model_server.hanging.acquire(timeout=PATIENCE)
        model.go_on()
        eventually(lambda: frozen_outside_a_transaction(server.process, store))
        try:
            with replica(model="small") as other:
                answer = ending(other, place).json()
        finally:
            server.process.send_signal(signal.SIGCONT)
        assert model_server.abandoned.acquire(timeout=PATIENCE)
        assert client.get(place).json() == answer
    assert (answer["usage"]["model_calls"], model.paid.total()) == (10, 10)


def frozen_outside_a_transaction(process, store):
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    try:
        sql(store, "SELECT id FROM whyso_runs FOR UPDATE NOWAIT" if "postgresql" in store else "BEGIN IMMEDIATE")
    except OperationalError:
        process.send_signal(signal.SIGCONT)
        return False
    return True


def test_sigterm_waits_for_the_call_under_way_and_hands_the_run_on(store, model_server):
    stopping = threading.Event()
    model_server.say(obliging, lambda request: stopping.wait(PATIENCE) and obliging(request), obliging)
    with served(WHYSO_LEASE_SECONDS="600", WHYSO_SHUTDOWN_SECONDS="600") as (client, server):
        place = submit(client, method="causal-tot")
        eventually(lambda: len(model_server.requests) == 2)
        server.process.terminate()
        eventually(lambda: not any(c.status == "LISTEN" for c in psutil.Process(server.process.pid).net_connections()))
        stopping.set()
        assert server.process.wait(PATIENCE) == 0
    assert (sql(store, "SELECT state FROM whyso_runs"), len(model_server.requests)) == ([("queued",)], 2)
    with replica(model="small") as client:
        assert ending(client, place).json()["usage"]["model_calls"] == len(model_server.requests) == 10


def test_replicas_that_start_together_migrate_once(store):
    spawn = multiprocessing.get_context("spawn")
    together = spawn.Barrier(4)
    replicas = [spawn.Process(target=open_when_all_are_ready, args=[store, together]) for _ in range(4)]
    for process in replicas:
        process.start()
    for process in replicas:
        process.join(2 * PATIENCE)
    assert [process.exitcode for process in replicas] == [0] * 4
    assert sql(store, "SELECT * FROM whyso_format") == [(FORMAT,)]


def test_an_outage_is_a_503_and_background_runs_wait_it_out(cluster, model_server):
    down = threading.Event()
    model_server.say(obliging, lambda request: down.wait(PATIENCE) and obliging(request), obliging)
    with served(WHYSO_DATABASE_URL=cluster.new_database()) as (client, server):
        place = submit(client, method="causal-tot")
        eventually(lambda: len(model_server.requests) == 2)
        cluster.stop()
        try:
            down.set()
            refused = [client.post("/v1/solve", content=PROBLEM.read_bytes()), client.get(place)]
            assert client.get("/healthz").status_code == 200
            time.sleep(1.5)  # Past the lease.
        finally:
            cluster.start()
        assert ending(client, place).json()["usage"]["model_calls"] == len(model_server.requests) == 10
    assert {refusal(response) for response in refused} == {(503, "store_unavailable")}
    assert "The run store cannot be used" in server.log
    assert PASSWORD[-10:] not in server.log
    assert '"level": "error"' not in server.log

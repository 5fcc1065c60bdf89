"""Two Ray nodes on loopback."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from itertools import count
from subprocess import PIPE

import psutil
import pytest
from model_server import obliging
from polling import eventually
from running import ROOT, run

from whyso.evaluation.questions import read_questions

pytestmark = pytest.mark.ray

ON_LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this keeps Ray on 127.0.0.1.
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(),
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "1000",
}
# The nodes must do without these.
OF_THE_RUN = ("OPENAI_BASE_URL", "OPENAI_API_KEY")


def family(ids):
    return [member for id in ids for member in (psutil.Process(id), *psutil.Process(id).children(recursive=True))]


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def workers_among(processes):
    """Ray names a process after the actor that it holds."""
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] if "".join(process.cmdline()).startswith("ray::Worker") else []
    return found


@pytest.fixture
def cluster():
    """Its address, and the processes of the node that is not the head."""
    env = {name: value for name, value in os.environ.items() if name not in OF_THE_RUN} | ON_LOOPBACK
    command = [sys.executable, ROOT / "tests/ray_cluster.py"]
    # Not tmp_path, which is too long for the names of Ray's sockets.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(command, env=env | {"RAY_TMPDIR": scratch}, stdin=PIPE, stdout=PIPE) as process,
    ):
        try:
            yield json.loads(process.stdout.readline())
        finally:
            kill(family([process.pid]))


def comparable(folder):
    results = [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]
    for result in results:
        del result["result"]["id"], result["result"]["usage"]["seconds"]
    return results


def test_a_node_is_killed_midway_and_the_results_are_those_of_a_local_run(cluster, model_server, tmp_path):
    address, second = cluster
    examples = read_questions(ROOT / "examples/questions.csv").questions
    rows = [{"question": f"{each.text}{' ' * n}", "answer": each.answer} for n in range(4) for each in examples]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["eval", "questions", tmp_path / "q.jsonl", "--method=causal-tot,builtin", "--model=m", "--concurrency=4"]
    env = ON_LOOPBACK | {"WHYSO_CONCURRENT_CALLS": "3"}
    calls, places, crowded, killed = count(1), threading.Semaphore(3), [], []

    def reply(request):
        if not places.acquire(blocking=False):
            crowded.append(request)
        if next(calls) == 75:
            killed.extend(eventually(lambda: workers_among(family(second))))
            kill(family(second))
        threading.Event().wait(0.02)  # So that calls overlap.
        places.release()
        return obliging(request)

    model_server.say(reply)
    status, _, err = run(*command, "--out", tmp_path / "spread", "--ray", address, env=env)
    assert status == 0, err
    assert (len(killed), crowded) == (1, [])
    prompts = Counter(request.prompt for request in model_server.requests)
    model_server.requests.clear()
    model_server.say(obliging)
    assert run(*command, "--out", tmp_path / "local", env=env)[0] == 0
    assert prompts == Counter(request.prompt for request in model_server.requests)
    assert comparable(tmp_path / "spread") == comparable(tmp_path / "local")
    assert len(comparable(tmp_path / "local")) == 32

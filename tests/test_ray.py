"""Two Ray nodes on loopback."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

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
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "1000",
}
# The nodes must do without these.
OF_THE_RUN = ("OPENAI_BASE_URL", "OPENAI_API_KEY")


@contextmanager
def node(*options):
    """The process of a node that has one CPU and has started."""
    command = [sys.executable, "-u", ROOT / "tests/ray_node.py", "start", "--block", "--num-cpus=1", "--num-gpus=0"]
    command += ["--node-ip-address=127.0.0.1", "--object-store-memory=80000000", *options]
    env = {name: value for name, value in os.environ.items() if name not in OF_THE_RUN} | ON_LOOPBACK
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            said = ""
            while "Ray runtime started" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield psutil.Process(process.pid)
        finally:
            kill(psutil.Process(process.pid))


def kill(root):
    for process in [*root.children(recursive=True), root]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def workers_of(root):
    """Ray names a process after the actor that it holds."""
    found = []
    for process in root.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] if "".join(process.cmdline()).startswith("ray::Worker") else []
    return found


@pytest.fixture
def cluster():
    """Its address, and the node that is not the head."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True))
        stack.enter_context(
            node("--head", f"--port={port}", f"--temp-dir={scratch}", "--include-dashboard=false", "--no-monitor")
        )
        yield f"127.0.0.1:{port}", stack.enter_context(node(f"--address=127.0.0.1:{port}"))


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
            killed.extend(eventually(lambda: workers_of(second)))
            kill(second)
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

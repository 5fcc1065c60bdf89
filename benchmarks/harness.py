"""What the benchmarks share: the data, a server on loopback, and the line that compares a figure with its target."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from whyso.evaluation.cladder import read_cladder

ROOT = Path(__file__).resolve().parent.parent
WHYSO = str(Path(sys.executable).with_name("whyso"))
_OWN_SETTINGS = ("WHYSO_DATABASE_URL", "WHYSO_MODEL", "WHYSO_MODELS", "WHYSO_API_KEY")


def arguments(description: str | None, *, data: bool = True, dowhy: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    if data:
        default = str(ROOT.parent / "shared/data/cladder")
        parser.add_argument("--data", type=_existing, default=default, help="holds paper-sample.jsonl, v1/, v1.5.csv")
    if dowhy:
        default = str(ROOT / ".venv-dowhy/bin/python")
        parser.add_argument("--dowhy", type=_existing, default=default, help="a Python that has DoWhy 0.14")
    return parser


def _existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name)


def check(measure: str, figure: str, target: str, met: bool) -> bool:
    print(f"{'ok  ' if met else 'MISS'} {measure}: {figure} (target: {target})", flush=True)
    return met


def shuffled_questions(data: Path) -> list[str]:
    texts = [question.text for question in read_cladder(data / "v1").questions]
    random.Random(0).shuffle(texts)
    return texts


def evaluate(*command: str | Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The lines of results.jsonl, and the summary, from `whyso eval` run as a user runs it."""
    with tempfile.TemporaryDirectory() as out:
        run = subprocess.run([WHYSO, "eval", *command, "--out", out, "--json"], capture_output=True, text=True)
        if run.returncode:
            sys.exit(run.stderr)
        results = [json.loads(line) for line in Path(out, "results.jsonl").read_text().splitlines()]
        return results, json.loads(run.stdout)


@contextmanager
def server(**settings: str) -> Iterator[tuple[int, int]]:
    """The port and process id of `whyso serve`, with an empty store and no model unless `settings` name them."""
    command = [WHYSO, "serve", "--port", "0"]
    inherited = {name: value for name, value in os.environ.items() if name not in _OWN_SETTINGS}
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=inherited | {"WHYSO_HOME": home} | settings,
        ) as process,
    ):
        try:
            port = int(process.stderr.readline().rpartition(":")[2])
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
            yield port, process.pid
        finally:
            process.terminate()
            process.wait()


def connect(port: int) -> HTTPConnection:
    return HTTPConnection("127.0.0.1", port, timeout=300)


def request(connection: HTTPConnection, path: str, body: object = None) -> tuple[int, bytes]:
    """The status and the reply. With a body it is a POST."""
    if body is None:
        connection.request("GET", path)
    else:
        connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read()


def timed_request(connection: HTTPConnection, path: str, body: object = None) -> float:
    """Milliseconds until the whole reply is read. Anything but a 200 ends the benchmark."""
    started = time.perf_counter()
    status, reply = request(connection, path, body)
    if status != 200:
        sys.exit(f"{path} answered {status}: {reply.decode()}")
    return 1000 * (time.perf_counter() - started)

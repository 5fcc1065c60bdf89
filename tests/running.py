"""Runs whyso as its users do: the command in a process of its own, and the server on loopback."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WHYSO = [sys.executable, "-m", "whyso"]
QUESTION = (ROOT / "examples/question.txt").read_text()
PROBLEM = ROOT / "examples/problem.json"


def run(*arguments, stdin: bytes = b"", env: Mapping[str, str] | None = None, cwd: Path | None = None):
    """The exit status, standard output and standard error."""
    done = subprocess.run(
        [*WHYSO, *arguments], input=stdin, capture_output=True, env={**os.environ, **(env or {})}, cwd=cwd, timeout=300
    )
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def invoked(*arguments) -> tuple[int, str]:
    """The exit status and standard output of a command run in this process, which is quicker. Errors are raised."""
    from typer.testing import CliRunner

    from whyso.cli.commands import app

    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return done.exit_code, done.stdout


def without_weights(folder: Path) -> dict[str, str]:
    """Settings under which nothing has been downloaded and nothing can be."""
    return {"HF_HUB_CACHE": str(folder), "HF_HOME": str(folder), "WHYSO_HOME": str(folder), "HF_HUB_OFFLINE": "1"}


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: str = ""
    """Standard output, once the server has stopped."""


@contextmanager
def started(env: Mapping[str, str] | None = None, *options: str) -> Iterator[Server]:
    """A running server."""
    command, env = [*WHYSO, "serve", "--port", "0", *options], {**os.environ, **(env or {})}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=log, stderr=subprocess.PIPE, text=True, env=env) as process,
    ):
        try:
            server = Server(process.stderr.readline().split()[-1], process)
            yield server
        finally:
            process.terminate()
            errors = process.communicate(timeout=60)[1]
        log.seek(0)
        server.log = log.read()
    assert "Traceback" not in errors, errors


@contextmanager
def serving(env: Mapping[str, str] | None = None, *options: str) -> Iterator[str]:
    """The URL of a running server, which must log no error."""
    with started(env, *options) as server:
        yield server.url
    assert not [line for line in server.log.splitlines() if '"level": "error"' in line], server.log

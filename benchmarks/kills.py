"""Kills the server at random moments under load, and then looks for every run that it had acknowledged."""

import json
import os
import random
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection, HTTPException

from harness import ROOT, arguments, check, connect, request, server, timed_request
from mock_model import mock_model

QUESTION = (ROOT / "examples/question.txt").read_text()
PROBLEM = json.loads((ROOT / "examples/problem.json").read_text())
BACKGROUND = {"question": QUESTION, "method": "causal-tot", "background": True}
CALLS_A_RUN = 10
PATIENCE_SECONDS = 300


def acknowledged(port: int, path: str, body: object, pause: float) -> list[bytes]:
    """The replies that came whole before the server died."""
    connection, replies = connect(port), []
    with suppress(OSError, HTTPException):
        while True:
            status, reply = request(connection, path, body)
            if status not in (200, 202):
                sys.exit(f"{path} answered {status}: {reply.decode()}")
            replies.append(reply)
            time.sleep(pause)
    return replies


def fetched(connection: HTTPConnection, reply: bytes, deadline: float) -> bytes:
    while True:
        status, found = request(connection, f"/v1/runs/{json.loads(reply)['id']}")
        if status != 202 or time.monotonic() > deadline:
            return found
        time.sleep(0.1)


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database; by default SQLite")
    options = parser.parse_args()
    generator, answers, queued = random.Random(0), [], []
    with mock_model() as url, tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(3) as pool:
        settings = {"OPENAI_BASE_URL": url, "WHYSO_MODEL": "0.1", "WHYSO_LEASE_SECONDS": "1"}
        settings |= {"WHYSO_HOME": home, "WHYSO_DATABASE_URL": options.database_url, "WHYSO_SOLVER_PROCESSES": "0"}
        for _ in range(options.kills):
            with server(**settings) as (port, process_id):
                timed_request(connect(port), "/v1/ask", {"question": QUESTION, "method": "io"})  # Waits for the start.
                asking = pool.submit(acknowledged, port, "/v1/ask", {"question": QUESTION}, 0)
                solving = pool.submit(acknowledged, port, "/v1/solve", PROBLEM, 0)
                queueing = pool.submit(acknowledged, port, "/v1/ask", BACKGROUND, 0.4)
                time.sleep(generator.uniform(0.2, 2))
                os.kill(process_id, signal.SIGKILL)
                answers += asking.result() + solving.result()
                queued += queueing.result()
        with server(**settings) as (port, _):
            connection, deadline = connect(port), time.monotonic() + PATIENCE_SECONDS
            lost = sum(fetched(connection, reply, deadline) != reply for reply in answers)
            endings = [json.loads(fetched(connection, reply, deadline)) for reply in queued]
    whole = sum(ending.get("answer") == "yes" and ending["usage"]["model_calls"] == CALLS_A_RUN for ending in endings)
    figure = (
        f"{lost} of {len(answers):,} answers lost or changed; "
        f"{whole} of {len(queued)} background runs finished, each with its {CALLS_A_RUN} calls counted once"
    )
    met = bool(answers and queued) and not lost and whole == len(queued)
    return check(f"{options.kills} kills", figure, "none lost", met)


if __name__ == "__main__":
    sys.exit(not main())

"""A mock model in another process on loopback. A model's name is the number of seconds that it takes."""

import multiprocessing
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection

from harness import ROOT

sys.path.append(str(ROOT / "tests"))
from model_server import ModelServer, Request, obliging


@contextmanager
def mock_model() -> Iterator[str]:
    """Its base URL."""
    here, there = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve, args=[there], daemon=True)
    process.start()
    try:
        yield here.recv()
    finally:
        here.send(None)
        process.join()


def _serve(parent: Connection) -> None:
    def reply(request: Request) -> str:
        time.sleep(float(request.body["model"]))
        return obliging(request)

    with ModelServer() as server:
        server.say(reply)
        parent.send(server.url)
        parent.recv()

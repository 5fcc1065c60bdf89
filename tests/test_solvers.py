"""The solver processes."""

import asyncio
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx2
import psutil
import pytest
from polling import eventually
from running import QUESTION, started

from whyso import Answer, InvalidInput
from whyso.graphs import entry
from whyso.server.solvers import Solvers

pytestmark = pytest.mark.durability


def where(gate=None):
    """An answer that names its process. With a gate, it opens a file beside it and waits for the gate to exist."""
    if gate:
        gate.with_suffix(".reached").touch()
        eventually(gate.exists)
    time.sleep(0.01)
    return Answer(method="solve", status="solved", explanation=str(os.getpid()))


async def warmed(solvers):
    """The id of a solver process, once one has answered."""
    async with asyncio.timeout(120):
        while True:
            answers = await asyncio.gather(solvers.calculate(where), solvers.calculate(where))
            if others := {int(answer.explanation) for answer in answers} - {os.getpid()}:
                return others.pop()


def test_a_process_answers_as_a_thread_does_blocks_nothing_and_is_replaced(tmp_path):
    async def scenario(solvers):
        assert (await solvers.calculate(where)).explanation == str(os.getpid())
        first = await warmed(solvers)
        asked = await solvers.calculate(partial(entry.ask, QUESTION))
        assert asked.trace == entry.ask(QUESTION).trace != []
        with pytest.raises(InvalidInput, match=r"\^"):
            await solvers.calculate(partial(entry.solve, {"query": "P("}))

        hard = asyncio.create_task(solvers.calculate(partial(where, tmp_path / "gate")))
        await asyncio.to_thread(eventually, (tmp_path / "gate.reached").exists)
        for _ in range(2):  # The first may join the queue and leave it. The second never joins.
            assert (await solvers.calculate(where)).explanation == str(os.getpid())

        os.kill(first, signal.SIGKILL)
        (tmp_path / "gate").touch()
        assert (await hard).explanation == str(os.getpid())
        assert await warmed(solvers) != first

    solvers = Solvers(1)
    try:
        asyncio.run(scenario(solvers))
    finally:
        solvers.close()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_they_start_under_load_and_die_with_a_killed_server(tmp_path):
    with started({"WHYSO_HOME": str(tmp_path), "WHYSO_SOLVER_PROCESSES": "1"}) as server:
        ask = partial(httpx2.post, f"{server.url}/v1/ask", json={"question": QUESTION}, trust_env=False, timeout=120)
        parent = psutil.Process(server.process.pid)
        assert (ask().status_code, parent.children()) == (200, [])
        with ThreadPoolExecutor(6) as pool:
            children = eventually(lambda: list(pool.map(lambda _: ask(), range(6))) and parent.children())
        server.process.kill()
        eventually(lambda: not any(map(is_alive, children)))

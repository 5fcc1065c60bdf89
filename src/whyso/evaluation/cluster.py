"""Spreads a run's questions over a Ray cluster. A question whose worker dies goes to another, with its replies."""

import asyncio
import logging
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from whyso.evaluation.asking import Asked, OpenChat
from whyso.evaluation.cluster_worker import Wanted, Worker
from whyso.evaluation.settings import Cell
from whyso.llm.chat import Chat, Reply
from whyso.llm.endpoint import endpoint
from whyso.llm.loop import wait_for
from whyso.llm.settings import ModelSettings
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, ModelFailed, NotSetUp, SandboxFailed, WhysoError

SECONDS_WITHOUT_A_WORKER = 300
# A question that takes down this many workers is itself the likely cause.
_MOST_WORKERS_FOR_A_QUESTION = 3
_SECONDS_TO_CONNECT = 10
_MOST_MESSAGES_AT_ONCE = 10_000


@contextmanager
def connected(address: str, cells: Sequence[Cell], most_workers: int | None) -> Iterator["Cluster"]:
    """A worker for each of the cluster's CPUs. They end with this process, however it ends."""
    try:
        import ray
    except ImportError:
        raise NotSetUp("--ray needs an extra on each node. In whyso's clone, run: pip install '.[ray]'") from None
    if address.strip() in ("", "local"):  # Ray would start a cluster of its own.
        raise InvalidInput("--ray takes the address of a running cluster, such as 10.0.0.5:6379, or auto.")
    for model in {cell.model for cell in cells if cell.model}:
        endpoint(model, ModelSettings.read()).check()
    try:
        _knock(address)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise NotSetUp(f"Cannot join the Ray cluster at {address}: {_last_line(error)}") from None
    try:
        cpus = max(1, int(ray.cluster_resources().get("CPU", 0)))
        cluster = Cluster(ray, cells, min(cpus, most_workers or cpus))
        try:
            yield cluster
        finally:
            wait_for(cluster.close())
    finally:
        ray.shutdown()


class Cluster:
    """Used from the event loop of the models alone."""

    def __init__(self, ray: Any, cells: Sequence[Cell], size: int) -> None:
        self.size = size
        self._ray, self._cells = ray, cells
        self._actor = ray.remote(num_cpus=1, scheduling_strategy="SPREAD", max_concurrency=_MOST_MESSAGES_AT_ONCE)(
            Worker
        )
        self._loads: dict[Any, int] = {}
        self._starting: list[asyncio.Task[None]] = []
        self._fault: WhysoError | None = None
        self._changed = asyncio.Event()
        self._tickets = count()

    async def ask(self, asked: Asked, open_chat: OpenChat) -> Answer:
        """As `ask_here` would answer."""
        chat = None
        for _ in range(_MOST_WORKERS_FOR_A_QUESTION):
            worker = await self._least_busy()
            chat = open_chat() if asked.cell.model else None
            self._loads[worker] += 1
            try:
                return await self._converse(worker, asked, chat)
            except self._ray.exceptions.RayError:
                self._replace(worker)
            finally:
                if worker in self._loads:
                    self._loads[worker] -= 1
        lost = SandboxFailed(f"The cluster lost {_MOST_WORKERS_FOR_A_QUESTION} workers that had this question.")
        lost.usage = chat.usage if chat else None
        raise lost

    async def close(self) -> None:
        for task in self._starting:
            task.cancel()

    async def _converse(self, worker: Any, asked: Asked, chat: Chat | None) -> Answer:
        ticket = next(self._tickets)
        calls: list[asyncio.Task[None]] = []
        before = chat.usage.seconds if chat else 0
        try:
            event = await worker.begin.remote(ticket, asked, ModelSettings.read().question_seconds - before)
            while chat and isinstance(event, Wanted):
                calls.append(asyncio.create_task(_call(chat, event, worker)))
                event = await worker.next_event.remote(ticket)
        except self._ray.exceptions.RayError:
            await asyncio.gather(*calls)  # They are paid for, and the next worker will want their replies.
            raise
        finally:
            for call in calls:
                call.cancel()
        if isinstance(event, Exception):
            if chat and isinstance(event, ModelFailed | SandboxFailed):
                event.usage = chat.usage
            raise event
        answer: Answer = event
        if chat:
            answer.usage = chat.usage.model_copy(update={"seconds": before + answer.usage.seconds})
        return answer

    async def _least_busy(self) -> Any:
        if not self._starting:
            self._starting = [asyncio.create_task(self._start()) for _ in range(self.size)]
        try:
            async with asyncio.timeout(SECONDS_WITHOUT_A_WORKER):
                while not self._loads and not self._fault:
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            self._fault = NotSetUp(f"The Ray cluster has had no worker for {SECONDS_WITHOUT_A_WORKER} seconds.")
        if self._fault:
            raise self._fault
        return min(self._loads, key=self._loads.__getitem__)

    def _replace(self, worker: Any) -> None:
        """Ray starts the new one when a CPU is free, as when the node comes back."""
        if self._loads.pop(worker, None) is not None:
            self._ray.kill(worker)
            self._starting.append(asyncio.create_task(self._start()))

    async def _start(self) -> None:
        for _ in range(_MOST_WORKERS_FOR_A_QUESTION):
            worker = self._actor.remote()
            try:
                lack = await worker.prepare.remote(self._cells)
            except self._ray.exceptions.RayError as error:
                lack = f"{_last_line(error)} Each node needs the same version of whyso."
            else:
                break
        if lack:
            self._fault = NotSetUp(f"A worker of the Ray cluster cannot start: {lack}")
        else:
            self._loads[worker] = 0
        self._changed.set()


def _knock(address: str) -> None:
    """Ray would try an address where nothing listens for minutes."""
    place = urlsplit(address if "://" in address else f"//{address}")
    if place.port:
        socket.create_connection((place.hostname, place.port), _SECONDS_TO_CONNECT).close()


async def _call(chat: Chat, wanted: Wanted, worker: Any) -> None:
    reply: Reply | Exception
    try:
        reply = await chat.reply(wanted.messages, temperature=wanted.temperature, sample=wanted.sample)
    except Exception as error:  # The method meets it where it made the call, as it would here.
        reply = error
    worker.deliver.remote(wanted.number, reply)


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2]

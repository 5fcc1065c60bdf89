"""Starts, lends and replaces containers. Every call here blocks, and any thread may make it."""

import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress

from whyso.problem.errors import SandboxFailed
from whyso.sandbox.building import build, is_built
from whyso.sandbox.container import Container, sweep
from whyso.sandbox.engine import DOCKER_ERRORS, cause, connect, no_docker
from whyso.sandbox.run import Run
from whyso.sandbox.settings import SandboxSettings


class Fleet:
    def __init__(self, settings: SandboxSettings, environment: Mapping[str, str]) -> None:
        self._settings, self._environment = settings, environment
        self._client = connect(environment)
        self._places = threading.Semaphore(settings.containers)
        self._building, self._warming = threading.Lock(), threading.Lock()
        self._started: set[Container] = set()
        # Taken from the end, so that programs which come one at a time need only one container.
        self._idle: list[Container] = []

    def ready(self) -> None:
        try:
            self._client.ping()
        except DOCKER_ERRORS as error:
            raise no_docker(error, self._environment) from None
        with self._warming:
            if not self._started:
                with self._places:
                    self._idle.append(self._take_idle() or self._start())

    def run(self, job: bytes, cancelled: threading.Event) -> Run:
        with self._places:
            if container := self._take_idle():
                # It may have died while it waited. A program changes nothing outside, so it can safely run again.
                with suppress(SandboxFailed):
                    return self._run_in(container, job, cancelled)
            if cancelled.is_set():
                raise CancelledError
            return self._run_in(self._start(), job, cancelled)

    def remove_idle(self) -> None:
        while container := self._take_idle():
            self._remove(container)

    def _run_in(self, container: Container, job: bytes, cancelled: threading.Event) -> Run:
        if cancelled.is_set():
            self._idle.append(container)
            raise CancelledError
        try:
            return container.run(job, cancelled)
        finally:
            if container.reusable:
                self._idle.append(container)
            else:
                self._remove(container)

    def _take_idle(self) -> Container | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _start(self) -> Container:
        try:
            with self._building:
                if not is_built(self._client, self._settings):
                    build(self._client, self._settings)
            sweep(self._client)
            container = Container(self._client, self._settings)
        except DOCKER_ERRORS as error:
            raise SandboxFailed(f"Docker could not start the sandbox's container ({cause(error)}).") from None
        self._started.add(container)
        return container

    def _remove(self, container: Container) -> None:
        self._started.discard(container)
        container.remove()

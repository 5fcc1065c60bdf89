"""One locked-down container, and the conversation with its worker. Every call here blocks."""

import os
import socket
import struct
import threading
import time
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any

from docker import APIClient
from docker.errors import APIError
from docker.types import LogConfig, Ulimit

from whyso.problem.errors import NoSandbox, SandboxFailed
from whyso.sandbox.building import image_name
from whyso.sandbox.engine import DOCKER_ERRORS, cause
from whyso.sandbox.image.worker.wire import READY, REPLY, REQUEST, Reply
from whyso.sandbox.jobs import describe
from whyso.sandbox.run import Run
from whyso.sandbox.settings import MEGABYTE, SandboxSettings

# Its value is the time of creation.
LABEL = "whyso.sandbox"
START_SECONDS = 120
GRACE_SECONDS = 10
_GLANCE_SECONDS = 0.1
_SCRATCH_FILES = 10_000
_CPU_PERIOD = 100_000
# Docker puts this before each piece of output: its stream, and its length.
_FRAME = struct.Struct("!BxxxI")
_STANDARD_OUTPUT = 1


class Container:
    """For one thread at a time. It ends by itself, and Docker removes it, when this process ends."""

    def __init__(self, client: APIClient, settings: SandboxSettings) -> None:
        self._client, self._settings = client, settings
        self._frames, self._replies, self._log = bytearray(), bytearray(), b""
        self._connection = ExitStack()
        self.reusable = False
        self.id = _create(client, settings)
        try:
            self._start()
        except BaseException:
            self.remove()
            raise

    def run(self, job: bytes, cancelled: threading.Event) -> Run:
        """Unless `reusable` is true afterwards, the container has to be removed."""
        self.reusable = False
        request_id = os.urandom(16)
        patience = self._settings.seconds + GRACE_SECONDS
        try:
            self._socket.settimeout(patience)
            self._socket.sendall(REQUEST.pack(request_id, len(job)) + job)
        except OSError as error:
            raise self._outage(f"could not be reached ({cause(error)})") from None
        deadline = time.monotonic() + patience
        reply = Reply(*REPLY.unpack(self._read(REPLY.size, deadline, cancelled)))
        if reply.id != request_id or max(reply.output_bytes, reply.error_bytes) > self._settings.output_bytes:
            raise self._outage("sent something that is no reply to the request")
        output = self._read(reply.output_bytes, deadline, cancelled)
        errors = self._read(reply.error_bytes, deadline, cancelled)
        self.reusable = reply.reusable and self._settings.reuse
        return describe(reply, output, errors, self._settings)

    def remove(self) -> None:
        self._connection.close()
        _remove(self._client, self.id)

    def _start(self) -> None:
        try:
            attached: Any = self._client.attach_socket(self.id, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
            # Without TLS, the SDK hands over a read-only wrapper that has no timeout. Its response holds both open.
            self._socket: socket.socket = getattr(attached, "_sock", attached)
            self._connection.callback(self._socket.close)
            self._connection.callback(attached._response.close)
            self._client.start(self.id)
        except DOCKER_ERRORS as error:
            raise self._outage(f"did not start ({cause(error)})") from None
        if self._read(len(READY), time.monotonic() + START_SECONDS, threading.Event()) != READY:
            raise self._outage("sent something that is no greeting")

    def _read(self, count: int, deadline: float, cancelled: threading.Event) -> bytes:
        while len(self._replies) < count:
            if cancelled.is_set():
                raise CancelledError
            if time.monotonic() > deadline:
                raise self._outage("stopped answering")
            try:
                self._socket.settimeout(_GLANCE_SECONDS)
                received = self._socket.recv(65_536)
            except TimeoutError:
                continue
            except OSError as error:
                raise self._outage(f"could not be reached ({cause(error)})") from None
            if not received:
                raise self._outage("stopped")
            self._sort_frames(received)
        wanted = bytes(self._replies[:count])
        del self._replies[:count]
        return wanted

    def _sort_frames(self, received: bytes) -> None:
        self._frames += received
        while len(self._frames) >= _FRAME.size:
            stream, size = _FRAME.unpack_from(self._frames)
            if len(self._frames) < (end := _FRAME.size + size):
                return
            if stream == _STANDARD_OUTPUT:
                self._replies += self._frames[_FRAME.size : end]
            else:
                self._log = (self._log + self._frames[_FRAME.size : end])[-1000:]
            del self._frames[:end]

    def _outage(self, what: str) -> SandboxFailed:
        last_words = self._log.decode(errors="replace").strip().rpartition("\n")[2]
        return SandboxFailed(f"The sandbox's container {what}." + (f" It last said: {last_words}" * bool(last_words)))


def sweep(client: APIClient) -> None:
    """Remove what killed processes left. A running container is another's, since it ends when its owner does."""
    for found in client.containers(all=True, filters={"label": LABEL}):
        born = found["Labels"][LABEL]
        never_started = found["State"] == "created" and born.isdecimal() and time.time() - int(born) > START_SECONDS
        if never_started or found["State"] in ("paused", "exited", "dead"):
            _remove(client, found["Id"])


def _remove(client: APIClient, container_id: str) -> None:
    # Docker may be removing it already. If Docker is down, the next sweep gets it.
    with suppress(*DOCKER_ERRORS):
        client.remove_container(container_id, force=True)


def _create(client: APIClient, settings: SandboxSettings) -> str:
    scratch = f"size={settings.scratch_mb}m,nr_inodes={_SCRATCH_FILES},mode=1777,noexec,nosuid,nodev"
    walls = client.create_host_config(
        network_mode="none",
        ipc_mode="private",
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        tmpfs={"/tmp": scratch, "/dev/shm": scratch},
        mem_limit=settings.memory_mb * MEGABYTE,
        memswap_limit=settings.memory_mb * MEGABYTE,
        pids_limit=settings.processes,
        cpu_period=_CPU_PERIOD,
        cpu_quota=_CPU_PERIOD,
        ulimits=[Ulimit(name="core", soft=0, hard=0)],
        log_config=LogConfig(type="none"),
        runtime=settings.runtime,
        init=False,
        auto_remove=True,
    )
    options = [f"--seconds={settings.seconds}", f"--output-bytes={settings.output_bytes}"]
    try:
        created = client.create_container(
            image_name(settings),
            [*options, "--warm"] if settings.reuse else options,
            host_config=walls,
            labels={LABEL: str(int(time.time()))},
            # Together, these make Docker close the worker's input when our connection closes.
            stdin_open=True,
            detach=False,
            # The host's proxy settings may hold a password.
            use_config_proxy=False,
        )
    except APIError as error:
        if error.is_client_error():
            raise NoSandbox(f"Docker refused the sandbox's settings: {cause(error)}.") from None
        raise
    return str(created["Id"])

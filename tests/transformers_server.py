"""`transformers serve` on loopback."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SECONDS_TO_START = 600


@contextmanager
def transformers_serving(programs: Path, model: str, log: Path) -> Iterator[str]:
    """The value for OPENAI_BASE_URL."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [programs / "transformers", "serve", model, "--host", "127.0.0.1", "--port", str(port)]
    # Most processors without a GPU are many times slower at the weights' own bfloat16.
    command += ["--device", "cpu", "--dtype", "float32"]
    # By default torch's threads spin while they wait for each other, which is very slow on a busy machine.
    env = {**os.environ, "OMP_WAIT_POLICY": "PASSIVE"}
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, env=env) as server:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not _is_up(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()  # So that it ends the process that holds the model.


def _is_up(port: int) -> bool:
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False

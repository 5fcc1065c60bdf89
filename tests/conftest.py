"""Keeps every test off the developer's own model, key and cache, and off any Docker engine that was not named."""

import asyncio
import os
import tempfile

import pytest
from model_server import ModelServer

from whyso.llm import calling
from whyso.problem.errors import NotSetUp
from whyso.sandbox.pool import shared_sandbox

KEPT = ("WHYSO_READER_DIR", "WHYSO_SANDBOX_BASE_IMAGE", "WHYSO_SANDBOX_BUILD_NETWORK")
for name in list(os.environ):
    if name.upper().startswith(("WHYSO_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")) and name not in KEPT:
        del os.environ[name]

ENGINE_IS_NAMED = bool(os.environ.get("DOCKER_HOST"))
NO_ENGINE = tempfile.TemporaryDirectory()
if not ENGINE_IS_NAMED:
    os.environ["DOCKER_HOST"] = f"unix://{NO_ENGINE.name}/docker.sock"


def pytest_unconfigure():
    NO_ENGINE.cleanup()


@pytest.fixture
def model_server(monkeypatch, tmp_path):
    """A mock on loopback that OPENAI_BASE_URL points to. No model is named, and retries do not pause."""
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("WHYSO_HOME", str(tmp_path / "home"))
        monkeypatch.setattr(calling, "FIRST_PAUSE_SECONDS", 0)
        yield server


@pytest.fixture(scope="session")
def sandbox():
    """The process's pool, warm, on the engine at DOCKER_HOST."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not ENGINE_IS_NAMED:
        give_up("Set DOCKER_HOST to run the tests that need Docker.")
    pool = shared_sandbox()
    try:
        asyncio.run(pool.ready())
    except NotSetUp as error:
        give_up(str(error))
    return pool

"""Keeps every test off the developer's own model, key, cache and runs, and off any Docker engine that was not named."""

import asyncio
import os
import signal
import tempfile

import pytest
from model_server import ModelServer

from whyso.llm import calling
from whyso.problem.errors import NotSetUp
from whyso.sandbox.pool import shared_sandbox

pytest_plugins = ["stores"]

KEPT = ("WHYSO_READER_DIR", "WHYSO_SANDBOX_BASE_IMAGE", "WHYSO_SANDBOX_BUILD_NETWORK")
KEPT += ("WHYSO_TEST_MODELS", "WHYSO_TEST_FIRST")
for name in list(os.environ):
    if name.upper().startswith(("WHYSO_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")) and name not in KEPT:
        del os.environ[name]
_home = tempfile.TemporaryDirectory(prefix="whyso-tests-")
os.environ["WHYSO_HOME"] = _home.name
os.environ["WHYSO_SOLVER_PROCESSES"] = "0"  # They would not see what a test patches.

# A shell's background jobs ignore Ctrl-C, and so would every process that a test starts in order to interrupt it.
signal.signal(signal.SIGINT, signal.default_int_handler)

ENGINE_IS_NAMED = bool(os.environ.get("DOCKER_HOST"))
NO_ENGINE = tempfile.TemporaryDirectory()
if not ENGINE_IS_NAMED:
    os.environ["DOCKER_HOST"] = f"unix://{NO_ENGINE.name}/docker.sock"


def pytest_unconfigure():
    NO_ENGINE.cleanup()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The `docker` marker and the `docker_engine` fixture imply each other. Those tests take turns at the engine."""
    for item in items:
        if "docker_engine" in item.fixturenames:
            item.add_marker("docker")
        elif item.get_closest_marker("docker"):
            item.fixturenames.insert(0, "docker_engine")
        else:
            continue
        item.add_marker(pytest.mark.xdist_group("docker"))


@pytest.fixture
def model_server(monkeypatch, tmp_path):
    """A mock on loopback that OPENAI_BASE_URL points to. No model is named, and retries do not pause."""
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("WHYSO_HOME", str(tmp_path / "home"))
        monkeypatch.setattr(calling, "FIRST_PAUSE_SECONDS", 0)
        yield server


@pytest.fixture(scope="session")
def docker_engine():
    """A client of the Docker engine at DOCKER_HOST."""
    from whyso.sandbox.engine import connect

    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not ENGINE_IS_NAMED:
        give_up("Set DOCKER_HOST to run the tests that need Docker.")
    try:
        return connect()
    except NotSetUp as error:
        give_up(str(error))


@pytest.fixture(scope="session")
def sandbox(docker_engine):
    """The process's pool, warm."""
    pool = shared_sandbox()
    asyncio.run(pool.ready())
    return pool


@pytest.fixture
def install(monkeypatch):
    """Makes a sandbox the process's own."""
    return lambda sandbox: monkeypatch.setattr("whyso.sandbox.pool.shared_sandbox", lambda: sandbox)

"""Keeps every test off the developer's own model, key, cache and runs."""

import os
import tempfile

import pytest
from model_server import ModelServer

from whyso.llm import calling

pytest_plugins = ["stores"]

for name in list(os.environ):
    if name.upper().startswith(("WHYSO_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")) and name != "WHYSO_READER_DIR":
        del os.environ[name]
_home = tempfile.TemporaryDirectory(prefix="whyso-tests-")
os.environ["WHYSO_HOME"] = _home.name
os.environ["WHYSO_SOLVER_PROCESSES"] = "0"  # They would not see what a test patches.


@pytest.fixture
def model_server(monkeypatch, tmp_path):
    """A mock on loopback that OPENAI_BASE_URL points to. No model is named, and retries do not pause."""
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("WHYSO_HOME", str(tmp_path / "home"))
        monkeypatch.setattr(calling, "FIRST_PAUSE_SECONDS", 0)
        yield server

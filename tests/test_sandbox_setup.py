"""What the sandbox and `whyso doctor` do with no Docker, and with bad settings or input."""

import asyncio
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import UnixStreamServer
from tempfile import TemporaryDirectory

import pytest
from model_server import error
from running import QUESTION, without_weights
from running import run as whyso

from whyso import InvalidInput, LimitExceeded, NotSetUp, SandboxFailed
from whyso.graphs.estimate_entry import has_extra
from whyso.sandbox.building import image_name
from whyso.sandbox.pool import shared_sandbox
from whyso.sandbox.settings import SandboxSettings


@pytest.fixture(autouse=True)
def docker_socket(monkeypatch):
    """Where DOCKER_HOST points. Nothing listens there. The path of `tmp_path` can be too long for a socket."""
    with TemporaryDirectory() as folder:
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/docker.sock")
        yield f"{folder}/docker.sock"


@pytest.fixture
def mock_engine(docker_socket):
    """Answers each GET whose path has a key of the result in it, and any other with a 500."""
    replies = {"/version": {"ApiVersion": "1.41"}, "/info": {"MemoryLimit": True, "PidsLimit": True}, "/_ping": "OK"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            known = [reply for path, reply in replies.items() if path in self.path]
            self.send_response(200 if known else 500)
            self.end_headers()
            self.wfile.write(json.dumps(known[0] if known else {"message": "disk on fire"}).encode())

        def log_message(self, *_):
            pass

    with UnixStreamServer(docker_socket, Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield replies
        server.shutdown()


def test_with_no_docker_nothing_runs(tmp_path, docker_socket):
    for use in (shared_sandbox().ready(), shared_sandbox().run(f"open({str(tmp_path / 'ran')!r}, 'w')")):
        with pytest.raises(NotSetUp, match=rf"no Docker engine answers at unix://{docker_socket} \(No such file"):
            asyncio.run(use)
    assert not (tmp_path / "ran").exists()


def test_with_no_docker_the_build_says_so_and_the_rest_works():
    status, printed, errors = whyso("sandbox", "build")
    assert (status, printed) == (1, "")
    assert "Start Docker" in errors
    assert whyso("ask", QUESTION)[0] == 0


@pytest.mark.parametrize("address", ["ftp://127.0.0.1:1", "tcp://127.0.0.1:port", "tcp://[::1"])
def test_a_malformed_address(monkeypatch, address):
    monkeypatch.setenv("DOCKER_HOST", address)
    with pytest.raises(NotSetUp, match="set DOCKER_HOST"):
        asyncio.run(shared_sandbox().ready())


@pytest.mark.parametrize("limit", ["MemoryLimit", "PidsLimit"])
def test_an_engine_that_would_ignore_a_limit_is_refused(mock_engine, limit):
    mock_engine["/info"][limit] = False
    with pytest.raises(NotSetUp, match="cannot limit"):
        asyncio.run(shared_sandbox().ready())


@pytest.mark.parametrize("working", [{}, {"/images/json": [{"Id": "1"}]}])
def test_an_engine_that_breaks_is_an_outage(mock_engine, working):
    mock_engine.update(working)
    with pytest.raises(SandboxFailed, match=r"\(disk on fire\)"):
        asyncio.run(shared_sandbox().run("print(1)"))


def test_the_pool_is_shared_and_loads_the_sdk_only_when_used():
    check = (
        "import sys, whyso.sandbox.pool as p; print(p.shared_sandbox() is p.shared_sandbox(), 'docker' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "True False\n"


@pytest.mark.parametrize(
    ("name", "value"),
    [("SECONDS", "0"), ("SECONDS", "nan"), ("MEMORY_MB", "1g"), ("SCRATCH_MB", "900"), ("REUSE", "perhaps")],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"WHYSO_SANDBOX_{name}", value)
    with pytest.raises(InvalidInput, match=f"^WHYSO_SANDBOX_{name} is not valid"):
        shared_sandbox()


@pytest.mark.parametrize("name", ["", "..", "../up", "/tmp/file", "a/b", "a\0b", "é" * 128, "\ud800"], ids=ascii)
def test_a_bad_file_name(name):
    with pytest.raises(InvalidInput, match="cannot name an input file"):
        asyncio.run(shared_sandbox().run("print(1)", {name: b""}))


def test_too_much_input():
    for files in ({"large": bytes(2**25)}, {str(number): b"" for number in range(101)}):
        with pytest.raises(LimitExceeded):
            asyncio.run(shared_sandbox().run("print(1)", files))


def test_the_images_name_follows_its_base_and_not_the_limits():
    assert image_name(SandboxSettings(seconds=1)) == image_name(SandboxSettings())
    assert image_name(SandboxSettings(base_image="other")) != image_name(SandboxSettings())


def test_doctor_says_how_to_fix_each_part(model_server, tmp_path):
    model_server.say(error(401, "Wrong key \x1b[2J"))
    environment = {**without_weights(tmp_path), "WHYSO_READER_DIR": "", "WHYSO_MODEL": "tiny"}
    status, report, _ = whyso("doctor", env=environment)
    reader, model, docker, image, tables = report.splitlines()
    assert status == 1
    assert reader.startswith("FIX Reader") and "WHYSO_READER_DIR" in reader
    assert model.startswith("FIX Model") and "OPENAI_API_KEY" in model and "\x1b" not in model
    assert docker.startswith("FIX Docker") and "DOCKER_HOST" in docker
    assert image.startswith("--  Sandbox")
    assert tables.startswith("ok  Tables" if has_extra() else "--  Tables") and "`estimate` extra" in tables


def test_doctor_calls_a_model_once_and_only_if_one_is_named(model_server):
    assert whyso("doctor")[1].startswith("ok  Reader   Its weights load.\n--  Model ")
    assert not model_server.requests
    assert "ok  Model    tiny replies." in whyso("doctor", "--model", "tiny")[1]
    assert len(model_server.requests) == 1

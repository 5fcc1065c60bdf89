"""The OpenAPI document against the whole application: its examples, its page, and what it says needs the key."""

import json
import re
import subprocess
import sys
from unittest.mock import ANY

import pytest
from fastapi.testclient import TestClient
from running import serving

from whyso.server.app import create_app
from whyso.server.settings import ServerSettings

KEY = "0123456789abcdef-key"
BEARER = {"Authorization": f"Bearer {KEY}"}
# What each example's summary promises.
PROMISED = {
    ("/v1/ask", "plain"): {"answer": "yes", "value": pytest.approx(0.4)},
    ("/v1/ask", "strict"): {"answer": "yes", "assumptions": []},
    ("/v1/ask", "stream"): {"answer": "yes"},
    ("/v1/ask", "background"): {"kind": "ask", "state": "queued"},
    ("/v1/evaluations", "labelled"): {"total": 1},
    ("/v1/explain", "plain"): {"error": {"code": "not_set_up", "message": ANY}},
    ("/v1/rewrite", "plain"): {"error": {"code": "not_set_up", "message": ANY}},
    ("/v1/solve", "confounded"): {"answer": "yes", "value": pytest.approx(0.1)},
    ("/v1/solve", "bounds"): {"status": "undetermined", "bounds": pytest.approx([-0.29, 0.71])},
    ("/v1/solve", "graph"): {"sets": [["season"]]},
}
LEFT_OUT = """
# A schema cannot say which strings are good notation, so it allows requests that are rightly refused.
[checks]
positive_data_acceptance.enabled = false

# A Problem takes a number wherever it takes a string, for the sake of states such as [0, 1].
[[operations]]
include-path = "/v1/solve"
checks.negative_data_rejection.enabled = false

# Each evaluation that is accepted starts a process.
[[operations]]
include-path-regex = "^/v1/evaluations"
generation.max-examples = 5
phases.coverage.enabled = false

# A form has only text, so a number is as good as a string. Without the extra, a sound form is rightly a 503.
[[operations]]
include-path-regex = "^/v1/(estimate|columns)"
generation.max-examples = 15
checks.negative_data_rejection.enabled = false
checks.not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = ServerSettings.read(
        api_key=KEY, body_bytes=5000, upload_bytes=5000, home=tmp_path_factory.mktemp("home")
    )
    with TestClient(create_app(settings=settings)) as client:
        yield client


def operations(client):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            yield method, path, operation


def test_the_examples_do_what_they_say(client):
    results = {}
    for _, path, operation in operations(client):
        if "application/json" in operation.get("requestBody", {}).get("content", {}):
            for name, example in operation["requestBody"]["content"]["application/json"]["examples"].items():
                response = client.post(path, json=example["value"], headers=BEARER)
                result = json.loads(response.text.rpartition("event: answer\ndata: ")[2])
                results[path, name] = {field: result[field] for field in PROMISED[path, name]}
    assert results == PROMISED


def test_the_document_does_not_change_between_requests(client):
    assert client.get("/openapi.json").text == client.get("/openapi.json").text


@pytest.mark.parametrize("page", ["/docs", "/"])
def test_a_page_loads_all_its_files_from_the_server_without_the_key(client, page):
    html = client.get(page).text
    files = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^"]+)"', html)
    assert len(files) >= 2
    assert not [file for file in files if "//" in file]
    assert {client.get(file).status_code for file in files} == {200}


def test_every_route_but_health_is_behind_every_guard(client):
    routes = [(method, path.replace("{id}", "0" * 32)) for method, path, _ in operations(client)] + [("post", "/mcp")]
    assert [path for method, path in routes if client.request(method, path).status_code != 401] == ["/healthz"]
    assert [path for _, path, operation in operations(client) if "security" not in operation] == ["/healthz"]
    for method, path in routes:
        for foreign in ({"Host": "other.test"}, {"Origin": "https://other.test"}):
            assert client.request(method, path, headers=BEARER | foreign).status_code == 403
        if method == "post":
            assert client.post(path, headers=BEARER, content=b" " * 5001).json()["error"]["code"] == "limit_exceeded"


@pytest.mark.parametrize("path", ["/", "/static/x", "/docs", "/docs/static/x", "/healthz", "/mcp", "/v1/runs/x"])
def test_a_wrong_method_is_a_405(client, path):
    assert client.put(path, headers=BEARER).json()["error"]["code"] == "method_not_allowed"


def test_a_monitor_may_check_health_with_head(client):
    assert client.head("/healthz").status_code == 200


@pytest.mark.http
def test_schemathesis_finds_nothing(model_server, sandbox, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(LEFT_OUT)
    # With a model and a sandbox, because without them most methods are rightly a 503.
    with serving({"WHYSO_API_KEY": KEY}, "--model", "small") as url:
        options = ["--seed=1", "--max-examples=50", "--generation-database=none", "--request-timeout=60", "--no-color"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options]
        done = subprocess.run(
            [*command, f"--header=Authorization: Bearer {KEY}"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=600,
        )
        print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert model_server.requests

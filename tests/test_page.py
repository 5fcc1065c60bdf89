"""How the page's files are served. tests/browser/ tests what they do."""

import re

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from running import ROOT

from whyso.server.page.routes import add_page

STATIC = ROOT / "src/whyso/server/page/static"
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@pytest.fixture(scope="module")
def client():
    app = FastAPI()
    add_page(app)
    return TestClient(app)


def test_every_file_comes_with_its_type_and_a_strict_policy(client):
    paths = {f"/static/{file.relative_to(STATIC).as_posix()}": file.suffix for file in STATIC.rglob("*.*")}
    for path, suffix in {"/": ".html", "/?run=1": ".html", **paths}.items():
        headers = client.get(path).raise_for_status().headers
        policy = headers["content-security-policy"]
        assert headers["content-type"].startswith(TYPES[suffix])
        assert policy.startswith("default-src 'none'") and "require-trusted-types-for 'script'" in policy
        assert set(re.findall(r" ([^ ;]+)(?:;|$)", policy)) == {"'none'", "'self'", "'script'"}


@pytest.mark.parametrize("path", ["/static/", "/static/nothing.js", "/static/%2e%2e/routes.py", "/static/%00"])
def test_nothing_else_is_served(client, path):
    assert client.get(path).status_code == 404

"""A pytest plugin that gives a test a store of each kind, and ways to look into one."""

import json
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from polling import eventually
from running import QUESTION
from sqlalchemy import NullPool, create_engine, text

from whyso.server.app import create_app
from whyso.server.settings import ServerSettings


@pytest.fixture(scope="session")
def cluster():
    from postgres import private_cluster

    with private_cluster() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.durability)])
def store(request, tmp_path, monkeypatch):
    """The URL of an empty store, which WHYSO_DATABASE_URL names."""
    on_disk = f"sqlite:///{tmp_path}/runs.sqlite"
    url = on_disk if request.param == "sqlite" else request.getfixturevalue("cluster").new_database()
    monkeypatch.setenv("WHYSO_DATABASE_URL", url)
    return url


def engine_of(url):
    return create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)


def sql(url, statement, **values):
    with engine_of(url).begin() as connection:
        result = connection.execute(text(statement), values)
        return [tuple(row) for row in result] if result.returns_rows else None


def kept_to_resume(url):
    """The number of checkpoints, and of paid calls."""
    return tuple(sql(url, f"SELECT count(*) FROM whyso_{table}")[0][0] for table in ("checkpoints", "calls"))


@contextmanager
def replica(**settings):
    """A server in this process. When it stops, it cuts its runs short at once."""
    settings = ServerSettings.read(**{"shutdown_seconds": 0, "lease_seconds": 60, **settings})
    with TestClient(create_app(settings=settings)) as client:
        yield client


def submit(client, **body):
    response = client.post("/v1/ask", json={"question": QUESTION, "background": True, **body})
    assert response.status_code == 202, response.text
    return response.headers["location"]


def ending(client, place):
    """The response once the run has ended."""

    def ended():
        response = client.get(place)
        return [response] if response.status_code != 202 else None

    return eventually(ended)[0]


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def events(lines):
    """The name and data of each server-sent event."""
    for line in lines:
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))

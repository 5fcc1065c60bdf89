"""Opening a store: its format, its URL, and what is said when it cannot be used."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from running import PROBLEM, QUESTION, ROOT
from stores import ending, engine_of, refusal, replica, sql

from whyso import InvalidInput, NotSetUp
from whyso.server.app import create_app
from whyso.server.store import tables

PASSWORD = "hunter2hunter2"


def test_the_migrations_make_the_tables_that_the_code_uses(store):
    with replica(), engine_of(store).connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": tables.VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []
        assert context.get_current_revision() == tables.FORMAT
    assert ScriptDirectory(ROOT / "src/whyso/server/store/migrations").get_current_head() == tables.FORMAT


def test_a_store_of_format_1_opens_whole(tmp_path, model_server):
    with closing(sqlite3.connect(tmp_path / "runs.sqlite")) as connection:
        connection.executescript((ROOT / "tests/formats/store-1.sql").read_text(encoding="utf-8"))
        rows = connection.execute("SELECT id, request_json, outcome_json FROM whyso_runs ORDER BY number").fetchall()
    with replica(home=tmp_path, model="small", background_runs=0) as client:
        runs = client.get("/v1/runs").json()["runs"][::-1]
        for name, request, outcome in rows:
            assert client.get(f"/v1/runs/{name}/request").json()["body"] == json.loads(request)
            assert outcome is None or outcome in client.get(f"/v1/runs/{name}").text
    assert [(run["kind"], run["method"], run["state"], run["status"], run["answer"]) for run in runs] == [
        ("solve", "solve", "done", "solved", None),
        ("ask", "builtin", "done", "solved", "yes"),
        ("ask", "io", "failed", None, None),
        ("ask", "io", "cancelled", None, None),
        ("ask", "self-consistency", "queued", None, None),
    ]
    assert (runs[0]["created"][:4], runs[3]["title"]) == ("2026", "Does \x00 affect 雨?")
    with replica(home=tmp_path, model="small") as client:
        assert refusal(client.get(f"/v1/runs/{runs[2]['id']}")) == (502, "model_failed")
        resumed = ending(client, f"/v1/runs/{runs[4]['id']}").json()
    # The one call in the store counts, whether or not today's prompt is still the same.
    assert (resumed["answer"], resumed["usage"]["model_calls"]) == ("yes", len(model_server.requests) + 1)


def test_a_newer_store_is_refused_and_left_alone(store):
    with replica() as client:
        client.post("/v1/solve", content=PROBLEM.read_bytes())
    sql(store, "UPDATE whyso_format SET version_num = '10'")
    before = sql(store, "SELECT * FROM whyso_runs")
    with pytest.raises(NotSetUp, match="format 10, which a newer whyso wrote"):
        create_app()
    assert (sql(store, "SELECT * FROM whyso_format"), sql(store, "SELECT * FROM whyso_runs")) == ([("10",)], before)


def test_a_migration_that_fails_changes_nothing(store):
    sql(store, "CREATE TABLE whyso_calls (other INTEGER)")
    with pytest.raises(NotSetUp, match="already exists"):
        create_app()
    sql(store, "DROP TABLE whyso_calls")
    with replica() as client:
        assert client.get("/v1/runs").json()["runs"] == []


def test_the_default_store_is_a_private_file_under_the_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with replica(home="~/odd ?#%20 é") as client:
        client.post("/v1/solve", content=PROBLEM.read_bytes())
    assert (tmp_path / "odd ?#%20 é/runs.sqlite").stat().st_mode & 0o777 == 0o600


def test_a_file_that_is_no_database_stops_the_start_and_is_left_alone(tmp_path):
    (tmp_path / "runs.sqlite").write_text(QUESTION)
    with pytest.raises(NotSetUp, match=r"store at .*runs\.sqlite: file is not a database"), replica(home=tmp_path):
        pass
    assert (tmp_path / "runs.sqlite").read_text() == QUESTION


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        (PASSWORD, InvalidInput),
        ("sqlite://", InvalidInput),
        ("sqlite:///:memory:", InvalidInput),
        (f"mysql://me:{PASSWORD}@/runs", InvalidInput),
        (f"postgresql://me:{PASSWORD}/runs", InvalidInput),
        (f"postgresql://me:a@{PASSWORD}@/runs?host=FOLDER", InvalidInput),
        (f"postgresql://me:{PASSWORD}@/runs?host=FOLDER&port={PASSWORD}", NotSetUp),
        (f"postgresql://me:{PASSWORD}@/runs?host=FOLDER", NotSetUp),
        (f"postgres://me:{PASSWORD}@/runs?host=FOLDER&sslmode={PASSWORD}", NotSetUp),
        (f"postgresql:///runs?host=FOLDER&password={PASSWORD}&sslmode={PASSWORD}", NotSetUp),
    ],
)
def test_a_url_that_cannot_be_used_never_shows_its_password(monkeypatch, tmp_path, url, kind):
    monkeypatch.setenv("WHYSO_DATABASE_URL", url.replace("FOLDER", str(tmp_path)))
    with pytest.raises(kind, match="WHYSO_DATABASE_URL") as raised:
        create_app()
    assert PASSWORD not in str(raised.value)
    assert raised.value.__context__ is None


def test_without_the_driver_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.setenv("WHYSO_DATABASE_URL", f"postgresql:///runs?host={tmp_path}")
    with pytest.raises(NotSetUp, match=r"pip install '\.\[postgres\]'"):
        create_app()


@pytest.mark.durability
def test_a_database_that_cannot_hold_all_text_is_refused(cluster, monkeypatch):
    monkeypatch.setenv("WHYSO_DATABASE_URL", cluster.new_database("ENCODING LATIN1 TEMPLATE template0"))
    with pytest.raises(NotSetUp, match="LATIN1"):
        create_app()


def test_an_answer_that_cannot_be_stored_is_not_given(store, model_server, caplog):
    with replica(model="small") as client:
        sql(store, "ALTER TABLE whyso_runs RENAME TO elsewhere")
        bodies = [{"method": "builtin"}, {"method": "io"}, {"stream": True}, {"background": True}]
        responses = [client.post("/v1/ask", json={"question": QUESTION, **body}) for body in bodies]
        responses += [client.post("/v1/solve", content=PROBLEM.read_bytes()), client.get("/v1/runs")]
        sql(store, "ALTER TABLE elsewhere RENAME TO whyso_runs")
        assert client.post("/v1/solve", content=PROBLEM.read_bytes()).status_code == 200
    assert {refusal(response) for response in responses} == {(503, "store_unavailable")}
    assert (model_server.requests, "whyso_runs" in caplog.text, QUESTION[:20] in caplog.text) == ([], True, False)

"""Adding, finding, listing and removing runs. Each function is one transaction."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from whyso.problem.answer import Answer
from whyso.problem.runs import Kind, Run, RunList, RunRequest, Upload
from whyso.server.store.dialects import now
from whyso.server.store.tables import calls, checkpoints, runs

_TITLE_CHARACTERS = 120
_TITLED_BY = ("question", "query", "premise")
_EXPIRED_AT_ONCE = 500
_SUMMARY = [runs.c[name] for name in ("id", "state", "created", "kind", "method", "status", "verdict", "title_json")]


@dataclass(frozen=True)
class Order:
    """A request, with the method and the model that the server settled on."""

    id: str
    kind: Kind
    body: dict[str, Any]
    method: str
    model: str | None = None
    upload: Upload | None = None
    """Never stored, so only the process that received it can answer."""

    def columns(self) -> dict[str, Any]:
        titles = [self.body[name] for name in _TITLED_BY if self.body.get(name) is not None]
        words = (titles[0] if titles else f"{self.body['treatment']} -> {self.body['outcome']}").split()
        return {
            "id": self.id,
            "kind": self.kind,
            "method": self.method,
            "model": self.model,
            "background": self.body.get("background", False),
            "starts": 0,
            "title_json": json.dumps(" ".join(words)[:_TITLE_CHARACTERS]),
            "request_json": json.dumps(self.body),
        }


@dataclass(frozen=True)
class Record:
    """`outcome_json` is the Answer of a run that is done, or the Error of one that failed."""

    run: Run
    outcome_json: str
    error_status: int


def columns_of(answer: Answer) -> dict[str, Any]:
    return {
        "state": "done",
        "method": answer.method,
        "status": answer.status,
        "verdict": answer.answer,
        "outcome_json": answer.model_dump_json(),
    }


def add_done(connection: Connection, order: Order, answer: Answer) -> None:
    timed = insert(runs).values(created=now(connection), ended=now(connection))
    connection.execute(timed, order.columns() | columns_of(answer))


def find(connection: Connection, run_id: str) -> Record | None:
    query = select(*_SUMMARY, runs.c.outcome_json, runs.c.error_status).where(runs.c.id == run_id)
    row = connection.execute(query).first()
    return Record(_run(row), row.outcome_json or "", row.error_status or 0) if row else None


def request_of(connection: Connection, run_id: str) -> RunRequest | None:
    row = connection.execute(select(runs.c.kind, runs.c.request_json).where(runs.c.id == run_id)).first()
    return RunRequest(kind=row.kind, body=json.loads(row.request_json)) if row else None


def page(connection: Connection, limit: int, after: int | None) -> RunList:
    query = select(runs.c.number, *_SUMMARY).order_by(runs.c.number.desc()).limit(limit + 1)
    rows = connection.execute(query if after is None else query.where(runs.c.number < after)).all()
    cursor = str(rows[limit - 1].number) if len(rows) > limit else None
    return RunList(runs=[_run(row) for row in rows[:limit]], next=cursor)


def end(connection: Connection, which: ColumnElement[bool], **columns: Any) -> bool:
    """End those of the runs that have not ended, and drop what was kept to resume them. Whether there were any."""
    ending = update(runs).where(which, runs.c.state.in_(["queued", "running"]))
    ended = connection.scalars(ending.values(ended=now(connection), **columns).returning(runs.c.id)).all()
    for table in (checkpoints, calls) if ended else ():
        connection.execute(delete(table).where(table.c.run_id.in_(ended)))
    return bool(ended)


def cancel(connection: Connection, run_id: str) -> Run | None:
    """A run that has ended stays as it is."""
    end(connection, runs.c.id == run_id, state="cancelled", holder=None)
    row = connection.execute(select(*_SUMMARY).where(runs.c.id == run_id)).first()
    return _run(row) if row else None


def remove(connection: Connection, run_id: str) -> bool:
    return bool(connection.execute(delete(runs).where(runs.c.id == run_id)).rowcount)


def expire(connection: Connection, seconds: float) -> bool:
    """Remove some of the runs that ended longer ago than this. Whether there may be more."""
    old = select(runs.c.number).where(runs.c.ended < now(connection) - seconds).limit(_EXPIRED_AT_ONCE)
    removal = delete(runs).where(runs.c.number.in_(old.with_for_update(skip_locked=True)))
    return connection.execute(removal).rowcount >= _EXPIRED_AT_ONCE


def _run(row: Row[*tuple[Any, ...]]) -> Run:
    return Run(
        id=row.id,
        state=row.state,
        created=datetime.fromtimestamp(round(row.created, 3), UTC),
        kind=row.kind,
        method=row.method,
        status=row.status,
        answer=row.verdict,
        title=json.loads(row.title_json),
    )

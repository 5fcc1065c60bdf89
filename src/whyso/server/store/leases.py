"""The queue, and who holds each running run. Each function is one transaction.

Every write for a run names its lease, so a process that has lost the run can change nothing.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from whyso.problem.answer import Answer
from whyso.problem.runs import Run
from whyso.server.errors import Refusal
from whyso.server.store import records
from whyso.server.store.dialects import now, take_turn
from whyso.server.store.records import Order
from whyso.server.store.tables import runs

MOST_STARTS = 5
_SUSPECT_AFTER = 2

_INTERRUPTED = Refusal(503, "interrupted", "The server stopped during this run, which was not a background one.")
_GIVEN_UP = Refusal(
    500, "given_up", f"The server died {MOST_STARTS} times in a row during this run, so it was given up."
)


@dataclass(frozen=True)
class Lease:
    """One process's hold on one run. A run that has been through several crashes is a `suspect` of causing them."""

    order: Order
    holder: str = field(default_factory=lambda: uuid4().hex)
    suspect: bool = False

    def held(self) -> ColumnElement[bool]:
        return (runs.c.id == self.order.id) & (runs.c.holder == self.holder) & (runs.c.state == "running")


def enqueue(connection: Connection, order: Order, most: int) -> Run | None:
    """None where `most` runs are waiting already."""
    take_turn(connection)
    if connection.execute(select(func.count()).where(runs.c.state == "queued")).scalar_one() >= most:
        return None
    connection.execute(insert(runs).values(state="queued", created=now(connection)), order.columns())
    record = records.find(connection, order.id)
    return record.run if record else None


def begin(connection: Connection, order: Order, seconds: float) -> Lease:
    """Add a run that this process starts at once."""
    lease, moment = Lease(order), now(connection)
    running = insert(runs).values(state="running", created=moment, holder=lease.holder, held_until=moment + seconds)
    connection.execute(running, order.columns())
    return lease


def claim(connection: Connection, seconds: float, *, suspects: bool) -> Lease | None:
    """Take the run that has waited longest."""
    waiting = select(runs.c.number).where(runs.c.state == "queued").order_by(runs.c.number).limit(1)
    if not suspects:
        waiting = waiting.where(runs.c.starts < _SUSPECT_AFTER)
    holder = uuid4().hex
    row = connection.execute(
        update(runs)
        .where(runs.c.number == waiting.with_for_update(skip_locked=True).scalar_subquery())
        .values(state="running", holder=holder, held_until=now(connection) + seconds, starts=runs.c.starts + 1)
        .returning(runs.c.id, runs.c.kind, runs.c.request_json, runs.c.method, runs.c.model, runs.c.starts)
    ).first()
    if row is None:
        return None
    order = Order(row.id, row.kind, json.loads(row.request_json), row.method, row.model)
    return Lease(order, holder, suspect=row.starts > _SUSPECT_AFTER)


def renew(connection: Connection, leases: Collection[Lease], seconds: float) -> set[str]:
    """The holders that have not lost their runs. A run that its own holder has just ended is not lost."""
    ours = runs.c.id.in_([lease.order.id for lease in leases]) & runs.c.holder.in_([lease.holder for lease in leases])
    renewal = update(runs).where(ours).values(held_until=now(connection) + seconds)
    return set(connection.scalars(renewal.returning(runs.c.holder)))


def recover(connection: Connection, own: Collection[Lease]) -> bool:
    """Deal with the runs of processes that have died. Whether any went back to the queue."""
    others = runs.c.holder.not_in([lease.holder for lease in own])
    lapsed = select(runs.c.number).where(runs.c.state == "running", runs.c.held_until < now(connection), others)
    # Rows that another transaction has are left for next time, so that two replicas cannot deadlock here.
    orphans = runs.c.number.in_(lapsed.with_for_update(skip_locked=True))
    records.end(connection, orphans & ~runs.c.background, holder=None, **_failure(_INTERRUPTED))
    records.end(connection, orphans & (runs.c.starts >= MOST_STARTS), holder=None, **_failure(_GIVEN_UP))
    resumable = orphans & runs.c.background & (runs.c.starts < MOST_STARTS)
    return bool(connection.execute(update(runs).where(resumable).values(state="queued", holder=None)).rowcount)


def release(connection: Connection, lease: Lease) -> None:
    """Put the run back in the queue. An orderly stop is not held against it."""
    connection.execute(update(runs).where(lease.held()).values(state="queued", holder=None, starts=runs.c.starts - 1))


def finish(connection: Connection, lease: Lease, outcome: Answer | Refusal) -> bool:
    """Whether the run was still held."""
    columns = records.columns_of(outcome) if isinstance(outcome, Answer) else _failure(outcome)
    return records.end(connection, lease.held(), **columns)


def abandon(connection: Connection, lease: Lease, *, interrupted: bool) -> None:
    records.end(connection, lease.held(), **(_failure(_INTERRUPTED) if interrupted else {"state": "cancelled"}))


def _failure(refusal: Refusal) -> dict[str, Any]:
    return {"state": "failed", "error_status": refusal.status, "outcome_json": refusal.body().error.model_dump_json()}

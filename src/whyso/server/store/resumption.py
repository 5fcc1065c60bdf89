"""What is kept so that a background run can go on. Each function is one transaction."""

from sqlalchemy import Connection, Table, delete, insert, select, update

from whyso.llm.journal import PaidCall
from whyso.server.store.leases import Lease
from whyso.server.store.tables import calls, checkpoints, runs


def paid_calls(connection: Connection, run_id: str) -> list[PaidCall]:
    stored = connection.scalars(select(calls.c.call_json).where(calls.c.run_id == run_id))
    return [PaidCall.model_validate_json(text) for text in stored]


def saved_checkpoints(connection: Connection, run_id: str, written_by: str) -> dict[str, bytes]:
    """The latest of the graph and of each subgraph."""
    ours = (checkpoints.c.run_id == run_id) & (checkpoints.c.written_by == written_by)
    rows = connection.execute(select(checkpoints.c.namespace, checkpoints.c.content).where(ours))
    return {row.namespace: row.content for row in rows}


def add_call(connection: Connection, lease: Lease, call_id: str, call: PaidCall) -> bool:
    """Whether the run was still held. A reply is progress, so earlier crashes no longer count against the run."""
    if held := bool(connection.execute(update(runs).where(lease.held()).values(starts=1)).rowcount):
        _put(connection, calls, {"run_id": lease.order.id, "id": call_id}, call_json=call.model_dump_json())
    return held


def put_checkpoint(connection: Connection, lease: Lease, namespace: str, written_by: str, content: bytes) -> bool:
    """Whether the run was still held. The update locks its row, so it cannot end or change hands meanwhile."""
    if held := bool(connection.execute(update(runs).where(lease.held()).values(starts=runs.c.starts)).rowcount):
        key = {"run_id": lease.order.id, "namespace": namespace}
        _put(connection, checkpoints, key, written_by=written_by, content=content)
    return held


def _put(connection: Connection, table: Table, key: dict[str, str], **columns: str | bytes) -> None:
    connection.execute(delete(table).filter_by(**key))
    connection.execute(insert(table), key | columns)

"""Runs, their checkpoints, and their paid calls."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "whyso_runs",
        Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        *(Column(name, Text, nullable=False) for name in ("state", "kind", "method")),
        Column("model", Text),
        Column("background", Boolean, nullable=False),
        Column("created", Double, nullable=False),
        Column("ended", Double),
        Column("holder", Text),
        Column("held_until", Double),
        Column("starts", Integer, nullable=False),
        *(Column(name, Text) for name in ("status", "verdict")),
        Column("error_status", Integer),
        *(Column(name, Text, nullable=False) for name in ("title_json", "request_json")),
        Column("outcome_json", Text),
        sqlite_autoincrement=True,
    )
    op.create_index("whyso_runs_by_state", "whyso_runs", ["state", "number"])
    op.create_index("whyso_runs_by_end", "whyso_runs", ["ended"])
    _create_part_of_run(
        "whyso_checkpoints",
        Column("namespace", Text, primary_key=True),
        Column("written_by", Text, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )
    _create_part_of_run("whyso_calls", Column("id", Text, primary_key=True), Column("call_json", Text, nullable=False))


def _create_part_of_run(name: str, *columns: Column[str] | Column[bytes]) -> None:
    op.create_table(
        name, Column("run_id", Text, ForeignKey("whyso_runs.id", ondelete="CASCADE"), primary_key=True), *columns
    )

"""The store's format. A change here needs a new file in migrations/versions, and a new FORMAT."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

FORMAT = "1"
VERSION_TABLE = "whyso_format"

metadata = MetaData()

# Times are seconds since 1970 on the database's clock, so that replicas need not agree on the time.
# Text from outside is held as JSON, which escapes the NUL that PostgreSQL cannot store.
runs = Table(
    "whyso_runs",
    metadata,
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("state", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("model", Text),
    Column("background", Boolean, nullable=False),
    Column("created", Double, nullable=False),
    Column("ended", Double),
    Column("holder", Text),
    Column("held_until", Double),
    # How often it has been started since it last got a reply from the model.
    Column("starts", Integer, nullable=False),
    Column("status", Text),
    Column("verdict", Text),
    Column("error_status", Integer),
    Column("title_json", Text, nullable=False),
    Column("request_json", Text, nullable=False),
    # An Answer, or for a failed run an Error.
    Column("outcome_json", Text),
    Index("whyso_runs_by_state", "state", "number"),
    Index("whyso_runs_by_end", "ended"),
    sqlite_autoincrement=True,
)

# The next two have rows only for background runs that have not ended.
checkpoints = Table(
    "whyso_checkpoints",
    metadata,
    Column("run_id", Text, ForeignKey(runs.c.id, ondelete="CASCADE"), primary_key=True),
    Column("namespace", Text, primary_key=True),
    Column("written_by", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

calls = Table(
    "whyso_calls",
    metadata,
    Column("run_id", Text, ForeignKey(runs.c.id, ondelete="CASCADE"), primary_key=True),
    Column("id", Text, primary_key=True),
    Column("call_json", Text, nullable=False),
)

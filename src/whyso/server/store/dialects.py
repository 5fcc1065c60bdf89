"""The two things that SQLite and PostgreSQL say differently."""

from sqlalchemy import ColumnElement, Connection, Double, func, literal_column, select

# Any number will do that other programs in the database are unlikely to lock.
_LOCK = int.from_bytes(b"whyso")
_NOW = {
    "sqlite": literal_column("((julianday('now') - 2440587.5) * 86400)", Double),
    "postgresql": literal_column("date_part('epoch', statement_timestamp())", Double),
}


def now(connection: Connection) -> ColumnElement[float]:
    """Seconds since 1970 on the database's clock."""
    return _NOW[connection.dialect.name]


def take_turn(connection: Connection) -> None:
    """Wait for every other transaction that began with this call."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))

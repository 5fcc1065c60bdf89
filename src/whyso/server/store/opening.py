"""From a URL to a database in today's format."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, column, create_engine, event, inspect, make_url, select, table
from sqlalchemy.exc import ArgumentError, DBAPIError

from whyso.llm.redaction import Redactor
from whyso.problem.errors import InvalidInput, NotSetUp
from whyso.server.store.dialects import take_turn
from whyso.server.store.tables import FORMAT, VERSION_TABLE

CONNECTIONS = 8
_WAIT_SECONDS = 5
_POSTGRESQL = ("postgresql", "postgres", "postgresql+psycopg")
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": str(_WAIT_SECONDS),
    "tcp_user_timeout": str(2000 * _WAIT_SECONDS),
    "application_name": "whyso",
    # A replica that freezes in a transaction would hold its rows, and no other could take its runs.
    "options": f"-c idle_in_transaction_session_timeout={6 * _WAIT_SECONDS}s",
}


def open_engine(given: str | None, home: Path) -> Engine:
    """With no URL, SQLite under `home`. Raises InvalidInput for a bad URL, and NotSetUp for a store it cannot use."""
    url = _parsed(given) if given else URL.create("sqlite", database=str(home / "runs.sqlite"))
    try:
        return _sqlite(url) if url.drivername == "sqlite" else _postgresql(url)
    except (ArgumentError, DBAPIError, sqlite3.Error, OSError) as error:
        reason = cause_of(error, url)
    # Outside the handler, so that this error holds no link to the driver's, which knows the password.
    place = f" at {url.database}" if url.drivername == "sqlite" else ""
    raise NotSetUp(f"Cannot open the run store{place}: {reason}. WHYSO_DATABASE_URL or WHYSO_HOME says where it is.")


def cause_of(error: Exception, url: URL) -> str:
    """The driver's first line. Later ones may quote a row."""
    said = str(error.orig if isinstance(error, DBAPIError) else error).strip().partition("\n")[0]
    secrets = [value for name, values in url.normalized_query.items() if "password" in name for value in values]
    return Redactor([url.password or "", *secrets]).error(said).rstrip(".") or "it did not answer in time"


def _parsed(given: str) -> URL:
    try:
        url = make_url(given.strip())
    except (ArgumentError, ValueError):
        url = None
    if url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:") and not url.host:
        return url
    # After a bare @ the rest of a password would be taken for the host, which errors name.
    if url and url.drivername in _POSTGRESQL and given.count("@") <= 1:
        return url
    raise InvalidInput(
        "WHYSO_DATABASE_URL is not valid. It should be postgresql://USER:PASSWORD@HOST/DATABASE, with %40 for an @ "
        "in the password, or sqlite:///FILE."
    )


def _sqlite(url: URL) -> Engine:
    path = Path(os.path.expanduser(url.database or "")).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": _WAIT_SECONDS}, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")

    # SQLite fails, and does not wait, where two processes change the journal mode at once.
    with FileLock(f"{path}.lock"):
        if not path.exists():
            path.touch(0o600)  # It holds people's questions.
        _migrate(engine)
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    return engine


def _postgresql(url: URL) -> Engine:
    query = {**_POSTGRESQL_DEFAULTS, **url.query, "client_encoding": "utf8"}
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg", query=query),
            pool_size=CONNECTIONS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise NotSetUp(
            "WHYSO_DATABASE_URL names PostgreSQL, whose driver is not installed. "
            "In whyso's folder, run: pip install '.[postgres]'"
        ) from None
    with engine.connect() as connection:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
    if encoding != "UTF8":
        engine.dispose()
        raise NotSetUp(f"The database's encoding is {encoding}, which cannot hold every question. Create it as UTF8.")
    _migrate(engine)
    return engine


def _migrate(engine: Engine) -> None:
    """All in one transaction, so a crash leaves the old format whole."""
    try:
        with engine.begin() as connection:
            take_turn(connection)
            found = _format_of(connection)
            if found == FORMAT:
                return
            if found and not (found.isdecimal() and int(found) < int(FORMAT)):
                raise NotSetUp(
                    f"The run store has format {found}, which a newer whyso wrote; this one knows format {FORMAT}. "
                    "Nothing was changed. Upgrade whyso, or name another store with WHYSO_DATABASE_URL."
                )
            _upgrade(connection)
    finally:
        engine.dispose()


def _format_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    found: str | None = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    return found


def _upgrade(connection: Connection) -> None:
    # Alembic is slow to load, and most starts do not need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "whyso.server.store:migrations")
    command.upgrade(config, FORMAT)

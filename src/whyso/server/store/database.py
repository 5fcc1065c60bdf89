"""Runs transactions off the event loop, and turns an outage into one error."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from whyso.server.errors import Refusal
from whyso.server.store.opening import CONNECTIONS, cause_of, open_engine

PATIENCE_SECONDS = 15.0

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class StoreUnavailable(Refusal):
    """The database is down, full, locked or damaged. The transaction may or may not have happened."""

    def __init__(self) -> None:
        super().__init__(503, "store_unavailable", "The run store cannot be used just now.", {"Retry-After": "5"})


class Database:
    """An open store."""

    def __init__(self, url: str | None, home: Path) -> None:
        self._engine = open_engine(url, home)
        # Threads of its own, so that slow problems cannot hold up a lease. SQLite takes one writer at a time.
        threads = 1 if self._engine.dialect.name == "sqlite" else CONNECTIONS
        self._threads = ThreadPoolExecutor(threads, "whyso-store")
        self._last_cause = ""

    async def run(
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """The work's result, once it is committed. Raises StoreUnavailable."""

        def transact() -> Result:
            with self._engine.begin() as connection:
                return work(connection, *arguments, **named)

        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                result = await asyncio.wrap_future(self._threads.submit(transact))
        except (DBAPIError, TimeoutError) as error:
            cause = cause_of(error, self._engine.url)
        else:
            self._last_cause = ""
            return result
        if cause != self._last_cause:
            _log.warning("The run store cannot be used: %s.", cause)
        self._last_cause = cause
        raise StoreUnavailable

    def close(self) -> None:
        self._engine.dispose()

"""Alembic runs this file. The caller holds the lock and the transaction."""

from alembic import context

from whyso.server.store.tables import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()

"""Alembic's entry point. `claimwatch.store.upgrade` supplies the connection."""

from alembic import context

from claimwatch.store.tables import RunRow

context.configure(context.config.attributes["connection"], target_metadata=RunRow.metadata, render_as_batch=True)
context.run_migrations()

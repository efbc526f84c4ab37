"""Bringing a database to this release's format."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from claimwatch.core.errors import StoreError

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).with_name("migrations")
# Each migration's file name starts with its revision, so the usual case needs no import of Alembic.
REVISIONS = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in REVISIONS:
        raise StoreError(
            f"this database was written by a newer claimwatch (format {revision}; this one reads up to "
            f"{REVISIONS[-1]}). Upgrade claimwatch; the database has not been changed."
        )
    return bool(revision == REVISIONS[-1])


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(connection: Connection) -> None:
    """Run inside the caller's transaction, so a failed upgrade leaves the database as it was."""
    from alembic import command

    command.upgrade(alembic_config(connection), "head")

"""The lock that a sweep holds. It dies with its holder, so a crash leaves nothing to clear."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import text

from claimwatch.core.errors import ClaimwatchError
from claimwatch.store.database import Store

_SWEEP_LOCK = 0x73776570


class AlreadySweeping(ClaimwatchError):
    def __init__(self) -> None:
        super().__init__("another sweep is using this desk's database; try again when it has finished")


@contextmanager
def only_sweep(store: Store, data_dir: Path, *, wait: bool = False) -> Iterator[None]:
    """A file for SQLite. PostgreSQL keeps the lock itself, so that it holds across machines."""
    with ExitStack() as held:
        if store.is_sqlite:
            try:
                held.enter_context(FileLock(data_dir / "sweep.lock", blocking=wait))
            except Timeout:
                raise AlreadySweeping from None
        else:
            connection = held.enter_context(store.connection_apart())
            take = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
            if connection.scalar(text(f"SELECT {take}({_SWEEP_LOCK})")) is False:
                raise AlreadySweeping
            held.callback(connection.execute, text(f"SELECT pg_advisory_unlock({_SWEEP_LOCK})"))
        yield

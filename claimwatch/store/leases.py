"""Leases on shards. The database, not a worker's good behaviour, keeps a replaced worker from writing."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import text
from sqlmodel import Session, col, delete, select

from claimwatch.core.errors import StoreError
from claimwatch.store.database import LOCK_WAIT_SECONDS, Store
from claimwatch.store.tables import LeaseRow

# A machine that vanishes in mid-transaction must lose the writers' lock before the others tire of waiting for it.
_GIVE_UP_LOCK = f"SET LOCAL idle_in_transaction_session_timeout = {round(LOCK_WAIT_SECONDS * 1000 * 2 / 3)}"


class Revoked(StoreError):
    def __init__(self) -> None:
        super().__init__("the sweep has taken this shard back, or this worker uses another database than the sweep")


def grant(store: Store) -> str:
    lease = secrets.token_hex(6)
    with store.writing() as session:
        session.add(LeaseRow(id=lease))
    return lease


def revoke(store: Store, lease: str | None = None) -> None:
    """One lease, or all. Writers take turns, so once this returns the holder can store nothing more."""
    with store.writing() as session:
        session.exec(delete(LeaseRow).where(col(LeaseRow.id) == lease) if lease else delete(LeaseRow))


def heartbeats(store: Store) -> dict[str, int]:
    """By standing lease. They are counted, not timed, so no two machines' clocks need agree."""
    with store.reading() as session:
        return dict(session.exec(select(LeaseRow.id, LeaseRow.heartbeats)).all())


@contextmanager
def holding(store: Store, lease: str, beat_seconds: float) -> Iterator[Store]:
    """The store, open to writing for as long as the lease stands. The lease is given up at the end."""
    fenced, ended = _Fenced(store, lease), threading.Event()

    def keep_beating() -> None:
        while not ended.wait(beat_seconds):
            with suppress(StoreError):
                fenced.beat()

    fenced.beat()
    heart = threading.Thread(target=keep_beating, daemon=True)
    heart.start()
    try:
        yield fenced
    finally:
        ended.set()
        heart.join()
        revoke(store, lease)


class _Fenced(Store):
    def __init__(self, store: Store, lease: str) -> None:
        # The same connections and transactions, so that a write through either store joins one through the other.
        vars(self).update(vars(store))
        self._lease = lease

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with super().writing() as session:
            if not session.info.get(self._lease):
                if not self.is_sqlite:
                    session.connection().execute(text(_GIVE_UP_LOCK))
                if session.get(LeaseRow, self._lease) is None:
                    raise Revoked
                session.info[self._lease] = True
            yield session

    def beat(self) -> None:
        with self.writing() as session:
            session.get_one(LeaseRow, self._lease).heartbeats += 1

"""Mail that waits to be sent, and what each recipient has been told."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from sqlalchemy import text
from sqlmodel import col, delete, select, update

from claimwatch.core.errors import StoreError
from claimwatch.store.database import Store
from claimwatch.store.tables import OutboxRow, ToldRow, now

TURN_WAIT_SECONDS = 120.0
_REFUSALS = 3
_SENDER_LOCK = 0x6D61696C
# Watchlists in different time zones can share a digest, so one night's mail may be filed under a neighbour.
_NEIGHBOURS = timedelta(days=1)


class Waiting(NamedTuple):
    id: int
    recipient: str
    attempts: int


def add(
    store: Store, recipient: str, message_id: str, message: bytes, night: date | None = None, covers: Iterable[str] = ()
) -> None:
    tokens = json.dumps(sorted(covers))
    with store.writing() as session:
        session.add(OutboxRow(recipient=recipient, message_id=message_id, message=message, night=night, covers=tokens))


def waiting(store: Store) -> list[Waiting]:
    """Oldest first."""
    query = select(OutboxRow.id, OutboxRow.recipient, OutboxRow.attempts).where(col(OutboxRow.sent).is_(None))
    with store.reading() as session:
        rows = session.exec(query.order_by(col(OutboxRow.id)))
        return [Waiting(serial or 0, recipient, attempts) for serial, recipient, attempts in rows]


def message(store: Store, item: Waiting) -> bytes:
    with store.reading() as session:
        return session.get_one(OutboxRow, item.id).message


def mark_sent(store: Store, item: Waiting) -> None:
    """Drops the message itself, whose quotes could not otherwise be erased."""
    _attempted(store, item, sent=now(), error=None, message=b"")


def mark_failed(store: Store, item: Waiting, error: str) -> None:
    _attempted(store, item, error=error)


def abandon(store: Store, still_wanted: Collection[str]) -> list[str]:
    """Drop the mail of addresses that keep being refused and are no longer wanted, and return those."""
    refused = {item.recipient for item in waiting(store) if item.attempts >= _REFUSALS} - set(still_wanted)
    with store.writing() as session:
        session.exec(delete(OutboxRow).where(col(OutboxRow.recipient).in_(refused), col(OutboxRow.sent).is_(None)))
    return sorted(refused)


def covered(store: Store, recipient: str, night: date) -> set[str]:
    """The tokens of the digests queued for a recipient around a night."""
    near = col(OutboxRow.night).between(night - _NEIGHBOURS, night + _NEIGHBOURS)
    with store.reading() as session:
        rows = session.exec(select(OutboxRow.covers).where(OutboxRow.recipient == recipient, near))
        return {token for covers in rows for token in json.loads(covers)}


def told(store: Store, recipient: str) -> dict[str, str]:
    """JSON, by claim key."""
    with store.reading() as session:
        return dict(session.exec(select(ToldRow.claim_key, ToldRow.body).where(ToldRow.recipient == recipient)).all())


def tell(store: Store, recipient: str, bodies: Mapping[str, str]) -> None:
    new = dict(bodies)
    with store.writing() as session:
        for row in session.exec(select(ToldRow).where(ToldRow.recipient == recipient)).all():
            row.body = new.pop(row.claim_key, row.body)
        session.add_all(ToldRow(recipient=recipient, claim_key=key, body=body) for key, body in new.items())


@contextmanager
def sole_sender(store: Store) -> Iterator[None]:
    """Waits until no other process is sending. The lock dies with its holder, so a crash delays nobody."""
    with store.reading() as session:
        connection = session.connection()
        if not store.is_sqlite:
            connection.execute(text(f"SET LOCAL lock_timeout = {round(TURN_WAIT_SECONDS * 1000)}"))
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_SENDER_LOCK})"))
            yield
            return
        lock = FileLock(f"{Path(str(connection.engine.url.database)).resolve()}.outbox.lock", TURN_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise StoreError("another claimwatch process is still sending mail; nothing in the outbox is lost") from None
    except OSError as error:
        raise StoreError(f"cannot lock the outbox at {lock.lock_file}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


def _attempted(store: Store, item: Waiting, **values: object) -> None:
    with store.writing() as session:
        session.exec(update(OutboxRow).where(col(OutboxRow.id) == item.id).values(attempts=item.attempts + 1, **values))

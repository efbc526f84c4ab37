"""The board on which research roles leave each other messages. It is the whole state of their work."""

from collections.abc import Collection, Sequence

from sqlmodel import col, select, update

from claimwatch.core.errors import StoreError
from claimwatch.store.database import Store
from claimwatch.store.tables import MessageRow


def load(store: Store, run: str, subject: str | None = None) -> list[MessageRow]:
    """Oldest first."""
    query = select(MessageRow).where(MessageRow.run == run).order_by(col(MessageRow.id))
    with store.reading() as session:
        return list(session.exec(query if subject is None else query.where(MessageRow.subject == subject)))


def from_other_runs(store: Store, run: str, subject: str, kind: str) -> list[MessageRow]:
    query = select(MessageRow).where(MessageRow.subject == subject, MessageRow.kind == kind, MessageRow.run != run)
    with store.reading() as session:
        return list(session.exec(query.order_by(col(MessageRow.id))))


def checkpoint(store: Store, answered: Collection[int | None], replies: Sequence[MessageRow]) -> None:
    """One step, whole or not at all. Of two processes that take the same step, only the first is heard."""
    still_waiting = col(MessageRow.id).in_(answered), col(MessageRow.waiting)
    with store.writing() as session:
        if session.exec(update(MessageRow).where(*still_waiting).values(waiting=False)).rowcount < len(answered):
            raise StoreError("another process is working on this run; it will finish it")
        for reply in replies:
            session.add(reply)
            # One at a time, so that ids keep the order of speaking on every database.
            session.flush()

"""The hash chain over documents, readings, rulings and reviews, and over what has since been erased or pruned."""

from datetime import UTC, datetime

from sqlalchemy import Connection, event, insert
from sqlalchemy.orm.attributes import get_history
from sqlmodel import Session, col, select

from claimwatch.core.types import fingerprint
from claimwatch.store.database import Store
from claimwatch.store.tables import DocumentRow, LedgerRow, ReadingRow, ReviewRow, RulingRow

Sealed = DocumentRow | ReadingRow | RulingRow | ReviewRow

GENESIS = "0" * 64

# A sealed row's entry is of the kind named after its table. These are the other kinds.
TEXT_ERASED, TEXT_RESTORED = "text erased", "text restored"
DOCUMENT_ERASED, DOCUMENT_RESTORED = "document erased", "document restored"
BARRED = "document barred"
"""Its entry has the key of a document that was erased on request, and is not to be collected again."""
PRUNED = "ruling pruned"
"""In place of a digest, its entry has the serial of the ruling that was repeated."""


def digest(row: Sealed) -> str:
    """Covers the row's text through its hash alone, so erasing the text leaves the chain valid.

    Empty columns are left out, so that a later release can add one.
    """
    columns = {name: getattr(row, name) for name in type(row).model_fields if name != "erased"}
    return fingerprint(
        {name: v.astimezone(UTC) if isinstance(v, datetime) else v for name, v in columns.items() if v is not None}
    )


def link(previous: str, entry: LedgerRow) -> str:
    return fingerprint(previous, entry.id, entry.kind, entry.ref, entry.digest)


def seal(session: Session, *rows: Sealed) -> None:
    """Insert the rows and chain them."""
    session.add_all(rows)
    session.flush()
    append(session.connection(), *((str(row.__tablename__), str(row.id), digest(row)) for row in rows))


def append(connection: Connection, *entries: tuple[str, str, str]) -> None:
    """Chain entries of kind, reference and digest."""
    if not entries:
        return
    last, previous = _last(connection)
    chained = []
    for number, (kind, ref, row_digest) in enumerate(entries, start=last + 1):
        entry = LedgerRow(id=number, kind=kind, ref=ref, digest=row_digest, hash="")
        entry.hash = previous = link(previous, entry)
        chained.append(entry.model_dump())
    connection.execute(insert(LedgerRow), chained)


def head(store: Store) -> str:
    with store.reading() as session:
        return _last(session.connection())[1]


def repeated_by(store: Store, serial: int) -> int | None:
    """If this ruling was pruned, the serial of the earlier one that says the same."""
    query = select(LedgerRow.digest).where(LedgerRow.kind == PRUNED, LedgerRow.ref == str(serial))
    with store.reading() as session:
        kept = session.exec(query).first()
    return int(kept) if kept else None


@event.listens_for(DocumentRow, "after_update")
def _chain_erasure(_: object, connection: Connection, row: DocumentRow) -> None:
    """`erased` is the one column that may change, so no digest covers it. Each change of it is an entry instead."""
    if get_history(row, "erased").has_changes():
        append(connection, (DOCUMENT_ERASED if row.erased else DOCUMENT_RESTORED, row.id, ""))


def _last(connection: Connection) -> tuple[int, str]:
    query = select(LedgerRow.id, LedgerRow.hash).order_by(col(LedgerRow.id).desc()).limit(1)
    newest = connection.execute(query).first()
    return (newest.id, newest.hash) if newest else (0, GENESIS)

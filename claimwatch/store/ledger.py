"""The hash chain over documents, readings, rulings and reviews."""

from datetime import UTC, datetime

from sqlmodel import Session, col, select

from claimwatch.core.types import fingerprint
from claimwatch.store.database import Store
from claimwatch.store.tables import DocumentRow, LedgerRow, ReadingRow, ReviewRow, RulingRow

Sealed = DocumentRow | ReadingRow | RulingRow | ReviewRow

GENESIS = "0" * 64
ERASURE = "erasure"
"""The kind of entry that records a text as erased on purpose; its `ref` is the text's hash."""


def digest(row: Sealed) -> str:
    """Covers the row's text through its hash alone, so erasing the text leaves the chain valid."""
    columns = {name: getattr(row, name) for name in type(row).model_fields if name != "erased"}
    return fingerprint({name: v.astimezone(UTC) if isinstance(v, datetime) else v for name, v in columns.items()})


def link(previous: str, entry: LedgerRow) -> str:
    return fingerprint(previous, entry.id, entry.kind, entry.ref, entry.digest)


def seal(session: Session, *rows: Sealed) -> None:
    """Insert the rows and chain them."""
    session.add_all(rows)
    session.flush()
    append(session, *((str(row.__tablename__), str(row.id), digest(row)) for row in rows))


def append(session: Session, *entries: tuple[str, str, str]) -> None:
    """Chain entries of kind, reference and digest."""
    number, previous = _last(session)
    for offset, (kind, ref, row_digest) in enumerate(entries, start=1):
        entry = LedgerRow(id=number + offset, kind=kind, ref=ref, digest=row_digest, hash="")
        entry.hash = previous = link(previous, entry)
        session.add(entry)


def head(store: Store) -> str:
    with store.reading() as session:
        return _last(session)[1]


def _last(session: Session) -> tuple[int, str]:
    newest = session.exec(select(LedgerRow.id, LedgerRow.hash).order_by(col(LedgerRow.id).desc()).limit(1)).first()
    return newest or (0, GENESIS)

"""Checking the stored record against its chain. Rows are read a page at a time; sets are compared by the database."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Select, String, case, cast, except_, text
from sqlmodel import Session, col, func, select

from claimwatch.core.types import sha256
from claimwatch.store import ledger
from claimwatch.store.database import Store
from claimwatch.store.ledger import Sealed
from claimwatch.store.tables import DocumentRow, LedgerRow, ReadingRow, ReviewRow, RulingRow, TextRow

_PAGE = 200
_TABLES: dict[str, type[Sealed]] = {
    "documents": DocumentRow,
    "readings": ReadingRow,
    "rulings": RulingRow,
    "reviews": ReviewRow,
}
_TEXT_OF = {"documents": col(DocumentRow.sha256), "readings": col(ReadingRow.quotes_sha256)}
_LARGEST_SERIAL = 2**31 - 1

Refs = Select[Any]
"""A query for one column of row ids, as text."""


@dataclass(frozen=True)
class Audit:
    entries: int
    head: str
    pruned: int
    erased: int
    fault: str | None
    """The first thing found wrong, in the order of the chain."""


class _Fault(NamedTuple):
    entry: int
    words: str


def audit(store: Store, head: str | None = None) -> Audit:
    """`head` is a hash, or the start of one, that must be on the chain."""
    with _snapshot(store) as session:
        placed = [*_broken_link(session), *_altered_row(session), *_removed(session), *_false_erasures(session)]
        first = min(placed, key=lambda fault: fault.entry).words if placed else None
        last = session.exec(select(LedgerRow).order_by(col(LedgerRow.id).desc()).limit(1)).first()
        return Audit(
            entries=last.id if last else 0,
            head=last.hash if last else ledger.GENESIS,
            pruned=_count(session, _entered(ledger.PRUNED)),
            erased=_count(session, _erased(ledger.DOCUMENT_ERASED, ledger.DOCUMENT_RESTORED)),
            fault=first or next(_unchained(session), None) or _lost_head(session, head),
        )


@contextmanager
def _snapshot(store: Store) -> Iterator[Session]:
    """Every query sees the database as of one moment, and no writer is held up."""
    with store.reading() as session:
        begin = "BEGIN" if store.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        session.connection().execute(text(begin))
        yield session


def _broken_link(session: Session) -> Iterator[_Fault]:
    number, previous = 0, ledger.GENESIS
    for page in _pages(session):
        for entry in page:
            number += 1
            if entry.id > number:
                yield _Fault(number, f"ledger entry {number} was removed")
                return
            if entry.id < number or entry.hash != ledger.link(previous, entry):
                yield _Fault(entry.id, f"ledger entry {entry.id} was altered or slipped in")
                return
            previous = entry.hash


def _altered_row(session: Session) -> Iterator[_Fault]:
    for page in _pages(session):
        by_kind = {kind: [entry for entry in page if entry.kind == kind] for kind in _TABLES}
        if faults := [fault for kind, entries in by_kind.items() for fault in _compare(session, kind, entries)]:
            yield from faults
            return


def _compare(session: Session, kind: str, entries: Sequence[LedgerRow]) -> list[_Fault]:
    table = _TABLES[kind]
    by_ref = {entry.ref: entry for entry in entries}
    ids = list(by_ref) if table is DocumentRow else [int(ref) for ref in by_ref if _is_serial(ref)]
    faults = []
    try:
        rows: Iterable[Any] = session.exec(select(table).where(col(table.id).in_(ids)).execution_options(yield_per=20))
        for row in rows:
            if ledger.digest(row) != by_ref[str(row.id)].digest:
                faults.append(_fault(session, by_ref[str(row.id)], "was altered"))
    except (ValueError, TypeError, OverflowError):
        # SQLite lets any value into any column, so a date may no longer be one.
        if len(entries) == 1:
            return [_fault(session, entries[0], "was altered")]
        return [fault for entry in entries for fault in _compare(session, kind, [entry])]
    if kind in _TEXT_OF:
        query = select(table.id, TextRow.sha256, TextRow.body).join(TextRow).where(col(table.id).in_(ids))
        for name, digest, body in session.exec(query.execution_options(yield_per=20)):
            if body is not None and not (isinstance(body, str) and sha256(body) == digest):
                faults.append(_fault(session, by_ref[str(name)], "has had its text altered"))
    return faults


def _removed(session: Session) -> Iterator[_Fault]:
    for kind in _TABLES:
        accounted = [_ids(kind), _entered(ledger.PRUNED)] if kind == "rulings" else [_ids(kind)]
        yield from _first(session, kind, _less(_entered(kind), *accounted), "was removed")
    for kind, column in _TEXT_OF.items():
        missing = _less(select(column), select(TextRow.sha256))
        yield from _first(session, kind, _ids(kind).where(column.in_(missing)), "has had its text removed")


def _false_erasures(session: Session) -> Iterator[_Fault]:
    marked = _ids("documents").where(col(DocumentRow.erased).is_not(False))
    entered = _erased(ledger.DOCUMENT_ERASED, ledger.DOCUMENT_RESTORED)
    yield from _first(session, "documents", _less(marked, entered), "is marked erased, with no erasure on the ledger")
    yield from _first(session, "documents", _less(entered, marked), "was erased, but is no longer marked so")
    blank = select(TextRow.sha256).where(col(TextRow.body).is_(None))
    entered = _erased(ledger.TEXT_ERASED, ledger.TEXT_RESTORED)
    for digests, words in (
        (_less(blank, entered), "has had its text blanked, with no erasure on the ledger"),
        (_less(entered, blank), "has had its erased text put back"),
    ):
        for kind, column in _TEXT_OF.items():
            yield from _first(session, kind, _ids(kind).where(column.in_(digests)), words)


def _unchained(session: Session) -> Iterator[str]:
    for kind, table in _TABLES.items():
        strays = select(table.id).where(cast(table.id, String).in_(_less(_ids(kind), _entered(kind))))
        if (stray := session.exec(strays.order_by(col(table.id)).limit(1)).first()) is not None:
            name = _name(session, kind, str(stray))
            yield f"{name} is not on the ledger: it was slipped in, or the end of the ledger was cut off"
    orphans = _less(select(TextRow.sha256), *(select(column) for column in _TEXT_OF.values()))
    if orphan := session.scalar(orphans.limit(1)):
        yield f"text {orphan} belongs to no document or reading: it was slipped in, or they were removed"


def _lost_head(session: Session, head: str | None) -> str | None:
    if head is None or ledger.GENESIS.startswith(head):
        return None
    if session.exec(select(LedgerRow.id).where(col(LedgerRow.hash).startswith(head, autoescape=True)).limit(1)).first():
        return None
    return f"the head {head} is not on the chain: the ledger was cut off or rewritten, or this is another database"


def _pages(session: Session) -> Iterator[Sequence[LedgerRow]]:
    query = select(LedgerRow).order_by(col(LedgerRow.id)).limit(_PAGE)
    page = session.exec(query).all()
    while page:
        yield page
        page = session.exec(query.where(LedgerRow.id > page[-1].id)).all()


def _is_serial(ref: object) -> bool:
    return isinstance(ref, str) and ref.isdecimal() and len(ref) <= 10 and int(ref) <= _LARGEST_SERIAL


def _ids(kind: str) -> Refs:
    return select(cast(_TABLES[kind].id, String).label("ref"))


def _entered(kind: str) -> Refs:
    return select(LedgerRow.ref).where(LedgerRow.kind == kind)


def _erased(erasure: str, restoration: str) -> Refs:
    """What the ledger says has been erased and not since restored."""
    balance = func.sum(case((col(LedgerRow.kind) == erasure, 1), else_=-1))
    both = col(LedgerRow.kind).in_([erasure, restoration])
    return select(LedgerRow.ref).where(both).group_by(LedgerRow.ref).having(balance > 0)


def _less(these: Refs, *those: Refs) -> Refs:
    return except_(*(query.correlate(None) for query in (these, *those))).subquery().select()


def _count(session: Session, refs: Refs) -> int:
    return session.exec(select(func.count()).select_from(refs.subquery())).one()


def _first(session: Session, kind: str, refs: Refs, words: str) -> Iterator[_Fault]:
    query = select(LedgerRow).where(LedgerRow.kind == kind, col(LedgerRow.ref).in_(refs))
    # Not ORDER BY with LIMIT, which tempts PostgreSQL to run the subquery again for every entry.
    if number := session.scalar(query.with_only_columns(func.min(col(LedgerRow.id) + 0))):
        yield _fault(session, session.get_one(LedgerRow, number), words)


def _fault(session: Session, entry: LedgerRow, words: str) -> _Fault:
    return _Fault(entry.id, f"{_name(session, entry.kind, entry.ref)} {words} (ledger entry {entry.id})")


def _name(session: Session, kind: str, ref: str) -> str:
    key = session.exec(select(DocumentRow.key).where(DocumentRow.id == ref)).first() if kind == "documents" else None
    return f"{kind.removesuffix('s')} {ref}" + (f" [{key}]" if key else "")

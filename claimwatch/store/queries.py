"""Queries that outlast a night: those a model worded well, and those with a cursor."""

from sqlmodel import col, delete, select

from claimwatch.core.claims import Claim, Query
from claimwatch.core.types import Angle
from claimwatch.store.database import Store
from claimwatch.store.tables import QueryRow

_SCOUTS = ""
"""No source has this name. Its cursor says how far the scouts have come."""
MOST_KEPT = 3
"""For one source, since each is asked again every night."""


def load(store: Store, claim: Claim) -> list[QueryRow]:
    """Those made for the claim as it is now worded."""
    query = select(QueryRow).where(QueryRow.claim_key == claim.key, QueryRow.claim == claim.text)
    with store.reading() as session:
        return list(session.exec(query.order_by(col(QueryRow.text))))


def save(store: Store, source: str, query: Query, *, kept: bool = False) -> None:
    """A query without a cursor leaves the stored one as it is."""
    claim = query.claim
    with store.writing() as session:
        session.exec(delete(QueryRow).where(col(QueryRow.claim_key) == claim.key, col(QueryRow.claim) != claim.text))
        row = session.get(QueryRow, (claim.key, source, query.text))
        row = row or QueryRow(claim_key=claim.key, source=source, text=query.text, angle=query.angle, claim=claim.text)
        if kept and not row.kept:
            row.kept = sum(other.kept for other in load(store, claim) if other.source == source) < MOST_KEPT
        row.cursor = query.cursor or row.cursor
        session.add(row)


def scouted(store: Store, claim: Claim) -> str | None:
    """What `note_scouted` was last given."""
    return next((row.cursor for row in load(store, claim) if row.source == _SCOUTS), None)


def note_scouted(store: Store, claim: Claim, news: str) -> None:
    save(store, _SCOUTS, Query(text="", angle=Angle.AROUND, claim=claim, cursor=news))

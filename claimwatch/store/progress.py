"""How far a sweep has come with each claim, so that any process can take it up and pay for nothing twice."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlmodel import col, select, update

from claimwatch.core.claims import Claim
from claimwatch.core.searches import Attempts
from claimwatch.store.database import Store
from claimwatch.store.tables import ProgressRow

SEARCHES = TypeAdapter(dict[str, Attempts])
TOPIC = -1
"""The position of a topic, which is searched like a claim but never ruled on."""


class Outcome(NamedTuple):
    ruling: int | None
    error: str | None


def enlist(store: Store, run: str, claims: Sequence[Claim], *, topics: bool = False) -> None:
    """Queue claims in this order. One that the run already has keeps its progress unless it has been changed."""
    with store.writing() as session:
        known = {row.claim_key: row for row in session.exec(select(ProgressRow).where(ProgressRow.run == run))}
        for position, claim in enumerate(claims):
            body = claim.model_dump_json(exclude_defaults=True)
            row = known.get(claim.key) or ProgressRow(run=run, claim_key=claim.key, claim=body, position=position)
            if row.claim != body:
                row.claim, row.searches, row.ruling = body, None, None
            row.position, row.error = TOPIC if topics else position, None
            session.add(row)
        current = {claim.key for claim in claims}
        for key, row in known.items():
            if key not in current and (row.position == TOPIC) == topics:
                session.delete(row)


def waiting(store: Store, run: str, positions: range) -> list[Claim]:
    """The claims at these positions that are neither ruled nor failed."""
    query = select(ProgressRow.claim).where(
        ProgressRow.run == run,
        col(ProgressRow.position).between(positions.start, positions.stop - 1),
        col(ProgressRow.ruling).is_(None),
        col(ProgressRow.error).is_(None),
    )
    with store.reading() as session:
        return [Claim.model_validate_json(body) for body in session.exec(query.order_by(col(ProgressRow.position)))]


def searches(store: Store, run: str, claim_key: str) -> dict[str, Attempts]:
    query = select(ProgressRow.searches).where(ProgressRow.run == run, ProgressRow.claim_key == claim_key)
    with store.reading() as session:
        return SEARCHES.validate_json(session.exec(query).first() or "{}")


def note_searches(store: Store, run: str, claim_key: str, done: dict[str, Attempts]) -> None:
    _set(store, run, claim_key, searches=SEARCHES.dump_json(done, exclude_defaults=True).decode())


def note_outcome(store: Store, run: str, claim_key: str, outcome: Outcome) -> None:
    _set(store, run, claim_key, **outcome._asdict())


def outcomes(store: Store, run: str) -> dict[str, Outcome]:
    query = select(ProgressRow.claim_key, ProgressRow.ruling, ProgressRow.error).where(ProgressRow.run == run)
    with store.reading() as session:
        return {key: Outcome(ruling, error) for key, ruling, error in session.exec(query)}


def _set(store: Store, run: str, claim_key: str, **values: object) -> None:
    which = col(ProgressRow.run) == run, col(ProgressRow.claim_key) == claim_key
    with store.writing() as session:
        session.exec(update(ProgressRow).where(*which).values(**values))

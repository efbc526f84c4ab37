"""What runs have been doing, a page at a time."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, datetime

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from claimwatch.core.searches import Attempts
from claimwatch.store import progress
from claimwatch.store.database import Store
from claimwatch.store.progress import SEARCHES
from claimwatch.store.tables import EventRow, OutageRow, ProgressRow, RunRow
from claimwatch.store.trace import Event


def run(store: Store, name: str) -> RunRow | None:
    with store.reading() as session:
        return session.get(RunRow, name)


def runs(store: Store, kind: str | None, offset: int, limit: int) -> tuple[list[RunRow], int]:
    """Newest first, and how many there are in all."""
    which = [col(RunRow.kind) == kind] if kind else []
    query = select(RunRow).where(*which).order_by(col(RunRow.started).desc()).offset(offset).limit(limit)
    with store.reading() as session:
        return list(session.exec(query)), session.exec(select(func.count()).select_from(RunRow).where(*which)).one()


def events(store: Store, run: str, claim_key: str | None, offset: int, limit: int) -> tuple[list[Event], int]:
    """In order, and how many there are in all."""
    which: list[ColumnElement[bool]] = [col(EventRow.run) == run]
    if claim_key:
        which.append(col(EventRow.claims).contains(json.dumps(claim_key), autoescape=True))
    query = select(EventRow).where(*which).order_by(col(EventRow.made), col(EventRow.id)).offset(offset).limit(limit)
    with store.reading() as session:
        found = [
            Event(at=row.made, kind=row.kind, role=row.role, claims=json.loads(row.claims), detail=json.loads(row.body))
            for row in session.exec(query)
        ]
        return found, session.exec(select(func.count()).select_from(EventRow).where(*which)).one()


def first_failure(store: Store, run: str) -> str | None:
    """Why the first claim that failed did. A model's failed call names its model, and may have been made good."""
    query = select(EventRow.body).where(EventRow.run == run, EventRow.kind == "failure").order_by(col(EventRow.id))
    with store.reading() as session:
        details = map(json.loads, session.exec(query))
        return next((detail["error"] for detail in details if detail.keys() == {"error"}), None)


def ruled_of(store: Store, run: str) -> tuple[int, int]:
    """How many of a sweep's claims are ruled, and how many it has."""
    query = select(func.count(col(ProgressRow.ruling)), func.count()).select_from(ProgressRow)
    with store.reading() as session:
        return session.exec(query.where(ProgressRow.run == run, ProgressRow.position != progress.TOPIC)).one()


def last_sweeps(store: Store, watchlists: Iterable[str]) -> dict[str, RunRow]:
    """For each watchlist, the sweep of its latest night that is no longer running."""
    query = select(RunRow).where(RunRow.kind == "sweep", col(RunRow.status).not_in(["running", "superseded"]))
    wanted = set(watchlists)
    found: dict[str, RunRow] = {}
    with store.reading() as session:
        for row in session.exec(query.order_by(col(RunRow.night).desc(), col(RunRow.started).desc())):
            found = dict.fromkeys(wanted.intersection(json.loads(row.request)["nights"]), row) | found
            if len(found) == len(wanted):
                break
    return found


def searches(store: Store, run: str, watchlist: str) -> Iterator[dict[str, Attempts]]:
    """How each of the watchlist's claims and topics was searched in this run, by source."""
    query = select(ProgressRow.claim_key, ProgressRow.searches).where(ProgressRow.run == run)
    with store.reading() as session:
        rows = session.exec(query).all()
    return (SEARCHES.validate_json(body) for key, body in rows if body and key.startswith(f"{watchlist}/"))


def outages(store: Store) -> dict[str, date]:
    """The first night of each source's present outage."""
    with store.reading() as session:
        return {row.source: row.since for row in session.exec(select(OutageRow))}


def check_since(store: Store, claim: str, moment: datetime) -> RunRow | None:
    """The first check of these words to start after that moment."""
    query = select(RunRow).where(RunRow.kind == "check", RunRow.started >= moment).order_by(col(RunRow.started))
    with store.reading() as session:
        return next((row for row in session.exec(query) if json.loads(row.request).get("claim") == claim), None)

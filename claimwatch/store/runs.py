"""Runs and their state. Pausing is a flag here, which any process may set."""

import json
import secrets
from collections.abc import Mapping
from datetime import date, datetime
from typing import Literal

from sqlmodel import col, select, update

from claimwatch.core.errors import InputError
from claimwatch.store.database import Store
from claimwatch.store.tables import RunRow, now

Ending = Literal["done", "paused", "failed", "superseded"]
_UNFINISHED = ("running", "paused", "failed")


def start(store: Store, kind: str, night: date, request: Mapping[str, object]) -> RunRow:
    name = f"{kind}-{night:%Y%m%d}-{secrets.token_hex(3)}"
    row = RunRow(id=name, kind=kind, night=night, request=json.dumps(request, default=str))
    with store.writing() as session:
        session.add(row)
    return row


def reopen(store: Store, run: str) -> None:
    """Go on with a run, under fresh ceilings."""
    _set(
        store,
        run,
        status="running",
        note=None,
        pause_requested=False,
        finished=None,
        started=now(),
        usd=0,
        tokens=0,
        requests=0,
    )


def finish(store: Store, run: str, ending: Ending, note: str | None = None) -> None:
    _set(store, run, status=ending, note=note, finished=now())


def request_pause(store: Store, run: str, why: str) -> None:
    """The first reason given stands."""
    unasked = col(RunRow.id) == run, ~col(RunRow.pause_requested), col(RunRow.status) == "running"
    with store.writing() as session:
        session.exec(update(RunRow).where(*unasked).values(pause_requested=True, note=why))


def pause_reason(store: Store, run: str) -> str | None:
    with store.reading() as session:
        return session.exec(select(RunRow.note).where(RunRow.id == run, col(RunRow.pause_requested))).first()


def get(store: Store, name: str) -> RunRow:
    """By id, by the unique end of an id, or `last`."""
    query = select(RunRow).order_by(col(RunRow.started).desc())
    query = query.limit(1) if name == "last" else query.where(col(RunRow.id).endswith(name, autoescape=True)).limit(2)
    with store.reading() as session:
        found = session.exec(query).all()
    if len(found) != 1:
        known = ", ".join(row.id for row in recent(store, 5)) or "none yet"
        raise InputError(f"{'more than one' if found else 'no'} run is called '{name}'; the latest: {known}")
    return found[0]


def get_unfinished(store: Store, name: str) -> RunRow:
    """As `get`, but `last` passes over checks and finished runs where it can."""
    query = select(RunRow).where(col(RunRow.status).in_(_UNFINISHED), col(RunRow.kind).not_in(["check", "doctor"]))
    with store.reading() as session:
        newest = session.exec(query.order_by(col(RunRow.started).desc())).first() if name == "last" else None
    return newest or get(store, name)


def recent(store: Store, count: int) -> list[RunRow]:
    with store.reading() as session:
        return list(session.exec(select(RunRow).order_by(col(RunRow.started).desc()).limit(count)))


def unfinished(store: Store, kind: str) -> list[RunRow]:
    query = select(RunRow).where(RunRow.kind == kind, col(RunRow.status).in_(_UNFINISHED))
    with store.reading() as session:
        return list(session.exec(query.order_by(col(RunRow.started))))


def requests_published(store: Store, kind: str, since: datetime) -> list[str]:
    """What was asked of the runs that have got as far as a report since then."""
    ended = col(RunRow.status).in_(["done", "paused"]), col(RunRow.finished) >= since
    with store.reading() as session:
        return list(session.exec(select(RunRow.request).where(RunRow.kind == kind, *ended).distinct()))


def _set(store: Store, run: str, **values: object) -> None:
    with store.writing() as session:
        session.exec(update(RunRow).where(col(RunRow.id) == run).values(**values))

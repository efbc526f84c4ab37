"""What a run did and what it cost."""

import json
from datetime import datetime
from typing import Any

from sqlmodel import col, select

from claimwatch.core.types import Frozen, Usage
from claimwatch.store.database import Store
from claimwatch.store.tables import ChargeRow, EventRow


class Event(Frozen):
    at: datetime
    kind: str
    role: str
    claims: tuple[str, ...]
    detail: dict[str, Any]


def events(store: Store, run: str) -> list[Event]:
    with store.reading() as session:
        rows = session.exec(select(EventRow).where(EventRow.run == run).order_by(col(EventRow.made), col(EventRow.id)))
        return [
            Event(at=row.made, kind=row.kind, role=row.role, claims=json.loads(row.claims), detail=json.loads(row.body))
            for row in rows
        ]


def costs(store: Store, run: str) -> dict[tuple[str, str], Usage]:
    """By role and service."""
    found: dict[tuple[str, str], Usage] = {}
    with store.reading() as session:
        for row in session.exec(select(ChargeRow).where(ChargeRow.run == run).order_by(col(ChargeRow.id))):
            spent = Usage(model_calls=row.model_calls, tokens=row.tokens, usd=row.usd)
            found[row.role, row.service] = found.get((row.role, row.service), Usage()) + spent
    return found


def total(store: Store, run: str) -> Usage:
    return sum(costs(store, run).values(), Usage())

"""Rulings with their quotes left empty. Lists and tallies need no document's text, and there may be thousands."""

import json
from collections.abc import Iterable

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from claimwatch.core.rulings import Ruling
from claimwatch.store.database import Store
from claimwatch.store.tables import RulingRow

_CHUNK = 500


def by_serials(store: Store, serials: Iterable[int]) -> dict[int | None, Ruling]:
    wanted = sorted(set(serials))
    chunks = (wanted[at : at + _CHUNK] for at in range(0, len(wanted), _CHUNK))
    return {ruling.serial: ruling for chunk in chunks for ruling in _load(store, col(RulingRow.id).in_(chunk))}


def current(store: Store, watchlist: str) -> list[Ruling]:
    """The latest ruling on each of the watchlist's claims, oldest first."""
    newest_first = col(RulingRow.as_of).desc(), col(RulingRow.id).desc()
    place = func.row_number().over(partition_by=col(RulingRow.claim_id), order_by=newest_first).label("place")
    ranked = select(RulingRow.id, place).where(RulingRow.watchlist == watchlist).subquery()
    return _load(store, col(RulingRow.id).in_(select(ranked.c.id).where(ranked.c.place == 1)))


def history(store: Store, watchlist: str, claim_id: str) -> list[Ruling]:
    """Oldest first."""
    return _load(store, col(RulingRow.watchlist) == watchlist, col(RulingRow.claim_id) == claim_id)


def _load(store: Store, *which: ColumnElement[bool]) -> list[Ruling]:
    query = select(RulingRow.id, RulingRow.body).where(*which).order_by(col(RulingRow.as_of), col(RulingRow.id))
    with store.reading() as session:
        return [outline(body, serial) for serial, body in session.exec(query)]


def outline(body: str, serial: int | None = None) -> Ruling:
    fields = json.loads(body)
    evidence = [item | {"quote": ""} for item in fields.get("evidence", ())]
    return Ruling.model_validate(fields | {"serial": serial, "evidence": evidence})

"""Pruning old rulings that only repeat the one before."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any

from sqlmodel import Session, col, delete, func, select

from claimwatch.core.rulings import Why
from claimwatch.core.types import Status, fingerprint
from claimwatch.store import ledger
from claimwatch.store.database import Store
from claimwatch.store.retention.erasing import chunks
from claimwatch.store.tables import LedgerRow, ProgressRow, ReviewRow, RulingRow, ToldRow

_FINDINGS = ("claim", "label", "rule", "reason", "evidence", "policy", "arbiter")


def prune(store: Store, cutoff: date) -> None:
    with store.reading() as session:
        found = dict(_repeats(session, cutoff))
        sealed = select(LedgerRow.ref, LedgerRow.digest).where(LedgerRow.kind == "rulings")
        rows = session.exec(sealed.execution_options(yield_per=1000)) if found else ()
        digests = {ref: digest for ref, digest in rows if ref in found}
    for chunk in chunks(found):
        with store.writing() as session:
            doomed = select(RulingRow).where(col(RulingRow.id).in_(set(map(int, chunk)) - _referred_to(session)))
            # To prune an altered ruling would hide it from `audit`.
            serials = [row.id for row in session.exec(doomed) if ledger.digest(row) == digests.get(str(row.id))]
            session.exec(delete(RulingRow).where(col(RulingRow.id).in_(serials)))
            ledger.append(session.connection(), *((ledger.PRUNED, str(n), found[str(n)]) for n in serials))


def _repeats(session: Session, cutoff: date) -> Iterator[tuple[str, str]]:
    """Each repeat's serial, with that of the first ruling in its stretch of like nights."""
    names = col(RulingRow.watchlist), col(RulingRow.claim_id)
    order = col(RulingRow.as_of), col(RulingRow.id)
    later = func.lead(col(RulingRow.id)).over(partition_by=names, order_by=order).label("later")
    places = select(RulingRow.id, later).subquery()
    query = select(RulingRow.id, RulingRow.body, places.c.later).join(places, places.c.id == RulingRow.id)
    query = query.where(RulingRow.as_of < cutoff).order_by(*names, *order)
    # SQLite would give the highest serial out again.
    highest = session.exec(select(func.max(RulingRow.id))).one()
    first, before = None, None
    for serial, body, following in session.exec(query.execution_options(yield_per=100)):
        ruling = json.loads(body)
        if (findings := _findings(ruling)) != before:
            first, before = serial, findings
        elif following and serial != highest and not (ruling.get("change") or ruling.get("first")):
            yield str(serial), str(first)


def _findings(ruling: dict[str, Any]) -> str:
    """An outage makes a night worth keeping. More hits, and more documents that nobody read, do not."""
    excluded = [item for item in ruling.get("excluded", ()) if item["why"] not in (Why.NOT_READ, Why.UNKNOWN_DOCUMENT)]
    failed = [(c["source"], c["status"]) for c in ruling.get("sources_checked", ()) if Status(c["status"]).failed]
    return fingerprint(ruling["watchlist"], ruling["id"], *map(ruling.get, _FINDINGS), excluded, failed)


def _referred_to(session: Session) -> set[int | None]:
    told = (json.loads(body).get("serial") for body in session.exec(select(ToldRow.body)))
    return {*told, *session.exec(select(ReviewRow.ruling)), *session.exec(select(ProgressRow.ruling))}

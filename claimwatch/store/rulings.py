"""Rulings, which are only ever added."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from sqlmodel import Session, col, func, select

from claimwatch.core.admission import Exhibit
from claimwatch.core.rulings import Ruling, Why
from claimwatch.store import documents, ledger, readings, texts
from claimwatch.store.database import Store
from claimwatch.store.tables import DocumentRow, RulingRow

_NEWEST_FIRST = (col(RulingRow.as_of).desc(), col(RulingRow.id).desc())
_CHUNK = 200


class Input(NamedTuple):
    """An exhibit as a ruling refers to it."""

    version: str
    reading: int | None
    withheld: Why | None


def save(store: Store, ruling: Ruling, inputs: Sequence[Input]) -> Ruling:
    row = RulingRow(
        watchlist=ruling.watchlist,
        claim_id=ruling.id,
        as_of=ruling.as_of,
        label=str(ruling.label),
        body=ruling.model_dump_json(
            exclude={"serial": True, "evidence": {"__all__": {"quote"}}}, exclude_defaults=True
        ),
        inputs=json.dumps(inputs),
        run=ruling.run,
    )
    with store.writing() as session:
        ledger.seal(session, row)
    return ruling.replace(serial=row.id)


def by_serial(store: Store, serial: int) -> Ruling | None:
    return by_serials(store, [serial]).get(serial)


def by_serials(store: Store, serials: Iterable[int]) -> dict[int | None, Ruling]:
    wanted = sorted({serial for serial in serials if 0 < serial < 2**31})
    found: dict[int | None, Ruling] = {}
    with store.reading() as session:
        for at in range(0, len(wanted), _CHUNK):
            rows = session.exec(select(RulingRow).where(col(RulingRow.id).in_(wanted[at : at + _CHUNK]))).all()
            found |= {ruling.serial: ruling for ruling in _with_quotes(session, rows)}
    return found


def latest(store: Store, watchlist: str, claim_id: str, until: date = date.max) -> Ruling | None:
    query = select(RulingRow).where(RulingRow.watchlist == watchlist, RulingRow.claim_id == claim_id)
    with store.reading() as session:
        rows = session.exec(query.where(RulingRow.as_of <= until).order_by(*_NEWEST_FIRST).limit(1)).all()
        return next(iter(_with_quotes(session, rows)), None)


def history(store: Store, watchlist: str, claim_id: str) -> list[Ruling]:
    """Oldest first."""
    query = select(RulingRow).where(RulingRow.watchlist == watchlist, RulingRow.claim_id == claim_id)
    with store.reading() as session:
        return _with_quotes(session, session.exec(query.order_by(*_NEWEST_FIRST)).all())[::-1]


def find_claims(store: Store, name: str) -> list[tuple[str, str]]:
    """The watchlist and id of each ruled claim that has this key or id or, failing that, these words."""
    claims = sorted(last_nights(store))
    if named := [(watchlist, id_) for watchlist, id_ in claims if name in (id_, f"{watchlist}/{id_}")]:
        return named
    wanted = " ".join(name.casefold().split()).rstrip(".")
    return [claim for claim in claims if (last := latest(store, *claim)) and wanted in last.claim.casefold()]


def last_nights(store: Store) -> dict[tuple[str, str], date]:
    """The last night on which each claim was ruled, by watchlist and id."""
    names = col(RulingRow.watchlist), col(RulingRow.claim_id)
    with store.reading() as session:
        rows = session.exec(select(*names, func.max(RulingRow.as_of)).group_by(*names))
        return {(watchlist, claim_id): night for watchlist, claim_id, night in rows}


def last_arbiter(store: Store) -> str | None:
    with store.reading() as session:
        body = session.exec(select(RulingRow.body).order_by(col(RulingRow.id).desc()).limit(1)).first()
    return str(json.loads(body).get("arbiter")) if body else None


def night_before(store: Store, watchlists: Iterable[str], night: date) -> date | None:
    """The latest earlier night on which any of these watchlists was ruled."""
    query = select(func.max(RulingRow.as_of)).where(
        col(RulingRow.watchlist).in_(set(watchlists)), RulingRow.as_of < night
    )
    with store.reading() as session:
        return session.exec(query).one()


def inputs(store: Store, serial: int) -> list[Input]:
    with store.reading() as session:
        stored = json.loads(session.get_one(RulingRow, serial).inputs)
    return [Input(version, reading, why and Why(why)) for version, reading, why in stored]


def exhibits(store: Store, serial: int) -> list[Exhibit]:
    """What a ruling was decided on, less any text since erased."""
    refs = inputs(store, serial)
    versions = documents.load(store, (ref.version for ref in refs))
    read = readings.by_serial(store, (ref.reading for ref in refs if ref.reading))
    return [Exhibit(versions[ref.version], read.get(ref.reading or 0), ref.withheld) for ref in refs]


def _with_quotes(session: Session, rows: Sequence[RulingRow]) -> list[Ruling]:
    bodies = [json.loads(row.body) | {"serial": row.id} for row in rows]
    evidence = [item for body in bodies for item in body.get("evidence", ())]
    if evidence:
        stored = texts.load(session, (item["sha256"] for item in evidence))
        versions = select(DocumentRow.key, DocumentRow.sha256).where(col(DocumentRow.sha256).in_(stored))
        quotable = set(session.exec(versions.where(~col(DocumentRow.erased))))
        for item in evidence:
            text = stored[item["sha256"]] if (item["key"], item["sha256"]) in quotable else ""
            item["quote"] = text[item["start"] : item["end"]]
    return [Ruling.model_validate(body) for body in bodies]

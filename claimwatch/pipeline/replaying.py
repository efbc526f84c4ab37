"""Deciding a stored ruling again, from what it was decided on. No model, key or network is used."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal

from sqlmodel import col, select

from claimwatch.core.claims import Claim
from claimwatch.core.errors import InputError, StoreError
from claimwatch.core.rulings import Exclusion, Ruling, Why
from claimwatch.core.verdict import Verdict, decide
from claimwatch.store import ledger, progress, retention, rulings, runs
from claimwatch.store.database import Store
from claimwatch.store.tables import DocumentRow, RulingRow


@dataclass(frozen=True)
class Replay:
    stored: Ruling
    ruling: Ruling
    """As decided now. Where erased text prevents that, it is the stored one."""
    differences: tuple[str, ...] = ()
    erased: tuple[str, ...] = ()
    """The keys of the erased documents that it rested on."""

    @property
    def outcome(self) -> Literal["same", "differs", "erased"]:
        return "erased" if self.erased else "differs" if self.differences else "same"


def replay(store: Store, serial: int) -> Replay:
    try:
        stored, exhibits = rulings.by_serials(store, [serial])[serial], rulings.exhibits(store, serial)
    except (KeyError, ValueError):
        raise StoreError(f"ruling {serial}, or what it was decided on, is damaged; run `claimwatch audit`") from None
    refs = rulings.inputs(store, serial)
    lost = [
        (ref, exhibit)
        for ref, exhibit in zip(refs, exhibits, strict=True)
        if not exhibit.document.text or (ref.reading and not exhibit.reading)
    ]
    keys = _keys(store, (ref.version for ref, _ in lost))
    if needed := retention.rested_on(stored, [ref for ref, _ in lost], keys):
        return Replay(stored, stored, erased=tuple(sorted({keys[version] for version in needed})))
    claim = Claim(watchlist=stored.watchlist, id=stored.id, text=stored.claim, as_of=stored.as_of, policy=stored.policy)
    # Why a blank document counted for nothing can no longer be told, so the stored reason stands.
    blank = {*keys.values(), *(exhibit.document.key for _, exhibit in lost)}
    ruling = _as_ruling(decide(claim, exhibits), stored, blank)
    compared = ("label", "rule", "reason", "evidence", "excluded")
    return Replay(stored, ruling, tuple(name for name in compared if getattr(ruling, name) != getattr(stored, name)))


def find(store: Store, name: str, as_of: date | None = None) -> list[int]:
    """The serials that `name` stands for: its own, those of a run, or that of a claim's ruling on a night."""
    number = name.removeprefix("#")
    is_serial = as_of is None and number.isdecimal() and len(number) < 10
    if is_serial and (found := _serials(store, id=int(number))):
        return found
    if is_serial and (kept := ledger.repeated_by(store, int(number))):
        raise InputError(f"ruling {number} was pruned, since it only repeated ruling {kept}; replay that one")
    if as_of is None and not is_serial and (found := _of_run(store, name)):
        return found
    # A number is never taken for words from a claim.
    claims = [claim for claim in rulings.find_claims(store, name) if not is_serial or claim[1] == name]
    if not (claims and name.strip()):
        raise InputError(f"no ruling, run or claim is called '{name}'; `claimwatch history` lists the serials")
    if claims[1:]:
        raise InputError(f"'{name}' fits several claims: {', '.join('/'.join(claim) for claim in claims[:5])}")
    ruling = rulings.latest(store, *claims[0], as_of or date.max)
    if ruling is None or ruling.serial is None:
        raise InputError(f"{'/'.join(claims[0])} had not been ruled by {as_of}")
    return [ruling.serial]


def _as_ruling(verdict: Verdict, stored: Ruling, blank: Collection[str]) -> Ruling:
    def carried_over(item: Exclusion) -> bool:
        return item.why is Why.UNKNOWN_DOCUMENT or item.key in blank

    excluded = [
        *(item for item in verdict.excluded if not carried_over(item)),
        *(item for item in stored.excluded if carried_over(item)),
    ]
    return stored.replace(
        label=verdict.label,
        rule=verdict.rule,
        reason=verdict.reason,
        evidence=verdict.evidence,
        excluded=stored.excluded if set(excluded) == set(stored.excluded) else tuple(excluded),
    )


def _of_run(store: Store, name: str) -> list[int]:
    """Rulings outlive their run's row, and a second sweep of one night reports rulings that the first made."""
    reported = set()
    with suppress(InputError):
        name = runs.get(store, name).id
        reported = {outcome.ruling for outcome in progress.outcomes(store, name).values() if outcome.ruling}
    return sorted({*reported, *_serials(store, run=name)})


def _serials(store: Store, **columns: object) -> list[int]:
    with store.reading() as session:
        return [serial for serial in session.exec(select(RulingRow.id).filter_by(**columns)) if serial]


def _keys(store: Store, versions: Iterable[str]) -> dict[str, str]:
    """As stored: the key of a document with no address is made from its text."""
    query = select(DocumentRow.id, DocumentRow.key).where(col(DocumentRow.id).in_(set(versions)))
    with store.reading() as session:
        return dict(session.exec(query).all())

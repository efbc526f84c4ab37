"""A run's meter. Its totals live in the database, so the ceilings hold across threads and workers alike."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from claimwatch.core.errors import BudgetSpent
from claimwatch.core.types import Usage
from claimwatch.outbound.meter import Charge
from claimwatch.outbound.secrets import redact
from claimwatch.settings.schema import BudgetSettings
from claimwatch.store import runs
from claimwatch.store.database import Store
from claimwatch.store.tables import ChargeRow, EventRow, RunRow, now

STRAINED_AT = 0.7


class Amounts(NamedTuple):
    usd: float = 0
    tokens: int = 0
    requests: int = 0


class RunMeter:
    def __init__(self, store: Store, run: str, ceilings: BudgetSettings) -> None:
        self._store = store
        self._run = run
        self._ceilings = ceilings
        self._capped = any(getattr(ceilings, name) is not None for name in Amounts._fields)
        self._settled = threading.Condition()
        self._in_flight: list[Amounts] = []
        self._lock = threading.Lock()
        self._by_claim: dict[str, Usage] = {}
        self._unwritten: list[ChargeRow | EventRow] = []
        self.ceiling_reached = False
        """Tells a spent budget from a request to pause, since both raise BudgetSpent."""

    @property
    def strained(self) -> bool:
        used = {"minutes": self._minutes()}
        if self._capped:
            with self._settled:
                row = self._row()
                # What is only reserved is far above what it will cost.
                used["usd"] = row.usd - sum(reserved.usd for reserved in self._in_flight)
                used["tokens"] = row.tokens - sum(reserved.tokens for reserved in self._in_flight)
                used["requests"] = row.requests
        return any(most is not None and used[name] > STRAINED_AT * most for name, most in self._ceilings)

    def pause(self, why: str) -> None:
        runs.request_pause(self._store, self._run, redact(why))

    def paused(self) -> str | None:
        """Why no new work may start, if so."""
        if self._ceilings.minutes is not None and self._minutes() >= self._ceilings.minutes:
            self.ceiling_reached = True
            self.pause(f"the ceiling of {self._ceilings.minutes:g} minutes was reached")
        return runs.pause_reason(self._store, self._run)

    @contextmanager
    def charge(
        self, role: str, service: str, at_most: Usage, claims: Sequence[str] = (), *, free: bool = False
    ) -> Iterator[Charge]:
        if why := self.paused():
            raise BudgetSpent(why)
        reserved = Amounts(at_most.usd or 0, at_most.tokens, 1) if self._capped and not free else None
        if reserved:
            self._reserve(reserved)
        charge = Charge(at_most)
        try:
            yield charge
        finally:
            spent = charge.usage
            if reserved:
                self._settle(reserved, spent)
            self._book(ChargeRow(run=self._run, role=role, service=service, **spent.model_dump()), spent, claims)

    def note(self, kind: str, role: str, claims: Sequence[str] = (), **detail: object) -> None:
        body = redact(json.dumps(detail, default=str))
        with self._lock:
            self._unwritten.append(
                EventRow(run=self._run, kind=kind, role=role, claims=json.dumps(list(claims)), body=body)
            )

    def flush(self) -> None:
        """Write the trace so far. Called inside transactions that happen anyway, to save a commit for each event."""
        with self._lock:
            rows, self._unwritten = self._unwritten, []
        if rows:
            with self._store.writing() as session:
                session.add_all(rows)

    def usage_of(self, claim_key: str) -> Usage:
        """What the claim has cost in this process since it was last ruled."""
        return self._by_claim.get(claim_key, Usage())

    def ruled(self, claim_key: str) -> None:
        with self._lock:
            self._by_claim.pop(claim_key, None)

    def _book(self, row: ChargeRow, spent: Usage, claims: Sequence[str]) -> None:
        with self._lock:
            self._unwritten.append(row)
            for key in claims:
                usd = None if spent.usd is None else spent.usd / len(claims)
                share = spent.replace(tokens=round(spent.tokens / len(claims)), usd=usd)
                self._by_claim[key] = self._by_claim.get(key, Usage()) + share

    def _reserve(self, wanted: Amounts) -> None:
        with self._settled:
            while over := self._add(wanted, within_ceilings=True):
                # Reservations are upper bounds, so a call still in flight may yet leave room. Requests never do.
                if not self._in_flight or over == "requests":
                    self.ceiling_reached = True
                    raise BudgetSpent(_refusal(over, getattr(self._ceilings, over), wanted))
                self._settled.wait()
            self._in_flight.append(wanted)

    def _settle(self, reserved: Amounts, spent: Usage) -> None:
        with self._settled:
            self._in_flight.remove(reserved)
            self._settled.notify_all()
            self._add(Amounts((spent.usd or 0) - reserved.usd, spent.tokens - reserved.tokens), within_ceilings=False)

    def _add(self, amounts: Amounts, *, within_ceilings: bool) -> str | None:
        """Add to the run's totals, or name the ceiling that forbids it."""
        with self._store.writing() as session:
            row = session.get_one(RunRow, self._run)
            totals = {name: round(getattr(row, name) + amount, 8) for name, amount in amounts._asdict().items()}
            for name, total in totals.items() if within_ceilings else ():
                if (most := getattr(self._ceilings, name)) is not None and total > most:
                    return name
            row.sqlmodel_update(totals)
        return None

    def _row(self) -> RunRow:
        with self._store.reading() as session:
            return session.get_one(RunRow, self._run)

    @cached_property
    def _started(self) -> datetime:
        return self._row().started

    def _minutes(self) -> float:
        return (now() - self._started).total_seconds() / 60


def _refusal(ceiling: str, most: float, wanted: Amounts) -> str:
    if ceiling == "requests":
        return f"the ceiling of {most:,} requests was reached"
    if ceiling == "tokens":
        return f"the ceiling of {most:,} tokens left no room for a request of up to {wanted.tokens:,}"
    return f"the ceiling of ${most:g} left no room for a request of up to ${wanted.usd:.2g}"

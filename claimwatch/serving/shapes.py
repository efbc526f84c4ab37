"""What the REST API takes and gives, where the core's own types will not do."""

from datetime import date, datetime
from typing import Any, Self

from pydantic import Field

from claimwatch.core.credibility import Agreement
from claimwatch.core.reviews import Review, ReviewNote
from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Frozen, Label, Usage
from claimwatch.report.lines import Line
from claimwatch.serving.board import needs_review
from claimwatch.store import trace
from claimwatch.store.database import Store
from claimwatch.store.tables import RunRow

Texts = str | list[Any] | dict[str, Any] | None
"""`verify` checks the members, and says more plainly than a union would what is wrong with one."""


class Question(Frozen):
    claim: str
    evidence: Texts = None
    tool_results: Texts = None


class WatchlistSummary(Frozen):
    name: str
    claims: int
    to_review: int
    agreement: Agreement
    last_sweep: str | None


class Watchlists(Frozen):
    items: list[WatchlistSummary]
    problems: list[str] = Field(description="One for each watchlist that does not load.")


class ClaimSummary(Frozen):
    watchlist: str
    id: str
    claim: str
    topic: str | None
    serial: int | None = Field(description="Of its latest ruling.")
    as_of: date | None
    label: Label | None = Field(description="The machine's.")
    standing: Label | None = Field(description="The label once review is taken into account.")
    fact: bool = Field(description="Whether a digest would print it as fact.")
    to_review: bool
    review: ReviewNote | None
    confidence: float | None
    thin: tuple[str, ...]
    stale: bool
    error: str | None

    @classmethod
    def of(cls, line: Line) -> Self:
        return cls(
            **line.ruling.model_dump(include=set(cls.model_fields) - {"as_of"}),
            as_of=line.ruling.as_of if line.ruling.label else None,
            standing=line.standing,
            fact=line.fact and not line.unruled,
            to_review=needs_review(line),
            review=line.note,
        )


class Recorded(Frozen):
    review: Review
    ruling: Ruling = Field(description="The claim's latest. After a strike it is a new one.")


class SweepOrder(Frozen):
    watchlists: tuple[str, ...] = Field((), description="All of them if empty.")


class RunSummary(Frozen):
    id: str
    kind: str
    night: date
    status: str
    note: str | None
    pause_requested: bool
    started: datetime
    finished: datetime | None
    usage: Usage

    @classmethod
    def of(cls, store: Store, run: RunRow) -> Self:
        return cls(**run.model_dump(include=set(cls.model_fields)), usage=trace.total(store, run.id))


class Accepted(Frozen):
    accepted: bool = True

"""What a report is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from claimwatch.core.reviews import ReviewNote
from claimwatch.core.rulings import Ruling, SourceCheck
from claimwatch.core.types import Usage
from claimwatch.report.lines import Line


@dataclass(frozen=True)
class Section:
    """One watchlist on its night."""

    name: str
    recipients: tuple[str, ...] = ()
    notify: Literal["always", "on_change"] = "always"
    rulings: tuple[Ruling, ...] = ()
    topics: tuple[str, ...] = ()
    retired: tuple[str, ...] = ()
    """The texts of assertions that were retired tonight."""
    topic_checks: Mapping[str, tuple[SourceCheck, ...]] = field(default_factory=dict)
    """Each topic's own searches."""


@dataclass(frozen=True)
class Edition:
    """The watchlists that were swept together, and how the sweep went."""

    run: str
    night: date
    sections: tuple[Section, ...] = ()
    problems: tuple[str, ...] = ()
    failing_since: Mapping[str, date] = field(default_factory=dict)
    """The first night of each failing source's present outage."""
    last_night: date | None = None
    """The night of the sweep before this one."""
    missed_nights: int = 0
    paused: str | None = None
    """Why the run stopped short."""
    usage: Usage = field(default_factory=Usage)
    ledger_head: str = ""
    review_url: str | None = None
    reviews: Mapping[str, ReviewNote] = field(default_factory=dict)
    """By `Ruling.key`."""
    note: str | None = None

    @property
    def rulings(self) -> list[Ruling]:
        return [ruling for section in self.sections for ruling in section.rulings]

    def line(self, ruling: Ruling) -> Line:
        return Line(ruling, self.reviews.get(ruling.key), self.review_url)

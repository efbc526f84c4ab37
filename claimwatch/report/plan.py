"""Whether a recipient gets a digest tonight, and what goes in it. No I/O."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from claimwatch.report import health
from claimwatch.report.edition import Edition, Section
from claimwatch.report.lines import Line
from claimwatch.report.news import News, Told, after_silence, after_telling
from claimwatch.report.page import Page


@dataclass(frozen=True)
class Reader:
    """A recipient, as the store remembers them."""

    told: Mapping[str, Told]
    news: Mapping[str, News]
    covered: Set[str]
    """Tokens for what this night's earlier digests have said."""


@dataclass(frozen=True)
class Plan:
    digest: Page | None
    report: Page | None
    """What to attach."""
    covers: Set[str]
    told: Mapping[str, Told]


def plan(edition: Edition, reader: Reader) -> Plan:
    """`edition` holds only this reader's sections."""
    parts = [_Part(edition, section, reader) for section in edition.sections]
    due = [part for part in parts if part.due]
    shown = {line.ruling.key for part in due for line in part.shown}
    told = {}
    for line in (line for part in parts for line in part.lines):
        key, before = line.ruling.key, reader.told.get(line.ruling.key)
        after = after_telling(line, before, edition.night) if key in shown else after_silence(line, before)
        if after and after != before:
            told[key] = after
    if not due:
        return Plan(None, None, set(), told)
    report = Page(replace(edition, sections=tuple(part.section for part in due)), reader.news)
    if any(part.backfilled for part in due):
        report = replace(report, occasion="Back-fill")
    digest = replace(report, edition=replace(edition, sections=tuple(part.trimmed for part in due)), only=shown)
    if all(part.mailed for part in due):
        digest = replace(digest, occasion="Update")
    return Plan(digest, report, {token for part in due for token in part.covers}, told)


@dataclass(frozen=True)
class _Part:
    """One watchlist, for one reader."""

    edition: Edition
    section: Section
    reader: Reader

    @cached_property
    def lines(self) -> list[Line]:
        return [self.edition.line(ruling) for ruling in self.section.rulings]

    @cached_property
    def night(self) -> date:
        return max((line.ruling.as_of for line in self.lines if not line.ruling.stale), default=self.edition.night)

    @property
    def mailed(self) -> bool:
        return self._said("digest")

    @property
    def backfilled(self) -> bool:
        told = (self.reader.told.get(line.ruling.key) for line in self.lines)
        return any(before and self.night < before.as_of for before in told)

    @property
    def due(self) -> bool:
        routine = self.section.notify == "always" and not self.mailed
        trouble = any(not self._said(alert) for alert in self._alerts)
        return routine or trouble or any(map(self._is_news, self.lines))

    @cached_property
    def shown(self) -> list[Line]:
        if not self.mailed:
            return self.lines
        return [line for line in self.lines if self._is_news(line) or (line.unruled and not self._owed(line))]

    @property
    def trimmed(self) -> Section:
        return replace(self.section, topics=(), retired=()) if self.mailed else self.section

    @property
    def covers(self) -> set[str]:
        owed = (f"owed {line.ruling.id}" for line in self.shown if line.unruled)
        paid = (f"paid {line.ruling.id}" for line in self.shown if not line.unruled and self._owed(line))
        return {self._token(what) for what in ("digest", *self._alerts, *owed, *paid)}

    @cached_property
    def _alerts(self) -> list[str]:
        return [alert.id for alert in health.alerts(replace(self.edition, sections=(self.section,)))]

    def _is_news(self, line: Line) -> bool:
        news = self.reader.news.get(line.ruling.key)
        return bool(news and news.kind != "overtaken") or (self._owed(line) and not line.unruled)

    def _owed(self, line: Line) -> bool:
        """A digest of this night listed the claim as not checked, and none has given its ruling since."""
        return self._said(f"owed {line.ruling.id}") and not self._said(f"paid {line.ruling.id}")

    def _said(self, what: str) -> bool:
        return self._token(what) in self.reader.covered

    def _token(self, what: str) -> str:
        return f"{self.night} {self.section.name}: {what}"

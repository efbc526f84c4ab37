"""An edition arranged for one reader: the headline, the lead, the news and the rest.

Everything here is counted from the rulings, so it cannot say more than they do.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from claimwatch.core.rulings import Cause, SourceCheck
from claimwatch.core.types import Label, sha256
from claimwatch.report import health, quotes, wording
from claimwatch.report.edition import Edition, Section
from claimwatch.report.lines import Line, Thin, thin_records
from claimwatch.report.news import Kind, News, overnight
from claimwatch.report.wording import count, day, label_words, mid_sentence, series

_TONES = [Label.ESTABLISHED, "awaiting", *list(Label)[1:], "unruled"]
_NOUNS: dict[Kind, str] = {"correction": "correction", "change": "change", "review": "review", "new": "new claim"}
_TOLD_BY_WITHDRAWALS = (Cause.SOURCE_EDITED, Cause.SOURCE_RETRACTED)
_CLAIM_IN_SUBJECT = 90

Occasion = Literal["Update", "Back-fill"]
_PREFACES: dict[Occasion, str] = {
    "Update": "An update to this night's digest, with only what is new.",
    "Back-fill": "This looks back at an earlier night. Later digests take precedence.",
}


@dataclass(frozen=True, eq=False)
class Entry:
    line: Line
    news: News | None = None

    @property
    def kind(self) -> Kind | None:
        return self.news.kind if self.news else None

    @property
    def was(self) -> str | None:
        """The old label in words, if it was another."""
        before = self.news.before if self.news and self.kind != "overtaken" else None
        moved = before and before.label is not self.line.standing
        return label_words(before.label, self.line.ruling.policy) if before and moved else None

    @property
    def story(self) -> str:
        """Why this is news."""
        if not self.news or not (before := self.news.before):
            return ""
        if self.kind == "overtaken":
            later = mid_sentence(label_words(before.label, self.line.ruling.policy))
            return f"Out of date: the later ruling, of {day(before.as_of)}, is {later}."
        parts = []
        if self.kind == "correction":
            parts.append(f"This was reported as fact {f'on {day(before.sent)}' if before.sent else 'before'}.")
        if before.claim != self.line.ruling.claim:
            parts.append(f"It was worded “{before.claim}”")
        parts += [f"A source from {publisher} {fate}." for publisher, fate in self.news.withdrawn[:5]]
        if self.news.cause and not (self.news.withdrawn and self.news.cause in _TOLD_BY_WITHDRAWALS):
            parts.append(wording.CAUSES[self.news.cause])
        if self.news.withdrawn and not self.was:
            parts.append("The label holds on the evidence that remains.")
        return " ".join(parts)

    @property
    def recap(self) -> str:
        """The news in brief, for where the old label is not already shown."""
        opening = "Correction." if self.kind == "correction" else self.was and f"Was {mid_sentence(self.was)}."
        return " ".join(filter(None, [opening, self.story]))

    @property
    def anchor(self) -> str:
        return f"claim-{sha256(self.line.ruling.key)[:10]}"

    @property
    def deciding(self) -> list[quotes.Quote]:
        before = self.news.before if self.news else None
        return quotes.deciding(self.line.quotes, {cited.key for cited in before.cited} if before else ())


@dataclass(frozen=True)
class Group:
    """The claims that people wrote for a watchlist, or the assertions found under one of its topics."""

    topic: str | None
    entries: list[Entry]
    checks: Sequence[SourceCheck]
    """The topic's own searches."""

    @property
    def thin(self) -> list[Thin]:
        return thin_records(self.checks)

    @property
    def emptiness(self) -> str:
        failed = not self.checks or any(check.status.failed for check in self.checks)
        return "No assertion to report, but the search was incomplete." if failed else "No assertion to report."


@dataclass(frozen=True)
class Page:
    edition: Edition
    news: Mapping[str, News] | None = None
    """By `Ruling.key`. By default, what changed since the previous ruling."""
    only: Collection[str] | None = None
    """The keys of the rulings to show, if not all. The night's health is still that of them all."""
    occasion: Occasion | None = None
    """Set when this is not the night's one regular digest."""

    @cached_property
    def entries(self) -> list[Entry]:
        lines = [self.edition.line(r) for r in self.edition.rulings if self.only is None or r.key in self.only]
        return [Entry(line, overnight(line) if self.news is None else self.news.get(line.ruling.key)) for line in lines]

    def of_kind(self, kind: Kind) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    @cached_property
    def stories(self) -> list[tuple[str, list[Entry]]]:
        """What goes above the watchlists, under its headings."""
        headings: dict[Kind, str] = {"correction": "Corrections", "change": "Changes", "review": "Reviewed"}
        return [(heading, entries) for kind, heading in headings.items() if (entries := self.of_kind(kind))]

    @cached_property
    def sections(self) -> list[tuple[Section, list[Group]]]:
        by_key = {entry.line.ruling.key: entry for entry in self.entries}
        return [(section, _groups(section, by_key)) for section in self.edition.sections]

    @cached_property
    def alerts(self) -> list[health.Alert]:
        return health.alerts(self.edition)

    @cached_property
    def quiet_sources(self) -> str | None:
        return health.quiet_sources(self.edition)

    @cached_property
    def _all_new(self) -> bool:
        return all(entry.kind == "new" or entry.line.unruled for entry in self.entries)

    def marks_new(self, entry: Entry) -> bool:
        """On a first night everything is new, and only a topic's assertions are marked so."""
        return entry.kind == "new" and (entry.line.ruling.topic is not None or not self._all_new)

    @property
    def preface(self) -> str:
        return _PREFACES[self.occasion] if self.occasion else ""

    @property
    def title(self) -> str:
        return series([section.name for section in self.edition.sections], 2) or "claimwatch"

    @cached_property
    def tally(self) -> list[tuple[str, str, int]]:
        """Each label's tone, words and number of claims."""
        lines = (entry.line for entry in self.entries)
        counts = Counter((line.tone, "Not checked" if line.unruled else line.label) for line in lines)
        ordered = sorted(counts, key=lambda pair: _TONES.index(pair[0]))
        return [(tone, words, counts[tone, words]) for tone, words in ordered]

    @property
    def legend(self) -> list[tuple[str, str, str]]:
        return [(tone, words, wording.MEANINGS[Label(tone)]) for tone, words, _ in self.tally if tone in list(Label)]

    @property
    def colophon(self) -> str:
        """Who read the evidence, and what the run cost."""
        readers = wording.distinct(e.read_by for r in self.edition.rulings for e in r.evidence if e.read_by)
        read = f"Evidence read by {series(readers, 5)}. " if readers else ""
        return f"{read}Run {self.edition.run}: {wording.cost(self.edition.usage)}."

    @cached_property
    def headline(self) -> str:
        if counts := self._counts():
            return series(counts)
        ruled = sum(not entry.line.unruled for entry in self.entries)
        if self.occasion:
            return count(ruled, "ruling") if ruled else "No new ruling"
        if not ruled:
            return "Nothing was ruled" if self.entries or self.alerts else "No claims to report"
        return "No change seen, but the check was incomplete" if self.alerts else "No change"

    @property
    def lead(self) -> str:
        parts = [f"{number:,} {mid_sentence(words)}" for _, words, number in self.tally]
        return f"{count(len(self.entries), 'claim')}: {series(parts, 9)}." if parts else ""

    @property
    def subject(self) -> str:
        troubles = wording.distinct(alert.brief for alert in self.alerts)
        trouble = series(troubles, 2)
        if self._counts() or self.occasion:
            parts = [series(self._counts()) or mid_sentence(self.headline), trouble, self._top_story()]
        else:
            parts = [f"incomplete: {trouble}" if trouble else mid_sentence(self.headline)]
        night = self.edition.night
        start = f"{self.occasion} for {self.title}" if self.occasion else self.title
        return f"{start}, {night.day} {night:%b}: {'; '.join(filter(None, parts))}"

    def _counts(self) -> list[str]:
        return [count(len(entries), noun) for kind, noun in _NOUNS.items() if (entries := self.of_kind(kind))]

    def _top_story(self) -> str | None:
        """The label comes first and the claim is whole or absent, since a claim cut short may say the opposite."""
        entry = next((entries[0] for _, entries in self.stories), None)
        if entry is None or len(entry.line.ruling.claim) > _CLAIM_IN_SUBJECT or entry.line.unruled:
            return None
        tense = "now" if entry.was or entry.kind == "review" else "still"
        return f"{tense} {mid_sentence(entry.line.label)}: {entry.line.claim}"


def _groups(section: Section, by_key: Mapping[str, Entry]) -> list[Group]:
    by_topic: dict[str | None, list[Entry]] = {topic: [] for topic in (None, *section.topics)}
    shown = (by_key[ruling.key] for ruling in section.rulings if ruling.key in by_key)
    for entry in sorted(shown, key=lambda entry: entry.line.unruled):
        by_topic.setdefault(entry.line.ruling.topic, []).append(entry)
    return [
        Group(topic, entries, section.topic_checks.get(topic or "", ()))
        for topic, entries in by_topic.items()
        if entries or topic
    ]

"""One ruling, put into words. Every report, page and terminal line starts from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from claimwatch.core.reviews import ReviewNote, printed_as_fact
from claimwatch.core.rulings import Ruling, SourceCheck, Why
from claimwatch.core.types import Label, Status
from claimwatch.report import quotes, wording
from claimwatch.report.quotes import Mention, Quote
from claimwatch.report.wording import count, day, distinct, label_words, mid_sentence, percent, sentence, series

_FIRST_QUOTES = 3
_NAMED_LEFT_OUT = 8
_REVIEWED = {"approve": "Approved", "override": "Overridden", "strike": "Evidence struck"}


@dataclass(frozen=True)
class Thin:
    """A source that brought nothing, or less than it should have."""

    source: str
    failed: bool
    words: str
    detail: str | None
    queries: tuple[str, ...]


@dataclass(frozen=True)
class Line:
    ruling: Ruling
    note: ReviewNote | None = None
    review_url: str | None = None

    @property
    def unruled(self) -> bool:
        return self.ruling.stale or self.ruling.pending or self.ruling.label is None

    @property
    def override(self) -> Label | None:
        """A reviewer's label, where it opens the line. A reviewer can take a fact away, but cannot make one."""
        note = self.note
        if note is None or note.action != "override" or note.label is Label.ESTABLISHED:
            return None
        return note.label if not note.reopened or self.ruling.label is Label.ESTABLISHED else None

    @property
    def standing(self) -> Label | None:
        """The label that holds once review is taken into account."""
        return self.ruling.label and (self.override or self.ruling.label)

    @property
    def fact(self) -> bool:
        return self.standing is Label.ESTABLISHED and printed_as_fact(self.ruling, self.note)

    @property
    def awaiting(self) -> bool:
        return self.standing is Label.ESTABLISHED and not self.fact

    @property
    def verdict(self) -> str:
        """The standing label in words, however old it is."""
        if self.standing is None:
            return "Not ruled"
        return "Awaiting sign-off" if self.awaiting else label_words(self.standing, self.ruling.policy)

    @property
    def label(self) -> str:
        """The words that open the line."""
        if self.ruling.pending:
            return "Pending"
        return "Not rechecked" if self.ruling.stale and self.standing else self.verdict

    @property
    def tone(self) -> str:
        """The class that colours the label."""
        return "unruled" if self.unruled else "awaiting" if self.awaiting else str(self.standing)

    @property
    def claim(self) -> str:
        """Only a fact goes without quotation marks."""
        return self.ruling.claim if self.fact and not self.unruled else f"“{self.ruling.claim}”"

    @property
    def url(self) -> str | None:
        if self.review_url is None or self.ruling.serial is None:
            return None
        return wording.web_address(f"{self.review_url.rstrip('/')}/rulings/{self.ruling.serial}")

    @cached_property
    def sources(self) -> str:
        ruling = self.ruling
        if ruling.label is None:
            return "no finding yet"
        if self.unruled:
            return f"stale; last ruling, {day(ruling.as_of)}: {mid_sentence(self.verdict)}"
        nothing = "no document to read" if ruling.label is Label.UNVERIFIABLE else "no evidence either way"
        sources = quotes.attribution(ruling) or nothing
        return f"a reviewer's ruling; {sources}" if self.override else sources

    @property
    def reason(self) -> str:
        ruling = self.ruling
        if ruling.pending:
            return "The run paused before it reached this claim."
        if self.unruled:
            return sentence(f"The check failed: {ruling.error}" if ruling.error else "The check did not finish")
        if ruling.label and (self.override or self.awaiting):
            return f"claimwatch ruled it {mid_sentence(label_words(ruling.label, ruling.policy))}. {ruling.reason}"
        return ruling.reason

    @property
    def review(self) -> str | None:
        if (note := self.note) is None:
            return None
        when = day(wording.local_date(note.at, self.ruling.policy.timezone))
        overridden = note.label if note.action == "override" else None
        to = f" to {mid_sentence(label_words(overridden, self.ruling.policy))}" if overridden else ""
        who = f"{_REVIEWED[note.action]}{to} by {note.reviewer}, {when}"
        words = sentence(f"{who}: {note.reason}" if note.reason else who)
        return f"{words} The evidence has changed since, so the review is open again." if note.reopened else words

    @cached_property
    def quotes(self) -> list[Quote]:
        return quotes.quotes(self.ruling)

    @property
    def first_and_further_quotes(self) -> tuple[list[Quote], list[Quote]]:
        """The first always include the best of each side, so that folding the rest away hides no objection."""
        first = {*self.quotes[:_FIRST_QUOTES], *quotes.deciding(self.quotes, ())}
        return [q for q in self.quotes if q in first], [q for q in self.quotes if q not in first]

    @property
    def conflict(self) -> str | None:
        return quotes.conflict(self.ruling)

    @cached_property
    def thin(self) -> list[Thin]:
        return thin_records(self.ruling.sources_checked, self.ruling.thin)

    @property
    def left_out(self) -> list[tuple[str, list[Mention]]]:
        """Each reason, with the documents that it applies to."""
        groups = []
        for why, words in wording.EXCLUSIONS.items():
            items = {item.key or item.document: item for item in self.ruling.excluded if item.why is why}.values()
            if not items:
                continue
            named = [Mention(item.publisher or item.document, wording.web_address(item.url)) for item in items]
            if why is Why.UNKNOWN_DOCUMENT:  # The model made the name up, so it is not printed.
                named = [Mention(count(len(items), "citation"))]
            elif len(named) > _NAMED_LEFT_OUT:
                named = [*named[: _NAMED_LEFT_OUT - 1], Mention(f"{len(named) - _NAMED_LEFT_OUT + 1:,} more")]
            groups.append((words, named))
        return groups

    @property
    def colophon(self) -> str:
        """Who read the evidence, and how sure that makes the claim."""
        ruling = self.ruling
        readers = distinct(item.read_by for item in ruling.evidence if item.read_by)
        parts = [f"Read by {series(readers)}."] if readers else []
        if ruling.confidence is not None and ruling.evidence and not self.unruled:
            chance = percent(ruling.confidence)
            if ruling.interval:  # The range comes first, or a lone source's 99% would read as a fact.
                chance = f"{percent(ruling.interval[0])} to {percent(ruling.interval[1])} (best guess {chance})"
            caveat = "" if ruling.calibrated else ", uncalibrated"
            parts.append(f"Chance that it is true, on this evidence alone: {chance}{caveat}.")
        return " ".join(parts)


def thin_records(checks: Iterable[SourceCheck], flagged: Iterable[str] = ()) -> list[Thin]:
    records = []
    for check in checks:
        if check.status is Status.PARTIAL:
            words = "searched only in part"
        elif check.status.failed:
            words = f"could not be searched ({wording.FAILURES[check.status]})"
        elif check.status is Status.EMPTY or check.source in flagged:
            words = "searched, nothing found"
        else:
            continue
        records.append(Thin(check.source, check.status.failed, words, check.detail, check.queries))
    return sorted(records, key=lambda record: not record.failed)

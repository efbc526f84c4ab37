"""A conclusion, arranged for its reader. Everything here is counted from the rulings and the board."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from claimwatch.arbiter.local.reader import READER
from claimwatch.core.reviews import ReviewNote
from claimwatch.core.rulings import SourceCheck, Why
from claimwatch.core.text import stems
from claimwatch.core.types import Label, Status
from claimwatch.pipeline.desk import Desk
from claimwatch.report import wording
from claimwatch.report.lines import Line, Thin, thin_records
from claimwatch.report.news import overnight
from claimwatch.report.page import Entry
from claimwatch.report.quotes import Mention
from claimwatch.report.wording import count, distinct, mid_sentence, sentence, series
from claimwatch.research import debate
from claimwatch.research.conclusion import Conclusion
from claimwatch.research.figures import Figures
from claimwatch.research.graph import Objection
from claimwatch.research.messages import Ending, Findings, Flaw, Refusal, Relation, Ruled, Trouble
from claimwatch.research.prose import HEDGES
from claimwatch.research.settling import what_would_settle
from claimwatch.store import reviews

_CLAIM_IN_SUBJECT = 160

ENDINGS = {
    Ending.SETTLED: f"confidence settled, moving by less than {100 * debate.SETTLED_WITHIN:.0f} points",
    Ending.ANSWERED: "the supervisor saw no gap left to search",
    Ending.ROUNDS: "the rounds ran out",
    Ending.DRY: "there was nothing more to search",
    Ending.QUIET: "there was no new text, so the debate was not reopened",
    Ending.BUDGET: "the budget ran out",
    Ending.PAUSED: "the run was paused",
    Ending.FAILED: "a step failed",
}
FLAWS = {
    Flaw.METHOD: "weak method",
    Flaw.OUTDATED: "out of date",
    Flaw.CORRECTED: "since corrected",
    Flaw.INTEREST: "has a stake",
    Flaw.SCOPE: "different scope",
}


class Finding(NamedTuple):
    number: int
    entry: Entry
    conflicts: list[int]

    @property
    def title(self) -> str | None:
        """Of the document that says it in these very words. A paper's finding means little without its subject."""
        ruling = self.entry.line.ruling
        makers = (item for item in ruling.evidence if stems(ruling.claim) <= stems(item.quote))
        return next((item.title for item in makers if item.title != item.quote), None)


class ThrownOut(NamedTuple):
    claim: str | None
    why: str


@dataclass(frozen=True)
class Report:
    conclusion: Conclusion
    note: str | None = None
    review: ReviewNote | None = None
    """A reviewer's word on a deep check's claim."""

    @property
    def stopped(self) -> str:
        rounds = self.conclusion.board.rounds
        when = f"after {count(rounds, 'round')}" if rounds else "in its first round"
        # An outage, too, leaves confidence still and a night quiet.
        failed = distinct(check.source for check in self._checks() if check.status.failed)
        doubt = f" But {series(failed)} could not be fully searched." if failed else ""
        return f"Stopped {when}: {ENDINGS[self.conclusion.ending]}.{doubt}"

    @cached_property
    def alerts(self) -> list[tuple[str, str]]:
        """Whatever makes the report say less than it should."""
        conclusion, found = self.conclusion, []
        if conclusion.cause:
            found.append(("Incomplete.", sentence(f"{self.stopped} Cause: {conclusion.cause}")))
            if unread := {e.key for r in conclusion.rulings.values() for e in r.excluded if e.why is Why.NOT_READ}:
                found.append(("Labels may change.", f"{count(len(unread), 'document')} collected but not read."))
        elif unruled := conclusion.unruled:
            found.append(("Incomplete.", sentence(f"{count(len(unruled), 'claim')} not checked: {unruled[0].error}")))
        failed = {record.source: record for record in thin_records(self._checks()) if record.failed}
        found += [(f"{source}:", sentence(record.words)) for source, record in failed.items()]
        troubles = {trouble.sender: trouble.error for trouble in conclusion.board.all(Trouble)}
        return found + [(f"The {role}'s model failed.", sentence(error)) for role, error in troubles.items()]

    @property
    def colophon(self) -> str:
        conclusion = self.conclusion
        return f"Run {conclusion.run}: {wording.cost(conclusion.usage)}."

    def _checks(self) -> Iterator[SourceCheck]:
        yield from self.conclusion.checks
        for ruling in self.conclusion.rulings.values():
            yield from ruling.sources_checked


class DeepReport(Report):
    title = "Deep check"
    flaws = FLAWS

    @cached_property
    def entry(self) -> Entry:
        line = Line(self.conclusion.rulings["claim"], self.review)
        return Entry(line, overnight(line))

    @property
    def subject(self) -> str:
        line = self.entry.line
        # A claim cut short may say the opposite, so it is whole or absent.
        claim = f": {line.claim}" if len(line.claim) <= _CLAIM_IN_SUBJECT else ""
        return f"Deep check{', incomplete' if self.alerts else ''}, {mid_sentence(line.label)}{claim}"

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.conclusion.nodes, self.conclusion.board.all(Ruled))

    @property
    def wanted(self) -> list[str]:
        line = self.entry.line
        return [] if line.unruled else what_would_settle(line.ruling)

    def source_of(self, objection: Objection) -> Mention:
        return Mention(objection.publisher, wording.web_address(objection.document.url))

    def round_in_words(self, ruled: Ruled) -> str:
        label = wording.label_words(ruled.label, self.conclusion.subject.policy) if ruled.label else "Not ruled"
        if not ruled.origins or ruled.confidence is None:
            return f"{label}, with no evidence either way."
        return f"{label}, {wording.percent(ruled.confidence)}, on {count(ruled.origins, 'origin')}."

    @property
    def refused(self) -> list[str]:
        reasons = Counter(why for refusal in self.conclusion.board.all(Refusal) for why in refusal.why)
        return [f"{count(number, 'rebuttal')} refused: {why}." for why, number in reasons.items()]


class TopicReport(Report):
    title = "Research"

    @property
    def subject(self) -> str:
        state = "Research, incomplete" if self.alerts else "Research"
        return f"{state}: {self.conclusion.subject.text}"

    @cached_property
    def findings(self) -> dict[str, Finding]:
        """Numbered as the summary first cites them."""
        conclusion = self.conclusion
        cited = [name for paragraph in conclusion.summary for each in paragraph.sentences for name in each.cites]
        numbers = {name: number for number, name in enumerate(distinct([*cited, *conclusion.passed]), start=1)}
        conflicts = [{each.one, each.other} for each in conclusion.board.all(Relation) if not each.same]
        return {
            name: Finding(
                number,
                # A claim drawn from a source agrees with that source, so its confidence would mislead.
                Entry(Line(conclusion.rulings[name].replace(confidence=None))),
                [numbers[other] for other in numbers if other != name and {name, other} in conflicts],
            )
            for name, number in numbers.items()
        }

    @property
    def tally(self) -> list[tuple[str, str, int]]:
        counts = Counter((f.entry.line.tone, f.entry.line.label) for f in self.findings.values())
        return [(tone, words, number) for (tone, words), number in counts.items()]

    @property
    def legend(self) -> list[tuple[str, str, str]]:
        return [(tone, words, wording.MEANINGS[Label(tone)]) for tone, words, _ in self.tally if tone in list(Label)]

    @property
    def lead(self) -> str:
        if not self.findings:
            return f"{self._shortage}, so there is nothing to report. That is no answer to the question either way."
        lines = [finding.entry.line for finding in self.findings.values()]
        origins = len({item.origin for line in lines for item in line.ruling.evidence})
        facts = sum(line.fact for line in lines)
        standing = f"{facts} established" if facts else "none is established"
        return f"{count(len(lines), 'finding')}, quoted from {count(origins, 'independent origin')}; {standing}."

    @property
    def _shortage(self) -> str:
        conclusion = self.conclusion
        if conclusion.cause or conclusion.unruled:
            return "The check was not finished"
        if conclusion.rulings:
            return "No claim passed the check"
        found = any(check.hits for check in conclusion.checks)
        return "No claim could be drawn from the documents" if found else "No document was collected"

    @property
    def questions(self) -> list[tuple[str, int]]:
        """Each with its number of hits."""
        hits: dict[str, set[str]] = {}
        for found in self.conclusion.board.all(Findings):
            hits.setdefault(found.question, set()).update(found.documents)
        return [(question, len(keys)) for question, keys in hits.items()]

    @property
    def caveat(self) -> str:
        readers = {item.read_by for ruling in self.conclusion.rulings.values() for item in ruling.evidence}
        local = " The local model can mistake a related result for agreement or dispute, so read the quotes."
        return f"This is a sample of what the sources hold, and not a systematic review.{local * (READER in readers)}"

    @property
    def thin(self) -> list[Thin]:
        return thin_records(self.conclusion.checks)

    @property
    def searched(self) -> str:
        answered = [check for check in self.conclusion.checks if check.status is Status.OK]
        return series([f"{check.source} ({count(check.hits, 'document')})" for check in answered])

    @cached_property
    def thrown_out(self) -> list[ThrownOut]:
        conclusion = self.conclusion
        claims = [
            ThrownOut(r.claim, self._why(name)) for name, r in conclusion.rulings.items() if name not in self.findings
        ]
        if conclusion.ungrounded:
            # Their words are the model's own, so they are not printed.
            invented = f"{count(conclusion.ungrounded, 'claim')} by the analyst that the cited document does not make."
            claims.append(ThrownOut(None, invented))
        return claims + [ThrownOut(None, _refused(refusal)) for refusal in conclusion.board.all(Refusal)]

    def _why(self, name: str) -> str:
        conclusion = self.conclusion
        ruling = conclusion.rulings[name]
        if ruling.error:
            return sentence(f"Not checked: {ruling.error}")
        if ruling.label not in HEDGES:
            return f"{Line(ruling).label}. {ruling.reason}"
        first = next(each.one for each in conclusion.board.all(Relation) if each.same and each.other == name)
        return f"It repeats finding {self.findings[first].number}." if first in self.findings else "It repeats another."


def _refused(refusal: Refusal) -> str:
    why = "; ".join(refusal.why[:3])
    return sentence(f"A draft by the {refusal.recipient}: {why}" if refusal.what == "draft" else f"Claims: {why}")


def report_of(desk: Desk, conclusion: Conclusion) -> TopicReport | DeepReport:
    if conclusion.is_topic:
        return TopicReport(conclusion, desk.settings.note)
    ruling = conclusion.rulings["claim"]
    return DeepReport(conclusion, desk.settings.note, reviews.notes(desk.store, [ruling]).get(ruling.key))

"""The last step. It calls no model and no source, so it rules however the talk ended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from claimwatch.core.claims import Claim
from claimwatch.core.rulings import Ruling, SourceCheck
from claimwatch.core.types import Usage
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.drawing import ROLE as ANALYST
from claimwatch.pipeline.reading import has_work
from claimwatch.pipeline.ruling import rule
from claimwatch.research import analysis, graph, prose
from claimwatch.research.board import Board
from claimwatch.research.checker import rule_with, weigh
from claimwatch.research.inquiry import Inquiry
from claimwatch.research.messages import Draft, Ending, Paragraph, Ruled
from claimwatch.research.prose import Passed
from claimwatch.research.rebuttals import rebuttals_on
from claimwatch.research.writing import passing
from claimwatch.store import trace


@dataclass(frozen=True)
class Conclusion:
    """What a report is made from."""

    run: str
    subject: Claim
    is_topic: bool
    board: Board
    ending: Ending
    cause: str | None
    """Set when the talk was interrupted."""
    checks: Sequence[SourceCheck]
    usage: Usage
    rulings: Mapping[str, Ruling]
    """By the names that the board knows them by."""
    nodes: Sequence[graph.Node] = ()
    passed: Mapping[str, Passed] = field(default_factory=dict)
    summary: Sequence[Paragraph] = ()
    drafted: bool = False
    """A model wrote the summary, and not the template."""
    ungrounded: int = 0
    """How many of the analyst's claims their documents did not make."""

    @property
    def complete(self) -> bool:
        """A spent budget is a way to end, provided that it left something ruled."""
        cut_short = self.ending in (Ending.PAUSED, Ending.FAILED) or (self.cause is not None and not self.rulings)
        return not (cut_short or self.unruled)

    @property
    def unruled(self) -> list[Ruling]:
        return [ruling for ruling in self.rulings.values() if ruling.error]

    def debate(self) -> dict[str, object]:
        """What a deep check adds to its ruling's line of JSON."""
        shown = {"label", "confidence", "interval", "origins", "revision"}
        return {
            "rounds": [ruled.model_dump(mode="json", include=shown) for ruled in self.board.all(Ruled)],
            "stopped": self.ending,
            "rebuttals": [
                {"target": node.evidence[0].document, "weight": node.keeps, "flaw": each.flaw, "quote": each.quote}
                | {"document": each.document.name, "start": each.start, "end": each.end, "sha256": each.document.sha256}
                for node in self.nodes
                for each in node.objections
            ],
        }


def conclude(inquiry: Inquiry) -> Conclusion:
    return _of_topic(inquiry) if inquiry.is_topic else _of_claim(inquiry)


def _of_claim(inquiry: Inquiry) -> Conclusion:
    run, docket = inquiry.run, inquiry.docket
    if not inquiry.board.all(Ruled):
        return _conclusion(inquiry, {"claim": _unread(inquiry, docket)})
    weighing = weigh(run, docket, rebuttals_on(inquiry))
    ruling = rule_with(run, docket, weighing)
    nodes = graph.nodes(weighing.verdict.evidence, weighing.objections, run.credibility)
    return replace(_conclusion(inquiry, {"claim": ruling}), nodes=() if ruling.error else nodes)


def _of_topic(inquiry: Inquiry) -> Conclusion:
    run, board = inquiry.run, inquiry.board
    latest = {ruled.name: ruled for ruled in board.all(Ruled)}
    rulings = {}
    for name, docket in analysis.dockets(inquiry).items():
        if name in latest and latest[name].label is None:
            docket.error = latest[name].reason
        # A budget can end between a claim's reading and the checker's word on it.
        read = name in latest or (docket.searches and not has_work(run, docket))
        rulings[name] = rule(run, docket) if read else _unread(inquiry, docket)
    passed = passing(inquiry, {name: ruling.label for name, ruling in rulings.items()})
    draft = _last_draft(board, passed)
    refused = [e for e in trace.events(run.store, run.id) if (e.kind, e.role) == ("refused", ANALYST.name)]
    return replace(
        _conclusion(inquiry, rulings),
        passed=passed,
        summary=draft or prose.template(passed.values()),
        drafted=bool(draft),
        ungrounded=len(refused),
    )


def _last_draft(board: Board, passed: Mapping[str, Passed]) -> Sequence[Paragraph]:
    """Checked once more, against the rulings that are printed beside it."""
    drafts = board.all(Draft)
    return drafts[-1].paragraphs if drafts and not prose.faults(drafts[-1].paragraphs, passed) else ()


def _unread(inquiry: Inquiry, docket: Docket) -> Ruling:
    """A claim that was never read has no label, whatever the gate would make of no readings."""
    docket.error = inquiry.cause or "the run ended before it was read"
    docket.pending = inquiry.ending in (Ending.BUDGET, Ending.PAUSED)
    return rule(inquiry.run, docket)


def _conclusion(inquiry: Inquiry, rulings: Mapping[str, Ruling]) -> Conclusion:
    run = inquiry.run
    run.meter.flush()
    # A claim's own usage is this process's alone, and would forget what was spent before a pause.
    has_the_run = inquiry.is_topic or (inquiry.claim.deep and not inquiry.nightly)
    return Conclusion(
        run=run.id,
        subject=inquiry.claim,
        is_topic=inquiry.is_topic,
        board=inquiry.board,
        ending=inquiry.ending,
        cause=inquiry.cause,
        checks=inquiry.docket.checks(run),
        usage=trace.total(run.store, run.id) if has_the_run else rulings["claim"].usage,
        rulings=rulings,
    )

"""The checker: the pipeline's own arbiter and gate. Rulings stay on the board until the last step stores one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from claimwatch.core import confidence
from claimwatch.core.confidence import Confidence
from claimwatch.core.rulings import Ruling
from claimwatch.core.verdict import Verdict, decide
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.ruling import exhibits_of, rule
from claimwatch.pipeline.run import Run
from claimwatch.research import graph
from claimwatch.research.board import Board
from claimwatch.research.graph import Objection
from claimwatch.research.messages import Rebuttal, Ruled


class Weighing(NamedTuple):
    verdict: Verdict
    confidence: Confidence
    objections: Sequence[Objection]


def weigh(run: Run, docket: Docket, rebuttals: Sequence[Rebuttal] = ()) -> Weighing:
    """On what has been read so far. The label is decided before any rebuttal is looked at."""
    exhibits, _ = exhibits_of(run, docket)
    verdict = decide(docket.claim, exhibits)
    raised = graph.objections(rebuttals, exhibits, verdict, docket.claim.policy)
    return Weighing(verdict, confidence.estimate(verdict.evidence, graph.weighted(run.credibility, raised)), raised)


def announce(board: Board, name: str, weighing: Weighing) -> None:
    verdict, chance, _ = weighing
    board.post(
        Ruled(
            sender="checker",
            recipient="supervisor",
            name=name,
            revision=board.revision,
            label=verdict.label,
            reason=verdict.reason,
            confidence=chance.value,
            interval=chance.interval,
            origins=len({item.origin for item in verdict.evidence}),
        )
    )


def rule_with(run: Run, docket: Docket, weighing: Weighing) -> Ruling:
    """Store the ruling, with rebutted origins weighing less in its confidence."""
    return rule(replace(run, credibility=graph.weighted(run.credibility, weighing.objections)), docket)

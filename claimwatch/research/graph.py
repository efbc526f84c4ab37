"""Evidence as a graph: origins support or attack the claim, and rebuttals attack origins. No I/O, and no label."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from claimwatch.core import confidence, voices
from claimwatch.core.admission import Exhibit
from claimwatch.core.claims import Policy
from claimwatch.core.documents import Document
from claimwatch.core.rulings import Evidence
from claimwatch.core.types import Channel, Stance
from claimwatch.core.verdict import Verdict
from claimwatch.research.messages import Flaw, Rebuttal

_KEPT_AFTER_RECORD = 0.5
_KEPT_AFTER_HEARSAY = 0.85
_LEAST_KEPT = 0.2
"""However many rebuttals there are, the target still counts."""


@dataclass(frozen=True)
class Objection:
    """A rebuttal whose quote stands in a document that still counts."""

    origin: str
    flaw: Flaw
    document: Document
    start: int
    end: int
    keeps: float

    @property
    def quote(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def publisher(self) -> str:
        return voices.publisher(self.document)


@dataclass(frozen=True)
class Node:
    """What one origin says on one side."""

    stance: Stance
    evidence: Sequence[Evidence]
    weight: float
    """In log-odds, before any rebuttal."""
    objections: Sequence[Objection]

    @property
    def keeps(self) -> float:
        return _kept(self.objections)


def objections(
    rebuttals: Sequence[Rebuttal], exhibits: Sequence[Exhibit], verdict: Verdict, policy: Policy
) -> list[Objection]:
    """One for each voice and target, so that saying it twice adds nothing."""
    excluded = {exclusion.key for exclusion in verdict.excluded}
    counting = {(e.document.key, e.document.sha256): e.document for e in exhibits if e.document.key not in excluded}
    origins = {item.key: item.origin for item in verdict.evidence if not item.folded}
    found: dict[tuple[str, str], Objection] = {}
    for rebuttal in rebuttals:
        document, origin = counting.get((rebuttal.document, rebuttal.sha256)), origins.get(rebuttal.target)
        if document and document.text and origin:
            keeps = _KEPT_AFTER_HEARSAY if _hearsay(document, policy) else _KEPT_AFTER_RECORD
            objection = Objection(origin, rebuttal.flaw, document, rebuttal.start, rebuttal.end, keeps)
            found.setdefault((origin, voices.voice(document)), objection)
    return list(found.values())


def weighted(credibility: Mapping[str, float], raised: Sequence[Objection]) -> dict[str, float]:
    """The origins' weights for `confidence.estimate`, lowered by what was raised against each."""
    return dict(credibility) | {
        origin: credibility.get(origin, 1.0) * _kept([each for each in raised if each.origin == origin])
        for origin in {objection.origin for objection in raised}
    }


def nodes(evidence: Sequence[Evidence], raised: Sequence[Objection], credibility: Mapping[str, float]) -> list[Node]:
    """Weightiest first."""
    sides: dict[tuple[str, Stance], list[Evidence]] = {}
    for item in evidence:
        if not item.folded:
            sides.setdefault((item.origin, item.stance), []).append(item)
    found = [
        Node(
            stance,
            items,
            abs(math.fsum(confidence.origin_votes(items, credibility))),
            [objection for objection in raised if objection.origin == origin],
        )
        for (origin, stance), items in sides.items()
    ]
    return sorted(found, key=lambda node: -node.weight)


def _kept(raised: Sequence[Objection]) -> float:
    return max(_LEAST_KEPT, math.prod(objection.keeps for objection in raised))


def _hearsay(document: Document, policy: Policy) -> bool:
    has_stake = voices.listed(document, policy.interested + policy.claimant)
    return document.channel is Channel.STREAM or document.snippet or has_stake

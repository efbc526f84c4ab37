"""Rulings against the right answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Label, Stance, Usage
from claimwatch.evaluation.gold import NEUTRAL, Gold, verdict_of
from claimwatch.evaluation.metrics import Agreement, Calibration, agreement, calibration, f1

UNRULED = "unruled"


@dataclass(frozen=True)
class Outcome:
    gold: Gold
    ruling: Ruling
    retrieved: frozenset[str] = frozenset()
    """The names of the documents that were collected or given."""


class Verdicts(Agreement):
    false_claims: int
    false_as_fact: tuple[str, ...]
    """The ids of false claims that were stated as true."""
    true_claims: int
    true_as_fact: int
    errors: tuple[str, ...]
    """One for each case that got no answer. Such a case counts as wrong."""
    usage: Usage


class Scores(Verdicts):
    cases: int
    arbiter: str
    seconds: float
    failed_sources: tuple[str, ...]
    stances: Agreement | None
    abstract_f1: float | None
    """F1 of (document, stance) against `gold_evidence`."""
    retrieval_recall: float | None
    calibration: Calibration | None
    direct: Verdicts | None = None
    """The language model's own verdict on the same passages, with no quote check and no gate."""


@dataclass(frozen=True)
class Said:
    """One answer to one case."""

    id: str
    verdict: str | None
    as_fact: bool
    usage: Usage
    error: str | None = None


def score(outcomes: Sequence[Outcome], seconds: float = 0.0) -> Scores:
    rulings = [outcome.ruling for outcome in outcomes]
    chances = [
        (outcome.gold.truth, outcome.ruling.confidence)
        for outcome in outcomes
        if outcome.gold.truth is not None and outcome.ruling.confidence is not None
    ]
    checks = (check for ruling in rulings for check in ruling.sources_checked)
    return Scores(
        **dict(score_verdicts([(outcome.gold, _said(outcome.ruling)) for outcome in outcomes])),
        cases=len(outcomes),
        arbiter=next((ruling.arbiter for ruling in rulings if ruling.arbiter), ""),
        seconds=round(seconds, 1),
        failed_sources=tuple(sorted({f"{check.source} ({check.status})" for check in checks if check.status.failed})),
        stances=_stance_agreement(outcomes),
        abstract_f1=_abstract_f1(outcomes),
        retrieval_recall=_retrieval_recall(outcomes),
        calibration=calibration(chances) if chances else None,
    )


def score_verdicts(answers: Sequence[tuple[Gold, Said]]) -> Verdicts:
    false = [said for gold, said in answers if gold.truth is False]
    true = [said for gold, said in answers if gold.truth]
    return Verdicts(
        **dict(agreement([(gold.verdict, said.verdict or UNRULED) for gold, said in answers])),
        false_claims=len(false),
        false_as_fact=tuple(said.id for said in false if said.as_fact),
        true_claims=len(true),
        true_as_fact=sum(said.as_fact for said in true),
        errors=tuple(f"{said.id}: {said.error}" for _, said in answers if said.verdict is None),
        usage=sum((said.usage for _, said in answers), Usage()),
    )


def _said(ruling: Ruling) -> Said:
    verdict = verdict_of(ruling.label) if ruling.label else None
    return Said(ruling.id, verdict, ruling.label is Label.ESTABLISHED, ruling.usage, ruling.error)


def _stances(ruling: Ruling) -> dict[str, str]:
    """By document. One that is quoted with two stances has neither right."""
    found: dict[str, str] = {}
    for item in ruling.evidence:
        found[item.document] = item.stance if found.get(item.document, item.stance) == item.stance else "both"
    return found


def _stance_agreement(outcomes: Sequence[Outcome]) -> Agreement | None:
    pairs = [
        (right, _stances(outcome.ruling).get(name, NEUTRAL))
        for outcome in outcomes
        for name, right in outcome.gold.stances.items()
    ]
    if all(right != Stance.REPORTS for right, _ in pairs):
        # The labels do not tell relaying from asserting, so neither does the score.
        pairs = [(right, Stance.SUPPORTS if given == Stance.REPORTS else given) for right, given in pairs]
    return agreement(pairs) if pairs else None


def _abstract_f1(outcomes: Sequence[Outcome]) -> float | None:
    sets = [
        (
            {entry for entry in outcome.gold.evidence.items() if entry[1] != Stance.REPORTS},
            {entry for entry in _stances(outcome.ruling).items() if entry[1] != Stance.REPORTS},
        )
        for outcome in outcomes
        if outcome.gold.evidence is not None
    ]
    hits = sum(len(wanted & given) for wanted, given in sets)
    value = f1(hits, sum(len(given) for _, given in sets), sum(len(wanted) for wanted, _ in sets))
    return round(value, 3) if sets else None


def _retrieval_recall(outcomes: Sequence[Outcome]) -> float | None:
    found = [name in outcome.retrieved for outcome in outcomes for name in outcome.gold.evidence or ()]
    return round(sum(found) / len(found), 3) if found else None

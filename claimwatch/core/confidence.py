"""The chance that a claim is true, from its evidence. It never sets the label."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from claimwatch.core.rulings import Evidence
from claimwatch.core.types import Channel, Stance

FITTED_READERS = frozenset({"local"})
TEMPERATURE = 0.5
"""Fitted by benchmarks/accuracy/fit.py."""

_DIRECTION = {Stance.SUPPORTS: 1.0, Stance.REPORTS: 0.1, Stance.REFUTES: -1.0}
_SUREST = 0.98
_COVERAGE = 0.9
_GRID = [(step + 0.5) / 200 for step in range(200)]


class Confidence(NamedTuple):
    value: float
    interval: tuple[float, float]
    """Holds 90% of a Beta distribution that peaks at `value` and narrows with each independent origin."""
    calibrated: bool


def estimate(evidence: Sequence[Evidence], credibility: Mapping[str, float]) -> Confidence:
    """`credibility` multiplies the weight of an origin, or of a reader, by name."""
    votes = origin_votes(evidence, credibility)
    value = min(max(0.5 + math.tanh(pooled(votes) / TEMPERATURE / 2) / 2, 0.01), 0.99)
    observations = math.fsum(min(abs(vote), 2.0) for vote in votes)
    # The temperature was fitted with every origin and reader at full weight.
    weighted = any(credibility.get(name, 1) != 1 for item in evidence for name in (item.origin, item.read_by))
    calibrated = bool(evidence) and not weighted and all(item.read_by in FITTED_READERS for item in evidence)
    return Confidence(round(value, 3), _beta_interval(value, observations), calibrated)


def origin_votes(evidence: Sequence[Evidence], credibility: Mapping[str, float]) -> list[float]:
    """Log-odds for each origin: its strongest word for the claim, less its strongest against."""
    by_origin: dict[str, list[float]] = {}
    for item in evidence:
        if not item.folded:
            weight = credibility.get(item.origin, 1.0) * credibility.get(item.read_by, 1.0)
            by_origin.setdefault(item.origin, [0.0]).append(weight * _log_odds(item))
    return [max(odds) + min(odds) for odds in by_origin.values()]


def pooled(votes: Sequence[float]) -> float:
    """On each side, every further origin counts half as much as the last: outlets echo each other without credit."""
    sides = (sorted((vote for vote in votes if vote * sign > 0), key=abs, reverse=True) for sign in (1, -1))
    return math.fsum(vote * 0.5**rank for side in sides for rank, vote in enumerate(side))


def _log_odds(item: Evidence) -> float:
    # A reading that is wrong says nothing either way, so one that is right with chance p leaves odds of (1+p):(1-p).
    right = min(max(item.confidence * item.relevance, 0.0), _SUREST)
    return _DIRECTION[item.stance] * _quality(item) * math.log((1 + right) / (1 - right))


def _quality(item: Evidence) -> float:
    if item.interested or item.supplied:
        return 0.15
    return _rank(item) / (2 if item.snippet or "expression_of_concern" in item.notices else 1)


def _rank(item: Evidence) -> float:
    if item.primary:
        return 1.5
    if item.trusted:
        return 1.0
    if item.channel == Channel.STREAM:
        return 0.15
    # A record without an address was put there by the desk; one with an address is a site that nobody vouched for.
    return 0.4 if item.url else 1.0


def _beta_interval(peak: float, observations: float) -> tuple[float, float]:
    logs = [observations * (peak * math.log(x) + (1 - peak) * math.log(1 - x)) for x in _GRID]
    highest = max(logs)
    totals = list(accumulate(math.exp(log - highest) for log in logs))
    tail = totals[-1] * (1 - _COVERAGE) / 2
    low, high = (_GRID[bisect_left(totals, mass)] for mass in (tail, totals[-1] - tail))
    return round(min(low, peak), 3), round(max(high, peak), 3)

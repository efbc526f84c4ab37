"""The arithmetic of scoring. Pairs are (right answer, answer given)."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from claimwatch.core.types import Frozen

_BINS = 10


class Agreement(Frozen):
    accuracy: float
    macro_f1: float
    """Over the classes that occur among the right answers."""
    f1: dict[str, float]
    confusion: dict[str, dict[str, int]]
    """By right answer, then by answer given."""


class Bin(Frozen):
    count: int
    confidence: float
    share_true: float


class Calibration(Frozen):
    count: int
    ece: float
    brier: float
    bins: tuple[Bin, ...]


def f1(hits: int, given: int, wanted: int) -> float:
    return 2 * hits / (given + wanted) if hits else 0.0


def agreement(pairs: Sequence[tuple[str, str]]) -> Agreement:
    both = Counter(pairs)
    wanted, given = Counter(right for right, _ in pairs), Counter(answer for _, answer in pairs)
    by_class = {name: f1(both[name, name], given[name], wanted[name]) for name in sorted(wanted)}
    return Agreement(
        accuracy=round(fmean(right == answer for right, answer in pairs), 3),
        macro_f1=round(fmean(by_class.values()), 3),
        f1={name: round(value, 3) for name, value in by_class.items()},
        confusion={right: {answer: both[right, answer] for answer in sorted(wanted | given)} for right in by_class},
    )


def calibration(pairs: Sequence[tuple[bool, float]]) -> Calibration:
    """From whether each claim is true, and the chance that it was given. Ten bins of equal width."""
    binned: dict[int, list[tuple[bool, float]]] = {}
    for true, chance in sorted(pairs, key=lambda pair: pair[1]):
        binned.setdefault(min(int(chance * _BINS), _BINS - 1), []).append((true, chance))
    bins = tuple(
        Bin(
            count=len(members),
            confidence=round(fmean(chance for _, chance in members), 4),
            share_true=round(fmean(true for true, _ in members), 4),
        )
        for members in binned.values()
    )
    return Calibration(
        count=len(pairs),
        ece=round(sum(each.count * abs(each.confidence - each.share_true) for each in bins) / len(pairs), 3),
        brier=round(fmean((chance - true) ** 2 for true, chance in pairs), 3),
        bins=bins,
    )

"""What reviews say of the machine: how often people agree with it, and which origins and readers have misled it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from claimwatch.core.reviews import Review, findings
from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Frozen, Label, Stance

BENEFIT_OF_THE_DOUBT = 4
"""Everyone starts as if upheld this many times, so that one review cannot silence a source."""

_TRUE_SIDE: dict[Label | None, Stance] = {Label.ESTABLISHED: Stance.SUPPORTS, Label.CONTRADICTED: Stance.REFUTES}

Kind = Literal["origin", "reader"]
Reviewed = Sequence[tuple[Review, Ruling]]
"""Oldest first, each with the ruling that it was made on."""


class Agreement(Frozen):
    approved: int = 0
    overridden: int = 0
    share: float | None = None
    """Approvals over approvals and overrides. None before the first of either."""


class Account(NamedTuple):
    kind: Kind
    name: str
    upheld: int
    faulted: int

    @property
    def weight(self) -> float:
        """Never above 1: reviews can cast doubt, but cannot make a reading surer than it was."""
        return (self.upheld + BENEFIT_OF_THE_DOUBT) / (self.upheld + self.faulted + BENEFIT_OF_THE_DOUBT)


def agreement(reviewed: Reviewed, watchlist: str) -> Agreement:
    """A finding counts once, by the last word on it, however many nights it was repeated."""
    last_words = {
        (ruling.id, findings(ruling)): review.action
        for review, ruling in reviewed
        if ruling.watchlist == watchlist and review.action != "strike"
    }
    approved = sum(action == "approve" for action in last_words.values())
    share = round(approved / len(last_words), 3) if last_words else None
    return Agreement(approved=approved, overridden=len(last_words) - approved, share=share)


def accounts(reviewed: Reviewed) -> list[Account]:
    """The least credible first. A claim counts once for a name, and a strike outweighs a later approval."""
    last_words = {ruling.key: (review, ruling) for review, ruling in reviewed if review.action != "strike"}
    strikes = [(review, ruling) for review, ruling in reviewed if review.action == "strike"]
    outcomes = {
        (kind, name, ruling.key): upheld
        for review, ruling in [*last_words.values(), *strikes]
        for kind, name, upheld in _outcomes(review, ruling)
    }
    tally = Counter((kind, name, upheld) for (kind, name, _), upheld in outcomes.items())
    names = {(kind, name) for kind, name, _ in tally if name}
    found = (Account(kind, name, tally[kind, name, True], tally[kind, name, False]) for kind, name in names)
    return sorted(found, key=lambda account: (account.weight, account.kind, account.name))


def weights(ledger: Iterable[Account]) -> dict[str, float]:
    """For `confidence.estimate`, and nothing else: credibility never moves a label."""
    return {account.name: account.weight for account in ledger if account.faulted}


def _outcomes(review: Review, ruling: Ruling) -> Iterator[tuple[Kind, str, bool]]:
    # Only a label that settles the claim shows which origins were right.
    true_side = _TRUE_SIDE.get(review.label or ruling.label)
    for item in ruling.evidence:
        if review.action != "strike":
            yield "reader", item.read_by, review.action == "approve"
            if true_side and not item.folded and item.stance is not Stance.REPORTS:
                yield "origin", item.origin, item.stance is true_side
        elif item.key == review.document:
            yield "reader", item.read_by, False
            yield "origin", item.publisher if item.folded else item.origin, False

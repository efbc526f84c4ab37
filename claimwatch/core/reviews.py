"""A person's word on a ruling. It stands beside the machine's label and never replaces it."""

from collections.abc import Hashable, Sequence
from datetime import datetime
from typing import Literal

from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Frozen, Label

Action = Literal["approve", "override", "strike"]


class Decision(Frozen):
    """What a reviewer says of a ruling."""

    action: Action
    reviewer: str
    reason: str = ""
    label: Label | None = None
    """The reviewer's own label, for an override."""
    document: str | None = None
    """The `key` of the evidence to strike."""


class Review(Decision):
    """A decision on the record."""

    id: int
    ruling: int
    """The serial of the ruling that the reviewer saw."""
    claim_key: str
    at: datetime


class ReviewNote(Frozen):
    """The review that stands, as a claim's line prints it."""

    action: Action
    reviewer: str
    reason: str = ""
    label: Label | None = None
    """The reviewer's own label, for an override."""
    at: datetime
    reopened: bool = False
    """Evidence has come in, or the label or the wording has moved, since the review."""


def printed_as_fact(ruling: Ruling, note: ReviewNote | None) -> bool:
    if ruling.label is not Label.ESTABLISHED:
        return False
    # New evidence asks for a fresh look, but does not turn what a reviewer rejected into a fact.
    if note and note.action == "override" and note.label is not Label.ESTABLISHED:
        return False
    signed = note is not None and note.action != "strike" and not note.reopened
    return signed or not ruling.policy.sign_off


def reopens(reviewed: Ruling, current: Ruling) -> bool:
    reworded = current.claim != reviewed.claim
    return reworded or current.label != reviewed.label or not _said(current) <= _said(reviewed)


def same_findings(one: Ruling, other: Ruling) -> bool:
    """Whether to review one is to review the other, as on two quiet nights."""
    return findings(one) == findings(other)


def findings(ruling: Ruling) -> Hashable:
    return ruling.claim, ruling.label, _said(ruling)


def _said(ruling: Ruling) -> frozenset[tuple[str, str]]:
    return frozenset((evidence.key, evidence.stance) for evidence in ruling.evidence)


def standing(reviews: Sequence[Review]) -> Review:
    """Of one claim's reviews, oldest first. The latest stands, but a strike does not lift an override."""
    on_the_label = [review for review in reviews if review.action != "strike"]
    return on_the_label[-1] if on_the_label and on_the_label[-1].action == "override" else reviews[-1]


def fault(decision: Decision, ruling: Ruling) -> str | None:
    """Why the decision cannot be recorded, if it cannot."""
    overrides, strikes = decision.action == "override", decision.action == "strike"
    faults = {
        "a review needs the reviewer's name": not decision.reviewer,
        "an override needs a reason": overrides and not decision.reason,
        "a strike needs a reason": strikes and not decision.reason,
        "an override needs the label that you would give": overrides and not decision.label,
        f"it is already ruled {ruling.label}; approve it instead": overrides and decision.label is ruling.label,
        "only an override takes a label": decision.label and not overrides,
        "only a strike takes a document": decision.document and not strikes,
        "a strike needs the key of a document that this ruling quotes": strikes
        and decision.document not in {evidence.key for evidence in ruling.evidence},
    }
    return next((words for words, applies in faults.items() if applies), None)

"""A person's word on a ruling. It stands beside the machine's label and never replaces it."""

from datetime import datetime
from typing import Literal

from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Frozen, Label

Action = Literal["approve", "override", "strike"]


class ReviewNote(Frozen):
    action: Action
    reviewer: str
    reason: str = ""
    label: Label | None = None
    """The reviewer's own label, for an override."""
    at: datetime
    reopened: bool = False
    """Evidence has come in, or the label has moved, since the review."""


def printed_as_fact(ruling: Ruling, note: ReviewNote | None) -> bool:
    if ruling.label is not Label.ESTABLISHED:
        return False
    # New evidence asks for a fresh look, but does not turn what a reviewer rejected into a fact.
    if note and note.action == "override" and note.label is not Label.ESTABLISHED:
        return False
    signed = note is not None and note.action != "strike" and not note.reopened
    return signed or not ruling.policy.sign_off


def reopens(reviewed: Ruling, current: Ruling) -> bool:
    seen = {(evidence.key, evidence.stance) for evidence in reviewed.evidence}
    return current.label != reviewed.label or any((e.key, e.stance) not in seen for e in current.evidence)

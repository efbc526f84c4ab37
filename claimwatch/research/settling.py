"""What would settle a claim, told from the gate's rules and not by a model."""

from collections.abc import Iterator, Sequence

from claimwatch.core.rulings import Evidence, Ruling, Why
from claimwatch.core.types import Channel, Label, Stance
from claimwatch.report.wording import count, distinct, series

_NAMED = 3


def what_would_settle(ruling: Ruling) -> list[str]:
    return [*_at_the_gate(ruling), *_left_undone(ruling)]


def _at_the_gate(ruling: Ruling) -> Iterator[str]:
    if ruling.label is Label.ESTABLISHED:
        yield "Nothing more is needed to establish it. A retraction, or a refutation on the record, could reopen it."
        return
    if ruling.rule == "refuted_by_strong":
        yield "It is refuted by sources that are listed as primary or trusted. A correction from them would reopen it."
        return
    support = [item for item in ruling.evidence if item.stance is Stance.SUPPORTS and not item.claimant]
    trusted = {item.origin for item in support if item.trusted}
    if ruling.rule == "promotion_withheld":
        yield "Support that meets the watchlist's own demands, which the ruling's reason names."
    elif not (any(item.primary for item in support) or len(trusted) > 1):
        yield _authority(ruling, len(trusted))
    if against := [item for item in ruling.evidence if item.stance is Stance.REFUTES and not item.folded]:
        yield _objection(against)
    if relays := distinct(item.publisher for item in ruling.evidence if item.stance is Stance.REPORTS):
        yield f"The first-hand source behind what is only relayed by {series(relays, _NAMED)}."
    if snippets := distinct(item.publisher for item in support if item.snippet):
        yield f"The full text from {series(snippets, _NAMED)}, of which only a snippet was read."


def _authority(ruling: Ruling, trusted: int) -> str:
    policy = ruling.policy
    primary = f"a primary source ({series(policy.primary, _NAMED)})" if policy.primary else "a primary source"
    outlets = "a second trusted outlet" if trusted else "two trusted outlets"
    listed = policy.primary or policy.trusted or any(item.primary or item.trusted for item in ruling.evidence)
    hint = "" if listed else " None is listed for this claim."
    return f"A plain statement from {primary}, or from {outlets}.{hint}"


def _objection(against: Sequence[Evidence]) -> str:
    objectors = series(distinct(item.publisher for item in against), _NAMED)
    on_record = {item.origin for item in against if item.channel is Channel.RECORD}
    blocks = len(on_record) > 1 or any(item.primary or item.trusted for item in against)
    until_then = " Until then, no amount of support can establish the claim." if blocks else ""
    return f"A correction or retraction from {objectors} would lift the objection.{until_then}"


def _left_undone(ruling: Ruling) -> Iterator[str]:
    if failed := [check.source for check in ruling.sources_checked if check.status.failed]:
        yield f"A full search of {series(failed)}, which failed this time."
    if unread := sum(exclusion.why is Why.NOT_READ for exclusion in ruling.excluded):
        yield f"A reading of the {count(unread, 'document')} collected but not read."

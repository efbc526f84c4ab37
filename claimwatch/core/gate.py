"""The gate: origins' votes and a policy in, a label and its reason out. The first rule that fits wins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from claimwatch.core import voices
from claimwatch.core.claims import Policy
from claimwatch.core.origins import Group, Statement
from claimwatch.core.types import Channel, Label, Stance


class Outcome(NamedTuple):
    label: Label
    rule: str
    reason: str


NO_DOCUMENTS = Outcome(Label.UNVERIFIABLE, "no_documents", "No documents were collected, so nothing can be said.")


@dataclass(frozen=True)
class Vote:
    """What one origin adds to one side."""

    origin: str
    channels: frozenset[Channel]
    primary: bool
    trusted: frozenset[str]
    """The trusted voices that carry it. One outlet that reprints two origins is still one outlet."""
    sources: frozenset[str]


@dataclass(frozen=True)
class Side:
    votes: Sequence[Vote]

    def origins(self, channel: Channel) -> set[str]:
        return {vote.origin for vote in self.votes if channel in vote.channels}

    @property
    def strong(self) -> bool:
        trusted = [vote.trusted for vote in self.votes if vote.trusted]
        two_trusted = len(trusted) >= 2 and len(frozenset().union(*trusted)) >= 2
        return two_trusted or any(vote.primary for vote in self.votes)

    def __str__(self) -> str:
        kinds = Counter(_kind(vote) for vote in self.votes)
        return _listing([_count(kinds[kind], kind) for kind in _KINDS if kinds[kind]])

    def does(self, verb: str) -> str:
        return f"{self} {verb}{'s' if len(self.votes) == 1 else ''} it"


def gate(groups: Sequence[Group], policy: Policy) -> Outcome:
    if not groups:
        return Outcome(Label.UNSUPPORTED, "no_evidence", "Documents were found, but none holds usable evidence.")
    support, against = _side(groups, Stance.SUPPORTS), _side(groups, Stance.REFUTES)
    firm = _side(groups, Stance.SUPPORTS, firm_only=True)
    supporters = {vote.origin for vote in support.votes}
    relays = Side([vote for vote in _side(groups, Stance.REPORTS).votes if vote.origin not in supporters])
    said = [side.does(verb) for side, verb in ((support, "support"), (relays, "only relay")) if side.votes]
    refuted = [against.does("refute")] if against.votes else []

    if against.votes and not support.strong and (against.strong or _outnumbers(against, support)):
        return _outcome(
            Label.CONTRADICTED, "refuted_by_strong" if against.strong else "refuted_by_record", refuted + said
        )
    if against.votes and not (firm.strong and _slight(against)):
        return _outcome(Label.DISPUTED, "refuted_in_part", said + refuted)

    rule = "strong_support" if firm.strong else "both_channels" if _both_channels(firm, relays, policy) else None
    lacking = _unmet(firm, policy) if rule else _not_firm(support, firm)
    if rule and not lacking:
        return _outcome(Label.ESTABLISHED, rule, said + refuted)
    several = len(support.votes) + len(relays.votes) > 1
    label, plain = (Label.ATTRIBUTED, "several_origins") if several else (Label.UNVERIFIED, "one_origin")
    return _outcome(label, "promotion_withheld" if rule else plain, said + refuted + lacking)


def _side(groups: Iterable[Group], stance: Stance, *, firm_only: bool = False) -> Side:
    by_origin: dict[str, list[Group]] = {}
    for group in groups:
        if group.stance is stance:
            by_origin.setdefault(group.origin, []).append(group)
    votes = (_vote(origin, own, firm_only) for origin, own in sorted(by_origin.items()))
    return Side([vote for vote in votes if vote])


def _vote(origin: str, groups: Sequence[Group], firm_only: bool) -> Vote | None:
    channels: set[Channel] = set()
    backers: list[Statement] = []
    for group in groups:
        agreeing = [s for s in group.members if s is group.root or s.counts_as is group.stance]
        usable = [s for s in agreeing if s.firm or not firm_only]
        # A post that links to a page does not stand in for the page, when only a snippet of that was read.
        if any(s.document.channel is group.root.document.channel for s in usable):
            channels.add(group.root.document.channel)
            backers += usable
    if not backers:
        return None
    trusted = frozenset(voices.voice(s.document) for s in backers if s.trusted)
    sources = frozenset(s.document.source for s in backers)
    return Vote(origin, frozenset(channels), any(s.primary for s in backers), trusted, sources)


def _outnumbers(against: Side, support: Side) -> bool:
    refuting = len(against.origins(Channel.RECORD))
    return refuting > 0 and refuting >= 2 * len(support.origins(Channel.RECORD))


def _slight(against: Side) -> bool:
    """Posts, and at most one unlisted site."""
    return len(against.origins(Channel.RECORD)) <= 1 and not any(v.primary or v.trusted for v in against.votes)


def _both_channels(support: Side, relays: Side, policy: Policy) -> bool:
    record, stream = support.origins(Channel.RECORD), support.origins(Channel.STREAM)
    independent = bool(record and stream) and len(record | stream) >= 2
    vouched = not policy.trusted or any(vote.trusted for vote in support.votes)
    return independent and vouched and len(relays.origins(Channel.RECORD)) <= len(record)


def _unmet(support: Side, policy: Policy) -> list[str]:
    """The watchlist's own demands that the support does not meet."""
    heard = {source for vote in support.votes for source in vote.sources}
    unmet = [f"support from {source}" for source in policy.required_sources if source not in heard]
    if len(support.origins(Channel.RECORD)) < policy.min_record_origins:
        unmet.append(_count(policy.min_record_origins, "independent record origin"))
    return [f"this watchlist requires {_listing(unmet)}"] if unmet else []


def _not_firm(support: Side, firm: Side) -> list[str]:
    return ["snippets and supplied text cannot establish a claim"] if len(firm.votes) < len(support.votes) else []


_KINDS = ("primary source", "trusted outlet", "record source", "account")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def _kind(vote: Vote) -> str:
    return _KINDS[0 if vote.primary else 1 if vote.trusted else 2 if Channel.RECORD in vote.channels else 3]


def _count(number: int, noun: str) -> str:
    return f"{_NUMBERS[number] if number < len(_NUMBERS) else number} {noun}{'' if number == 1 else 's'}"


def _listing(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _outcome(label: Label, rule: str, clauses: Sequence[str]) -> Outcome:
    sentence = "; ".join(clauses)
    return Outcome(label, rule, f"{sentence[0].upper()}{sentence[1:]}.")

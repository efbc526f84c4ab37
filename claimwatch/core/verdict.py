"""The one path from documents and readings to a label: admit, check quotes, fold origins, gate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claimwatch.core import admission, voices
from claimwatch.core.admission import Exhibit
from claimwatch.core.claims import Claim, Policy
from claimwatch.core.derivation import Traits, derivation
from claimwatch.core.documents import Document, Mark, Reading
from claimwatch.core.gate import NO_DOCUMENTS, Outcome, gate
from claimwatch.core.origins import Group, Statement, earlier, fold, name_origins
from claimwatch.core.quotes import locate
from claimwatch.core.rulings import Derivation, Evidence, Exclusion, Why
from claimwatch.core.text import Span
from claimwatch.core.types import Label, Stance

_STANDING = [Label.CONTRADICTED, Label.DISPUTED, Label.UNVERIFIED, Label.ATTRIBUTED, Label.ESTABLISHED]

LeftOut = list[tuple[Document, Why]]


@dataclass(frozen=True)
class Verdict:
    label: Label
    rule: str
    reason: str
    evidence: tuple[Evidence, ...]
    excluded: tuple[Exclusion, ...]


def decide(claim: Claim, exhibits: Sequence[Exhibit]) -> Verdict:
    statements, left_out = _examine(claim, exhibits)
    groups, superseded = _drop_superseded(fold(statements))
    outcome, groups, expired = _apply_expiry(claim, groups)
    if all(admission.out_of_scope(exhibit.document, claim) for exhibit in exhibits):
        outcome = NO_DOCUMENTS
    excluded = {
        Exclusion(document=d.name, why=why, key=d.key, url=d.url, publisher=voices.publisher(d))
        for d, why in left_out + superseded + expired
    }
    evidence = [item for group in sorted(groups, key=_weightiest_first) for item in _evidence(group)]
    return Verdict(*outcome, tuple(evidence), tuple(sorted(excluded, key=lambda e: (e.why, e.document, e.key or ""))))


def _examine(claim: Claim, exhibits: Sequence[Exhibit]) -> tuple[list[Statement], LeftOut]:
    retracted = admission.retracted([exhibit.document for exhibit in exhibits], claim)
    withdrawn = [Traits(exhibit.document) for exhibit in exhibits if exhibit.document.key in retracted]
    statements: list[Statement] = []
    left_out: LeftOut = []
    for exhibit in exhibits:
        document, reading = exhibit.document, exhibit.reading
        why = admission.out_of_scope(document, claim) or exhibit.withheld
        why = why or (Why.RETRACTED if document.key in retracted else None)
        if why or reading is None:
            left_out.append((document, why or (Why.EXPIRED if admission.expired(document, claim) else Why.NOT_READ)))
            continue
        if reading.set_aside:
            left_out.append((document, Why(reading.set_aside)))
        located = [(locate(mark.quote, document.text), mark) for mark in reading.marks]
        if any(span is None for span, _ in located):
            left_out.append((document, Why.QUOTE_NOT_FOUND))
        for statement in _statements(document, reading, [(s, m) for s, m in located if s], claim.policy):
            if statement.stance is not Stance.REFUTES and any(_relies_on(statement, w) for w in withdrawn):
                left_out.append((document, Why.RELIES_ON_RETRACTED))
            else:
                statements.append(statement)
    return statements, left_out


def _relies_on(statement: Statement, withdrawn: Traits) -> bool:
    """An agency's other stories survive the retraction of one, and an original survives that of its copy."""
    document = statement.document
    if statement.primary or earlier(document, withdrawn.document):
        return False
    return derivation(Traits(document), withdrawn) not in (None, "wire")


def _statements(
    document: Document, reading: Reading, quotes: Sequence[tuple[Span, Mark]], policy: Policy
) -> Iterator[Statement]:
    # A document that takes a side has usually also relayed the claim; the side is what counts.
    stances = {mark.stance for _, mark in quotes}
    interested = voices.listed(document, policy.interested)
    rankable = not (interested or document.supplied)
    for stance in stances - {Stance.REPORTS} or stances:
        distinct = {span: mark for span, mark in sorted(quotes, key=_by_place) if mark.stance is stance}
        yield Statement(
            document,
            stance,
            tuple(distinct.items()),
            reading.reader,
            primary=rankable and (document.primary or voices.vouched_for(document, policy.primary)),
            trusted=rankable and (document.trusted or voices.vouched_for(document, policy.trusted)),
            claimant=voices.listed(document, policy.claimant),
            interested=interested,
        )


def _by_place(quote: tuple[Span, Mark]) -> tuple[Span, float]:
    return quote[0], quote[1].confidence


def _drop_superseded(groups: Sequence[Group]) -> tuple[list[Group], LeftOut]:
    """A publisher's later word replaces its earlier one, and takes the earlier one's copies with it."""
    everyone = [statement for group in groups for statement in group.members]
    names = name_origins(statement.document for statement in everyone)
    by_origin: dict[str, list[Statement]] = {}
    for statement in everyone:
        by_origin.setdefault(names[voices.voice(statement.document)], []).append(statement)
    replaced = {old for own in by_origin.values() for old in own if any(_replaces(new, old) for new in own)}
    kept, dropped = _without(groups, replaced)
    return kept, [(statement.document, Why.SUPERSEDED) for statement in dropped]


def _without(
    groups: Sequence[Group], fallen: set[Statement], outliving: Derivation | None = None
) -> tuple[list[Group], list[Statement]]:
    """What derives from a fallen statement falls too, unless a primary source says it or it is `outliving`."""
    dropped = set(fallen)
    for group in groups:
        if fallen.intersection(group.originals):
            dropped |= {s for s, how in [(group.root, "copy"), *group.folded] if not s.primary and how != outliving}
    kept = fold(s for group in groups for s in group.members if s not in dropped) if dropped else list(groups)
    return kept, list(dropped)


def _replaces(new: Statement, old: Statement) -> bool:
    # Lifting an objection is a step toward establishing, which a snippet may not take.
    takes_a_side = new.counts_as is Stance.REFUTES or (new.counts_as is Stance.SUPPORTS and new.firm)
    opposed = {new.stance, old.stance} == {Stance.SUPPORTS, Stance.REFUTES}
    return takes_a_side and opposed and earlier(old.document, new.document)


def _apply_expiry(claim: Claim, groups: list[Group]) -> tuple[Outcome, list[Group], LeftOut]:
    """Drop old evidence, unless that alone would promote the claim."""
    old = {s for group in groups for s in group.members if admission.expired(s.document, claim)}
    # An agency's later story is news, where a later copy of an old one is not.
    live, dropped = _without(groups, old, outliving="wire")
    outcome = gate(live, claim.policy)
    if old and _above(outcome, unexpired := gate(groups, claim.policy)):
        lapsed = max(admission.last_valid_day(statement.document, claim) for statement in old)
        since = [g for g in live if (day := admission.published_on(g.root.document, claim)) and day > lapsed]
        if _above(outcome, gate(since, claim.policy)):
            note = " Old evidence still counts, since expiry alone never promotes a claim."
            return unexpired._replace(reason=unexpired.reason + note), groups, []
    return outcome, live, [(statement.document, Why.EXPIRED) for statement in dropped]


def _above(one: Outcome, other: Outcome) -> bool:
    if one.label not in _STANDING:
        return False
    return other.label not in _STANDING or _STANDING.index(one.label) > _STANDING.index(other.label)


def _weightiest_first(group: Group) -> tuple[bool, bool, bool, str, str, str]:
    members, document = group.members, group.root.document
    unranked = not any(s.primary for s in members), not any(s.trusted for s in members)
    return *unranked, group.stance is Stance.REPORTS, document.channel, group.origin, document.key


def _evidence(group: Group) -> Iterator[Evidence]:
    for statement, how in [(group.root, None), *group.folded]:
        document = statement.document
        for span, mark in statement.quotes:
            yield Evidence(
                **document.model_dump(include={"source", "channel", "url", "title", "published", "notices"}),
                document=document.name,
                key=document.key,
                origin=group.origin,
                publisher=voices.publisher(document),
                folded=how,
                primary=statement.primary,
                trusted=statement.trusted,
                interested=statement.interested,
                claimant=statement.claimant,
                snippet=document.snippet,
                supplied=document.supplied,
                stance=statement.counts_as if how else group.stance,
                quote=span.of(document.text),
                start=span.start,
                end=span.end,
                sha256=document.sha256,
                confidence=mark.confidence,
                relevance=mark.relevance,
                read_by=statement.reader,
            )

"""From documents that take a stance to origins that vote, with every derived document folded into its parent."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time
from itertools import islice, product

from claimwatch.core import voices
from claimwatch.core.derivation import Traits, derivation, unrelated
from claimwatch.core.documents import Document, Mark
from claimwatch.core.rulings import Derivation
from claimwatch.core.text import Span
from claimwatch.core.types import Channel, Stance

_MOST_ASSIGNMENTS = 4096
_ADMISSIONS = ("repost", "link")


@dataclass(frozen=True, eq=False)
class Statement:
    """One document's stance, with its verified quotes and the standing that the policy gives it."""

    document: Document
    stance: Stance
    quotes: tuple[tuple[Span, Mark], ...]
    reader: str
    primary: bool = False
    trusted: bool = False
    claimant: bool = False
    interested: bool = False

    @property
    def counts_as(self) -> Stance:
        return Stance.REPORTS if self.claimant and self.stance is Stance.SUPPORTS else self.stance

    @property
    def firm(self) -> bool:
        """Able to help establish a claim."""
        return not (self.document.snippet or self.document.supplied)


Parents = dict[Statement, dict[Statement, Derivation]]


@dataclass(frozen=True)
class Group:
    """An original statement and all that derives from it. It speaks once, for one origin."""

    origin: str
    stance: Stance
    root: Statement
    originals: tuple[Statement, ...]
    """The root, and any copies that no date shows to be later than it."""
    folded: tuple[tuple[Statement, Derivation], ...]

    @property
    def members(self) -> list[Statement]:
        return [self.root, *(statement for statement, _ in self.folded)]


def name_origins(documents: Iterable[Document]) -> dict[str, str]:
    """The origin of each voice. Voices that carry the same paper are one origin."""
    circles: list[set[str]] = []
    for document in documents:
        circle = {voices.voice(document), *(f"doi:{doi}" for doi in voices.papers(document))}
        touching = [other for other in circles if other & circle]
        circles = [other for other in circles if not other & circle] + [circle.union(*touching)]
    return {name: min(circle, key=lambda n: (n.startswith("doi:"), n)) for circle in circles for name in circle}


def earlier(first: Document, second: Document) -> bool:
    """Whether `first` is known to predate `second`. A bare date says nothing about the hour."""
    a, b = first.published, second.published
    if a is None or b is None:
        return False
    return a.date() < b.date() if is_bare_date(a) or is_bare_date(b) else a < b


def is_bare_date(moment: datetime) -> bool:
    return moment.timetz() == time(tzinfo=UTC)


def fold(statements: Iterable[Statement]) -> list[Group]:
    """Group the statements. The result does not depend on their order."""
    ordered = sorted(statements, key=lambda s: (s.document.key, s.document.sha256, s.stance))
    parents = _parents(ordered)
    ancestors = {statement: _reachable(statement, parents) for statement in ordered}
    # An original derives from nothing, or only from copies that equally derive from it.
    originals = [s for s in ordered if all(s in ancestors[ancestor] for ancestor in ancestors[s])]
    families = list(dict.fromkeys(tuple(o for o in originals if o in ancestors[s]) for s in originals))
    members: dict[tuple[Statement, ...], list[Statement]] = {family: [] for family in families}
    for statement in ordered:
        members[next(family for family in families if family[0] in ancestors[statement])].append(statement)

    names = name_origins(statement.document for statement in ordered)
    origin = {statement: names[voices.voice(statement.document)] for statement in ordered}
    groups = []
    for family, root in zip(families, _choose_roots(families, origin), strict=True):
        folded = tuple((s, next(iter(parents[s].values()))) for s in members[family] if s is not root)
        groups.append(Group(origin[root], _stance(family), root, family, folded))
    return groups


def _parents(statements: Sequence[Statement]) -> Parents:
    traits = {s: Traits(s.document, [span.of(s.document.text) for span, _ in s.quotes]) for s in statements}
    found = {
        (child, parent): how
        for child, parent in product(statements, repeat=2)
        if _may_derive(child, parent, traits) and (how := derivation(traits[child], traits[parent]))
    }
    parents: Parents = {statement: {} for statement in statements}
    for (child, parent), how in found.items():
        if not ((parent, child) in found and _came_first(child, parent, how, found[parent, child])):
            parents[child][parent] = how
    turned = {(piece, whole): parents[piece][whole] for piece, whole in _borrowed(parents, traits)}
    for piece, whole in turned:
        del parents[piece][whole]
    for (piece, whole), how in turned.items():
        parents[whole].setdefault(piece, how)
    return parents


def _borrowed(parents: Parents, traits: dict[Statement, Traits]) -> Iterator[tuple[Statement, Statement]]:
    """Pieces that look cut from a whole which was in fact put together from them, and must not join them."""
    for whole, sources in parents.items():
        pieces = [s for s in parents if parents[s].get(whole) in ("copy", "wire") and _may_predate(s, whole)]
        # In doubt, support is joined and objections are kept apart, since neither can make a false fact.
        drawn_on = [s for s, how in sources.items() if how not in _ADMISSIONS and whole.stance is Stance.REFUTES]
        for piece in pieces:
            is_roundup = any(
                other is not piece and unrelated(traits[piece], traits[other]) for other in pieces + drawn_on
            )
            if is_roundup or (earlier(piece.document, whole.document) and not _post_in_article(piece, whole)):
                yield piece, whole


def _may_predate(piece: Statement, whole: Statement) -> bool:
    if _post_in_article(piece, whole) and piece.stance is not Stance.REFUTES:
        return earlier(piece.document, whole.document)
    return not earlier(whole.document, piece.document)


def _post_in_article(piece: Statement, whole: Statement) -> bool:
    """A post is taken to have pasted the article, whose date may be that of an update."""
    return piece.document.channel is Channel.STREAM and whole.document.channel is Channel.RECORD


def _came_first(one: Statement, other: Statement, one_from_other: Derivation, other_from_one: Derivation) -> bool:
    """Of two that each seem to derive from the other, the one that admits it is the later. Failing that, dates."""
    if (one_from_other in _ADMISSIONS) != (other_from_one in _ADMISSIONS):
        return other_from_one in _ADMISSIONS
    return earlier(one.document, other.document)


def _may_derive(child: Statement, parent: Statement, traits: dict[Statement, Traits]) -> bool:
    # A publisher that repeats itself on another day says it anew, and its new word must outlive the old.
    apart = earlier(parent.document, child.document) or earlier(child.document, parent.document)
    repeats = apart and traits[child].voice == traits[parent].voice
    return child is not parent and not repeats and _agrees(child, parent)


def _agrees(child: Statement, parent: Statement) -> bool:
    if Stance.REFUTES in (child.stance, parent.stance):
        return child.stance is parent.stance
    # A listed source that confirms what its parent only relayed has added something of its own.
    confirms = child.stance is Stance.SUPPORTS and parent.stance is Stance.REPORTS
    return not (confirms and (child.primary or child.trusted))


def _reachable(start: Statement, parents: Parents) -> set[Statement]:
    seen, frontier = {start}, [start]
    while frontier:
        new = parents[frontier.pop()].keys() - seen
        seen |= new
        frontier += new
    return seen


def _stance(family: Sequence[Statement]) -> Stance:
    """If any that may be the original only reports the claim, so do they all."""
    return Stance.REPORTS if any(s.counts_as is Stance.REPORTS for s in family) else family[0].counts_as


def _likeliest_original(statement: Statement) -> tuple[bool, ...]:
    """Scrapers seldom date their pages; other things being equal, posts paste articles more often than the reverse."""
    document = statement.document
    doubts = document.published is None, document.channel is Channel.STREAM, not statement.firm
    return not statement.primary, not statement.trusted, *doubts


def _choose_roots(families: Sequence[Sequence[Statement]], origin: dict[Statement, str]) -> Sequence[Statement]:
    """Where dates cannot tell the original from its copies, choose so that the fewest origins get a vote."""
    appearances = Counter(name for family in families for name in {origin[s] for s in family})

    def candidates(family: Sequence[Statement]) -> list[Statement]:
        ranked = sorted(family, key=_likeliest_original)
        best = {origin[s]: s for s in reversed(ranked)}
        return [s for s in ranked if best[origin[s]] is s and (s is ranked[0] or appearances[origin[s]] > 1)]

    stances = [_stance(family) for family in families]

    def votes(roots: Sequence[Statement]) -> tuple[int, int]:
        cast = {(origin[root], stance) for root, stance in zip(roots, stances, strict=True)}
        sides = {(name, stance is Stance.REFUTES) for name, stance in cast}
        return sum(stance is not Stance.REPORTS for _, stance in cast), len(sides)

    return min(islice(product(*map(candidates, families)), _MOST_ASSIGNMENTS), key=votes)

"""Everything that a reviewer needs to know about one ruling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from claimwatch.core import voices
from claimwatch.core.documents import Document
from claimwatch.core.reviews import Review, same_findings
from claimwatch.core.rulings import Evidence, Ruling, Why
from claimwatch.core.types import Stance
from claimwatch.pipeline.reviewing import reviewable
from claimwatch.report.lines import Line
from claimwatch.report.quotes import Quote
from claimwatch.report.wording import EXCLUSIONS, local_date
from claimwatch.serving import highlights
from claimwatch.serving.board import unchecked_since
from claimwatch.serving.highlights import Piece
from claimwatch.store import outlines, reviews, rulings
from claimwatch.store.database import Store


@dataclass(frozen=True)
class Paper:
    """A document as it was when the ruling was made."""

    number: int
    document: Document
    quotes: Sequence[Evidence]
    left_out: str | None

    @property
    def publisher(self) -> str:
        return self.quotes[0].publisher if self.quotes else voices.publisher(self.document)

    @property
    def pieces(self) -> list[Piece]:
        return highlights.whole(self.document.text, self.quotes)


class Passage(NamedTuple):
    quote: Quote
    paper: Paper
    pieces: list[Piece]


class Origin(NamedTuple):
    """One vote, with the copies that add none."""

    name: str
    passages: list[Passage]
    copies: list[Paper]


class Spell(NamedTuple):
    """Rulings in a row that gave one label to the same words."""

    rulings: list[Ruling]
    reviews: list[Review]
    reworded: bool
    after_strike: bool


class Dossier:
    def __init__(self, store: Store, ruling: Ruling) -> None:
        self._store = store
        self.ruling = ruling
        self.history = outlines.history(store, ruling.watchlist, ruling.id)
        self.reviews = reviews.load(store, ruling.key)
        self.latest = self.history[-1]
        self.overtaken = not same_findings(ruling, self.latest)
        self.reviewable = reviewable(ruling)

    @cached_property
    def line(self) -> Line:
        """An overtaken ruling shows only what reviewers had said of the label by then."""
        serial = self.ruling.serial or 0
        by_then = [review for review in self.reviews if review.ruling <= serial and review.action != "strike"]
        return self._line(self.ruling, by_then if self.overtaken else self.reviews)

    @cached_property
    def newer(self) -> Line | None:
        return None if self.latest.serial == self.ruling.serial else self._line(self.latest, self.reviews)

    @cached_property
    def stale(self) -> Ruling | None:
        return None if self.ruling.watchlist.startswith("_") else unchecked_since(self._store, self.latest)

    @cached_property
    def papers(self) -> list[Paper]:
        why = {item.key: EXCLUSIONS[item.why] for item in self.ruling.excluded}
        documents = (exhibit.document for exhibit in rulings.exhibits(self._store, self.ruling.serial or 0))
        return [
            Paper(number, document, [e for e in self.ruling.evidence if e.key == document.key], why.get(document.key))
            for number, document in enumerate(documents, start=1)
        ]

    @property
    def origins(self) -> Iterator[Origin]:
        papers = {paper.document.key: paper for paper in self.papers}
        passages: dict[tuple[str, bool], list[Passage]] = {}
        for quote in self.line.quotes:
            paper = papers[quote.evidence.key]
            pieces = highlights.in_context(paper.document.text, quote.evidence) if quote.text else []
            passages.setdefault(_vote(quote.evidence), []).append(Passage(quote, paper, pieces))
        for vote, own in passages.items():
            shown = {passage.paper.number for passage in own}
            copies = [p for p in self.papers if p.number not in shown and vote in map(_vote, p.quotes)]
            yield Origin(vote[0], own, copies)

    @property
    def unquoted(self) -> list[Paper]:
        return [paper for paper in self.papers if not paper.quotes]

    @property
    def timeline(self) -> list[Spell]:
        """Newest first."""
        spells: list[Spell] = []
        for (_, claim), group in groupby(self.history, lambda ruling: (ruling.label, ruling.claim)):
            own = list(group)
            serials = {ruling.serial for ruling in own}
            said = [review for review in self.reviews if review.ruling in serials]
            struck = bool(spells) and _struck(own[0]) > _struck(spells[-1].rulings[-1])
            spells.append(Spell(own, said[::-1], reworded=claim != self.ruling.claim, after_strike=struck))
        return spells[::-1]

    def day_of(self, review: Review) -> date:
        return local_date(review.at, self.ruling.policy.timezone)

    def _line(self, ruling: Ruling, among: Sequence[Review]) -> Line:
        return Line(ruling, reviews.notes(self._store, [ruling], among).get(ruling.key))


def _vote(item: Evidence) -> tuple[str, bool]:
    return item.origin, item.stance is Stance.REFUTES


def _struck(ruling: Ruling) -> int:
    return sum(item.why is Why.STRUCK for item in ruling.excluded)

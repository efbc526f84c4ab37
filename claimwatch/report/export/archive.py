"""What an export reads, and the JSON framing that its formats share."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from claimwatch.core.errors import InputError
from claimwatch.core.reviews import Review
from claimwatch.core.rulings import Ruling
from claimwatch.report.lines import Line
from claimwatch.settings.strict import unknown
from claimwatch.store import reviews, rulings
from claimwatch.store.database import Store

Node = dict[str, object]


@dataclass(frozen=True)
class Entry:
    ruling: Ruling
    reviews: list[Review]
    """Those made of this very ruling, oldest first."""
    latest: Line | None
    """For a claim's latest ruling, the line that a report would print, with the review that stands."""


class Archive:
    """The stored rulings and reviews of one watchlist, or of all."""

    def __init__(self, store: Store, review_url: str, watchlist: str | None = None) -> None:
        self.store, self.review_url = store, review_url
        ruled = sorted(rulings.last_nights(store))
        self._claims = [claim for claim in ruled if watchlist in (None, claim[0])]
        if watchlist is not None and not self._claims:
            names = {name for name, _ in ruled}
            raise InputError(unknown("watchlist", watchlist, sorted(names)) if names else "no ruling is stored")

    def histories(self) -> Iterator[list[Entry]]:
        """Each claim's rulings, oldest first."""
        for claim in self._claims:
            history, said = rulings.history(self.store, *claim), reviews.load(self.store, "/".join(claim))
            yield [
                Entry(
                    ruling,
                    [review for review in said if review.ruling == ruling.serial],
                    self._line(ruling, said) if ruling is history[-1] else None,
                )
                for ruling in history
            ]

    def latest(self) -> Iterator[Line]:
        for claim in self._claims:
            if ruling := rulings.latest(self.store, *claim):
                yield self._line(ruling, reviews.load(self.store, ruling.key))

    def reviewed(self) -> Iterator[list[tuple[Review, Ruling]]]:
        """Each claim's reviews, oldest first, with the rulings that they were made of."""
        for claim in self._claims:
            if said := reviews.load(self.store, "/".join(claim)):
                seen = rulings.by_serials(self.store, (review.ruling for review in said))
                yield [(review, seen[review.ruling]) for review in said]

    def _line(self, ruling: Ruling, said: list[Review]) -> Line:
        return Line(ruling, reviews.notes(self.store, [ruling], said).get(ruling.key), self.review_url)


def json_array(items: Iterable[object]) -> Iterator[str]:
    """One item a line. ASCII only and without `<`, so that it stays data in a terminal and in a script element."""
    separator = "\n"
    yield "["
    for item in items:
        yield separator + json.dumps(item).replace("<", r"\u003c")
        separator = ",\n"
    yield "\n]"


def json_ld(context: object, nodes: Iterable[Node]) -> Iterator[str]:
    yield f'{{"@context": {json.dumps(context)}, "@graph": '
    yield from json_array(nodes)
    yield "}\n"


def filled(fields: Mapping[str, object]) -> Node:
    return {name: value for name, value in fields.items() if value not in (None, "", [], ())}

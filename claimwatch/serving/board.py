"""Where a watchlist's claims stand now, in the words that its digest would use."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from claimwatch.core.claims import Claim
from claimwatch.core.credibility import Agreement, agreement
from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Label
from claimwatch.pipeline.checking import CHECKS
from claimwatch.report.lines import Line
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import activity, assertions, outlines, progress, reviews
from claimwatch.store.database import Store
from claimwatch.store.progress import Outcome
from claimwatch.store.tables import RunRow

TO_REVIEW = "review"

_TONES = ["awaiting", *Label, "unruled"]


@dataclass(frozen=True)
class Board:
    name: str
    lines: Sequence[Line]
    """Those that wait for a reviewer first, then those that have just moved."""
    agreement: Agreement
    sweep: RunRow | None = None

    @property
    def tally(self) -> list[tuple[str, str, int]]:
        """Each tone, with its words and its number of claims."""
        counts = Counter(line.tone for line in self.lines)
        words = {line.tone: line.label for line in self.lines} | {"unruled": "Without a current ruling"}
        return [(tone, words[tone], counts[tone]) for tone in map(str, _TONES) if counts[tone]]

    @property
    def waiting(self) -> list[Line]:
        return [line for line in self.lines if needs_review(line)]

    def matching(self, show: str, words: str) -> list[Line]:
        """`show` is a tone, TO_REVIEW or empty."""
        lines = self.waiting if show == TO_REVIEW else [line for line in self.lines if show in ("", line.tone)]
        wanted = words.casefold().split()
        return [line for line in lines if all(word in line.ruling.claim.casefold() for word in wanted)]


def needs_review(line: Line) -> bool:
    return line.awaiting or (line.note is not None and line.note.reopened)


def boards(store: Store, watchlists: Sequence[Watchlist]) -> list[Board]:
    sweeps = activity.last_sweeps(store, (watchlist.name for watchlist in watchlists))
    reviewed = reviews.with_rulings(store)
    found = []
    for watchlist in watchlists:
        sweep = sweeps.get(watchlist.name)
        stored = {ruling.id: ruling for ruling in outlines.current(store, watchlist.name)}
        outcomes = progress.outcomes(store, sweep.id) if sweep else {}
        rulings = [_as_it_stands(claim, stored.get(claim.id), sweep, outcomes) for claim in _claims(store, watchlist)]
        lines = sorted(_lines(store, rulings), key=lambda line: (not needs_review(line), not line.ruling.change))
        found.append(Board(watchlist.name, lines, agreement(reviewed, watchlist.name), sweep))
    return found


def checks_board(store: Store) -> Board:
    """Claims that were checked on their own, newest first."""
    lines = _lines(store, outlines.current(store, CHECKS)[::-1])
    return Board(CHECKS, lines, agreement(reviews.with_rulings(store), CHECKS))


def unchecked_since(store: Store, latest: Ruling) -> Ruling | None:
    """The ruling marked stale, if a later sweep did not manage to rule on its claim."""
    sweep = activity.last_sweeps(store, [latest.watchlist]).get(latest.watchlist)
    return _stale(latest, sweep, progress.outcomes(store, sweep.id)) if sweep else None


def _claims(store: Store, watchlist: Watchlist) -> list[Claim]:
    night = watchlist.night(datetime.now(UTC))
    claims = {claim.id: claim for claim in watchlist.claims_on(night)}
    for topic in watchlist.topics_on(night):
        for assertion in assertions.load(store, topic.key):
            if not assertion.retired:
                claims.setdefault(assertion.id, topic.replace(id=assertion.id, text=assertion.text, topic=topic.text))
    return list(claims.values())


def _as_it_stands(claim: Claim, last: Ruling | None, sweep: RunRow | None, outcomes: Mapping[str, Outcome]) -> Ruling:
    # A label given to other words says nothing about these.
    if last and last.claim == claim.text:
        return (_stale(last, sweep, outcomes) if sweep else None) or last
    return Ruling(
        **claim.model_dump(include={"id", "watchlist", "topic", "as_of"}),
        claim=claim.text,
        label=None,
        reason="Not ruled yet.",
        error=outcomes.get(claim.key, Outcome(None, None)).error,
    )


def _stale(last: Ruling, sweep: RunRow, outcomes: Mapping[str, Outcome]) -> Ruling | None:
    outcome = outcomes.get(last.key)
    missed = outcome.ruling is None if outcome else sweep.status == "failed"
    if not missed or last.as_of >= sweep.night:
        return None
    error = (outcome.error if outcome else None) or sweep.note
    return last.replace(stale=True, change=None, error=error, run=sweep.id)


def _lines(store: Store, rulings: Sequence[Ruling]) -> list[Line]:
    notes = reviews.notes(store, [ruling for ruling in rulings if ruling.label])
    return [Line(ruling, notes.get(ruling.key)) for ruling in rulings]

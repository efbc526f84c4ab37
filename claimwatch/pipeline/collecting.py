"""Searching every source for a claim, fetching its citations again, and holding what comes back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from claimwatch.core import holdings as holding_rules
from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BudgetSpent, ServiceError
from claimwatch.core.holdings import Holding, State
from claimwatch.core.queries import queries_for
from claimwatch.core.searches import REFETCH
from claimwatch.core.types import Angle, Channel
from claimwatch.pipeline.crew import Pending
from claimwatch.pipeline.docket import Docket, containing
from claimwatch.pipeline.run import Run
from claimwatch.pipeline.searching import Search
from claimwatch.store import documents, holdings, progress, queries, rulings
from claimwatch.store.tables import QueryRow


class Collection:
    """Starts a claim's searches side by side when made; `finish` waits for them."""

    def __init__(self, run: Run, docket: Docket) -> None:
        self._run, self._docket = run, docket
        self._searches: list[Search] = []
        self._pending: list[Pending] = []
        if not docket.sealed:
            with containing(run, docket):
                self._start()

    def finish(self) -> Docket:
        run, docket = self._run, self._docket
        for step in self._pending:
            # A source's failure is already in its attempts, and becomes its status.
            with containing(run, docket), suppress(ServiceError):
                step.result()
        if self._pending:
            with containing(run, docket), run.store.writing():
                self._unshelve()
                hold(run, docket, self._searches, _demoted(run, docket))
                self._withdraw([key for search in self._searches for key in search.deleted])
        return docket

    def _start(self) -> None:
        run, docket, claim = self._run, self._docket, self._docket.claim
        if docket.remembers:
            docket.last = rulings.latest(run.store, claim.watchlist, claim.id, claim.as_of)
        docket.searches |= progress.searches(run.store, run.id, claim.key)
        if why := run.meter.paused():
            raise BudgetSpent(why)
        docket.held = holdings.load(run.store, claim.key)
        self._searches = list(_plan(run, docket))
        self._pending = [run.crew.collect(f"{search.source}: {claim.key}", search) for search in self._searches]

    def _unshelve(self) -> None:
        run, docket = self._run, self._docket
        again = holding_rules.reconsidered(
            docket.claim, docket.last, docket.held, run.desk.settings.documents_per_claim
        )
        holdings.save(run.store, docket.claim.key, again)
        docket.held |= again

    def _withdraw(self, keys: Sequence[str]) -> None:
        if keys:
            store, docket = self._run.store, self._docket
            holdings.mark_deleted(store, keys)
            if posts := [key for key in keys if docket.held[key].document.channel is Channel.STREAM]:
                documents.erase(store, posts)
            docket.held = holdings.load(store, docket.claim.key)


def hold(run: Run, docket: Docket, searches: Sequence[Search] = (), others: Iterable[Document] = ()) -> None:
    """Store documents together with the cursors that passed over them, so that a crash cannot part the two."""
    changed: dict[str, Holding] = {}
    for hit in [*others, *(document for search in searches for document in search.documents)]:
        before = changed.get(hit.key) or docket.held.get(hit.key)
        after = holding_rules.updated(before, hit, docket.is_topic)
        if before is None or after != Holding(before.document.replace(fetched=after.document.fetched), before.state):
            changed[hit.key] = after
    with run.store.writing():
        for key in documents.barred(run.store, changed):
            del changed[key]
        holdings.save(run.store, docket.claim.key, changed)
        for search in searches:
            attempts = docket.searches.setdefault(search.source, {})
            attempts.pop(REFETCH, None)
            attempts |= search.attempts
            for query in search.cursors:
                queries.save(run.store, search.source, query)
        progress.note_searches(run.store, run.id, docket.claim.key, docket.searches)
        run.meter.flush()
    docket.held |= changed


def _plan(run: Run, docket: Docket) -> Iterator[Search]:
    stored, searched = queries.load(run.store, docket.claim), run.desk.sources_for(docket.claim)
    relied_on = {evidence.key for evidence in docket.last.evidence} if docket.last else set()
    cited = [held.document for key, held in docket.held.items() if key in relied_on and held.state is not State.DELETED]
    for source in run.desk.sources:
        asked = _queries(docket, source, stored) if source in searched else []
        own = [document for document in cited if document.source == source]
        if asked or own:
            yield Search(run, source, asked, own)


def _queries(docket: Docket, source: str, stored: Sequence[QueryRow]) -> list[Query]:
    """The rule-made queries and those kept from earlier nights, less any that this run has had answered."""
    cursors = {row.text: row.cursor for row in stored if row.source == source}
    wanted = {text: angle for angle, text in queries_for(docket.claim.text)}
    wanted |= {row.text: Angle(row.angle) for row in stored if row.source == source and row.kept}
    answered = {text for text, tried in docket.searches.get(source, {}).items() if tried.hits or not tried.failure}
    return [
        Query(text=text, angle=angle, claim=docket.claim, cursor=cursors.get(text))
        for text, angle in wanted.items()
        if text not in answered
    ]


def _demoted(run: Run, docket: Docket) -> Iterator[Document]:
    """Held documents whose source is gone from the settings, or no longer marked primary or trusted as a whole."""
    for document, state in docket.held.values():
        source = run.desk.sources.get(document.source)
        primary, trusted = (source.primary, source.trusted) if source else (False, False)
        lowered = document.replace(primary=document.primary and primary, trusted=document.trusted and trusted)
        if lowered != document and state not in (State.DELETED, State.LAPSED):
            yield lowered

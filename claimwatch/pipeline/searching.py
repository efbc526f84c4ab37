"""One source searched for one claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from claimwatch.core.admission import out_of_scope
from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, ServiceError
from claimwatch.core.searches import REFETCH, Attempt, Attempts
from claimwatch.core.types import Status
from claimwatch.pipeline.run import Run


@dataclass
class Search:
    """A step that can be called again after a failure, and then asks only what is still unanswered."""

    run: Run
    source: str
    queries: Sequence[Query]
    cited: Sequence[Document] = ()
    """What the last ruling took from this source. It is fetched again, to catch edits and retractions."""
    attempts: Attempts = field(default_factory=dict)
    documents: list[Document] = field(default_factory=list)
    cursors: list[Query] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    _answered: int = 0

    def __call__(self) -> None:
        try:
            self._search()
        finally:
            self._refetch()

    def _refetch(self) -> None:
        seen = {document.key for document in self.documents if not document.snippet}
        unseen, self.cited = [document for document in self.cited if document.key not in seen], ()
        for key, current in (self.run.collectors.refresh(unseen, self._refetch_failed) if unseen else {}).items():
            if current:
                self.documents.append(current)
            else:
                self.deleted.append(key)

    def _refetch_failed(self, why: str) -> None:
        self.attempts[REFETCH] = Attempt(failure=Status.PARTIAL, detail=why)

    def _search(self) -> None:
        for query in self.queries[self._answered :]:
            try:
                self._record(query, self._ask(query))
            except ServiceError as error:
                self._record(query, Attempt(failure=error.status, detail=str(error)))
                # A refusal of one query says nothing about the next; any other failure does.
                if not isinstance(error, BadResponse):
                    raise
            self._answered += 1

    def _ask(self, query: Query) -> Attempt:
        found = self.run.collectors.search(self.source, query)
        self.documents += found.documents
        if found.cursor and found.cursor != query.cursor:
            self.cursors.append(query.replace(cursor=found.cursor))
        return Attempt(
            hits=tuple(document.key for document in found.documents if not out_of_scope(document, query.claim)),
            failure=Status.PARTIAL if found.incomplete else None,
            detail=found.incomplete,
            only_new=query.cursor is not None,
        )

    def _record(self, query: Query, attempt: Attempt) -> None:
        self.attempts[query.text] = attempt
        outcome = attempt.model_dump(mode="json", exclude_defaults=True)
        self.run.meter.note("query", self.source, [query.claim.key], text=query.text, angle=query.angle, **outcome)

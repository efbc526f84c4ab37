"""The tools that a model may ask for on a claim's behalf. Only what they return becomes evidence."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import ServiceError
from claimwatch.core.types import Angle, Channel, Status
from claimwatch.outbound.retry import with_retries
from claimwatch.pipeline.collecting import hold
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.run import Run
from claimwatch.pipeline.searching import Search


@dataclass(frozen=True)
class ClaimTools:
    """Whatever they find is held for the docket's claim. For one thread at a time."""

    run: Run
    docket: Docket

    @property
    def sources(self) -> Mapping[str, Channel]:
        """The claim's sources that have not failed it tonight."""
        failed = {c.source for c in self.docket.checks(self.run) if c.status.failed and c.status is not Status.PARTIAL}
        wanted = self.run.desk.sources_for(self.docket.claim)
        return {name: channel for name, channel in wanted.items() if name not in failed}

    def search(self, source: str, text: str, angle: Angle) -> Sequence[Document]:
        docket = self.docket
        attempt = docket.searches.get(source, {}).get(text)
        if attempt is None or attempt.failure:
            search = Search(self.run, source, [Query(text=text, angle=angle, claim=docket.claim)])
            with suppress(ServiceError):
                with_retries(search)
            hold(self.run, docket, [search])
            attempt = search.attempts[text]
        return [docket.held[key].document for key in attempt.hits if key in docket.held]

    def open(self, hit: Document) -> Document:
        page = self.run.collectors.open(hit, self.docket.claim.policy)
        hold(self.run, self.docket, others=[page])
        return page

"""A claim on its way to a ruling."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from claimwatch.core.claims import Claim
from claimwatch.core.documents import Document
from claimwatch.core.errors import BudgetSpent, ClaimwatchError, QuotaSpent, StoreError
from claimwatch.core.holdings import Holding
from claimwatch.core.rulings import Ruling, SourceCheck
from claimwatch.core.searches import Attempts, summarise
from claimwatch.pipeline.run import Run, describe

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Docket:
    claim: Claim
    given: Sequence[Document] = ()
    """Always read, and never held for another night."""
    sealed: bool = False
    """Judged on the given documents alone, with no search and no past."""
    remembers: bool = True
    """Compared with its last ruling, which also stands in if tonight's fails."""
    is_topic: bool = False
    """Its documents are drawn on rather than read, so one that is edited counts as new."""
    searches: dict[str, Attempts] = field(default_factory=dict)
    held: dict[str, Holding] = field(default_factory=dict)
    last: Ruling | None = None
    unknown_documents: list[str] = field(default_factory=list)
    error: str | None = None
    pending: bool = False

    @property
    def halted(self) -> bool:
        return self.error is not None

    def checks(self, run: Run) -> tuple[SourceCheck, ...]:
        sources = run.desk.sources
        return tuple(
            summarise(name, sources[name].channel, self.searches[name]) for name in sources if self.searches.get(name)
        )


@contextmanager
def containing(run: Run, *dockets: Docket) -> Iterator[None]:
    """Keep a failure to the claims that it befell. Only the store's own failure ends the run."""
    try:
        yield
    except StoreError:
        raise
    except Exception as error:
        halt(run, dockets, error)


def halt(run: Run, dockets: Sequence[Docket], error: Exception) -> None:
    """A ceiling or a spent quota pauses the run and leaves the claims pending; anything else fails them."""
    pauses = isinstance(error, BudgetSpent | QuotaSpent)
    if pauses:
        run.meter.pause(str(error))
    elif not isinstance(error, ClaimwatchError):
        log.error("Unexpected failure on %s", ", ".join(docket.claim.key for docket in dockets), exc_info=error)
    for docket in dockets:
        docket.error, docket.pending = describe(error), pauses

"""What a source is. Third-party sources are written against this file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from pydantic import Field

from claimwatch.core.claims import Claim, Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse
from claimwatch.core.types import Angle, Channel
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.meter import Meter
from claimwatch.settings.strict import Strict
from claimwatch.sources.fetcher import Fetcher
from claimwatch.sources.guard import Guard
from claimwatch.sources.transport import Transport


class SourceSettings(Strict):
    type: str
    channel: Channel
    primary: bool = False
    trusted: bool = False
    limit: int = Field(10, ge=1, description="The most hits to take for one query.")


class LinkingSettings(SourceSettings):
    """For a source whose snippets are opened in full and whose posts' links are followed. No other's ever are."""

    open_pages: int = Field(5, ge=0, description="The most pages to open for one query.")


S = TypeVar("S", bound=SourceSettings)


@dataclass(frozen=True)
class Context:
    """What one run lends to its sources."""

    cache_dir: Path
    limiters: Limiters
    meter: Meter
    guard: Guard = field(default_factory=Guard)

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(Transport(self.guard), self.limiters, self.cache_dir / "pages")


@dataclass(frozen=True)
class Found:
    documents: Sequence[Document] = ()
    """Best first. Source, channel, rank and fetch time are stamped on afterwards."""
    incomplete: str | None = None
    """Why part of the answer is missing, if it is."""
    cursor: str | None = None
    """Stored with the documents and handed back in the same query next time, to ask only for what is new."""


class Source(ABC, Generic[S]):
    """Made once a run, without I/O, and searched from many threads."""

    Settings: ClassVar[type[SourceSettings]] = SourceSettings
    pointers_only: ClassVar[bool] = False
    """The service's terms forbid storing its results, so only the pages that they point to are kept."""

    def __init__(self, name: str, settings: S, context: Context) -> None:
        self.name = name
        self.settings = settings
        self.context = context

    @abstractmethod
    def search(self, query: Query) -> Found:
        """No documents means "searched and found nothing". Any failure raises a ServiceError."""

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        """Today's version of documents that this source once gave, by `Document.key`; None where one was deleted.

        A document that cannot be checked is left out of the answer, and stays as it is.
        """
        return {}

    def is_page(self, document: Document) -> bool:
        """Whether a document that this source gave was read from the web, and so is refreshed from there."""
        return isinstance(self.settings, LinkingSettings) and document.id is None and document.author is None

    def probe(self) -> None:
        """One cheap real call, which raises a ServiceError if the source cannot be searched."""
        claim = Claim(watchlist="doctor", id="probe", text="climate", as_of=datetime.now(UTC).date())
        if problem := self.search(Query(text=claim.text, angle=Angle.FOR, claim=claim)).incomplete:
            raise BadResponse(problem)

    def close(self) -> None:
        """Let go of any connection or process."""

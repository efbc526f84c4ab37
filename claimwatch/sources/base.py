"""What a source is. Third-party sources are written against this file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from pydantic import Field

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.types import Channel
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.meter import Meter
from claimwatch.settings.strict import Strict


class SourceSettings(Strict):
    type: str
    channel: Channel
    primary: bool = False
    trusted: bool = False
    limit: int = Field(10, ge=1, description="The most hits to take for one query.")


S = TypeVar("S", bound=SourceSettings)


@dataclass(frozen=True)
class Context:
    """What one run lends to its sources."""

    cache_dir: Path
    limiters: Limiters
    meter: Meter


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

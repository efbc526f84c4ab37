"""What collectors bring, and what the arbiter says of it."""

import re
from datetime import UTC, datetime
from typing import Literal

from pydantic import field_validator

from claimwatch.core.addresses import canonical
from claimwatch.core.types import Channel, Frozen, Stance, sha256

Notice = Literal["preprint", "erratum", "expression_of_concern"]

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Document(Frozen):
    """One item from a source. Quotes come from `text` alone, so a bare headline belongs there too."""

    text: str
    source: str = ""
    channel: Channel = Channel.RECORD
    id: str | None = None
    """The item's own name in a corpus or a case. Leave it unset where the address identifies the item."""
    url: str | None = None
    title: str | None = None
    author: str | None = None
    """For a post, the account's handle."""
    published: datetime | None = None
    fetched: datetime | None = None
    links: tuple[str, ...] = ()
    repost_of: str | None = None
    dois: tuple[str, ...] = ()
    """This paper's DOI, then those of its other versions. Never those that it cites."""
    notices: tuple[Notice, ...] = ()
    snippet: bool = False
    retracted: bool = False
    primary: bool = False
    trusted: bool = False
    supplied: bool = False
    """Handed in by a caller of `verify_claim`, not collected."""

    @field_validator("text", "id", "url", "title", "author", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        # One character for one, so offsets hold. No database takes a lone surrogate, nor PostgreSQL a NUL.
        return UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value

    @field_validator("published", "fetched")
    @classmethod
    def _aware(cls, moment: datetime | None) -> datetime | None:
        return moment.replace(tzinfo=UTC) if moment and moment.tzinfo is None else moment

    @property
    def sha256(self) -> str:
        return sha256(self.text)

    @property
    def key(self) -> str:
        """The same for every version of the item, whichever query found it."""
        if self.id is not None:
            return f"{self.source}:{self.id}"
        if self.url:
            return canonical(self.url)
        return f"{self.source}:{sha256(f'{self.author}:{self.text}')[:16]}"

    @property
    def name(self) -> str:
        """What a ruling calls it."""
        return self.id if self.id is not None else self.url or self.key


class Mark(Frozen):
    """The arbiter's word that a quote bears on a claim. It is not evidence until code finds the quote."""

    stance: Stance
    quote: str
    confidence: float = 1.0
    relevance: float = 1.0


class Reading(Frozen):
    """What one reader made of one passage. No marks means that it says nothing about the claim."""

    reader: str
    marks: tuple[Mark, ...] = ()
    set_aside: Literal["unreadable_language", "second_opinion"] | None = None
    """Why the passage is left out although it may bear on the claim."""

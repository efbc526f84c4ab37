"""The interface that every arbiter has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from claimwatch.core.claims import Claim
from claimwatch.core.documents import Reading
from claimwatch.core.types import fingerprint

GAP = "\n[…]\n"
"""Stands in a passage where text was left out."""


@dataclass(frozen=True)
class Passage:
    """A short document whole, or the parts of a long one that bear most on the claim."""

    text: str
    title: str | None = None
    published: datetime | None = None

    @property
    def key(self) -> str:
        return fingerprint(self.title, self.text)


@dataclass(frozen=True)
class Question:
    claim: Claim
    passages: Sequence[Passage]


@dataclass(frozen=True)
class Answer:
    claim: Claim
    readings: Mapping[str, Reading]
    """By `Passage.key`, one for every passage that was read, whether or not it bears on the claim."""
    unknown_documents: Sequence[str] = ()
    """Names that the model cited but was never shown."""


class Arbiter(Protocol):
    """Marks passages. Made without I/O, and safe to share between threads."""

    @property
    def name(self) -> str:
        """The arbiter as configured. Stored readings stand until this changes."""

    @property
    def passage_chars(self) -> int: ...

    @property
    def claims_per_call(self) -> int:
        """How many questions it likes to be given at once."""

    def read(self, questions: Sequence[Question]) -> Iterator[Answer]:
        """Yield answers as they are paid for; a large question may take several.

        Raises a ServiceError or BudgetSpent when it cannot go on. Quotes are checked by the caller.
        """

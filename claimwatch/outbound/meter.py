"""How models and paid sources account for what they spend and do."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from claimwatch.core.types import Usage


@dataclass
class Charge:
    """Starts as the most that a call can cost. The caller sets `usage` to the real cost once it is known."""

    usage: Usage


class Meter(Protocol):
    """One run's budget and trace. Safe to share between threads."""

    @property
    def strained(self) -> bool:
        """Past 70% of a ceiling: use the cheap tier and make smaller plans."""

    def charge(
        self, role: str, service: str, at_most: Usage, claims: Sequence[str] = (), *, free: bool = False
    ) -> AbstractContextManager[Charge]:
        """Reserve `at_most` for one request, or raise BudgetSpent before it is sent.

        On leaving, even by an exception, `Charge.usage` is booked and shared among `claims` (their keys).
        `free` is for the local model, whose calls are counted but use no request or token allowance.
        """

    def note(self, kind: str, role: str, claims: Sequence[str] = (), **detail: object) -> None:
        """Add a JSON-like event to the trace that `claimwatch show` prints. Secrets are removed."""

"""How the pages and the API start work that outlasts a request."""

from collections.abc import Sequence
from typing import Protocol


class Launcher(Protocol):
    """Each method returns once the work is queued, and raises a ClaimwatchError if it cannot be.

    They are called from worker threads, with input that has been checked.
    """

    def check(self, claim: str, watchlist: str | None) -> None:
        """Rule on one claim as `claimwatch check` does, by the named watchlist's rules if any."""

    def sweep(self, watchlists: Sequence[str]) -> None:
        """Sweep these watchlists tonight, or all of them if none is named."""

    def resume(self, run: str) -> None:
        """Finish a paused or interrupted run, given its whole id."""

"""How one source's queries for one claim went, and the status that follows."""

from claimwatch.core.rulings import SourceCheck
from claimwatch.core.types import Channel, Frozen, Status


class Attempt(Frozen):
    hits: tuple[str, ...] = ()
    """Document keys."""
    failure: Status | None = None
    detail: str | None = None
    only_new: bool = False
    """It asked only for what came after hits that are already held."""


Attempts = dict[str, Attempt]
"""By query text."""
REFETCH = ""
"""In place of a query: fetching again what was cited."""


def summarise(source: str, channel: Channel, attempts: Attempts) -> SourceCheck:
    hits = {key for attempt in attempts.values() for key in attempt.hits}
    failed = [attempt for attempt in attempts.values() if attempt.failure]
    detail = None
    if failed:
        worst = max(reversed(failed), key=lambda attempt: attempt.failure is not Status.PARTIAL)
        status, detail = Status.PARTIAL if hits else worst.failure, worst.detail
    elif hits:
        status = Status.OK
    elif any(attempt.only_new for attempt in attempts.values()):
        status, detail = Status.OK, "nothing new since the last search"
    else:
        status = Status.EMPTY
    return SourceCheck(
        source=source,
        channel=channel,
        status=status,
        hits=len(hits),
        queries=tuple(text for text in attempts if text != REFETCH),
        detail=detail,
    )


def is_thin(check: SourceCheck) -> bool:
    return not check.hits and check.status is not Status.OK

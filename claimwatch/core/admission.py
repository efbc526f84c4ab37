"""Which documents may count for a claim on its night."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from claimwatch.core import addresses, voices
from claimwatch.core.claims import Claim
from claimwatch.core.documents import Document, Reading
from claimwatch.core.origins import is_bare_date
from claimwatch.core.rulings import Why


@dataclass(frozen=True)
class Exhibit:
    """A document held for a claim, with what the arbiter made of it."""

    document: Document
    reading: Reading | None = None
    withheld: Why | None = None
    """Set when it was deleted at its source or struck by a reviewer."""


def published_on(document: Document, claim: Claim) -> date | None:
    moment = document.published
    if moment is None or is_bare_date(moment):
        return moment.date() if moment else None
    return moment.astimezone(ZoneInfo(claim.policy.timezone)).date()


def out_of_scope(document: Document, claim: Claim) -> Why | None:
    """Why the document is treated as if it had never been collected."""
    day = published_on(document, claim)
    if day and day > claim.as_of:
        return Why.PUBLISHED_LATER
    return Why.IGNORED if voices.ignored(document, claim.policy) else None


def last_valid_day(document: Document, claim: Claim) -> date:
    day, max_age = published_on(document, claim), claim.policy.max_age_days
    if day is None or max_age is None or (date.max - day).days <= max_age:
        return date.max
    return day + timedelta(days=max_age)


def expired(document: Document, claim: Claim) -> bool:
    return last_valid_day(document, claim) < claim.as_of


def retracted(documents: Sequence[Document], claim: Claim) -> set[str]:
    """The keys of retracted documents, with every other copy of the same page or paper."""
    withdrawn = {name for d in documents if d.retracted and not out_of_scope(d, claim) for name in _known_as(d)}
    return {document.key for document in documents if withdrawn & _known_as(document)} if withdrawn else set()


def _known_as(document: Document) -> set[str]:
    # With its fragment, since one page may carry many notices.
    page = [f"{addresses.canonical(document.url)}#{document.url.partition('#')[2]}"] if document.url else []
    return {document.key, *page, *voices.papers(document)}

"""A claim, and the policy under which it is judged."""

import unicodedata
from datetime import date

from claimwatch.core.types import Angle, Frozen, Label, sha256


class Policy(Frozen):
    """Whom a watchlist believes and what it demands. Lists hold domains, address prefixes or accounts."""

    primary: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()
    claimant: tuple[str, ...] = ()
    interested: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    """When not empty, any address outside it is ignored."""
    min_record_origins: int = 0
    required_sources: tuple[str, ...] = ()
    max_age_days: int | None = None
    timezone: str = "UTC"
    sign_off: bool = False
    """A reviewer must approve before the claim prints as fact."""
    wording: dict[Label, str] = {}  # noqa: RUF012 (pydantic copies defaults)


class Claim(Frozen):
    watchlist: str
    id: str
    text: str
    as_of: date
    policy: Policy = Policy()
    topic: str | None = None
    """The topic that it was drawn from, if no person wrote it."""
    sources: tuple[str, ...] | None = None
    """The sources to search; None means all of them."""
    deep: bool = False

    @property
    def key(self) -> str:
        return f"{self.watchlist}/{self.id}"


class Query(Frozen):
    text: str
    """Plain words. Each source puts them into its own syntax."""
    angle: Angle
    claim: Claim
    cursor: str | None = None
    """What the source returned as `cursor` when it last answered this query for this claim."""


def default_id(text: str) -> str:
    normalised = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")
    return sha256(normalised)[:12]

"""A ruling and its parts. `Ruling.model_dump_json()` is the line that `--json` prints."""

from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from claimwatch.core.claims import Policy
from claimwatch.core.documents import Notice
from claimwatch.core.types import Channel, Frozen, Label, Stance, Status, Usage

Derivation = Literal["repost", "copy", "wire", "link", "credit"]


class Why(StrEnum):
    """Why something collected, or claimed by the arbiter, does not count."""

    QUOTE_NOT_FOUND = "quote_not_found"
    UNKNOWN_DOCUMENT = "unknown_document"
    RETRACTED = "retracted"
    RELIES_ON_RETRACTED = "relies_on_retracted"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    IGNORED = "ignored"
    PUBLISHED_LATER = "published_later"
    DELETED = "deleted"
    STRUCK = "struck"
    NOT_READ = "not_read"
    UNREADABLE_LANGUAGE = "unreadable_language"
    SECOND_OPINION = "second_opinion"


class Cause(StrEnum):
    NEW_EVIDENCE = "new_evidence"
    SOURCE_EDITED = "source_edited"
    SOURCE_RETRACTED = "source_retracted"
    EVIDENCE_EXPIRED = "evidence_expired"
    POLICY_CHANGED = "policy_changed"
    ARBITER_CHANGED = "arbiter_changed"


class Evidence(Frozen):
    document: str
    key: str
    """The document's lasting identity; see `Document.key`."""
    source: str
    channel: Channel
    url: str | None = None
    title: str | None = None
    published: datetime | None = None
    origin: str
    """Whose vote this is. For a folded copy, that is its parent's origin."""
    publisher: str
    """Who published this very document, in words fit to print."""
    folded: Derivation | None = None
    """How it derives from another document, when it adds no vote of its own."""
    primary: bool = False
    trusted: bool = False
    interested: bool = False
    claimant: bool = False
    snippet: bool = False
    supplied: bool = False
    notices: tuple[Notice, ...] = ()
    stance: Stance
    quote: str
    """Empty once the document's text has been erased."""
    start: int
    end: int
    sha256: str
    confidence: float = 1.0
    relevance: float = 1.0
    read_by: str = ""


class Exclusion(Frozen):
    document: str
    why: Why
    key: str | None = None
    url: str | None = None
    publisher: str | None = None


class SourceCheck(Frozen):
    source: str
    channel: Channel
    status: Status
    hits: int = 0
    queries: tuple[str, ...] = ()
    detail: str | None = None


class Change(Frozen, serialize_by_alias=True, validate_by_name=True, alias_generator=lambda name: name.rstrip("_")):
    from_: Label
    cause: Cause


class Ruling(Frozen):
    id: str
    """The claim's id within its watchlist."""
    watchlist: str
    claim: str
    topic: str | None = None
    as_of: date
    label: Label | None
    """None when the claim has never been ruled and `error` says why."""
    rule: str | None = None
    """The name of the gate's rule that fired."""
    reason: str
    confidence: float | None = None
    interval: tuple[float, float] | None = None
    calibrated: bool = False
    stale: bool = False
    """Tonight's ruling failed or is pending, so this repeats the last one, with that night's `as_of`."""
    pending: bool = False
    """The run paused before this claim; `resume` or the next sweep finishes it."""
    error: str | None = None
    evidence: tuple[Evidence, ...] = ()
    excluded: tuple[Exclusion, ...] = ()
    sources_checked: tuple[SourceCheck, ...] = ()
    thin: tuple[str, ...] = ()
    change: Change | None = None
    first: bool = False
    """This is the claim's first night."""
    usage: Usage = Usage()
    arbiter: str = ""
    policy: Policy = Policy()
    run: str = ""
    serial: int | None = None
    """Its number in the store, which `replay` takes. None for a failure, which is never stored as a ruling."""

    @property
    def key(self) -> str:
        return f"{self.watchlist}/{self.id}"

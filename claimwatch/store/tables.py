"""Every table. A change here needs a migration. Columns named `body`, `inputs` and the like hold JSON text."""

from datetime import UTC, date, datetime

from sqlmodel import Field, Index, SQLModel


def now() -> datetime:
    return datetime.now(UTC)


class RunRow(SQLModel, table=True):
    __tablename__ = "runs"

    id: str = Field(primary_key=True)
    kind: str
    night: date
    request: str
    status: str = "running"
    note: str | None = None
    """Why it paused or failed."""
    pause_requested: bool = False
    started: datetime = Field(default_factory=now)
    """Or resumed: the ceilings, and the three totals held against them, count from here."""
    finished: datetime | None = None
    usd: float = 0
    tokens: int = 0
    requests: int = 0


class ProgressRow(SQLModel, table=True):
    """How far a run has come with one claim, so that any process can take it up."""

    __tablename__ = "progress"

    run: str = Field(primary_key=True, foreign_key="runs.id")
    claim_key: str = Field(primary_key=True, index=True)
    position: int
    claim: str
    searches: str | None = None
    """Which queries each source has answered, and how."""
    ruling: int | None = None
    error: str | None = None


class TextRow(SQLModel, table=True):
    """All collected words live here and nowhere else in the ledger's tables, so that they can be erased."""

    __tablename__ = "texts"

    sha256: str = Field(primary_key=True)
    body: str | None


class DocumentRow(SQLModel, table=True):
    """One version of a document."""

    __tablename__ = "documents"

    id: str = Field(primary_key=True)
    key: str = Field(index=True)
    sha256: str = Field(foreign_key="texts.sha256", index=True)
    body: str
    erased: bool = False


class ReadingRow(SQLModel, table=True):
    __tablename__ = "readings"

    id: int | None = Field(default=None, primary_key=True)
    key: str = Field(index=True)
    """A hash of the claim's text, the passage and the configured arbiter."""
    document_key: str = Field(index=True)
    body: str
    quotes_sha256: str | None = Field(foreign_key="texts.sha256")
    run: str


class RulingRow(SQLModel, table=True):
    __tablename__ = "rulings"
    __table_args__ = (Index("ix_rulings_claim", "watchlist", "claim_id", "as_of"),)

    id: int | None = Field(default=None, primary_key=True)
    watchlist: str
    claim_id: str
    as_of: date
    label: str
    body: str
    """The ruling, with its policy; quotes are offsets."""
    inputs: str
    """The documents and readings that it was decided on."""
    run: str = Field(index=True)
    made: datetime = Field(default_factory=now)


class ReviewRow(SQLModel, table=True):
    __tablename__ = "reviews"

    id: int | None = Field(default=None, primary_key=True)
    ruling: int = Field(foreign_key="rulings.id")
    claim_key: str = Field(index=True)
    action: str
    reviewer: str
    reason: str
    label: str | None = None
    document_key: str | None = None
    """What a strike removes."""
    made: datetime = Field(default_factory=now)


class LedgerRow(SQLModel, table=True):
    __tablename__ = "ledger"

    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    kind: str
    ref: str
    digest: str
    hash: str


class HoldingRow(SQLModel, table=True):
    """The current version of a document that was collected for a claim."""

    __tablename__ = "holdings"

    claim_key: str = Field(primary_key=True)
    document_key: str = Field(primary_key=True, index=True)
    document: str = Field(foreign_key="documents.id")
    state: str


class QueryRow(SQLModel, table=True):
    __tablename__ = "queries"

    claim_key: str = Field(primary_key=True)
    source: str = Field(primary_key=True)
    text: str = Field(primary_key=True)
    angle: str
    claim: str
    """The wording that it was made for."""
    kept: bool = False
    """Worded by a model, and good enough to ask again."""
    cursor: str | None = None


class AssertionRow(SQLModel, table=True):
    __tablename__ = "assertions"

    topic_key: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    text: str
    first_night: date
    last_heard: date
    retired: date | None = None


class OutageRow(SQLModel, table=True):
    __tablename__ = "outages"

    source: str = Field(primary_key=True)
    since: date


class ChargeRow(SQLModel, table=True):
    __tablename__ = "charges"

    id: int | None = Field(default=None, primary_key=True)
    run: str = Field(foreign_key="runs.id", index=True)
    role: str
    service: str
    model_calls: int
    tokens: int
    usd: float | None


class EventRow(SQLModel, table=True):
    __tablename__ = "events"

    id: int | None = Field(default=None, primary_key=True)
    run: str = Field(foreign_key="runs.id", index=True)
    kind: str
    role: str
    claims: str
    body: str
    made: datetime = Field(default_factory=now)


class SlotRow(SQLModel, table=True):
    """A service's pace, shared by workers. Times are epoch seconds."""

    __tablename__ = "slots"

    service: str = Field(primary_key=True)
    next_turn: float = 0
    held_until: float = 0


class LeaseRow(SQLModel, table=True):
    """A worker's leave to write on a shard's behalf."""

    __tablename__ = "leases"

    id: str = Field(primary_key=True)
    heartbeats: int = 0


class OutboxRow(SQLModel, table=True):
    __tablename__ = "outbox"

    id: int | None = Field(default=None, primary_key=True)
    recipient: str = Field(index=True)
    night: date | None = None
    covers: str = "[]"
    """What a digest says, as tokens, so that sweeping its night again does not repeat it."""
    message_id: str
    message: bytes
    """Emptied once sent."""
    attempts: int = 0
    error: str | None = None
    queued: datetime = Field(default_factory=now)
    sent: datetime | None = None


class ToldRow(SQLModel, table=True):
    """What a recipient was last told of a claim."""

    __tablename__ = "told"

    recipient: str = Field(primary_key=True)
    claim_key: str = Field(primary_key=True)
    body: str


class MessageRow(SQLModel, table=True):
    """What one role told another in a deep check or a piece of research. Quotes are offsets."""

    __tablename__ = "messages"

    id: int | None = Field(default=None, primary_key=True)
    run: str = Field(foreign_key="runs.id", index=True)
    subject: str = Field(index=True)
    """The claim's or the topic's key, and a hash of its wording."""
    step: int
    kind: str
    body: str
    waiting: bool
    """Its recipient has yet to act on it."""
    made: datetime = Field(default_factory=now)

"""What the roles say to each other. A document is named by its key and a quote by its offsets."""

from enum import StrEnum
from typing import ClassVar

from claimwatch.core.types import Angle, Frozen, Label


class Ending(StrEnum):
    SETTLED = "settled"
    ANSWERED = "answered"
    ROUNDS = "rounds"
    DRY = "dry"
    QUIET = "quiet"
    BUDGET = "budget"
    PAUSED = "paused"
    FAILED = "failed"


class Flaw(StrEnum):
    """A closed list, so that a rebuttal prints no model's prose."""

    METHOD = "method"
    OUTDATED = "outdated"
    CORRECTED = "corrected"
    INTEREST = "interest"
    SCOPE = "scope"


class Sentence(Frozen):
    text: str
    cites: tuple[str, ...]


class Paragraph(Frozen):
    sentences: tuple[Sentence, ...]


class Message(Frozen):
    asks: ClassVar[bool] = True
    """Its recipient must act on it."""

    sender: str
    recipient: str

    @classmethod
    def kind(cls) -> str:
        return cls.__name__.lower()


class Note(Message):
    """For the record."""

    asks = False


class Survey(Message):
    """Make the standard pass, which is a debate's first round."""


class Brief(Message):
    """Split the topic or the claim into tasks."""


class Task(Message):
    question: str
    query: str
    angle: Angle


class Findings(Message):
    question: str
    documents: tuple[str, ...]
    new: int


class Revision(Note):
    number: int
    new: int
    voids: int


class Assertion(Note):
    name: str
    """What the writer cites it as: c1, c2, ..."""
    text: str
    documents: tuple[str, ...]


class Challenge(Message):
    """Look for flaws in the evidence."""


class Rebuttal(Note):
    target: str
    flaw: Flaw
    document: str
    sha256: str
    start: int
    end: int


class Recheck(Message):
    """Rule on the evidence as it now stands."""


class Ruled(Note):
    name: str
    revision: int
    label: Label | None
    reason: str
    confidence: float | None = None
    interval: tuple[float, float] | None = None
    origins: int = 0


class Review(Message):
    """A round has ended: stop, or send the researchers back."""


class Stop(Note):
    ending: Ending


class Reconcile(Message):
    pass


class Relation(Note):
    one: str
    other: str
    same: bool
    """They say the same thing. Otherwise they conflict."""


class Commission(Message):
    objections: tuple[str, ...] = ()


class Draft(Message):
    paragraphs: tuple[Paragraph, ...]


class Edited(Draft):
    pass


class Final(Draft):
    asks = False


class Refusal(Note):
    """Code would not take something that a role proposed."""

    what: str
    why: tuple[str, ...]


class Trouble(Note):
    """A role's model failed, and rules stood in for it."""

    error: str


def _kinds(base: type[Message]) -> dict[str, type[Message]]:
    return {base.kind(): base} | {name: kind for sub in base.__subclasses__() for name, kind in _kinds(sub).items()}


KINDS = _kinds(Message)

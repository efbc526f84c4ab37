"""Who told whom what."""

from typing import NamedTuple

from claimwatch.research.board import parsed
from claimwatch.research.messages import Message
from claimwatch.store import board
from claimwatch.store.database import Store


class Said(NamedTuple):
    subject: str
    """The key of the claim or topic."""
    step: int
    waiting: bool
    message: Message

    @property
    def content(self) -> dict[str, object]:
        return self.message.model_dump(mode="json", exclude={"sender", "recipient"}, exclude_defaults=True)

    def as_json(self) -> dict[str, object]:
        heading = {"subject": self.subject, "step": self.step, "kind": self.message.kind(), "waiting": self.waiting}
        return heading | self.message.model_dump(mode="json")


def transcript(store: Store, run: str) -> list[Said]:
    return [Said(row.subject.rpartition("#")[0], row.step, row.waiting, parsed(row)) for row in board.load(store, run)]

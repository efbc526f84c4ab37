"""One subject's messages, as its roles see them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from claimwatch.core.claims import Claim, default_id
from claimwatch.research.messages import KINDS, Message, Review, Revision, Ruled
from claimwatch.store import board
from claimwatch.store.database import Store
from claimwatch.store.tables import MessageRow

M = TypeVar("M", bound=Message)


def parsed(row: MessageRow) -> Message:
    return KINDS[row.kind].model_validate_json(row.body)


class Board:
    """Nothing is known that is not on the board, so any process can take the next step."""

    def __init__(self, store: Store, run: str, claim: Claim) -> None:
        self._store, self._run = store, run
        self._subject = f"{claim.key}#{default_id(claim.text)}"
        self._rows = board.load(store, run, self._subject)
        self._messages = [parsed(row) for row in self._rows]

    @property
    def blank(self) -> bool:
        return not self._rows

    @property
    def inbox(self) -> list[Message]:
        """The oldest unanswered message, and all that wait with it and are of its kind."""
        return [parsed(row) for row in self._due()]

    def all(self, kind: type[M]) -> list[M]:
        return [message for message in self._messages if isinstance(message, kind)]

    def earlier(self, kind: type[M]) -> list[M]:
        """What was said of the same claim, in the same words, in other runs."""
        rows = board.from_other_runs(self._store, self._run, self._subject, kind.kind())
        return [kind.model_validate_json(row.body) for row in rows]

    def post(self, message: Message) -> None:
        """Seen at once by this process, and by others when the step ends."""
        self._messages.append(message)

    @contextmanager
    def step(self) -> Iterator[None]:
        """Answer the inbox. If that fails, nothing was said and the inbox still waits."""
        due, number = self._due(), self._rows[-1].step + 1 if self._rows else 0
        try:
            yield
            replies = [self._row(message, number) for message in self._messages[len(self._rows) :]]
            board.checkpoint(self._store, [row.id for row in due], replies)
        except BaseException:
            del self._messages[len(self._rows) :]
            raise
        for row in due:
            row.waiting = False
        self._rows += replies

    @property
    def rounds(self) -> int:
        return len(self.all(Review))

    @property
    def revision(self) -> int:
        return len(self.all(Revision))

    @property
    def standing(self) -> dict[str, Ruled]:
        """By the claim's name. A ruling made on an older revision of the evidence is void, and is not here."""
        return {ruled.name: ruled for ruled in self.all(Ruled) if ruled.revision == self.revision}

    def revise(self, new_documents: int) -> None:
        if new_documents:
            number, voids = self.revision + 1, len(self.standing)
            self.post(Revision(sender="board", recipient="checker", number=number, new=new_documents, voids=voids))

    def _due(self) -> list[MessageRow]:
        waiting = [row for row in self._rows if row.waiting]
        return [row for row in waiting if row.kind == waiting[0].kind]

    def _row(self, message: Message, step: int) -> MessageRow:
        body = message.model_dump_json()
        return MessageRow(
            run=self._run, subject=self._subject, step=step, kind=message.kind(), body=body, waiting=message.asks
        )

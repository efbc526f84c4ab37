"""One claim or topic under study, and the things that every role does with it."""

from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel

from claimwatch.arbiter.llm import Prompt, Role
from claimwatch.core.claims import Claim
from claimwatch.core.errors import BudgetSpent, ClaimwatchError, ServiceError
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.run import Run, describe
from claimwatch.research.board import Board
from claimwatch.research.messages import Ending, Stop, Trouble
from claimwatch.store import holdings, progress, rulings

T = TypeVar("T", bound=BaseModel)


@dataclass(eq=False)
class Inquiry:
    run: Run
    docket: Docket
    is_topic: bool = False
    nightly: bool = False
    """Part of a sweep, where a night without new text must cost nothing."""
    interruption: Ending | None = None
    """What ended the talk while messages still waited. They stay on the board, for `resume`."""
    cause: str | None = None
    board: Board = field(init=False)

    def __post_init__(self) -> None:
        self.board = Board(self.run.store, self.run.id, self.claim)

    @property
    def claim(self) -> Claim:
        return self.docket.claim

    @property
    def over(self) -> bool:
        return self.interruption is not None or not (self.board.blank or self.board.inbox)

    @property
    def ending(self) -> Ending:
        return self.interruption or next((stop.ending for stop in self.board.all(Stop)), Ending.DRY)

    def ask(self, role: Role, prompt: Prompt, schema: type[T]) -> T | None:
        """None when there is no model or it fails. Every role has rules to fall back on."""
        if self.run.models is None:
            return None
        try:
            return self.run.models.ask(role, prompt, schema, [self.claim.key])
        except ServiceError as error:
            self.board.post(Trouble(sender=role.name, recipient="desk", error=describe(error)))
            return None

    def stop(self, ending: Ending) -> None:
        self.board.post(Stop(sender="supervisor", recipient="desk", ending=ending))


def restored(run: Run, docket: Docket) -> Docket:
    """Fill the docket with what any process has collected for it."""
    claim = docket.claim
    if not docket.sealed:
        docket.held = holdings.load(run.store, claim.key)
        docket.searches |= progress.searches(run.store, run.id, claim.key)
    if docket.remembers:
        docket.last = rulings.latest(run.store, claim.watchlist, claim.id, claim.as_of)
    return docket


def raise_if_halted(docket: Docket) -> None:
    """The pipeline leaves its failures on the docket, but a step that failed must not be checkpointed."""
    if docket.halted:
        failure = (BudgetSpent if docket.pending else ClaimwatchError)(docket.error)
        docket.error, docket.pending = None, False
        raise failure

"""The two workflows, and the one checkpointed step that carries either forward."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from claimwatch.core.errors import BudgetSpent, ClaimwatchError, QuotaSpent, StoreError
from claimwatch.pipeline.run import describe
from claimwatch.research import analysis, debate, fieldwork, planning, rebuttals, reconciling, writing
from claimwatch.research import messages as m
from claimwatch.research.inquiry import Inquiry

log = logging.getLogger(__name__)

Workflow = Mapping[type[m.Message], Callable[[Inquiry, Sequence[Any]], None]]
"""Who answers each kind of message."""

DEEP_CHECK: Workflow = {
    m.Survey: debate.survey,
    m.Brief: planning.plan,
    m.Task: fieldwork.search,
    m.Findings: debate.examine,
    m.Challenge: rebuttals.rebut,
    m.Recheck: debate.end_round,
    m.Review: debate.moderate,
}
RESEARCH: Workflow = {
    m.Brief: planning.plan,
    m.Task: fieldwork.search,
    m.Findings: analysis.analyse,
    m.Recheck: analysis.check,
    m.Review: analysis.supervise,
    m.Reconcile: reconciling.reconcile,
    m.Commission: writing.write,
    m.Draft: writing.edit,
    m.Edited: writing.criticise,
}


def speaker(inquiry: Inquiry) -> str:
    """Who acts in the next step."""
    return " and ".join(dict.fromkeys(message.recipient for message in inquiry.board.inbox)) or "desk"


def step(inquiry: Inquiry) -> None:
    """Have one role answer its messages. A failure interrupts the inquiry, and leaves them waiting."""
    board, inbox = inquiry.board, inquiry.board.inbox
    try:
        if why := inquiry.run.meter.paused():
            raise BudgetSpent(why)
        with board.step():
            if inbox:
                (RESEARCH if inquiry.is_topic else DEEP_CHECK)[type(inbox[0])](inquiry, inbox)
            elif inquiry.is_topic:
                board.post(m.Brief(sender="desk", recipient="planner"))
            else:
                board.post(m.Survey(sender="desk", recipient="checker"))
    except StoreError:
        raise
    except Exception as error:
        _interrupt(inquiry, error)
    inquiry.run.meter.flush()


def converse(inquiry: Inquiry, take_step: Callable[[Inquiry], None] = step) -> None:
    """A flow passes `step` wrapped in a task."""
    while not inquiry.over:
        take_step(inquiry)


def _interrupt(inquiry: Inquiry, error: Exception) -> None:
    inquiry.cause = describe(error)
    if isinstance(error, BudgetSpent | QuotaSpent):
        inquiry.run.meter.pause(inquiry.cause)
        inquiry.interruption = m.Ending.BUDGET if inquiry.run.meter.ceiling_reached else m.Ending.PAUSED
        return
    if not isinstance(error, ClaimwatchError):
        log.error("Unexpected failure on %s", inquiry.claim.key, exc_info=error)
    inquiry.interruption = m.Ending.FAILED

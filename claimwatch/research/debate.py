"""A deep check's rounds. The first is the standard pass, so a deep check never knows less than a standard one."""

from collections.abc import Iterator, Sequence

from claimwatch.arbiter.llm import Data
from claimwatch.core.rulings import Evidence
from claimwatch.core.types import Angle, Stance
from claimwatch.pipeline.collecting import Collection
from claimwatch.pipeline.reading import choose, has_work, read, undecided
from claimwatch.research.checker import announce, weigh
from claimwatch.research.inquiry import Inquiry, raise_if_halted
from claimwatch.research.messages import Brief, Challenge, Ending, Findings, Recheck, Review, Ruled, Stop, Survey
from claimwatch.research.planning import Lead, follow_up, send_back
from claimwatch.research.rebuttals import rebuttals_on

MOST_ROUNDS = 4
SETTLED_WITHIN = 0.05

_QUOTES_SHOWN = 8


def survey(inquiry: Inquiry, messages: Sequence[Survey]) -> None:
    raise_if_halted(Collection(inquiry.run, inquiry.docket).finish())
    # An edited page is new text too.
    new = len(undecided(inquiry.docket)) or int(has_work(inquiry.run, inquiry.docket))
    inquiry.board.revise(new)
    _read(inquiry)
    if inquiry.nightly and not new and _debated_before(inquiry):
        inquiry.stop(Ending.QUIET)
    end_round(inquiry, messages)


def examine(inquiry: Inquiry, findings: Sequence[Findings]) -> None:
    """Read what the researchers brought, then give the refuter its turn if it has anything new to look at."""
    _read(inquiry)
    if any(found.new for found in findings) or not inquiry.board.all(Challenge):
        inquiry.board.post(Challenge(sender="checker", recipient="refuter"))
    else:
        end_round(inquiry, findings)


def end_round(inquiry: Inquiry, _: Sequence[Survey | Findings | Recheck]) -> None:
    announce(inquiry.board, "claim", weigh(inquiry.run, inquiry.docket, rebuttals_on(inquiry)))
    inquiry.board.post(Review(sender="checker", recipient="supervisor"))


def moderate(inquiry: Inquiry, _: Sequence[Review]) -> None:
    board = inquiry.board
    if inquiry.ending is Ending.QUIET:
        return
    if _settled(board.all(Ruled)):
        inquiry.stop(Ending.SETTLED)
    elif board.rounds >= MOST_ROUNDS:
        inquiry.stop(Ending.ROUNDS)
    elif inquiry.run.meter.strained:
        inquiry.stop(Ending.BUDGET)
    elif board.rounds == 1 and inquiry.docket.sealed:
        board.post(Challenge(sender="supervisor", recipient="refuter"))
    elif board.rounds == 1 and inquiry.run.desk.sources_for(inquiry.claim):
        board.post(Brief(sender="supervisor", recipient="planner"))
    else:
        verdict = weigh(inquiry.run, inquiry.docket).verdict
        quotes = "\n".join(f"{item.stance}: {item.quote}" for item in verdict.evidence[:_QUOTES_SHOWN])
        state = [Data("ruling", f"{verdict.label}. {verdict.reason}"), Data("evidence", quotes or "none")]
        if not send_back(inquiry, state, _gaps(verdict.evidence)):
            inquiry.stop(Ending.DRY)


def _debated_before(inquiry: Inquiry) -> bool:
    """A quiet night's own Stop counts, so the fact outlives retention. A debate cut short is owed another night."""
    return any(stop.ending is not Ending.BUDGET for stop in inquiry.board.earlier(Stop))


def _read(inquiry: Inquiry) -> None:
    choose(inquiry.run, inquiry.docket, inquiry.run.desk.settings.documents_per_claim)
    read(inquiry.run, [inquiry.docket])
    raise_if_halted(inquiry.docket)


def _settled(rounds: Sequence[Ruled]) -> bool:
    """With no evidence, confidence rests at a half, and that is ignorance and not agreement."""
    if len(rounds) < 2 or not rounds[-1].origins:
        return False
    before, now = rounds[-2:]
    return before.label is now.label and abs((now.confidence or 0) - (before.confidence or 0)) < SETTLED_WITHIN


def _gaps(evidence: Sequence[Evidence]) -> Iterator[Lead]:
    """Look for a second origin for each side, in the words of its weightiest."""
    for stance, angle, question in (
        (Stance.REFUTES, Angle.AGAINST, "Does another source bear out the objection?"),
        (Stance.SUPPORTS, Angle.FOR, "Does another source bear out the support?"),
    ):
        if best := next((item for item in evidence if item.stance is stance and item.title), None):
            yield follow_up(question, best.title or "", angle)

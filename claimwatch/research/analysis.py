"""A topic's rounds: the analyst draws claims from findings, the checker rules on them, the supervisor seeks gaps."""

from collections.abc import Iterator, Sequence
from functools import partial

from claimwatch.arbiter.llm import Data
from claimwatch.core.claims import default_id
from claimwatch.core.documents import Document
from claimwatch.core.holdings import Holding, State, shortlist
from claimwatch.core.text import overlap, stems
from claimwatch.core.types import Angle, Channel, Label
from claimwatch.pipeline.docket import Docket, containing
from claimwatch.pipeline.drawing import draw
from claimwatch.pipeline.judging import collect
from claimwatch.pipeline.reading import choose, read, undecided
from claimwatch.research.checker import announce, weigh
from claimwatch.research.inquiry import Inquiry, raise_if_halted, restored
from claimwatch.research.messages import Assertion, Ending, Findings, Recheck, Reconcile, Refusal, Review, Ruled
from claimwatch.research.planning import Lead, broadly, follow_up, send_back
from claimwatch.research.selection import select
from claimwatch.store import holdings, progress

MOST_ROUNDS = 3
MOST_CLAIMS = 12

_CLAIMS_A_ROUND = 8
_ENOUGH_CLAIMS = 6
_TITLES_FOLLOWED = 2
_DOCUMENTS_A_CLAIM = 8
_SHARED_WORDS = 0.5


def dockets(inquiry: Inquiry) -> dict[str, Docket]:
    """By the claims' names, each with its share of what the researchers have found so far."""
    return {
        each.name: _shared(inquiry, restored(inquiry.run, _docket(inquiry, each.text)), each.documents)
        for each in inquiry.board.all(Assertion)
    }


def analyse(inquiry: Inquiry, _: Sequence[Findings]) -> None:
    run, docket, board = inquiry.run, inquiry.docket, inquiry.board
    known = [assertion.text for assertion in board.all(Assertion)]
    places, room = run.desk.settings.documents_per_claim, min(_CLAIMS_A_ROUND, MOST_CLAIMS - len(known))
    documents = shortlist(inquiry.claim, undecided(docket), places)
    drawn = (draw if run.models else select)(run, inquiry.claim, documents, known, room) if room else {}
    new = [text for text in drawn if text not in known]
    for number, text in enumerate(new[:room], start=len(known) + 1):
        holdings.forget(run.store, _docket(inquiry, text).claim.key)
        keys = tuple(dict.fromkeys(document.key for document in drawn[text]))
        board.post(Assertion(sender="analyst", recipient="checker", name=f"c{number}", text=text, documents=keys))
    if passed_over := new[room:]:
        why = (f"{len(passed_over)} more were drawn than there was room to check",)
        board.post(Refusal(sender="supervisor", recipient="analyst", what="claims", why=why))
    board.post(Recheck(sender="analyst", recipient="checker"))


def check(inquiry: Inquiry, _: Sequence[Recheck]) -> None:
    """Rule on every claim afresh. Stored readings make that free where nothing is new."""
    run, board = inquiry.run, inquiry.board
    progress.enlist(run.store, run.id, [_docket(inquiry, each.text).claim for each in board.all(Assertion)])
    open_ = dockets(inquiry)
    collected = list(collect(run, open_.values()))
    seen = {key for docket in collected for key, held in docket.held.items() if held.state is not State.NEW}
    board.revise(len({d.key for docket in collected for d in undecided(docket)} - seen - set(inquiry.docket.held)))
    _read(inquiry, [docket for docket in collected if not docket.halted])
    outage = all(docket.halted for docket in open_.values())
    for name, docket in open_.items():
        if docket.pending or outage:
            raise_if_halted(docket)
        if docket.error:
            failed = {"name": name, "revision": board.revision, "label": None, "reason": docket.error}
            board.post(Ruled.model_validate({"sender": "checker", "recipient": "supervisor"} | failed))
        else:
            announce(board, name, weigh(run, docket))
    board.post(Review(sender="checker", recipient="supervisor"))


def supervise(inquiry: Inquiry, _: Sequence[Review]) -> None:
    run, board = inquiry.run, inquiry.board
    # Only now are the round's findings used up, so a step that is taken again meets the same documents.
    choose(run, inquiry.docket, run.desk.settings.documents_per_claim)
    claims = [(each.text, board.standing[each.name]) for each in board.all(Assertion)]
    state = [Data(f"claim {ruled.name}, ruled {ruled.label or 'unreadable'}", text) for text, ruled in claims]
    if board.rounds >= MOST_ROUNDS:
        inquiry.stop(Ending.ROUNDS)
    elif run.meter.strained:
        inquiry.stop(Ending.BUDGET)
    elif not inquiry.docket.held and board.rounds > 1:
        inquiry.stop(Ending.DRY)
    elif send_back(inquiry, state, _gaps(inquiry, claims)):
        return
    else:
        inquiry.stop(Ending.ANSWERED if len(claims) >= _ENOUGH_CLAIMS else Ending.DRY)
    board.post(Reconcile(sender="supervisor", recipient="reconciler"))


def _gaps(inquiry: Inquiry, claims: Sequence[tuple[str, Ruled]]) -> Iterator[Lead]:
    if len(claims) < _ENOUGH_CLAIMS:
        yield broadly(inquiry.claim.text)
        best = inquiry.board.all(Assertion)[:_TITLES_FOLLOWED]
        for title in filter(None, (inquiry.docket.held[each.documents[0]].document.title for each in best)):
            yield follow_up("What else is like the best sources so far?", title, Angle.FOR)
    for text, ruled in claims:
        if ruled.label is Label.DISPUTED:
            yield follow_up("What else bears on a disputed claim?", text, Angle.AROUND)


def _docket(inquiry: Inquiry, text: str) -> Docket:
    """The stream has been searched for the topic, so its claims search only the record."""
    topic = inquiry.claim
    record = tuple(name for name, channel in inquiry.run.desk.sources_for(topic).items() if channel is Channel.RECORD)
    return Docket(topic.replace(id=default_id(text), text=text, topic=topic.text, sources=record), remembers=False)


def _shared(inquiry: Inquiry, docket: Docket, makers: Sequence[str]) -> Docket:
    """The documents that make a claim are always read for it, and those that are near it are offered."""
    wanted = stems(docket.claim.text)

    def near(document: Document) -> bool:
        return document.key in makers or overlap(wanted, document.text) >= _SHARED_WORDS

    shared = {
        key: Holding(document, State.CHOSEN if key in makers else State.NEW)
        for key, (document, state) in inquiry.docket.held.items()
        if state is not State.DELETED and key not in docket.held and near(document)
    }
    holdings.save(inquiry.run.store, docket.claim.key, shared)
    docket.held |= shared
    return docket


def _read(inquiry: Inquiry, collected: Sequence[Docket]) -> None:
    run, size = inquiry.run, inquiry.run.arbiter.claims_per_call
    for docket in collected:
        choose(run, docket, min(_DOCUMENTS_A_CLAIM, run.desk.settings.documents_per_claim))
    batches = [collected[start : start + size] for start in range(0, len(collected), size)]
    for batch, step in [(b, run.crew.arbitrate(b[0].claim.key, partial(read, run, b))) for b in batches]:
        with containing(run, *batch):
            step.result()

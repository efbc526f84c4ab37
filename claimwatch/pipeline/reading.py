"""Choosing among a claim's new documents, and having the arbiter read whatever it has not read before."""

from collections.abc import Sequence
from typing import NamedTuple

from claimwatch.arbiter.base import Passage, Question
from claimwatch.arbiter.passages import passage_for
from claimwatch.core import admission
from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, ClaimwatchError, StoreError
from claimwatch.core.holdings import Holding, State, shortlist
from claimwatch.core.types import fingerprint
from claimwatch.pipeline.docket import Docket, containing, halt
from claimwatch.pipeline.run import Run
from claimwatch.pipeline.scouting import scout
from claimwatch.pipeline.tools import ClaimTools
from claimwatch.store import holdings, queries, readings


class Page(NamedTuple):
    """A document as the arbiter sees it."""

    document: Document
    passage: Passage
    reading_key: str


def has_work(run: Run, docket: Docket) -> bool:
    """On most nights most claims have nothing new, and need no step of the arbiter's at all."""
    with containing(run, docket):
        return not docket.halted and bool(undecided(docket) or _unread(run, docket))
    return False


def arbitrate(run: Run, dockets: Sequence[Docket]) -> None:
    """The arbiter's step. Failures end up on the dockets."""
    for docket in dockets:
        if not docket.halted:
            with containing(run, docket):
                widen(run, docket)
                choose(run, docket, run.desk.settings.documents_per_claim)
    read(run, [docket for docket in dockets if not docket.halted])


def widen(run: Run, docket: Docket) -> None:
    """New text sends the scouts out, if there are any. Their good queries are asked again on later nights."""
    if not (run.models and run.desk.settings.arbiter.scouts and (seen := undecided(docket))):
        return
    if queries.scouted(run.store, docket.claim) == _news(docket):
        return
    try:
        for source, text, angle in scout(run.models, run.meter, docket.claim, ClaimTools(run, docket), seen):
            queries.save(run.store, source, Query(text=text, angle=angle, claim=docket.claim), kept=True)
    finally:
        # Even if the budget ran out, so that the next one is spent on reading and not on scouting again.
        queries.note_scouted(run.store, docket.claim, _news(docket))


def _news(docket: Docket) -> str:
    return fingerprint(sorted(document.sha256 for document in undecided(docket)))


def undecided(docket: Docket) -> list[Document]:
    """New documents that could count tonight."""
    new = [document for document, state in docket.held.values() if state is State.NEW]
    return [d for d in _countable(docket, new) if not admission.expired(d, docket.claim)]


def choose(run: Run, docket: Docket, places: int) -> None:
    if not (new := undecided(docket)):
        return
    chosen = {document.key for document in shortlist(docket.claim, new, places)}
    with run.store.writing():
        holdings.mark(run.store, docket.claim.key, chosen, State.CHOSEN)
        holdings.mark(run.store, docket.claim.key, (document.key for document in new), State.SHELVED)
    docket.held |= {d.key: Holding(d, State.CHOSEN if d.key in chosen else State.SHELVED) for d in new}


def pages(run: Run, docket: Docket) -> list[Page]:
    """Everything that the claim's ruling needs a reading of."""
    chosen = [document for document, state in docket.held.values() if state is State.CHOSEN]
    found = []
    for document in _countable(docket, [*docket.given, *chosen]):
        passage = passage_for(docket.claim.text, document, run.arbiter.passage_chars)
        found.append(Page(document, passage, fingerprint(docket.claim.text, passage.key, run.arbiter.name)))
    return found


def read(run: Run, dockets: Sequence[Docket]) -> None:
    """Read the dockets together. Failures end up on those that were left with something unread."""
    unread = {docket: todo for docket in dockets if (todo := _unread(run, docket))}
    try:
        _ask(run, unread)
    except StoreError:
        raise
    except Exception as error:
        left = [docket for docket, todo in unread.items() if todo]
        # One claim can spoil a shared request, so each gets its own; that is no use when the service is the fault.
        if len(unread) > 1 and (isinstance(error, BadResponse) or not isinstance(error, ClaimwatchError)):
            for docket in left:
                read(run, [docket])
        else:
            halt(run, left, error)


def _unread(run: Run, docket: Docket) -> dict[str, Page]:
    """By passage key."""
    wanted = pages(run, docket)
    stored = readings.by_key(run.store, (page.reading_key for page in wanted))
    return {page.passage.key: page for page in wanted if page.reading_key not in stored}


def _ask(run: Run, unread: dict[Docket, dict[str, Page]]) -> None:
    """Store each answer as it comes, and strike its passages from `unread`."""
    questions = {
        docket: Question(docket.claim, [page.passage for page in todo.values()]) for docket, todo in unread.items()
    }
    for answer in run.arbiter.read(list(questions.values())) if questions else ():
        docket = next(docket for docket in unread if docket.claim is answer.claim)
        done = [(unread[docket].pop(key), reading) for key, reading in answer.readings.items()]
        docket.unknown_documents += answer.unknown_documents
        with run.store.writing():
            readings.save(run.store, run.id, [(page.reading_key, page.document.key, reading) for page, reading in done])
            run.meter.flush()
    if any(unread.values()):
        raise BadResponse("the arbiter left some passages unread")


def _countable(docket: Docket, documents: Sequence[Document]) -> list[Document]:
    retracted = admission.retracted([*docket.given, *(held.document for held in docket.held.values())], docket.claim)
    return [d for d in documents if d.key not in retracted and not admission.out_of_scope(d, docket.claim)]

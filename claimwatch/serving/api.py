"""The REST API."""

from anyio import to_thread
from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPBearer

from claimwatch.core.reviews import Decision, Review
from claimwatch.core.rulings import Ruling
from claimwatch.core.types import Label
from claimwatch.pipeline import verifying
from claimwatch.pipeline.checking import CHECKS
from claimwatch.pipeline.reviewing import record
from claimwatch.pipeline.verification import Verification
from claimwatch.serving.board import boards, checks_board
from claimwatch.serving.guards import costly, reading, reviewing, steering
from claimwatch.serving.office import TheOffice
from claimwatch.serving.paging import PAGE, Limit, Offset, Page, page_of
from claimwatch.serving.shapes import (
    Accepted,
    ClaimSummary,
    Question,
    Recorded,
    RunSummary,
    SweepOrder,
    Watchlists,
    WatchlistSummary,
)
from claimwatch.store import activity, reviews, rulings
from claimwatch.store.trace import Event

# The guards read the token; this only tells OpenAPI about it.
_BEARER = HTTPBearer(auto_error=False, description="The reader's token, or the reviewer's to review and steer runs.")

router = APIRouter(prefix="/api", dependencies=[Depends(_BEARER), Depends(reading)])


@router.post("/verify", dependencies=[Depends(costly)])
async def verify_claim(office: TheOffice, question: Question) -> Verification:
    """Check one claim now. If the evidence cannot be read, the answer is a 503 and never a verdict."""
    asked = office.desk, question.claim, question.evidence, question.tool_results
    return await to_thread.run_sync(verifying.verify, *asked, limiter=office.verifying)


@router.get("/watchlists")
def list_watchlists(office: TheOffice) -> Watchlists:
    """Each with how often its reviewers have agreed with the machine."""
    watchlists, problems = office.watchlists()
    items = [
        WatchlistSummary(
            name=board.name,
            claims=len(board.lines),
            to_review=len(board.waiting),
            agreement=board.agreement,
            last_sweep=board.sweep.id if board.sweep else None,
        )
        for board in boards(office.store, list(watchlists.values()))
    ]
    return Watchlists(items=items, problems=problems)


@router.get("/claims")
def list_claims(
    office: TheOffice,
    watchlist: str = "",
    label: Label | None = None,
    q: str = "",
    offset: Offset = 0,
    limit: Limit = PAGE,
) -> Page[ClaimSummary]:
    """Where each claim stands. `watchlist=_checks` lists the claims that were checked on their own."""
    if watchlist == CHECKS:
        found = [checks_board(office.store)]
    else:
        wanted = [office.watchlist(watchlist)] if watchlist else list(office.watchlists()[0].values())
        found = boards(office.store, wanted)
    lines = [line for board in found for line in board.matching("", q) if label in (None, line.ruling.label)]
    items = [ClaimSummary.of(line) for line in lines[offset : offset + limit]]
    return Page(items=items, total=len(lines), offset=offset, limit=limit)


@router.get("/claims/{watchlist}/{claim_id:path}")
def claim_history(
    office: TheOffice, watchlist: str, claim_id: str, offset: Offset = 0, limit: Limit = PAGE
) -> Page[Ruling]:
    """The claim's rulings, newest first."""
    if not (history := rulings.history(office.store, watchlist, claim_id)):
        raise HTTPException(404, f"no ruling is stored for {watchlist}/{claim_id}")
    return page_of(history[::-1], offset, limit)


@router.get("/rulings/{serial}")
def get_ruling(office: TheOffice, serial: int) -> Ruling:
    """As `--json` prints it."""
    return office.ruling(serial)


@router.post("/rulings/{serial}/reviews", status_code=201, dependencies=[Depends(reviewing)])
def review_ruling(office: TheOffice, serial: int, decision: Decision) -> Recorded:
    """Approve, override or strike. A 409 means that the claim has since been ruled with other findings."""
    review, ruling = record(office.store, office.ruling(serial), decision)
    return Recorded(review=review, ruling=ruling)


@router.get("/reviews")
def list_reviews(office: TheOffice, claim: str = "", offset: Offset = 0, limit: Limit = PAGE) -> Page[Review]:
    """Newest first. `claim` is WATCHLIST/ID."""
    return page_of(reviews.load(office.store, claim)[::-1], offset, limit)


@router.get("/runs")
def list_runs(office: TheOffice, kind: str = "", offset: Offset = 0, limit: Limit = PAGE) -> Page[RunSummary]:
    """Newest first."""
    rows, total = activity.runs(office.store, kind, offset, limit)
    return Page(items=[RunSummary.of(office.store, row) for row in rows], total=total, offset=offset, limit=limit)


@router.post("/runs", status_code=202, dependencies=[Depends(steering), Depends(costly)])
def start_sweep(office: TheOffice, order: SweepOrder) -> Accepted:
    office.sweep(order.watchlists)
    return Accepted()


@router.get("/runs/{run}")
def get_run(office: TheOffice, run: str) -> RunSummary:
    return RunSummary.of(office.store, office.run(run))


@router.get("/runs/{run}/events")
def run_trace(office: TheOffice, run: str, claim: str = "", offset: Offset = 0, limit: Limit = PAGE) -> Page[Event]:
    """Queries, prompts, replies and rulings, in order. `claim` is WATCHLIST/ID."""
    events, total = activity.events(office.store, office.run(run).id, claim, offset, limit)
    return Page(items=events, total=total, offset=offset, limit=limit)


@router.post("/runs/{run}/pause", status_code=202, dependencies=[Depends(steering)])
def pause_run(office: TheOffice, run: str) -> Accepted:
    office.pause(run)
    return Accepted()


@router.post("/runs/{run}/resume", status_code=202, dependencies=[Depends(steering), Depends(costly)])
def resume_run(office: TheOffice, run: str) -> Accepted:
    office.resume(run)
    return Accepted()

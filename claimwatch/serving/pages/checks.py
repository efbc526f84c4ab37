"""The box that checks a new claim, and the claims that have been checked."""

from datetime import UTC, datetime, timedelta
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from pydantic import AwareDatetime

from claimwatch.core.errors import ClaimwatchError, InputError
from claimwatch.pipeline.checking import claim_to_check
from claimwatch.pipeline.run import describe
from claimwatch.serving.board import checks_board
from claimwatch.serving.guards import costly
from claimwatch.serving.office import Office, TheOffice
from claimwatch.serving.paging import Offset, page_of
from claimwatch.serving.rendering import go_to, render
from claimwatch.store import activity, trace

router = APIRouter()

Field = Annotated[str, Form()]
Moment = Annotated[AwareDatetime, Query(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))]

_PATIENCE = timedelta(minutes=3)


@router.get("/checks")
def checks(request: Request, office: TheOffice, offset: Offset = 0) -> Response:
    return _checks(request, office, offset)


@router.post("/checks", dependencies=[Depends(costly)])
def start(request: Request, office: TheOffice, claim: Field = "", watchlist: Field = "") -> Response:
    since = datetime.now(UTC)
    try:
        claim = claim_to_check(office.desk, claim, watchlist=watchlist or None).text
        office.launcher.check(claim, watchlist or None)
    except ClaimwatchError as error:
        status = 400 if isinstance(error, InputError) else 503
        return _checks(request, office, 0, status, typed=claim, error=describe(error))
    return go_to(request, f"/checks/waiting?{urlencode({'claim': claim, 'since': since.isoformat()})}")


@router.get("/checks/waiting")
def waiting(request: Request, office: TheOffice, claim: str, since: Moment) -> Response:
    """Reloads itself until the check ends, then goes to its ruling or, if there is none, to the run that says why."""
    run = activity.check_since(office.store, claim, since)
    if run is None or run.status == "running":
        lost = run is None and datetime.now(UTC) - since > _PATIENCE
        return render(request, "waiting", claim=claim, run=run, lost=lost)
    serials = [event.detail["serial"] for event in trace.events(office.store, run.id) if event.kind == "ruling"]
    return go_to(request, f"/rulings/{serials[-1]}" if serials else f"/runs/{run.id}")


def _checks(request: Request, office: Office, offset: int, status: int = 200, **context: str) -> Response:
    page = page_of(checks_board(office.store).lines, offset)
    return render(request, "checks", status, None, page=page, names=list(office.watchlists()[0]), **context)

"""The watchlists at a glance, one watchlist's claims, and the sources."""

from fastapi import APIRouter, Request, Response

from claimwatch.core.credibility import accounts
from claimwatch.serving.board import boards
from claimwatch.serving.collectors import health
from claimwatch.serving.office import TheOffice
from claimwatch.serving.paging import Offset, page_of
from claimwatch.serving.rendering import render
from claimwatch.store import activity, reviews

router = APIRouter()


@router.get("/")
def glance(request: Request, office: TheOffice) -> Response:
    watchlists, problems = office.watchlists()
    outages = {name: since for name, since in activity.outages(office.store).items() if name in office.desk.sources}
    found = boards(office.store, list(watchlists.values()))
    return render(request, "glance", boards=found, problems=problems, outages=outages)


@router.get("/watchlists/{name}")
def watchlist(
    request: Request, office: TheOffice, name: str, show: str = "", q: str = "", offset: Offset = 0
) -> Response:
    (board,) = boards(office.store, [office.watchlist(name)])
    return render(request, "watchlist", board=board, page=page_of(board.matching(show, q), offset), show=show, q=q)


@router.get("/sources")
def sources(request: Request, office: TheOffice, offset: Offset = 0) -> Response:
    ledger = accounts(reviews.with_rulings(office.store))
    return render(request, "sources", sources=health(office), page=page_of(ledger, offset))

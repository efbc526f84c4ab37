"""Runs: their traces and costs, and starting, pausing and resuming them."""

import json
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from claimwatch.core.types import Usage
from claimwatch.serving.guards import costly, steering
from claimwatch.serving.office import TheOffice, resumable
from claimwatch.serving.paging import PAGE, Offset, Page
from claimwatch.serving.rendering import go_to, render
from claimwatch.serving.visitors import Visitor
from claimwatch.store import activity, trace

router = APIRouter()


@router.get("/runs")
def runs(request: Request, office: TheOffice, kind: str = "", asked: bool = False, offset: Offset = 0) -> Response:
    rows, total = activity.runs(office.store, kind, offset, PAGE)
    items = [(row, json.loads(row.request)) for row in rows]
    page = Page[object](items=items, total=total, offset=offset, limit=PAGE)
    return render(request, "runs", page=page, kind=kind, asked=asked)


@router.get("/runs/{name}")
def run(
    request: Request, office: TheOffice, name: str, claim: str = "", asked: bool = False, offset: Offset = 0
) -> Response:
    row = office.run(name)
    events, total = activity.events(office.store, row.id, claim, offset, PAGE)
    costs = trace.costs(office.store, row.id)
    return render(
        request,
        "run",
        run=row,
        order=json.loads(row.request),
        resumable=resumable(row),
        progress=activity.ruled_of(office.store, row.id),
        failure=activity.first_failure(office.store, row.id),
        costs=costs,
        spent=sum(costs.values(), Usage()),
        page=Page(items=events, total=total, offset=offset, limit=PAGE),
        claim=claim,
        asked=asked,
    )


@router.post("/runs", dependencies=[Depends(steering), Depends(costly)])
def sweep(request: Request, office: TheOffice, watchlist: Annotated[str, Form()] = "") -> Response:
    office.sweep([watchlist] if watchlist else [])
    return go_to(request, "/runs?asked=1")


@router.post("/runs/{name}/pause")
def pause(request: Request, office: TheOffice, visitor: Annotated[Visitor, Depends(steering)], name: str) -> Response:
    office.pause(name, visitor.name)
    return go_to(request, f"/runs/{name}")


@router.post("/runs/{name}/resume", dependencies=[Depends(steering), Depends(costly)])
def resume(request: Request, office: TheOffice, name: str) -> Response:
    office.resume(name)
    return go_to(request, f"/runs/{name}?asked=1")

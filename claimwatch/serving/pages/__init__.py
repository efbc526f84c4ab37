"""The review pages: server-rendered, with no script."""

from fastapi import APIRouter, Depends

from claimwatch.serving.guards import own_forms, reading
from claimwatch.serving.pages import checks, door, rulings, runs, watchlists

router = APIRouter(include_in_schema=False, dependencies=[Depends(own_forms)])
router.include_router(door.router)
for _pages in (watchlists, rulings, checks, runs):
    router.include_router(_pages.router, dependencies=[Depends(reading)])

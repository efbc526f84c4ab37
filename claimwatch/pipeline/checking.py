"""Checks: claims judged now, outside any sweep and without Prefect."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

from claimwatch.core.claims import Claim, default_id
from claimwatch.core.errors import InputError
from claimwatch.core.rulings import Ruling
from claimwatch.pipeline.crew import Crew
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.judging import judge
from claimwatch.pipeline.run import Run, join_run, start_run
from claimwatch.settings.cases import Case
from claimwatch.settings.load import load_watchlists
from claimwatch.settings.strict import unknown
from claimwatch.settings.watchlist import Watchlist, one_line
from claimwatch.store import holdings
from claimwatch.store.database import Store

# Checks keep histories of their own, so that none can move a label or swallow a change in a watchlist's digest.
CHECKS = "_checks"
CASES = "_cases"


def today() -> date:
    return datetime.now(UTC).date()


def claim_to_check(desk: Desk, text: str, as_of: date | None = None, watchlist: str | None = None) -> Claim:
    """Under the named watchlist's policy, or that of the first watchlist to carry this claim, or none."""
    try:
        text = one_line(text)
    except ValueError as error:
        raise InputError(f"the claim {error}") from None
    own = {"watchlist": CHECKS, "id": default_id(text), "text": text, "deep": False}
    for candidate in _candidates(desk, watchlist):
        night = as_of or candidate.night(datetime.now(UTC))
        for claim in candidate.claims_on(night):
            if default_id(claim.text) == own["id"]:
                return claim.replace(**own)
        if watchlist:
            return Claim.model_validate(
                own | {"as_of": night, "policy": candidate.policy, "sources": candidate.sources}
            )
    return Claim.model_validate(own | {"as_of": as_of or today()})


def docket_for(case: Case, as_of: date | None = None) -> Docket:
    """Ids repeat from one file to the next, so a case has no past."""
    claim = Claim(
        watchlist=CASES, id=case.id, text=case.claim, as_of=case.as_of or as_of or today(), policy=case.policy
    )
    return Docket(claim, case.documents or (), sealed=case.documents is not None, remembers=False)


def check_all(desk: Desk, dockets: Sequence[Docket], crew: Crew | None = None) -> Iterator[Ruling]:
    """One ruling a docket, in order, under one run and one budget."""
    with _start(desk, dockets, crew) as run:
        for docket in dockets:
            if not (docket.sealed or docket.remembers):
                holdings.forget(run.store, docket.claim.key)
        yield from judge(run, dockets)


def trials(desk: Desk, dockets: Sequence[Docket], times: int) -> Iterator[list[Ruling]]:
    """Each docket's rulings when collected and read afresh, in scratch databases. Stored readings are left alone."""
    with _start(desk, dockets) as whole:
        for docket in dockets:
            yield [_trial(whole, deepcopy(docket)) for _ in range(times)]


def _trial(whole: Run, docket: Docket) -> Ruling:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store.in_folder(Path(folder))) as scratch,
        join_run(whole.desk, whole.id, whole.crew) as run,
    ):
        (ruling,) = judge(replace(run, store=scratch), [docket])
    return ruling.replace(serial=None)


def _start(desk: Desk, dockets: Sequence[Docket], crew: Crew | None = None) -> AbstractContextManager[Run]:
    first = dockets[0].claim
    return start_run(
        desk, "check", first.as_of, {"cases": len(dockets)} if dockets[1:] else {"claim": first.text}, crew
    )


def _candidates(desk: Desk, name: str | None) -> list[Watchlist]:
    watchlists, problems = load_watchlists(desk.settings)
    if name is None:
        return watchlists
    if named := [watchlist for watchlist in watchlists if watchlist.name == name]:
        return named
    raise InputError("\n".join([unknown("watchlist", name, (watchlist.name for watchlist in watchlists)), *problems]))

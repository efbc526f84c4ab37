"""One cheap, real call to everything that a sweep depends on."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from claimwatch.arbiter.base import Passage, Question
from claimwatch.arbiter.choice import choose, configured_model
from claimwatch.arbiter.local import LocalArbiter
from claimwatch.core.claims import Claim
from claimwatch.core.errors import ClaimwatchError, InputError, ServiceError
from claimwatch.core.types import Status
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.meter import Meter
from claimwatch.pipeline.budget import RunMeter
from claimwatch.pipeline.checking import today
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.run import describe
from claimwatch.report import delivery
from claimwatch.settings.load import load_watchlists
from claimwatch.settings.providers import LOCAL
from claimwatch.settings.schema import BudgetSettings
from claimwatch.sources.base import Context
from claimwatch.sources.collectors import Collectors
from claimwatch.store import runs


class Finding(NamedTuple):
    part: str
    status: str
    seconds: float
    fix: str = ""


def probe_all(desk: Desk) -> Iterator[Finding]:
    """The calls are booked to a run of their own, since some are paid for."""
    run = runs.start(desk.store, "doctor", today(), {}).id
    meter, limiters = RunMeter(desk.store, run, BudgetSettings()), Limiters()
    watchlists, problems = load_watchlists(desk.settings)
    yield from (Finding(f"watchlist {watchlist.name}", Status.OK, 0) for watchlist in watchlists)
    yield from (Finding("watchlist", "invalid", 0, problem) for problem in problems)
    with (
        closing(Collectors(desk.sources, Context(desk.cache_dir, limiters, meter))) as sources,
        ThreadPoolExecutor(8) as pool,
    ):
        yield from pool.map(lambda name: _timed(f"source {name}", partial(sources.probe, name)), desk.sources)
    yield from _models(desk, meter, limiters)
    if desk.settings.email:
        yield _timed(f"email {desk.settings.email.host}", partial(delivery.probe, desk.settings.email))
    elif any(watchlist.recipients for watchlist in watchlists):
        yield Finding("email", Status.UNCONFIGURED, 0, f"add an `email:` section to {desk.config.name}")
    meter.flush()
    runs.finish(desk.store, run, "done")


def _models(desk: Desk, meter: Meter, limiters: Limiters) -> Iterator[Finding]:
    settings = desk.settings.arbiter
    try:
        _, models = choose(settings, meter, limiters)
    except InputError as error:
        yield Finding(f"model {configured_model(settings)}", Status.UNCONFIGURED, 0, str(error))
        return
    began = time.monotonic()
    for name, failure in models.probe() if models else ():
        yield _finding(f"model {name}", began, failure)
        began = time.monotonic()
    if not models or settings.second_opinion or any(entry.model == LOCAL for entry in settings.fallback):
        claim = Claim(watchlist="_doctor", id="probe", text="Water is wet.", as_of=today())
        yield _timed("model local", lambda: list(LocalArbiter(meter).read([Question(claim, [Passage(claim.text)])])))


def _timed(part: str, call: Callable[[], object]) -> Finding:
    began = time.monotonic()
    try:
        call()
    except ClaimwatchError as error:
        return _finding(part, began, error)
    return _finding(part, began, None)


def _finding(part: str, began: float, error: ClaimwatchError | None) -> Finding:
    status = Status.OK if error is None else error.status if isinstance(error, ServiceError) else "failed"
    return Finding(part, status, time.monotonic() - began, describe(error) if error else "")

"""Opening a sweep, drawing up its agenda and working through it."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime

from claimwatch.core.claims import Claim
from claimwatch.core.errors import InputError
from claimwatch.core.types import Frozen
from claimwatch.pipeline.crew import Crew
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.judging import collect, judge
from claimwatch.pipeline.run import Run, lead_run, require_arbiter
from claimwatch.pipeline.topics import Tracked, track
from claimwatch.settings.load import load_watchlists
from claimwatch.settings.strict import unknown
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import progress, rulings, runs
from claimwatch.store.locks import only_sweep

log = logging.getLogger(__name__)

KIND = "sweep"


class Order(Frozen):
    """What a sweep was asked to do. Stored with its run, so that resuming does the same."""

    nights: dict[str, date]
    """By watchlist."""
    recipients: tuple[str, ...] = ()
    """In place of the watchlists' own."""
    email: bool = True


@dataclass(frozen=True)
class Sweep:
    run: Run
    order: Order
    watchlists: Sequence[Watchlist]
    problems: Sequence[str]


@dataclass(frozen=True)
class Agenda:
    claims: Sequence[Claim]
    """As the watchlists have them. Their progress rows are in the order of work."""
    topics: Sequence[Tracked]


def order_for(
    desk: Desk, names: Sequence[str] = (), as_of: date | None = None, recipients: Sequence[str] = (), email: bool = True
) -> Order:
    """With no names, every watchlist that loads."""
    watchlists, problems = load_watchlists(desk.settings)
    known = [watchlist.name for watchlist in watchlists]
    missing = [unknown("watchlist", name, known) for name in names if name not in known]
    # A named watchlist may be the one that will not load, and that must not stop the others.
    if missing and (not problems or len(missing) == len(names)):
        raise InputError("\n".join([*problems, *missing]))
    if not watchlists:
        raise InputError("\n".join(problems) or f"{desk.config}: there is no watchlist to sweep")
    require_arbiter(desk)
    now = datetime.now(UTC)
    nights = {each.name: as_of or each.night(now) for each in watchlists if not names or each.name in names}
    return Order(nights=nights, recipients=tuple(recipients), email=email)


def order_of(desk: Desk, run: str) -> Order:
    row = runs.get(desk.store, run)
    if row.kind != KIND:
        raise InputError(
            f"{row.id} is a {row.kind}, not a sweep; run it again, and nothing already read is paid for twice"
        )
    if row.status in ("done", "superseded"):
        raise InputError(f"{row.id} has nothing left to do: it is {row.status}")
    return Order.model_validate_json(row.request)


@contextmanager
def open_sweep(
    desk: Desk, order: Order, crew: Crew | None = None, model: str | None = None, *, wait: bool = False
) -> Iterator[Sweep]:
    """A paused or interrupted run of the same order is taken up where it stopped."""
    loaded, problems = load_watchlists(desk.settings)
    watchlists = [watchlist for watchlist in loaded if watchlist.name in order.nights]
    with only_sweep(desk.store, desk.settings.data_dir, wait=wait):
        unfinished = {row.id: Order.model_validate_json(row.request) for row in runs.unfinished(desk.store, KIND)}
        if run_id := next((name for name, earlier in unfinished.items() if earlier == order), None):
            runs.reopen(desk.store, run_id)
        else:
            run_id = runs.start(desk.store, KIND, max(order.nights.values()), json.loads(order.model_dump_json())).id
        for name, earlier in unfinished.items():
            if name != run_id and _covers(order, earlier):
                runs.finish(desk.store, name, "superseded", f"taken over by {run_id}")
        with lead_run(desk, run_id, crew, model) as run:
            yield Sweep(run, order, watchlists, problems)


def plan(sweep: Sweep) -> Agenda:
    """Follow the topics, then queue every claim. The longest without a ruling go first, and deep ones last."""
    run, nights = sweep.run, sweep.order.nights
    owners = {each.name: each for each in sweep.watchlists}
    topics = [topic for each in sweep.watchlists for topic in each.topics_on(nights[each.name])]
    progress.enlist(run.store, run.id, topics, topics=True)
    collected = collect(run, (Docket(topic, remembers=False, is_topic=True) for topic in topics))
    tracked = [track(run, docket, owners[docket.claim.watchlist]) for docket in collected]

    claims = {claim.key: claim for each in sweep.watchlists for claim in each.claims_on(nights[each.name])}
    inherited = {}
    for topic in tracked:
        for claim in topic.claims:
            if claims.setdefault(claim.key, claim) is claim:
                inherited[claim.key] = topic.stream_searches
    last = rulings.last_nights(run.store)
    queue = sorted(claims.values(), key=lambda claim: (claim.deep, last.get((claim.watchlist, claim.id), date.min)))
    with run.store.writing():
        progress.enlist(run.store, run.id, queue)
        for key, searches in inherited.items():
            progress.note_searches(run.store, run.id, key, progress.searches(run.store, run.id, key) | searches)
    return Agenda(list(claims.values()), tracked)


def work_through(run: Run, positions: range) -> None:
    """Rule on the claims at these places in the run's queue."""
    waiting = progress.waiting(run.store, run.id, positions)
    for number, ruling in enumerate(judge(run, map(Docket, waiting)), start=1):
        outcome = "pending" if ruling.pending else f"not ruled ({ruling.error})" if ruling.error else ruling.label
        log.info("[%d/%d] %s: %s", number, len(waiting), ruling.key, outcome)


def _covers(order: Order, earlier: Order) -> bool:
    return all(order.nights.get(name, date.min) >= night for name, night in earlier.nights.items())

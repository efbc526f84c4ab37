"""Opening an inquiry: on a person's order, for a sweep, or for each of many cases."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from typing import Literal

from filelock import FileLock, Timeout

from claimwatch.core.claims import Claim
from claimwatch.core.errors import InputError
from claimwatch.core.types import Frozen
from claimwatch.pipeline.checking import claim_to_check
from claimwatch.pipeline.crew import Crew
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.run import Run, lead_run, require_arbiter
from claimwatch.research.conclusion import Conclusion, conclude
from claimwatch.research.inquiry import Inquiry, restored
from claimwatch.research.workflow import converse
from claimwatch.store import holdings, progress, runs

Kind = Literal["research", "deep"]
KINDS = ("research", "deep")


class Order(Frozen):
    """Stored with its run, so that resuming does the same."""

    kind: Kind
    subject: Claim
    recipients: tuple[str, ...] = ()


def order_for(
    desk: Desk,
    kind: Kind,
    text: str,
    as_of: date | None = None,
    watchlist: str | None = None,
    recipients: Sequence[str] = (),
) -> Order:
    """Whatever can be wrong with an order is found here, before anything is paid for."""
    if not desk.sources:
        raise InputError("there is no source to search; `claimwatch init` writes starter settings")
    if kind == "research" and not text.strip():
        raise InputError("the topic is empty")
    if recipients and desk.settings.email is None:
        raise InputError(f"nothing can be emailed: {desk.config.name} has no `email:` section")
    require_arbiter(desk)
    subject = claim_to_check(desk, text, as_of, watchlist).replace(watchlist=f"_{kind}", deep=kind == "deep")
    if kind == "research":
        # Research starts afresh each time, and so shares what it holds with no other run.
        subject = subject.replace(id=f"topic-{secrets.token_hex(4)}")
    return Order(kind=kind, subject=subject, recipients=tuple(recipients))


def start(desk: Desk, order: Order) -> str:
    return runs.start(desk.store, order.kind, order.subject.as_of, order.model_dump(mode="json")).id


def resumable(desk: Desk, run: str) -> str:
    """The run's full id, if it has something left to do."""
    row = runs.get(desk.store, run)
    if row.kind not in KINDS or "subject" not in json.loads(row.request):
        raise InputError(f"{row.id} cannot be resumed; run it again, and nothing already read is paid for twice")
    if row.status == "done":
        raise InputError(f"{row.id} has nothing left to do: it is done")
    return row.id


@contextmanager
def open_inquiry(
    desk: Desk, run_id: str, crew: Crew | None = None, model: str | None = None
) -> Iterator[tuple[Inquiry, Order]]:
    """Take up the run wherever its board stands. One that is interrupted ends as paused, so it can be resumed."""
    order = Order.model_validate_json(runs.get(desk.store, run_id).request)
    with _alone(desk, run_id), lead_run(desk, run_id, crew, model) as run:
        is_topic = order.kind == "research"
        progress.enlist(run.store, run.id, [order.subject], topics=is_topic)
        inquiry = Inquiry(run, restored(run, Docket(order.subject, remembers=not is_topic)), is_topic)
        yield inquiry, order
        if inquiry.cause:
            run.meter.pause(inquiry.cause)


@contextmanager
def _alone(desk: Desk, run_id: str) -> Iterator[None]:
    """Reopen the run, unless it is still at work. The lock dies with its holder, so a crashed run is free."""
    path = desk.settings.data_dir / f"{run_id}.lock"
    try:
        held = FileLock(path, blocking=False).acquire()
    except Timeout:
        raise InputError(f"{run_id} is still running; `claimwatch pause {run_id}` stops it") from None
    try:
        with held:
            runs.reopen(desk.store, run_id)
            yield
    finally:
        with suppress(OSError):
            path.unlink()


def debate_each(run: Run, dockets: Sequence[Docket]) -> Iterator[Conclusion]:
    """A deep check of each, in order, under one budget and without Prefect."""
    for docket in dockets:
        if not (docket.sealed or docket.remembers):
            holdings.forget(run.store, docket.claim.key)
        inquiry = Inquiry(run, docket)
        converse(inquiry)
        yield conclude(inquiry)

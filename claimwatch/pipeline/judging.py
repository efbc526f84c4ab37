"""The way of a claim, for any number of claims. Sweeps, checks and evaluation all come through here."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, islice
from typing import TypeVar

from claimwatch.core.rulings import Ruling
from claimwatch.pipeline.collecting import Collection
from claimwatch.pipeline.crew import THREADS, Pending
from claimwatch.pipeline.docket import Docket, containing
from claimwatch.pipeline.reading import arbitrate, has_work
from claimwatch.pipeline.ruling import rule
from claimwatch.pipeline.run import Run

T = TypeVar("T")

_READING_AT_ONCE = 8
_LONGEST_BATCH = 100


def judge(run: Run, dockets: Iterable[Docket]) -> Iterator[Ruling]:
    """One ruling for each docket, in order. Later claims are collected and read while earlier ones are ruled."""
    finished = count(1)

    def readers() -> int:
        # Start with one and end with one, so that a small budget finishes some claims instead of starting many.
        return 1 if run.meter.strained else min(next(finished), _READING_AT_ONCE)

    for batch, busy, step in _ahead(_readings(run, collect(run, dockets)), readers):
        if step:
            with containing(run, *busy):
                step.result()
        for docket in batch:
            yield rule(run, docket)


def collect(run: Run, dockets: Iterable[Docket]) -> Iterator[Docket]:
    at_once = max(2, (THREADS - _READING_AT_ONCE) // (len(run.desk.sources) + 1))
    for collection in _ahead((Collection(run, docket) for docket in dockets), lambda: at_once):
        yield collection.finish()


def _readings(run: Run, dockets: Iterator[Docket]) -> Iterator[tuple[list[Docket], list[Docket], Pending | None]]:
    """Runs of dockets, those among them that have something to read, and the step that is reading it."""
    while True:
        batch: list[Docket] = []
        busy: list[Docket] = []
        for docket in islice(dockets, _LONGEST_BATCH):
            batch.append(docket)
            busy += [docket] if has_work(run, docket) else []
            # Quiet claims wait only while a request is being filled.
            if len(busy) in (0, run.arbiter.claims_per_call):
                break
        if not batch:
            return
        name = ", ".join(docket.claim.key for docket in busy)
        yield batch, busy, run.crew.arbitrate(name, partial(arbitrate, run, busy)) if busy else None


def _ahead(work: Iterator[T], width: Callable[[], int]) -> Iterator[T]:
    """Keep up to `width()` items started. Memory stays flat however many there are."""
    started: deque[T] = deque()
    while True:
        started.extend(islice(work, max(0, width() - len(started))))
        if not started:
            return
        yield started.popleft()

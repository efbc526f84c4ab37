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


def judge(run: Run, dockets: Iterable[Docket]) -> Iterator[Ruling]:
    """One ruling for each docket, in order. Later claims are collected and read while earlier ones are ruled."""
    finished = count(1)

    def readers() -> int:
        # Start with one and end with one, so that a small budget finishes some claims instead of starting many.
        return 1 if run.meter.strained else min(next(finished), _READING_AT_ONCE)

    batches = _batched(collect(run, dockets), run.arbiter.claims_per_call)
    for batch, step in _ahead((_start_reading(run, batch) for batch in batches), readers):
        if step:
            with containing(run, *batch):
                step.result()
        for docket in batch:
            yield rule(run, docket)


def collect(run: Run, dockets: Iterable[Docket]) -> Iterator[Docket]:
    at_once = max(2, (THREADS - _READING_AT_ONCE) // (len(run.desk.sources) + 1))
    for collection in _ahead((Collection(run, docket) for docket in dockets), lambda: at_once):
        yield collection.finish()


def _start_reading(run: Run, batch: list[Docket]) -> tuple[list[Docket], Pending | None]:
    if not any(has_work(run, docket) for docket in batch):
        return batch, None
    name = batch[0].claim.key + (f" and {len(batch) - 1} more" if batch[1:] else "")
    return batch, run.crew.arbitrate(name, partial(arbitrate, run, batch))


def _ahead(work: Iterator[T], width: Callable[[], int]) -> Iterator[T]:
    """Keep up to `width()` items started. Memory stays flat however many there are."""
    started: deque[T] = deque()
    while True:
        started.extend(islice(work, max(0, width() - len(started))))
        if not started:
            return
        yield started.popleft()


def _batched(items: Iterator[T], size: int) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        yield batch

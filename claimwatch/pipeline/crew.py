"""Who carries out the pipeline's steps: plain threads here, Prefect's tasks in a flow."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol

from claimwatch.outbound.retry import with_retries

THREADS = 32

Step = Callable[[], None]


class Pending(Protocol):
    def result(self) -> object:
        """Wait for the step, and raise what it raised."""


class Crew(Protocol):
    def collect(self, name: str, step: Step) -> Pending:
        """Start a step that calls a source, under the retry policy."""

    def arbitrate(self, name: str, step: Step) -> Pending:
        """Start a step that calls models. They retry by themselves, since fallback must follow the last try."""


class _Threads:
    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self._pool = pool

    def collect(self, name: str, step: Step) -> Pending:
        return self._pool.submit(with_retries, step)

    def arbitrate(self, name: str, step: Step) -> Pending:
        return self._pool.submit(step)


@contextmanager
def thread_crew() -> Iterator[Crew]:
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield _Threads(pool)
    finally:
        pool.shutdown(cancel_futures=True)

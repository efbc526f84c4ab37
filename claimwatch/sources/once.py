"""Work that is done once a run, however many threads ask for it."""

import copy
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from claimwatch.core.errors import ServiceError
from claimwatch.outbound import retry

T = TypeVar("T")


@dataclass
class _Outcome(Generic[T]):
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: tuple[T] | None = None
    error: ServiceError | None = None
    failed_at: list[float] = field(default_factory=list)

    def settled(self) -> bool:
        """A transient failure stands only when it has outlasted a whole round of retries."""
        if self.error and not self.error.transient:
            return True
        delays = retry.RETRY_DELAYS
        return len(self.failed_at) > len(delays) and self.failed_at[-1] - self.failed_at[0] >= sum(delays)


class Once(Generic[T]):
    def __init__(self) -> None:
        self._outcomes: dict[Hashable, _Outcome[T]] = {}

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        asked = time.monotonic()
        outcome = self._outcomes.setdefault(key, _Outcome())
        with outcome.lock:
            if outcome.value:
                return outcome.value[0]
            # Those who queued behind a try share its failure.
            if outcome.error and (outcome.settled() or outcome.failed_at[-1] > asked):
                raise copy.copy(outcome.error)
            try:
                outcome.value = (work(),)
            except ServiceError as error:
                outcome.error = copy.copy(error)
                outcome.failed_at.append(time.monotonic())
                raise
            return outcome.value[0]

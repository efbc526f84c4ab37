"""Limits on how often one address may do something."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable

from fastapi import HTTPException

_MINUTE = 60


class Rate:
    """So many a minute. The counts are dropped each minute, so memory stays small however many addresses call."""

    def __init__(self, most: int, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.most = most
        self._what = what
        self._clock = clock
        self._lock = threading.RLock()
        self._counts: Counter[str] = Counter()
        self._ends = 0.0

    def check(self, address: str) -> None:
        with self._lock:
            now = self._clock()
            if now >= self._ends:
                self._counts, self._ends = Counter(), now + _MINUTE
            if self._counts[address] >= self.most:
                wait = math.ceil(self._ends - now)
                raise HTTPException(429, f"too many {self._what}; try again in {wait} s", {"Retry-After": str(wait)})

    def spend(self, address: str) -> None:
        with self._lock:
            self.check(address)
            self._counts[address] += 1


class Rates:
    def __init__(self) -> None:
        self.requests = Rate(1200, "requests")
        self.jobs = Rate(60, "checks and sweeps")
        self.wrong_tokens = Rate(10, "wrong tokens")

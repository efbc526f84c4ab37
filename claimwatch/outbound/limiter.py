"""One limiter a service address, shared by every thread of a run."""

import copy
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from claimwatch.core.errors import RateLimited, ServiceError, Unreachable
from claimwatch.outbound.retry import LONGEST_WAIT

_UNSTATED_WAIT = 2.0
_DEAD_AFTER = 12
"""Transient failures in a row, after which a service is left alone rather than waited for once for every claim."""


class Slots(Protocol):
    """When each service may next be called, in epoch seconds. The store has one that workers share."""

    def take(self, service: str, interval: float) -> float:
        """Book the next turn and return its time."""

    def hold(self, service: str, until: float) -> None: ...

    def held_until(self, service: str) -> float: ...


class LocalSlots:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next: dict[str, float] = {}
        self._held: dict[str, float] = {}

    def take(self, service: str, interval: float) -> float:
        with self._lock:
            turn = max(time.time(), self._next.get(service, 0), self.held_until(service))
            self._next[service] = turn + interval
            return turn

    def hold(self, service: str, until: float) -> None:
        with self._lock:
            self._held[service] = max(until, self.held_until(service))

    def held_until(self, service: str) -> float:
        return self._held.get(service, 0)


class Limiter:
    def __init__(self, service: str, interval: float, concurrency: int, slots: Slots) -> None:
        self._service = service
        self._interval = interval
        self._slots = slots
        self._in_flight = threading.Semaphore(concurrency)
        self._first_call = threading.Lock()
        self._tried = False
        self._failures = 0
        self._stopped: ServiceError | None = None

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wrap one request and the classifying of its reply, so that what it raises governs the other threads."""
        # The first request goes alone: a bad key or a spent quota then costs one try, not one a thread.
        with self._first_call:
            if not self._tried:
                self._tried = True
                with self._paced():
                    yield
                return
        with self._in_flight, self._paced():
            yield

    @contextmanager
    def _paced(self) -> Iterator[None]:
        self._wait()
        try:
            yield
        except ServiceError as error:
            self._learn(error)
            raise
        self._failures = 0

    def _wait(self) -> None:
        # Booking a turn may cost a database write, which a service with no pace can do without.
        if not self._check_open() and not self._interval:
            return
        while True:
            time.sleep(max(0.0, self._slots.take(self._service, self._interval) - time.time()))
            if not self._check_open():
                return

    def _check_open(self) -> bool:
        """Raise if no request may be sent in this run; otherwise say whether a short hold is in force."""
        if self._stopped:
            raise copy.copy(self._stopped)
        held_for = self._slots.held_until(self._service) - time.time()
        if held_for > LONGEST_WAIT:
            raise RateLimited(f"the service asked for a wait of {held_for / 60:.0f} minutes", held_for)
        return held_for > 0

    def _learn(self, error: ServiceError) -> None:
        self._failures = self._failures + 1 if error.transient else 0
        if isinstance(error, RateLimited):
            wait = _UNSTATED_WAIT if error.retry_after is None else error.retry_after
            self._slots.hold(self._service, time.time() + wait)
        if error.stops_service or self._failures >= _DEAD_AFTER:
            self._stopped = _final(error)


class _StillUnreachable(Unreachable):
    transient = False


class _StillLimited(RateLimited):
    transient = False


def _final(error: ServiceError) -> ServiceError:
    """What every later caller is told: the same status, but not worth a retry."""
    if not error.transient:
        return copy.copy(error)
    return _StillLimited(str(error)) if isinstance(error, RateLimited) else _StillUnreachable(str(error))


class Limiters:
    """A run's limiters. The first caller to name a service sets its pace."""

    def __init__(self, slots: Slots | None = None) -> None:
        self._slots = slots or LocalSlots()
        self._limiters: dict[str, Limiter] = {}

    def get(self, service: str, *, per_minute: float | None = None, concurrency: int = 4) -> Limiter:
        interval = 60 / per_minute if per_minute else 0.0
        return self._limiters.setdefault(service, Limiter(service, interval, concurrency, self._slots))

"""The one retry policy. Prefect's tasks and the plain path both follow it."""

import time
from collections.abc import Callable
from typing import TypeVar

from claimwatch.core.errors import RateLimited, ServiceError

T = TypeVar("T")

RETRY_DELAYS = [0.5, 2.0]
"""Seconds before each retry. A wait that a server asks for is served in the limiter, by every thread."""
LONGEST_WAIT = 120.0


def worth_retrying(error: object) -> bool:
    if isinstance(error, RateLimited) and (error.retry_after or 0) > LONGEST_WAIT:
        return False
    return isinstance(error, ServiceError) and error.transient


def with_retries(call: Callable[[], T]) -> T:
    for delay in RETRY_DELAYS:
        try:
            return call()
        except ServiceError as error:
            if not worth_retrying(error):
                raise
        time.sleep(delay)
    return call()

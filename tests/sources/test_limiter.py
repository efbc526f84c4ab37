import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from claimwatch.core.errors import BadResponse, RateLimited, ServiceError, Unreachable
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.retry import worth_retrying


def call(limiter, error=None):
    """When the request was let through."""
    with limiter.turn():
        if error:
            raise error
        return time.time()


def fail(limiter, error, times=1):
    for _ in range(times):
        with suppress(ServiceError):
            call(limiter, error)


def test_threads_share_one_pace():
    limiters, began = Limiters(), time.time()
    with ThreadPoolExecutor(5) as pool:
        sent = sorted(pool.map(lambda _: call(limiters.get("a", per_minute=1200)), range(5)))
    assert all(moment >= began + 0.049 * turn for turn, moment in enumerate(sent))


def test_a_429_holds_every_thread_and_no_other_service():
    limiters, began = Limiters(), time.time()
    fail(limiters.get("a"), RateLimited("Slow down.", 0.2))
    fail(limiters.get("b"), RateLimited("Come back tomorrow.", 86400))
    with ThreadPoolExecutor(4) as pool:
        assert min(pool.map(lambda _: call(limiters.get("a")), range(4))) >= began + 0.2


def test_a_long_wait_is_reported_not_served():
    limiter = Limiters().get("a")
    fail(limiter, RateLimited("Slow down.", 900))
    with pytest.raises(RateLimited, match="15 minutes") as raised:
        call(limiter)
    assert not worth_retrying(raised.value)


def test_concurrency_is_bounded():
    limiter, slots = Limiters().get("a", concurrency=2), threading.Semaphore(2)

    def request(_):
        with limiter.turn():
            free = slots.acquire(blocking=False)
            time.sleep(0.01)
            slots.release()
            return free

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(request, range(8)))


@pytest.mark.parametrize("error", [Unreachable("No route."), RateLimited("Slow down.", 0)])
def test_a_service_that_keeps_failing_is_given_up_with_its_own_status(error):
    limiter = Limiters().get("a")
    fail(limiter, error, 11)
    call(limiter)
    fail(limiter, error, 12)
    with pytest.raises(type(error), match=str(error)) as raised:
        call(limiter)
    assert not worth_retrying(raised.value)


def test_bad_answers_do_not_stop_a_service():
    limiter = Limiters().get("a")
    fail(limiter, BadResponse("Bad query."), 20)
    assert call(limiter)

from contextlib import ExitStack

import pytest

from claimwatch.outbound.limiter import Limiters
from claimwatch.sources.base import Context
from claimwatch.sources.collectors import Collectors
from claimwatch.sources.registry import configure
from tests.support.meter import RecordingMeter
from tests.support.services import stand_in
from tests.support.services.site import OPEN_GUARD, site


@pytest.fixture
def stack(monkeypatch):
    # A proxy would carry requests past the test's resolver.
    monkeypatch.setattr("claimwatch.sources.transport.getproxies", dict)
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def meter():
    return RecordingMeter()


@pytest.fixture
def night(tmp_path, stack, meter):
    """Starts a run with one source, named `s`. A test's runs share a cache, as nights do."""

    def start(settings, guard=OPEN_GUARD, **more):
        configured = configure({"s": settings | more}, "claimwatch.yaml", tmp_path)
        collectors = Collectors(configured, Context(tmp_path, Limiters(), meter, guard))
        stack.callback(collectors.close)
        return collectors

    return start


@pytest.fixture
def serve(stack, monkeypatch):
    def start(kind, items=(), **options):
        service = stack.enter_context(stand_in(kind, items, **options))
        for name, value in service.env.items():
            monkeypatch.setenv(name, value)
        stack.callback(lambda: service.broken_rules and pytest.fail(f"broke the rules: {service.broken_rules}"))
        return service

    return start


@pytest.fixture
def web(stack):
    return stack.enter_context(site())

import logging
import os
import re

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# A developer's own keys and Prefect server must never be reached from a test.
for name in list(os.environ):
    if re.search(r"_API_KEY$|_TOKEN$|_PASSWORD$|^PREFECT_|^GOOGLE_|^CLAIMWATCH_(?!TEST_)", name):
        del os.environ[name]
os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false", HF_HUB_DISABLE_TELEMETRY="1")


@pytest.fixture(autouse=True)
def _default_logging():
    """A command called in this process binds the log to a stream that closes with its test."""
    yield
    logger = logging.getLogger("claimwatch")
    logger.handlers, logger.propagate = [], True


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("claimwatch.outbound.retry.RETRY_DELAYS", [0.01, 0.01])

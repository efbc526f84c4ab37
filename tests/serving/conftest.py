from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from claimwatch.serving.app import create_app
from tests.serving.desk import REVIEWER, Launches, stock
from tests.support.newsroom import mail, model, newsroom  # noqa: F401


@pytest.fixture
def room(newsroom, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CLAIMWATCH_REVIEWER_TOKEN", REVIEWER)
    return stock(newsroom)


@pytest.fixture
def launches():
    return Launches()


@pytest.fixture
def serve(room, launches):
    """Start the application on the room as it now is."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(TestClient(create_app(room.write(), launches), "http://127.0.0.1:8420"))


@pytest.fixture
def client(room, serve):
    """Of a desk that has been swept once."""
    room.sweep(9)
    return serve()

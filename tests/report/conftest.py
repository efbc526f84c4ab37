import pytest

from claimwatch.report.delivery import deliver, queue_digests
from claimwatch.store.database import Store
from tests.support.mail import MailServer


@pytest.fixture
def store(tmp_path):
    store = Store.in_folder(tmp_path)
    yield store
    store.close()


@pytest.fixture
def server():
    with MailServer() as server:
        yield server


@pytest.fixture
def mail(store, server):
    """Queues and sends an edition, and returns the messages that arrive."""

    def mail(edition):
        before = len(server.messages)
        queued = queue_digests(store, edition, server.settings)
        assert deliver(store, server.settings) == []
        assert len(server.messages) == before + queued
        return server.messages[before:]

    return mail

"""Fixtures for a desk whose arbiter is the real Gemini client, talking to a stand-in."""

import pytest

from tests.support.desk import Newsroom
from tests.support.mail import MailServer
from tests.support.models import KEY, gemini


@pytest.fixture
def model(monkeypatch):
    with gemini() as server:
        monkeypatch.setenv(server.key_env, KEY)
        yield server


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def newsroom(tmp_path, model, mail, monkeypatch, quick_retries):
    # Keyword search alone, so that no pretrained model is loaded.
    monkeypatch.setattr("claimwatch.retrieval.ranking.installed", lambda: False)
    return Newsroom(tmp_path, arbiter=model.settings | {"scouts": False}, email=mail.config)

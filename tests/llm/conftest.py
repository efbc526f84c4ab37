import pytest

from tests.llm.desk import FakeLocal
from tests.support.meter import RecordingMeter
from tests.support.models import KEY, compatible, gemini

SERVERS = {
    "gemini": gemini,
    "native": lambda: compatible("openai:gpt-5-mini"),
    "prompt": lambda: compatible("anthropic:claude-haiku-4-5", formats=()),
}


@pytest.fixture(autouse=True)
def _keys(monkeypatch, quick_retries):
    monkeypatch.setenv("GOOGLE_GENAI_API_KEY", KEY)
    monkeypatch.setenv("TEST_MODEL_API_KEY", KEY)


@pytest.fixture
def meter():
    return RecordingMeter()


@pytest.fixture(params=SERVERS)
def server(request):
    """Gemini, a compatible server with schemas, and one that has to be asked for JSON in the prompt."""
    with SERVERS[request.param]() as server:
        if request.param == "prompt":
            server.extra = {"protocol": "prompt"}
        yield server


@pytest.fixture
def google():
    with gemini() as server:
        yield server


@pytest.fixture
def other():
    with compatible() as server:
        yield server


@pytest.fixture
def local(monkeypatch):
    reader = type("Local", (FakeLocal,), {})
    monkeypatch.setattr("claimwatch.arbiter.local.LocalArbiter", reader)
    monkeypatch.setattr("claimwatch.arbiter.local.installed", lambda: True)
    return reader

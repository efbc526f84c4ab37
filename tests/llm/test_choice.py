import pytest

from claimwatch.arbiter.choice import choose
from claimwatch.core.errors import InputError
from claimwatch.outbound.limiter import Limiters
from tests.llm.desk import BRIDGE, chosen, question, settings
from tests.support.models import KEY

GEMINI = "gemini:gemini-3.8-flash"


def reader_of(arbiter):
    [answer] = arbiter.read([question(BRIDGE, BRIDGE)])
    return next(iter(answer.readings.values())).reader


@pytest.fixture
def no_key(monkeypatch):
    monkeypatch.delenv("GOOGLE_GENAI_API_KEY")


@pytest.mark.parametrize("variable", ["GOOGLE_GENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"])
def test_any_gemini_key_makes_gemini_the_default(google, meter, no_key, monkeypatch, variable):
    monkeypatch.setenv(variable, KEY)
    arbiter, _ = choose(settings(base_url=google.url), meter, Limiters())
    assert google.requests == []
    assert reader_of(arbiter) == arbiter.name == GEMINI


def test_without_a_key_the_local_model_reads(meter, no_key, local):
    arbiter, models = choose(settings(), meter, Limiters())
    assert (arbiter.name, models) == ("local", None)


def test_with_no_key_and_no_extra_it_says_what_to_install(meter, no_key, monkeypatch):
    monkeypatch.setattr("claimwatch.arbiter.local.installed", lambda: False)
    with pytest.raises(InputError, match=r"\[local\].*GOOGLE_GENAI_API_KEY"):
        choose(settings(), meter, Limiters())


def test_a_missing_key_is_named_unless_a_fallback_can_read(google, other, meter, no_key):
    with pytest.raises(InputError, match="GOOGLE_GENAI_API_KEY"):
        chosen(google, meter)
    assert reader_of(chosen(google, meter, fallback=[other.settings])[0]) == "custom:test-model"


@pytest.mark.parametrize("instead", ["custom:test-model", "custom:a-neighbour", "local"])
def test_a_stand_in_reads_under_the_configured_name(google, other, meter, local, instead):
    usual, _ = chosen(google, meter)
    arbiter, models = chosen(google, meter, instead, fallback=[other.settings])
    assert (arbiter.name, arbiter.passage_chars) == (usual.name, usual.passage_chars)
    assert reader_of(arbiter) == instead
    assert (models is None) == (instead == "local")
    assert google.requests == []


def test_a_language_model_can_stand_in_for_the_local_one(google, meter, local, monkeypatch):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", google.url)
    arbiter, _ = choose(settings(model="local"), meter, Limiters(), GEMINI)
    assert (arbiter.name, arbiter.passage_chars, reader_of(arbiter)) == ("local", local.passage_chars, GEMINI)


def test_a_stand_in_is_checked_like_a_setting(google, meter):
    with pytest.raises(InputError, match=r"--model.*did you mean 'groq'"):
        chosen(google, meter, "grog:llama")


def test_frugal_sets_two_things_that_can_each_be_overridden():
    both = [(s.claims_per_request, s.scouts) for s in (settings(), settings(frugal=True))]
    assert both == [(1, True), (4, False)]
    mixed = settings(frugal=True, scouts=True, claims_per_request=8)
    assert (mixed.claims_per_request, mixed.scouts) == (8, True)


@pytest.mark.parametrize(
    "model", ["ollama:llama3.2:3b", "openrouter:meta-llama/llama-4-scout:free", "gemini:gemini-9-delivery"]
)
def test_unlisted_chat_models_are_accepted(model):
    assert settings(model=model).model == model


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"model": "gemeni:gemini-3.8-flash"}, "did you mean 'gemini'"),
        ({"model": "gemini-3.8-flash"}, f"did you mean '{GEMINI}'"),
        ({"model": "locl"}, "did you mean 'local'"),
        ({"model": "openai:"}, "needs a model's name"),
        ({"model": "gemini:gemini-3.8-flash-tts"}, f"cannot read evidence; did you mean '{GEMINI}'"),
        ({"model": "ollama:nomic-embed-text"}, "cannot read evidence"),
        ({"cheap_model": "gemini-embedding-001"}, "cannot read evidence"),
        ({"cheap_model": "groq:qwen/qwen3-32b"}, "one of gemini's models"),
        ({"model": "custom:mine"}, "needs a base_url"),
        ({"base_url": "models.example:8080"}, "starts with http"),
        ({"base_url": "https://me:hunter2@models.example"}, "no password"),
        ({"key_env": "sk-hunter2"}, "not the key itself"),
        ({"fallback": ["local", "groq:qwen/qwen3-32b"]}, "must come last"),
        ({"model": "local", "fallback": [GEMINI]}, "must come last"),
        ({"fallback": [{"base_url": "https://models.example"}]}, "needs a model"),
        ({"fallback": ["olama:qwen3"]}, "fallback.0.model: .*did you mean 'ollama'"),
        ({"model": "local", "second_opinion": True}, "cannot check itself"),
    ],
)
def test_settings_that_cannot_work_are_refused_at_load(given, message):
    with pytest.raises(InputError, match=message) as refusal:
        settings(**given)
    assert "hunter2" not in str(refusal.value)

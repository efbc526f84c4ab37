"""From settings to the arbiter and the models that a run uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claimwatch.arbiter import local
from claimwatch.arbiter.base import Answer, Arbiter, Question
from claimwatch.arbiter.llm import Models
from claimwatch.arbiter.llm.reader import PASSAGE_CHARS, ModelArbiter
from claimwatch.arbiter.llm.second_opinion import SecondOpinion
from claimwatch.core.errors import InputError
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.meter import Meter
from claimwatch.outbound.secrets import secret
from claimwatch.settings.arbiter import ArbiterSettings, ModelSettings
from claimwatch.settings.providers import DEFAULT_GEMINI, GEMINI, LOCAL, PROVIDERS
from claimwatch.settings.strict import parse

_INSTALL = 'run `pip install ".[local]"` in the claimwatch folder'


@dataclass(frozen=True)
class _StandIn:
    """Reads under the configured arbiter's name and passage size, so that stored readings still match."""

    name: str
    passage_chars: int
    reader: Arbiter

    @property
    def claims_per_call(self) -> int:
        return self.reader.claims_per_call

    def read(self, questions: Sequence[Question]) -> Iterator[Answer]:
        return self.reader.read(questions)


def choose(
    settings: ArbiterSettings, meter: Meter, limiters: Limiters, instead: str | None = None
) -> tuple[Arbiter, Models | None]:
    """Does no I/O. There are no `Models` when the local model reads. `instead` reads in the configured one's place."""
    configured = configured_model(settings)
    chain = [settings.model_copy(update={"model": configured}), *settings.fallback]
    if instead:
        chain = _led_by(instead, chain)
    reader, models = _reader(settings, chain, meter, limiters)
    if configured == LOCAL:
        own = local.LocalArbiter(meter)
        return (_StandIn(own.name, own.passage_chars, reader) if models else reader), models
    name = f"{configured}+second-opinion" if settings.second_opinion else configured
    return _StandIn(name, PASSAGE_CHARS, reader), models


def configured_model(settings: ArbiterSettings) -> str:
    keys = (settings.key_env,) if settings.key_env else PROVIDERS[GEMINI].keys
    return settings.model or (DEFAULT_GEMINI if secret(*keys) else LOCAL)


def _led_by(model: str, chain: Sequence[ModelSettings]) -> list[ModelSettings]:
    """Put `model` first, reached as the settings say that it, or else its provider, is reached."""
    provider = model.partition(":")[0]
    alike = [entry for entry in chain if entry.model == model] or [e for e in chain if e.provider == provider]
    given = alike[0].model_dump(include=set(ModelSettings.model_fields)) if alike else {}
    first = parse(ModelSettings, given | {"model": model}, "--model")
    return [first, *(entry for entry in chain[1:] if entry != first)]


def _reader(
    settings: ArbiterSettings, chain: Sequence[ModelSettings], meter: Meter, limiters: Limiters
) -> tuple[Arbiter, Models | None]:
    if chain[0].model == LOCAL:
        return _local(meter, f"or set {PROVIDERS[GEMINI].keys[0]} and use Gemini"), None
    models = Models([entry for entry in chain if entry.model != LOCAL], meter, limiters)
    last_resort = _local(meter, "or take 'local' out of arbiter.fallback") if chain[-1].model == LOCAL else None
    if models.lacks and not last_resort:
        raise InputError(models.lacks)
    reader = ModelArbiter(str(chain[0].model), models, settings.claims_per_request, last_resort=last_resort)
    if settings.second_opinion:
        return SecondOpinion(reader, _local(meter, "or turn arbiter.second_opinion off")), models
    return reader, models


def _local(meter: Meter, alternative: str) -> Arbiter:
    if not local.installed():
        raise InputError(f"The local model is not installed: {_INSTALL}, {alternative}.")
    return local.LocalArbiter(meter)

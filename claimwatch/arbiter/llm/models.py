"""Ask whichever configured model can answer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from claimwatch.arbiter.llm.endpoint import Endpoint
from claimwatch.arbiter.llm.prompts import Prompt, Role, Tier, compose, correction, parts
from claimwatch.arbiter.llm.schemas import Expected, parse, portable, tool
from claimwatch.arbiter.llm.wire import Call, TooLarge
from claimwatch.core.errors import BadResponse, QuotaSpent, RateLimited, ServiceError
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.meter import Meter
from claimwatch.outbound.retry import worth_retrying
from claimwatch.outbound.secrets import redact
from claimwatch.settings.arbiter import ModelSettings

T = TypeVar("T", bound=BaseModel)
R = TypeVar("R")

_PROBE = Role("doctor", Tier.STRONG, "probe.md", reply_tokens=50)


class Malformed(BadResponse):
    """A model answered, but its actions could not be made out."""


class _Ready(BaseModel):
    ready: bool


class _WrittenCall(BaseModel):
    tool: str
    arguments: Any = None


class _WrittenCalls(BaseModel):
    calls: list[_WrittenCall]


class Models:
    """The configured model and its fallbacks. Made without I/O, and safe to share between threads.

    A method that fails raises BudgetSpent, QuotaSpent when it is worth waiting for a quota, or another ServiceError.
    """

    def __init__(self, entries: Sequence[ModelSettings], meter: Meter, limiters: Limiters) -> None:
        self._meter = meter
        self._strong: list[Endpoint] = []
        self._cheap_first: list[Endpoint] = []
        for entry in entries:
            strong = Endpoint(str(entry.model), entry, meter, limiters)
            if entry.cheap and entry.cheap != entry.model:
                self._cheap_first.append(Endpoint(entry.cheap, entry, meter, limiters))
            self._cheap_first.append(strong)
            self._strong.append(strong)

    @property
    def lacks(self) -> str | None:
        """What must be set, when not one of the models can be used."""
        first = self._strong[0]
        return f"{first.name} needs a key: {first.lacks}" if all(each.lacks for each in self._strong) else None

    def ask(self, role: Role, prompt: Prompt, schema: type[T], claims: Sequence[str] = ()) -> T:
        """A reply that `schema` accepts. One that it refuses, in a validator too, gets one repair."""
        return self.consult(role, prompt, Expected(schema), claims)[0]

    def consult(
        self, role: Role, prompt: Prompt, expected: Expected[T], claims: Sequence[str] = (), *, divisible: bool = False
    ) -> tuple[T, str]:
        """Like `ask`, and names the model that answered. If `divisible`, TooLarge is raised before falling back."""

        def attempt(endpoint: Endpoint) -> tuple[T, str]:
            return self._repaired(endpoint, role, prompt, expected, claims), endpoint.name

        return self._first_to_answer(role, claims, attempt, divisible)

    def act(
        self, role: Role, prompt: Prompt, tools: Mapping[str, type[BaseModel]], claims: Sequence[str] = ()
    ) -> list[Call]:
        """The calls that a model proposes, unchecked; none when it is done. Raises Malformed, and repairs nothing."""
        request = replace(compose(role, prompt), tools=[tool(*each) for each in tools.items()])
        completion, native = self._first_to_answer(role, claims, lambda e: e.complete(role.name, request, claims))
        if completion.problem:
            raise Malformed(completion.problem)
        if native:
            return list(completion.calls)
        try:
            return [Call(call.tool, call.arguments) for call in parse(completion.text, _WrittenCalls).calls]
        except ValueError as error:
            raise Malformed(str(error)) from None

    def probe(self) -> Iterator[tuple[str, ServiceError | None]]:
        """Put one small question to each model, cheap tiers included, and say how it failed, if it did."""
        for endpoint in dict.fromkeys(self._strong + self._cheap_first):
            try:
                self._repaired(endpoint, _PROBE, "Are you ready?", Expected(_Ready), ())
            except ServiceError as error:
                yield endpoint.name, type(error)(redact(str(error)))
            else:
                yield endpoint.name, None

    def _first_to_answer(
        self, role: Role, claims: Sequence[str], attempt: Callable[[Endpoint], R], divisible: bool = False
    ) -> R:
        failures: list[tuple[str, ServiceError]] = []
        for endpoint in self._cheap_first if role.tier is Tier.CHEAP or self._meter.strained else self._strong:
            if failures:
                failed, why = failures[-1]
                self._meter.note("fallback", role.name, claims, model=endpoint.name, after=failed, error=str(why))
            try:
                return attempt(endpoint)
            except ServiceError as error:
                if divisible and isinstance(error, TooLarge):
                    raise
                failures.append((endpoint.name, error))
        raise _overall(failures)

    def _repaired(
        self, endpoint: Endpoint, role: Role, prompt: Prompt, expected: Expected[T], claims: Sequence[str]
    ) -> T:
        schema = portable(expected.schema, expected.names)
        for _ in ("first try", "repair"):
            completion, _native = endpoint.complete(role.name, replace(compose(role, prompt), schema=schema), claims)
            try:
                return expected.read(completion)
            except ValueError as error:
                problem = str(error)
            self._meter.note("unusable", role.name, claims, model=endpoint.name, why=problem)
            prompt = [*parts(prompt), *correction(problem)]
            if completion.truncated:
                role = replace(role, reply_tokens=2 * role.reply_tokens)
        raise BadResponse(f"no usable reply after one repair: {problem}")


def _overall(failures: Sequence[tuple[str, ServiceError]]) -> ServiceError:
    """A bad reply is one claim's trouble. Short of that, a spent quota is the run's, and worth pausing for."""
    message = redact("; ".join(f"{name}: {error}" for name, error in failures))
    errors = [error for _, error in failures]
    if any(isinstance(error, BadResponse) for error in errors):
        return BadResponse(message)
    if any(isinstance(e, QuotaSpent) or (isinstance(e, RateLimited) and not worth_retrying(e)) for e in errors):
        return QuotaSpent(message)
    return type(errors[0])(message)

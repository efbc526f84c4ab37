"""One model at one address. Every request to it is paced, booked, traced and given a deadline here."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import asdict, replace
from functools import cached_property

from claimwatch.arbiter.llm.compatible import Compatible
from claimwatch.arbiter.llm.prompts import spell_out
from claimwatch.arbiter.llm.wire import Completion, FeatureRefused, NotSent, Request, Tokens, TooLarge, Unanswered, Wire
from claimwatch.core.errors import AuthFailed, ServiceError, Unconfigured
from claimwatch.core.types import Usage
from claimwatch.outbound.limiter import Limiters
from claimwatch.outbound.meter import Meter
from claimwatch.outbound.retry import with_retries
from claimwatch.outbound.secrets import secret
from claimwatch.settings.arbiter import ModelSettings
from claimwatch.settings.providers import GEMINI, PROVIDERS

_THINKING_TOKENS = 2048
_LONGEST_REPLY = 8192
_TEMPLATE_TOKENS = 512
"""What a provider's own chat and tool templates may add to a prompt."""
_BYTES_PER_TOKEN = 3
"""A cautious guess, used only to tell whether a request fits."""


class Endpoint:
    def __init__(self, name: str, settings: ModelSettings, meter: Meter, limiters: Limiters) -> None:
        self.name = name
        self._model = name.partition(":")[2]
        self._settings = settings
        self._provider = provider = PROVIDERS[settings.provider]
        self._meter = meter
        self._key_names = (settings.key_env,) if settings.key_env else provider.keys
        self._key = secret(*self._key_names)
        self._schema_mode = {"native": "json_schema", "prompt": "prompt", None: provider.schema}[settings.protocol]
        self._native_tools = provider.tools if settings.protocol is None else settings.protocol == "native"
        # Quotas are kept for each model and key, so one that is spent must not stop its neighbours.
        self._limiter = limiters.get(
            " ".join(filter(None, [settings.base_url or provider.base_url, self._model, settings.key_env])),
            per_minute=settings.requests_per_minute,
            concurrency=settings.concurrency,
        )

    @property
    def lacks(self) -> str | None:
        """What must be set before it can be used."""
        own_server = self._settings.provider == "openai" and self._settings.base_url and not self._settings.key_env
        if self._key_names and not self._key and not own_server:
            return f"set {self._key_names[0]} in the environment or .env"
        return None

    def complete(self, role: str, request: Request, claims: Sequence[str]) -> tuple[Completion, bool]:
        """The reply, and whether it was asked for through the provider's own tool calls."""
        if self.lacks:
            raise Unconfigured(self.lacks)
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            raise AuthFailed("the API key holds a character that no key has")
        try:
            return self._retried(role, request, claims)
        except FeatureRefused:
            if request.tools:
                self._native_tools = False
            else:
                self._schema_mode = "prompt"
            return self._retried(role, request, claims)

    def _retried(self, role: str, request: Request, claims: Sequence[str]) -> tuple[Completion, bool]:
        sent = self._fitted(self._adapted(request))
        return with_retries(lambda: self._booked(role, sent, claims)), bool(sent.tools)

    def _adapted(self, request: Request) -> Request:
        if request.tools:
            return request if self._native_tools else replace(request, system=spell_out(request), tools=())
        native = self._schema_mode == "json_schema"
        if native and self._settings.provider == GEMINI:
            return request
        # Other servers may enforce a schema without showing it to the model, or take it and ignore it.
        return replace(
            request,
            system=spell_out(request),
            schema=request.schema if native else None,
            json_object=self._schema_mode == "json_object",
        )

    def _fitted(self, request: Request) -> Request:
        """Checked here because some servers cut a long prompt without a word, and unread text would seem silent."""
        context = self._settings.context_tokens or self._provider.context_tokens
        room = context - _size(request) // _BYTES_PER_TOKEN
        if room < min(request.reply_tokens, context // 2):
            raise TooLarge(f"the request does not fit in {context} tokens; raise context_tokens if the model allows")
        return replace(request, reply_tokens=min(request.reply_tokens + _THINKING_TOKENS, _LONGEST_REPLY, room))

    def _booked(self, role: str, request: Request, claims: Sequence[str]) -> Completion:
        # No tokenizer makes more than one token of a byte.
        at_most = self._usage(Tokens(_size(request) + _TEMPLATE_TOKENS, request.reply_tokens))
        with self._limiter.turn(), self._meter.charge(role, self.name, at_most, claims) as charge:
            self._meter.note("prompt", role, claims, model=self.name, system=request.system, user=request.user)
            try:
                completion = self._sent_in_time(request)
            except ServiceError as error:
                if not isinstance(error, Unanswered):
                    charge.usage = Usage(model_calls=0 if isinstance(error, NotSent) else 1)
                self._meter.note("failure", role, claims, model=self.name, status=error.status, error=str(error))
                raise
            if completion.tokens:
                charge.usage = self._usage(completion.tokens)
            self._meter.note("reply", role, claims, model=self.name, **asdict(completion))
            return completion

    def _sent_in_time(self, request: Request) -> Completion:
        """A client's timeout applies to each read, so alone it would wait for ever on a server that trickles."""
        wire = self._wire
        outcome: Future[Completion] = Future()

        def send() -> None:
            try:
                outcome.set_result(wire.send(request))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=send, daemon=True).start()
        try:
            return outcome.result(self._settings.timeout_seconds)
        except TimeoutError:
            raise Unanswered(f"no answer in {self._settings.timeout_seconds:g} seconds") from None

    @cached_property
    def _wire(self) -> Wire:
        if self._settings.provider != GEMINI:
            return Compatible(self._model, self._settings, self._key)
        from claimwatch.arbiter.llm.gemini import Gemini

        return Gemini(self._model, self._settings, self._key)

    def _usage(self, tokens: Tokens) -> Usage:
        usd = _price(self._provider.prices, self._model, tokens)
        return Usage(model_calls=1, tokens=tokens.input + tokens.output, usd=usd)


def _size(request: Request) -> int:
    shapes = json.dumps([request.schema, *map(vars, request.tools)], separators=(",", ":"))
    return len(f"{request.system}{request.user}{shapes}".encode())


def _price(provider: str | None, model: str, tokens: Tokens) -> float | None:
    if provider is None:
        return None
    import genai_prices

    usage = genai_prices.Usage(input_tokens=tokens.input, output_tokens=tokens.output)
    try:
        return float(genai_prices.calc_price(usage, model, provider_id=provider).total_price)
    except LookupError:
        return None

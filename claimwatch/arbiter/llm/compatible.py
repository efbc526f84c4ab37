"""Every provider that speaks OpenAI's chat completions."""

import json
import re
from contextlib import suppress
from typing import Any

import httpx

from claimwatch.arbiter.llm.wire import (
    Call,
    Completion,
    FeatureRefused,
    Json,
    NotSent,
    Request,
    Tokens,
    TooLarge,
    Unanswered,
    by_status,
)
from claimwatch.core.errors import AuthFailed, BadResponse, QuotaSpent, ServiceError
from claimwatch.outbound.secrets import redact
from claimwatch.settings.arbiter import ModelSettings
from claimwatch.settings.providers import PROVIDERS

_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|credit balance is too low|spend_limit_exceeded"
    r"|\((?:TPD|RPD)\)|per[- ]day"
)
_TOO_LARGE = re.compile(r"context[_ ](?:length|size|window)|prompt is too long|request too large", re.IGNORECASE)
_BAD_KEY = re.compile(r"(?:incorrect|invalid)[_ ]api[_ ]key|api key not valid", re.IGNORECASE)
_FEATURE = re.compile(r"response_format|json_schema|json mode|\btool|requested parameters", re.IGNORECASE)
_MISSHAPEN = re.compile("json_validate_failed|tool_use_failed")
_FINISHED = ("stop", "tool_calls", "eos", "end_turn")


class Compatible:
    def __init__(self, model: str, settings: ModelSettings, key: str | None) -> None:
        self._model = model
        self._provider = settings.provider
        self._url = f"{settings.base_url or PROVIDERS[settings.provider].base_url}/chat/completions"
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        self._timeout = settings.timeout_seconds

    def send(self, request: Request) -> Completion:
        try:
            response = httpx.post(self._url, json=self._body(request), headers=self._headers, timeout=self._timeout)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL) as error:
            raise NotSent(f"could not connect: {error}") from None
        except httpx.HTTPError as error:
            raise Unanswered(f"no answer: {type(error).__name__}") from None
        body = _object(response.text)
        if response.status_code == 400 and _MISSHAPEN.search(response.text):
            return Completion(problem="the reply did not have the shape asked for")
        if not response.is_success or body.get("error"):
            raise _refusal(response, body, request)
        try:
            return _completion(body)
        except (LookupError, TypeError, AttributeError):
            return Completion(problem="the answer was not a chat completion")

    def _body(self, request: Request) -> Json:
        body: Json = {
            "model": self._model,
            "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}],
            "max_completion_tokens" if self._provider == "openai" else "max_tokens": request.reply_tokens,
        }
        if request.schema:
            shape = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        elif request.json_object:
            body["response_format"] = {"type": "json_object"}
        if request.tools:
            body["tools"] = [{"type": "function", "function": vars(tool)} for tool in request.tools]
        if self._provider == "openrouter":
            body["provider"] = {"require_parameters": True}
        if not PROVIDERS[self._provider].keys:  # hosted reasoning models refuse a temperature
            body["temperature"] = 0
        return body


def _object(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            return data
    return {}


def _completion(body: Json) -> Completion:
    choice = body["choices"][0]
    message, finish = choice["message"], choice.get("finish_reason")
    content = message.get("content") or ""
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    problem = None if finish in _FINISHED else f"the reply ended with {str(finish or 'no reason')[:40]}"
    return Completion(
        text=content if isinstance(content, str) else "".join(part.get("text", "") for part in content),
        calls=[Call(str(function["name"]), _arguments(function.get("arguments"))) for function in functions],
        tokens=_tokens(body.get("usage") or {}),
        problem="the model declined to answer" if message.get("refusal") else problem,
        truncated=finish == "length",
    )


def _arguments(given: object) -> object:
    return (_object(given) or given) if isinstance(given, str) else given


def _tokens(usage: Json) -> Tokens | None:
    counts: list[Any] = [usage.get("prompt_tokens"), usage.get("completion_tokens"), usage.get("total_tokens") or 0]
    if not all(isinstance(count, int) and count >= 0 for count in counts) or not any(counts):
        return None
    prompt, completion, total = counts
    return Tokens(prompt, max(completion, total - prompt))  # some count thinking only in the total


def _refusal(response: httpx.Response, body: Json, request: Request) -> ServiceError:
    error = body.get("error") or body
    error = error if isinstance(error, dict) else {"message": error}
    message = redact(str(error.get("message") or error.get("detail") or response.reason_phrase))
    said = f"{error.get('code')} {error.get('type')} {message}"
    status = response.status_code
    if response.is_success:
        status = error["code"] if isinstance(error.get("code"), int) else 502
    if status == 402 or (status in (400, 429) and _SPENT.search(said)):
        return QuotaSpent(f"the quota or credit is spent: {message[:200]}")
    if _TOO_LARGE.search(said):
        return TooLarge(message[:200])
    if status == 403 and "flagged" in said:  # moderation of one prompt, not a refusal of the key
        return BadResponse(message[:200])
    if status == 401 or _BAD_KEY.search(said):
        return AuthFailed("the API key was refused")  # the provider's own message may quote part of it
    if status != 429 and (request.schema or request.tools or request.json_object) and _FEATURE.search(said):
        return FeatureRefused(message[:200])
    wait = response.headers.get("retry-after", "")
    return by_status(status, message, float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else None)

"""Gemini, through google-genai. Importing this is slow, so it is done on the first request."""

import re

import httpx2
from google import genai
from google.genai import errors, types

from claimwatch.arbiter.llm.wire import Call, Completion, NotSent, Request, Tokens, TooLarge, Unanswered, by_status
from claimwatch.core.errors import AuthFailed, QuotaSpent, ServiceError
from claimwatch.outbound.secrets import redact
from claimwatch.settings.arbiter import ModelSettings

_SHORTEST_TIMEOUT = 10
_BILLING = re.compile(r"limit: 0\b|credits are depleted|spending cap")


class Gemini:
    def __init__(self, model: str, settings: ModelSettings, key: str | None) -> None:
        self._model = model
        options = types.HttpOptions(
            base_url=settings.base_url,
            api_version=settings.api_version,
            timeout=int(max(settings.timeout_seconds, _SHORTEST_TIMEOUT) * 1000),
        )
        self._client = genai.Client(api_key=key, vertexai=False, http_options=options)

    def send(self, request: Request) -> Completion:
        config = self._config(request)
        try:
            response = self._client.models.generate_content(model=self._model, contents=request.user, config=config)
        except errors.APIError as error:
            raise _refusal(error) from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise NotSent(f"could not connect: {error}") from None
        except httpx2.HTTPError as error:
            raise Unanswered(f"no answer: {type(error).__name__}") from None
        except (ValueError, TypeError, AttributeError):  # the SDK's ways of failing on a body that is not Gemini's
            return Completion(problem="the answer was not in Gemini's format")
        return _completion(response)

    def _config(self, request: Request) -> types.GenerateContentConfig:
        functions = [
            types.FunctionDeclaration(name=t.name, description=t.description, parameters_json_schema=t.parameters)
            for t in request.tools
        ]
        return types.GenerateContentConfig(
            system_instruction=request.system,
            max_output_tokens=request.reply_tokens,
            response_mime_type="application/json" if request.schema else None,
            response_json_schema=request.schema,
            tools=[types.Tool(function_declarations=functions)] if functions else None,
            thinking_config=_little_thinking(self._model),
            # Either of these would let the SDK send requests that nobody has booked.
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            automatic_continuation=False,
        )


def _little_thinking(model: str) -> types.ThinkingConfig | None:
    if model.startswith("gemini-2.5"):
        return types.ThinkingConfig(thinking_budget=512)
    if re.match(r"gemini-(?![12]\.)", model):
        return types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)
    return None


def _completion(response: types.GenerateContentResponse) -> Completion:
    tokens = _tokens(response.usage_metadata)
    if not response.candidates:
        blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        return Completion(tokens=tokens, problem=f"the prompt was blocked ({blocked.value})" if blocked else "no reply")
    candidate = response.candidates[0]
    parts = (candidate.content.parts if candidate.content else None) or []
    finish = candidate.finish_reason.value if candidate.finish_reason else "no reason"
    return Completion(
        text="".join(part.text or "" for part in parts if not part.thought),
        calls=[Call(call.name or "", call.args or {}) for part in parts if (call := part.function_call)],
        tokens=tokens,
        problem=None if finish == "STOP" else f"the reply ended with {finish}",
        truncated=finish in ("MAX_TOKENS", "CONTINUATION"),
    )


def _tokens(usage: types.GenerateContentResponseUsageMetadata | None) -> Tokens | None:
    if usage is None or usage.prompt_token_count is None:
        return None
    return Tokens(
        usage.prompt_token_count + (usage.tool_use_prompt_token_count or 0),
        (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
    )


def _refusal(error: errors.APIError) -> ServiceError:
    message, details = redact(str(error.message or error.status)), str(error.details)
    if error.code == 429 and re.search(r"'quotaId': '[^']*PerDay", details):
        return QuotaSpent("the daily quota is spent")
    if error.code == 402 or (error.code == 429 and _BILLING.search(message)):
        return QuotaSpent(f"the plan allows no more requests: {message[:200]}")
    if error.code == 400 and re.search(r"API key (not valid|expired)", message):
        return AuthFailed("the API key was refused")
    if error.code == 400 and "exceeds the maximum number of tokens" in message:
        return TooLarge(message[:200])
    delay = re.search(r"'retryDelay': '(\d+(?:\.\d+)?)s'", details)
    return by_status(error.code, message, float(delay[1]) if delay else None)

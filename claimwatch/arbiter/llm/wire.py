"""What passes between claimwatch and a provider, whatever its API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from claimwatch.core.errors import AuthFailed, BadResponse, RateLimited, ServiceError, Unconfigured, Unreachable

Json = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Call:
    """What a model proposed. Nothing in it has been checked."""

    tool: str
    arguments: object


@dataclass(frozen=True)
class Request:
    system: str
    user: str
    reply_tokens: int
    schema: Json | None = None
    tools: Sequence[Tool] = ()
    json_object: bool = False
    """Ask for JSON of any shape, from a provider that takes no schema."""


@dataclass(frozen=True)
class Tokens:
    input: int
    output: int
    """Thinking included."""


@dataclass(frozen=True)
class Completion:
    text: str = ""
    calls: Sequence[Call] = ()
    tokens: Tokens | None = None
    problem: str | None = None
    """Why it did not end as it should. Whatever text it has is then not to be trusted."""
    truncated: bool = False


class Wire(Protocol):
    def send(self, request: Request) -> Completion:
        """Send exactly one request. A ServiceError means that it was refused, unless it is one of the two below."""


class NotSent(Unreachable):
    """No connection was made."""


class Unanswered(Unreachable):
    """The request went out and may have been billed."""


class TooLarge(BadResponse):
    """More than the model can take at once."""


class FeatureRefused(BadResponse):
    """The model takes no schema, or no tools."""


def by_status(status: int, message: str, retry_after: float | None = None) -> ServiceError:
    """What a refusal means when its body says nothing more particular."""
    message = f"HTTP {status}: {' '.join(message.split())[:300]}"
    if status in (401, 403):
        return AuthFailed(message)
    if status in (404, 405) or 300 <= status < 400:
        return Unconfigured(f"no such model or address ({message})")
    if status == 413:
        return TooLarge(message)
    if status == 429 or (status >= 500 and retry_after):
        return RateLimited(message, retry_after)
    return Unreachable(message) if status == 408 or status >= 500 else BadResponse(message)

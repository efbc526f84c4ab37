"""The `arbiter:` section of claimwatch.yaml."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from claimwatch.settings.providers import GEMINI, LOCAL, PROVIDERS, checked_model
from claimwatch.settings.strict import Strict

_FRUGAL = {"claims_per_request": 4, "scouts": False}


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or re.search(r"\s", url):
        raise ValueError("must be an address that starts with http:// or https://")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("must hold no password or query; name the variable that holds the key in key_env")
    return url.rstrip("/")


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        raise ValueError("must be the name of an environment variable, such as MY_API_KEY, and not the key itself")
    return name


def _entry(value: Any) -> Any:
    return {"model": value} if isinstance(value, str) else value


ModelName = Annotated[str, AfterValidator(checked_model)]


class ModelSettings(Strict):
    """One model and the way to reach it."""

    model: ModelName | None = Field(None, description="`local` or provider:model. By default Gemini once a key is set.")
    base_url: Annotated[str, AfterValidator(_address)] | None = None
    key_env: Annotated[str, AfterValidator(_variable)] | None = Field(
        None, description="The environment variable that holds the key, if not the provider's usual one."
    )
    cheap_model: str | None = Field(None, description="The same provider's model for scouts and a strained budget.")
    protocol: Literal["native", "prompt"] | None = Field(
        None, description="Use the provider's schemas and tool calls, or ask for JSON in the prompt."
    )
    context_tokens: int | None = Field(None, ge=2048, description="The most that a request and its reply may hold.")
    requests_per_minute: float | None = Field(None, gt=0)
    concurrency: int = Field(4, ge=1)
    timeout_seconds: float = Field(180, gt=0)
    api_version: Literal["v1", "v1beta"] = Field("v1beta", description="For Gemini.")

    @property
    def provider(self) -> str:
        return (self.model or GEMINI).partition(":")[0]

    @property
    def cheap(self) -> str | None:
        """The cheap tier as provider:model, if there is one."""
        name = self.cheap_model or PROVIDERS[self.provider].cheap_model
        return f"{self.provider}:{name.removeprefix(f'{self.provider}:')}" if name else None

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.model == LOCAL:
            return self
        if not (self.base_url or PROVIDERS[self.provider].base_url):
            raise ValueError(f"the provider '{self.provider}' needs a base_url")
        other, colon, _ = (self.cheap_model or "").partition(":")
        if self.cheap_model == LOCAL or (colon and other in PROVIDERS and other != self.provider):
            raise ValueError(f"cheap_model must be one of {self.provider}'s models; list others under fallback")
        if self.cheap:
            checked_model(self.cheap)
        return self


class ArbiterSettings(ModelSettings):
    fallback: tuple[Annotated[ModelSettings, BeforeValidator(_entry)], ...] = Field(
        (), description="Tried in order when the model fails. May end in `local`."
    )
    frugal: StrictBool = Field(False, description="Changes two defaults: no scouts, and four claims to a request.")
    claims_per_request: int = Field(1, ge=1, le=20)
    scouts: bool = Field(True, description="Let the model reword queries and pick pages to open.")
    second_opinion: bool = Field(False, description="Have the local model check each stance.")

    @model_validator(mode="before")
    @classmethod
    def _frugal_defaults(cls, data: Any) -> Any:
        return _FRUGAL | dict(data) if isinstance(data, Mapping) and data.get("frugal") else data

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        names = [entry.model for entry in self.fallback]
        if None in names:
            raise ValueError("each fallback needs a model")
        if LOCAL in [self.model, *names][:-1]:
            raise ValueError("'local' must come last: nothing falls back from it")
        if self.model == LOCAL and self.second_opinion:
            raise ValueError("second_opinion checks a language model, and 'local' cannot check itself")
        return self

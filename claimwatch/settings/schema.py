"""The shape of claimwatch.yaml."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, field_validator

from claimwatch.settings.arbiter import ArbiterSettings
from claimwatch.settings.located import LocatedDict, line_of, plain_name
from claimwatch.settings.strict import Invalid, RelativePath, Strict
from claimwatch.settings.values import Days, Mailbox


def _source_section(written: object, validate: ValidatorFunctionWrapHandler) -> dict[str, Any]:
    """Plain names, with their lines kept for the errors that the source's own type will find."""
    section = LocatedDict()
    for key, value in validate(written).items():
        name = plain_name(key)
        if name in section:
            raise Invalid("is given twice", key)
        section[name] = value.strip().lower() if name in ("type", "channel") and isinstance(value, str) else value
        if line := line_of(written, [key]):
            section.lines[name] = line
    return section


SourceSection = Annotated[dict[str, Any], WrapValidator(_source_section)]


class EmailSettings(Strict):
    """The password comes from SMTP_PASSWORD."""

    host: str
    port: int | None = Field(None, ge=1, le=65535, description="By default 587, 465 or 25, following `security`.")
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: Mailbox = Field(alias="from")
    username: str | None = None
    operator: Mailbox | None = Field(None, description="Told when a sweep fails outright; by default the sender.")


class BudgetSettings(Strict):
    """Ceilings for one run, or for one resumption of it."""

    usd: float | None = Field(None, ge=0)
    tokens: int | None = Field(None, ge=0)
    requests: int | None = Field(None, ge=0, description="Requests to models and to paid sources.")
    minutes: float | None = Field(None, gt=0)


class ServeSettings(Strict):
    host: str = "127.0.0.1"
    port: int = Field(8420, ge=1, le=65535, description="The review pages and the REST API.")
    prefect_port: int = Field(4200, ge=1, le=65535)
    public_url: str | None = Field(None, description="Where readers reach the review pages, if not at host and port.")

    @property
    def review_url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return (self.public_url or f"http://{host}:{self.port}").rstrip("/")


class ShardSettings(Strict):
    deployment: str = Field("claimwatch-shard/shard", description="The Prefect deployment that runs a shard.")
    claims: int = Field(100, ge=1, description="Claims to a shard. A sweep with no more than this is not split.")
    silence_seconds: float = Field(120, gt=0, description="A shard silent for this long is given to another worker.")


class Settings(Strict):
    data_dir: RelativePath = Path("data")
    database_url: str | None = Field(None, repr=False, description="May hold a password, so it is never shown.")
    watchlists: tuple[RelativePath, ...] = (Path("watchlists"),)
    arbiter: ArbiterSettings = ArbiterSettings()
    sources: dict[str, SourceSection] = Field({}, description="Each is validated by its own type, in the registry.")
    documents_per_claim: int = Field(16, ge=1, description="The most new documents read for a claim in one night.")
    email: EmailSettings | None = None
    budget: BudgetSettings = BudgetSettings()
    serve: ServeSettings = ServeSettings()
    shards: ShardSettings | None = None
    note: str | None = Field(None, description="A line printed at the top of every report.")
    retention_days: Days | None = None

    @field_validator("database_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url and not re.match(r"[\w+]+://", url):
            raise ValueError("should be an address such as postgresql://user@host/claimwatch")
        return url or None

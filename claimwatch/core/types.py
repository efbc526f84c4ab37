"""The small vocabulary that everything else is written in."""

import hashlib
import json
from enum import StrEnum
from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Channel(StrEnum):
    STREAM = "stream"
    RECORD = "record"


class Stance(StrEnum):
    SUPPORTS = "supports"
    REFUTES = "refutes"
    REPORTS = "reports"


class Label(StrEnum):
    ESTABLISHED = "established"
    ATTRIBUTED = "attributed"
    UNVERIFIED = "unverified"
    DISPUTED = "disputed"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    UNVERIFIABLE = "unverifiable"


class Status(StrEnum):
    OK = "ok"
    EMPTY = "empty"
    PARTIAL = "partial"
    RATE_LIMITED = "rate_limited"
    QUOTA_SPENT = "quota_spent"
    AUTH_FAILED = "auth_failed"
    UNREACHABLE = "unreachable"
    BAD_RESPONSE = "bad_response"
    UNCONFIGURED = "unconfigured"

    @property
    def failed(self) -> bool:
        """Could not search, or not fully, as opposed to searched and found nothing."""
        return self not in (Status.OK, Status.EMPTY)


class Angle(StrEnum):
    FOR = "for"
    AGAINST = "against"
    AROUND = "around"


class Usage(Frozen):
    model_calls: int = 0
    tokens: int = 0
    usd: float | None = 0.0
    """None when any part of it has no known price."""

    def __add__(self, other: "Usage") -> "Usage":
        usd = None if self.usd is None or other.usd is None else round(self.usd + other.usd, 8)
        return Usage(model_calls=self.model_calls + other.model_calls, tokens=self.tokens + other.tokens, usd=usd)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def fingerprint(*values: object) -> str:
    """A hash of JSON-like values that is the same in every process and release."""
    return sha256(json.dumps(values, sort_keys=True, separators=(",", ":"), default=str))

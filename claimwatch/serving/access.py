"""Who may read and who may review."""

import hashlib
import hmac
import ipaddress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Self

from claimwatch.core.errors import InputError
from claimwatch.outbound.secrets import secret

READER_TOKEN = "CLAIMWATCH_READER_TOKEN"
REVIEWER_TOKEN = "CLAIMWATCH_REVIEWER_TOKEN"


class Role(IntEnum):
    STRANGER = 0
    READER = 1
    REVIEWER = 2


@dataclass(frozen=True)
class Credentials:
    reader: str | None = field(repr=False)
    reviewer: str | None = field(repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        reader, reviewer = secret(READER_TOKEN), secret(REVIEWER_TOKEN)
        if reader and reader == reviewer:
            raise InputError(f"{READER_TOKEN} and {REVIEWER_TOKEN} must differ, or every reader could review")
        return cls(reader, reviewer)

    @property
    def anonymous(self) -> Role:
        """The role of someone who shows no token."""
        return Role.STRANGER if self.reader else Role.READER

    @property
    def to_steer(self) -> Role:
        """Who may start, pause and resume sweeps. A desk with no tokens has one user, on this machine."""
        return Role.REVIEWER if self.reader or self.reviewer else Role.READER

    def role_of(self, token: str) -> Role:
        reads, reviews = same(token, self.reader), same(token, self.reviewer)
        return Role.REVIEWER if reviews else Role.READER if reads else Role.STRANGER


def require_credentials(host: str) -> None:
    """Refuse to serve beyond this machine without a token. Load the settings first: that reads `.env`."""
    if not Credentials.from_environment().reader and not is_loopback(host):
        raise InputError(
            f"other machines could reach the review pages at {host or 'every address'}, so they need credentials: "
            f"set {READER_TOKEN} (and, to review, a different {REVIEWER_TOKEN}) in the environment or .env"
        )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def same(given: str, expected: str | None) -> bool:
    """In constant time. Hashing first hides the length as well."""
    one, other = (hashlib.sha256(text.encode(errors="replace")).digest() for text in (given, expected or ""))
    return hmac.compare_digest(one, other) and bool(expected)

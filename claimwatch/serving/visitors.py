"""Who is asking, and the sessions that a browser gets in exchange for a token."""

import hmac
import secrets
import time
from dataclasses import dataclass, field

from claimwatch.core.types import sha256
from claimwatch.serving.access import Role

COOKIE = "claimwatch_session"
SESSION_SECONDS = 14 * 24 * 3600


@dataclass(frozen=True)
class Visitor:
    role: Role
    name: str = ""
    session: str = field(default="", repr=False)

    @property
    def reads(self) -> bool:
        return self.role >= Role.READER

    @property
    def reviews(self) -> bool:
        return self.role is Role.REVIEWER


class Sessions:
    """Kept in memory, so a restart, which any change of token needs, signs everyone out."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes(32)
        # By hash, so that the time a look-up takes says nothing about a live session.
        self._open: dict[str, tuple[Visitor, float]] = {}

    def open(self, role: Role, name: str) -> Visitor:
        now = time.time()
        for key, (_, expiry) in list(self._open.items()):
            if expiry < now:
                self._open.pop(key, None)
        visitor = Visitor(role, name, secrets.token_urlsafe(32))
        self._open[sha256(visitor.session)] = visitor, now + SESSION_SECONDS
        return visitor

    def find(self, session: str) -> Visitor | None:
        visitor, expiry = self._open.get(sha256(session), (None, 0.0))
        return visitor if time.time() < expiry else None

    def close(self, visitor: Visitor) -> None:
        self._open.pop(sha256(visitor.session), None)

    def form_token(self, visitor: Visitor) -> str:
        """Proof that a form came from a page served to this visitor."""
        return hmac.new(self._key, visitor.session.encode(), "sha256").hexdigest()

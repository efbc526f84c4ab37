"""Texts, stored once by SHA-256."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from claimwatch.core.types import sha256
from claimwatch.store import ledger
from claimwatch.store.tables import TextRow


def save(session: Session, texts: Iterable[str]) -> None:
    """A text that was erased, and has been collected again, is restored."""
    wanted = {sha256(text): text for text in texts}
    for row in session.exec(select(TextRow).where(col(TextRow.sha256).in_(wanted))).all():
        text = wanted.pop(row.sha256)
        if row.body is None:
            row.body = text
            ledger.append(session.connection(), (ledger.TEXT_RESTORED, row.sha256, ""))
    session.add_all(TextRow(sha256=digest, body=text) for digest, text in wanted.items())
    session.flush()


def load(session: Session, digests: Iterable[str]) -> dict[str, str]:
    """Erased texts are absent."""
    rows = session.exec(select(TextRow.sha256, TextRow.body).where(col(TextRow.sha256).in_(set(digests))))
    return {digest: body for digest, body in rows if body is not None}


def erase(session: Session, digests: Iterable[str]) -> None:
    present = select(TextRow).where(col(TextRow.sha256).in_(set(digests)), col(TextRow.body).is_not(None))
    rows = session.exec(present).all()
    for row in rows:
        row.body = None
    ledger.append(session.connection(), *((ledger.TEXT_ERASED, row.sha256, "") for row in rows))

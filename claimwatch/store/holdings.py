"""What is held for each claim."""

from collections.abc import Iterable, Mapping

from sqlmodel import col, delete, select, update

from claimwatch.core.holdings import Holding, State
from claimwatch.store import documents
from claimwatch.store.database import Store
from claimwatch.store.tables import HoldingRow, QueryRow


def load(store: Store, claim_key: str) -> dict[str, Holding]:
    """By document key."""
    query = select(HoldingRow.document_key, HoldingRow.document, HoldingRow.state).where(
        HoldingRow.claim_key == claim_key
    )
    with store.reading() as session:
        rows = sorted(session.exec(query))
    versions = documents.load(store, (version for _, version, _ in rows))
    return {key: Holding(versions[version], State(state)) for key, version, state in rows}


def save(store: Store, claim_key: str, changed: Mapping[str, Holding]) -> None:
    if not changed:
        return
    with store.writing() as session:
        documents.save(store, [holding.document for holding in changed.values()])
        session.exec(
            delete(HoldingRow).where(col(HoldingRow.claim_key) == claim_key, col(HoldingRow.document_key).in_(changed))
        )
        session.add_all(
            HoldingRow(claim_key=claim_key, document_key=key, document=documents.version(document), state=state)
            for key, (document, state) in changed.items()
        )


def mark(store: Store, claim_key: str, keys: Iterable[str], state: State) -> None:
    which = col(HoldingRow.claim_key) == claim_key, col(HoldingRow.document_key).in_(set(keys))
    with store.writing() as session:
        session.exec(update(HoldingRow).where(*which, col(HoldingRow.state) == State.NEW).values(state=state))


def mark_deleted(store: Store, keys: Iterable[str]) -> None:
    """For every claim that holds them."""
    with store.writing() as session:
        session.exec(update(HoldingRow).where(col(HoldingRow.document_key).in_(set(keys))).values(state=State.DELETED))


def forget(store: Store, claim_key: str) -> None:
    with store.writing() as session:
        session.exec(delete(HoldingRow).where(col(HoldingRow.claim_key) == claim_key))
        session.exec(delete(QueryRow).where(col(QueryRow.claim_key) == claim_key))

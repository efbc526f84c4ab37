"""The assertions followed for each topic."""

from collections.abc import Iterable

from sqlmodel import col, select

from claimwatch.core.assertions import Assertion
from claimwatch.store.database import Store
from claimwatch.store.tables import AssertionRow


def load(store: Store, topic_key: str) -> list[Assertion]:
    """Oldest first, retired ones too."""
    query = select(AssertionRow).where(AssertionRow.topic_key == topic_key)
    with store.reading() as session:
        rows = session.exec(query.order_by(col(AssertionRow.first_night), col(AssertionRow.id)))
        return [Assertion.model_validate(row.model_dump(exclude={"topic_key"})) for row in rows]


def save(store: Store, topic_key: str, assertions: Iterable[Assertion]) -> None:
    with store.writing() as session:
        for assertion in assertions:
            session.merge(AssertionRow(topic_key=topic_key, **assertion.model_dump()))

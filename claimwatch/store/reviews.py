"""People's reviews of rulings."""

from collections.abc import Iterable

from sqlmodel import col, select

from claimwatch.core.reviews import ReviewNote, reopens
from claimwatch.core.rulings import Ruling
from claimwatch.store import rulings
from claimwatch.store.database import Store
from claimwatch.store.tables import ReviewRow


def struck(store: Store, claim_key: str) -> set[str]:
    """The keys of the documents that reviewers have struck from a claim."""
    query = select(ReviewRow.document_key).where(ReviewRow.claim_key == claim_key, ReviewRow.action == "strike")
    with store.reading() as session:
        return {key for key in session.exec(query) if key}


def notes(store: Store, current: Iterable[Ruling]) -> dict[str, ReviewNote]:
    """The latest review of each of these rulings' claims, by claim key."""
    with store.reading() as session:
        latest = {row.claim_key: row for row in session.exec(select(ReviewRow).order_by(col(ReviewRow.id)))}
    found = {}
    for ruling in current:
        if (row := latest.get(ruling.key)) and (reviewed := rulings.by_serial(store, row.ruling)):
            fields = row.model_dump(include={"action", "reviewer", "reason", "label"})
            found[ruling.key] = ReviewNote(**fields, at=row.made, reopened=reopens(reviewed, ruling))
    return found

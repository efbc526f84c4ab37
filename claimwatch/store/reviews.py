"""People's reviews of rulings, which are only ever added."""

from collections.abc import Iterable, Sequence

from sqlmodel import col, select, update

from claimwatch.core import credibility
from claimwatch.core.reviews import Decision, Review, ReviewNote, reopens, standing
from claimwatch.core.rulings import Ruling
from claimwatch.store import ledger, outlines
from claimwatch.store.database import Store
from claimwatch.store.tables import ProgressRow, ReviewRow, RulingRow, RunRow


def save(store: Store, ruling: Ruling, decision: Decision) -> Review:
    assert ruling.serial is not None
    fields = decision.model_dump(mode="json", exclude={"document"})
    row = ReviewRow(**fields, ruling=ruling.serial, claim_key=ruling.key, document_key=decision.document)
    with store.writing() as session:
        ledger.seal(session, row)
    return _review(row)


def load(store: Store, claim_key: str | None = None) -> list[Review]:
    """Oldest first."""
    query = select(ReviewRow).order_by(col(ReviewRow.id))
    with store.reading() as session:
        return [_review(row) for row in session.exec(query.filter_by(claim_key=claim_key) if claim_key else query)]


def struck(store: Store, claim_key: str) -> set[str]:
    """The keys of the documents that reviewers have struck from a claim."""
    query = select(ReviewRow.document_key).where(ReviewRow.claim_key == claim_key, ReviewRow.action == "strike")
    with store.reading() as session:
        return {key for key in session.exec(query) if key}


def notes(store: Store, current: Iterable[Ruling], among: Sequence[Review] | None = None) -> dict[str, ReviewNote]:
    """The review that stands on each of these rulings' claims, by claim key."""
    by_claim: dict[str, list[Review]] = {}
    for review in load(store) if among is None else among:
        by_claim.setdefault(review.claim_key, []).append(review)
    pairs = [(ruling, standing(by_claim[ruling.key])) for ruling in current if ruling.key in by_claim]
    serials = {review.id: _left_standing(store, review, ruling) for ruling, review in pairs}
    settled = outlines.by_serials(store, serials.values())
    return {
        ruling.key: ReviewNote(
            **review.model_dump(include=set(ReviewNote.model_fields)),
            reopened=reopens(settled[serials[review.id]], ruling),
        )
        for ruling, review in pairs
    }


def with_rulings(store: Store) -> credibility.Reviewed:
    reviews = load(store)
    reviewed = outlines.by_serials(store, (review.ruling for review in reviews))
    return [(review, reviewed[review.ruling]) for review in reviews]


def weights(store: Store) -> dict[str, float]:
    return credibility.weights(credibility.accounts(with_rulings(store)))


def carry_forward(store: Store, before: Ruling, after: Ruling) -> None:
    """A sweep that has ruled on the claim, but not yet reported, must report the ruling made after a strike."""
    unfinished = select(RunRow.id).where(col(RunRow.status).in_(["running", "paused", "failed"]))
    which = col(ProgressRow.claim_key) == before.key, col(ProgressRow.ruling) == before.serial
    with store.writing() as session:
        session.exec(
            update(ProgressRow).where(*which, col(ProgressRow.run).in_(unfinished)).values(ruling=after.serial)
        )


def _left_standing(store: Store, review: Review, ruling: Ruling) -> int:
    """The serial of the ruling as the reviewer left it. A strike makes a new one, which must not reopen it."""
    if review.action != "strike":
        return review.ruling
    query = select(RulingRow.id).filter_by(watchlist=ruling.watchlist, claim_id=ruling.id)
    query = query.where(col(RulingRow.id) > review.ruling, RulingRow.made >= review.at)
    with store.reading() as session:
        return session.exec(query.order_by(col(RulingRow.id)).limit(1)).first() or review.ruling


def _review(row: ReviewRow) -> Review:
    return Review(**row.model_dump(exclude={"document_key", "made"}), document=row.document_key, at=row.made)

"""Erasing the texts that no claim still holds and no kept ruling needs."""

import json
from collections.abc import Collection
from datetime import date

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select, update

from claimwatch.core.holdings import State
from claimwatch.settings.load import load_watchlists
from claimwatch.settings.schema import Settings
from claimwatch.store import documents
from claimwatch.store.database import Store
from claimwatch.store.retention import needs
from claimwatch.store.retention.erasing import chunks
from claimwatch.store.tables import AssertionRow, DocumentRow, EventRow, HoldingRow, ReviewRow, RulingRow


def erase(store: Store, settings: Settings, night: date, cutoff: date) -> None:
    """A claim that was dropped keeps its evidence, so that it comes back with the label that it left with."""
    with store.reading() as session:
        dropped = _dropped(session, settings, night, cutoff)
        stored = select(DocumentRow.id, DocumentRow.key).where(~col(DocumentRow.erased))
        held = _held(session, dropped)
        keys = {version: key for version, key in session.exec(stored) if version not in held}
        in_view = (col(RulingRow.as_of) >= cutoff) | col(RulingRow.id).in_(select(ReviewRow.ruling))
        unneeded = keys.keys() - needs.needed(session, keys) - needs.consulted(session, keys, in_view)
    for chunk in chunks(sorted(unneeded)):
        with store.writing() as session:
            # A check may have collected some of them meanwhile.
            versions = sorted(set(chunk) - _held(session, dropped, col(HoldingRow.document).in_(chunk)))
            theirs = col(HoldingRow.document).in_(versions), col(HoldingRow.state) != State.DELETED
            session.exec(update(HoldingRow).where(*theirs).values(state=State.LAPSED))
            documents.erase_versions(session, versions)


def _held(session: Session, dropped: Collection[str], *which: ColumnElement[bool]) -> set[str]:
    query = select(HoldingRow.claim_key, HoldingRow.document).where(HoldingRow.state != State.LAPSED, *which)
    return {version for claim, version in session.exec(query) if claim not in dropped}


def _dropped(session: Session, settings: Settings, night: date, cutoff: date) -> set[str]:
    """The keys of claims that are on no watchlist, and that nothing has worked on since the cutoff."""
    watchlists, problems = load_watchlists(settings)
    topics = {topic.key: each.name for each in watchlists for topic in each.topics_on(night)}
    followed = select(AssertionRow.topic_key, AssertionRow.id).where(col(AssertionRow.retired).is_(None))
    ruled = select(RulingRow.watchlist, RulingRow.claim_id).where(RulingRow.as_of >= cutoff).distinct()
    wanted = {
        *topics,
        *(claim.key for each in watchlists for claim in each.claims_on(night)),
        *(f"{topics[topic]}/{name}" for topic, name in session.exec(followed) if topic in topics),
        *(f"{watchlist}/{name}" for watchlist, name in session.exec(ruled)),
        *(key for claims in session.exec(select(EventRow.claims).distinct()) for key in json.loads(claims)),
    }
    dropped = set(session.exec(select(HoldingRow.claim_key).distinct())) - wanted
    # A watchlist that will not load may carry any claim but those of checks, whose names start with an underscore.
    return {key for key in dropped if key.startswith("_")} if problems else dropped

"""X requires stored posts to follow deletions. Only cited ones are looked up again, so the rest go after a week."""

import json
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select, update

from claimwatch.core.holdings import State
from claimwatch.core.text import words
from claimwatch.settings.schema import Settings
from claimwatch.store import documents, progress, texts
from claimwatch.store.database import Store
from claimwatch.store.retention import needs
from claimwatch.store.retention.erasing import ECHO_WORDS, Echoes, chunks, scrub_traces
from claimwatch.store.tables import DocumentRow, EventRow, HoldingRow, ProgressRow, RulingRow, RunRow

KEPT_FOR = timedelta(days=7)
_TIME_ZONES = timedelta(days=1)


class _Post(NamedTuple):
    version: str
    key: str
    sha256: str
    day: date


def lapse(store: Store, settings: Settings, night: date) -> None:
    with store.reading() as session:
        old = [post for post in _posts(session, settings) if night - post.day >= KEPT_FOR]
        old = _never_evidence(session, old)
        waiting = _awaiting_a_ruling(session) if old else set()
        old = [post for post in old if post.key not in waiting]
        wording = [text for chunk in chunks(old) for text in texts.load(session, (p.sha256 for p in chunk)).values()]
    if not old:
        return
    since = select(RunRow.id).where(RunRow.night >= _first_night(old))
    # Traces first: once a text is erased, nothing can recognise it.
    scrub_traces(store, _echoes(wording), col(EventRow.run).in_(since))
    for versions in chunks(post.version for post in old):
        with store.writing() as session:
            held = col(HoldingRow.document).in_(versions), col(HoldingRow.state) != State.DELETED
            session.exec(update(HoldingRow).where(*held).values(state=State.LAPSED))
            documents.erase_versions(session, versions)


def _posts(session: Session, settings: Settings) -> Iterator[_Post]:
    """By their address, so that those of a source since renamed or removed are found too."""
    others = {name for name, source in settings.sources.items() if source.get("type") != "x"}
    query = select(DocumentRow).where(col(DocumentRow.key).like("x.com/%/status/%"), ~col(DocumentRow.erased))
    for row in session.exec(query.execution_options(yield_per=500)):
        fields = json.loads(row.body)
        if fields.get("source") not in others and (written := fields.get("published") or fields.get("fetched")):
            yield _Post(row.id, row.key, row.sha256, datetime.fromisoformat(written).date())


def _never_evidence(session: Session, posts: list[_Post]) -> list[_Post]:
    """The latest rulings account for most that were, which leaves only the last week's rulings to look through."""

    def unneeded(among: list[_Post], *which: ColumnElement[bool]) -> list[_Post]:
        keys = {post.version: post.key for post in among}
        cited = {keys[version] for version in needs.needed(session, keys, *which)}
        return [post for post in among if post.key not in cited]

    latest = select(func.max(RulingRow.id)).group_by(col(RulingRow.watchlist), col(RulingRow.claim_id))
    rest = unneeded(posts, col(RulingRow.id).in_(latest))
    return rest and unneeded(rest, col(RulingRow.as_of) >= _first_night(rest))


def _awaiting_a_ruling(session: Session) -> set[str]:
    """The keys of documents that may yet become evidence, since their claim is pending or could not be read."""
    unfinished = select(RunRow.id).where(col(RunRow.status).in_(["running", "paused", "failed"]))
    unruled = select(ProgressRow.claim_key).where(
        col(ProgressRow.run).in_(unfinished), col(ProgressRow.ruling).is_(None), ProgressRow.position != progress.TOPIC
    )
    to_read = col(HoldingRow.claim_key).in_(unruled), col(HoldingRow.state).in_([State.NEW, State.CHOSEN])
    return set(session.exec(select(HoldingRow.document_key).where(*to_read)))


def _echoes(wording: list[str]) -> Echoes:
    """A short post is known only on lines of its own, or "bridge closed" would blank the whole week's trace."""
    openings = {text: words(text)[:ECHO_WORDS] for text in wording}
    short = [line for text, opening in openings.items() if len(opening) < ECHO_WORDS for line in text.splitlines()]
    return Echoes((opening for opening in openings.values() if len(opening) == ECHO_WORDS), short)


def _first_night(posts: list[_Post]) -> date:
    return min(post.day for post in posts) - _TIME_ZONES

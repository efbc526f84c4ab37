"""What the store knows of a recipient: what they were told, and so what is news to them."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

from claimwatch.core.quotes import locate
from claimwatch.core.rulings import Cause, Ruling
from claimwatch.report.edition import Edition
from claimwatch.report.news import Cited, Told, news_for
from claimwatch.report.plan import Reader
from claimwatch.store import outbox, rulings, texts
from claimwatch.store.database import Store


def recall(store: Store, recipient: str, edition: Edition) -> Reader:
    stored = outbox.told(store, recipient)
    told = {
        r.key: _in_the_past(Told.model_validate_json(stored[r.key]), r.as_of)
        for r in edition.rulings
        if r.key in stored
    }
    news = {}
    for ruling in edition.rulings:
        if item := news_for(edition.line(ruling), told.get(ruling.key), partial(_rewritten, store)):
            missed = item.kind in ("correction", "change") and item.cause is None
            news[ruling.key] = replace(item, cause=_missed_cause(store, ruling, told[ruling.key])) if missed else item
    return Reader(told, news, outbox.covered(store, recipient, edition.night))


def _in_the_past(told: Told, night: date) -> Told:
    """A sweep of a mistyped future date must not make every real night until then look like a back-fill."""
    today, slack = datetime.now(UTC).date(), timedelta(days=1)
    return told.replace(as_of=night) if abs(night - today) <= slack and told.as_of > today + slack else told


def _missed_cause(store: Store, ruling: Ruling, told: Told) -> Cause | None:
    """Why the label moved on a night when no email went out."""
    if ruling.label is told.label:
        return None
    since = (
        earlier
        for earlier in reversed(rulings.history(store, ruling.watchlist, ruling.id))
        if told.as_of <= earlier.as_of <= ruling.as_of and (earlier.serial or 0) > (told.serial or 0)
    )
    return next((earlier.change.cause for earlier in since if earlier.change), None)


def _rewritten(store: Store, ruling: Ruling, cited: Cited) -> bool:
    """The text decides, since a model may pick another quote from a page that still has the old one."""
    exhibits = rulings.exhibits(store, ruling.serial) if ruling.serial else []
    now = next((exhibit.document for exhibit in exhibits if exhibit.document.key == cited.key), None)
    if now is None or not now.text or now.sha256 == cited.sha256:
        return False
    with store.reading() as session:
        before = texts.load(session, [cited.sha256]).get(cited.sha256)
    return before is None or locate(before[cited.start : cited.end], now.text) is None

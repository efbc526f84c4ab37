"""A small fictional record, and ways to look into it."""

from sqlalchemy import text

from claimwatch.core.reviews import Decision
from claimwatch.pipeline import reviewing
from claimwatch.store import rulings
from tests.support.desk import article, post

SEEN = "Just drove by: the Elwick bridge is closed to traffic, with marigold cones right across."
NOTICE = "From Monday the Elwick bridge is closed to all traffic while engineers replace its bearings."
ASIDE = "Lovely sunset by the Elwick bridge. The kiosk had closed. No traffic but oystercatchers."


def two_nights(newsroom):
    """Unverified on a post, then established by the port."""
    newsroom.watchlist["primary"] = ["port.example"]
    newsroom.posts = [post("ana", SEEN), post("bo", ASIDE)]
    first = newsroom.rule(1)
    newsroom.press = [article("port", NOTICE, published="2026-03-02")]
    second = newsroom.rule(2)
    assert (first.label, second.label) == ("unverified", "established")
    return first, second


def review(store, serial, action="approve", **more):
    return reviewing.record(store, rulings.by_serial(store, serial), Decision(action=action, reviewer="Kim", **more))


def sql(store, statement):
    with store.writing() as session:
        result = session.connection().execute(text(statement))
        return [row[0] for row in result] if result.returns_rows else None


def on_disk(folder, word):
    """The names of the files under the folder that hold the word."""
    return [path.name for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]

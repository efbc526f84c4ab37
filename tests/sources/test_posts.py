"""What is peculiar to each source of posts."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest

from claimwatch.core.errors import BadResponse, QuotaSpent
from claimwatch.core.types import Angle
from claimwatch.sources.terms import terms
from claimwatch.sources.x import X
from tests.sources.helpers import CLAIM, ask
from tests.support.loopback import Reply
from tests.support.services import Item


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def texts(found):
    return [document.text for document in found.documents]


@pytest.mark.parametrize(
    ("claim", "angle", "query"),
    [
        ("The WHO says São Paulo's COVID-19 cases rose 1,200%", Angle.FOR, 'WHO São Paulo "COVID-19" cases'),
        (CLAIM, Angle.AGAINST, "Elwick bridge closed (false OR denied)"),
        ("The mayor denied it", Angle.AGAINST, "mayor denied false"),
    ],
)
def test_queries_keep_the_telling_words(claim, angle, query):
    assert terms(ask(claim, angle=angle)).boolean() == query


@pytest.mark.parametrize("vocabulary", ["tweet", "post"])
def test_x_reads_long_posts_and_reposts_in_either_vocabulary(serve, night, vocabulary):
    text = f"{CLAIM} <now> & {'so on ' * 60}until March."
    repost = {f"referenced_{vocabulary}s": [{"type": "retweeted", "id": "7"}]}
    (post,) = night(serve("x", [Item(text, extra=repost)], vocabulary=vocabulary).settings).search("s", ask()).documents
    assert (post.text, post.author, post.repost_of) == (text, "portwatch", "https://x.com/i/status/7")


def test_x_learns_the_new_request_spelling_once(serve, night):
    x = serve("x", [Item(CLAIM)], old_fields=False)
    run = night(x.settings)
    assert texts(run.search("s", ask())) == texts(run.search("s", ask())) == [CLAIM]
    assert ["post.fields" in request.params for request in x.searches] == [False, True, True]


def test_x_buys_only_new_posts_after_the_first_night(serve, night):
    x = serve("x", [Item(CLAIM)])
    first = night(x.settings).search("s", ask())
    quiet = night(x.settings).search("s", ask(cursor=first.cursor))
    assert (texts(quiet), quiet.cursor) == ([], first.cursor)
    x.items.append(Item(f"{CLAIM} still."))
    assert texts(night(x.settings).search("s", ask(cursor=quiet.cursor))) == [f"{CLAIM} still."]


def test_x_drops_a_cursor_that_has_left_the_window(serve, night):
    x = serve("x", [Item(CLAIM, published=days_ago(8))])
    night(x.settings).search("s", ask(cursor=night(x.settings).search("s", ask()).cursor))
    assert "since_id" not in x.searches[1].params


@pytest.mark.parametrize("kind", ["x", "bluesky", "hackernews"])
def test_a_past_night_is_not_crowded_out_by_later_posts(serve, night, kind):
    timely = Item(CLAIM, published=days_ago(4))
    service = serve(kind, [*(Item(f"{CLAIM} later.") for _ in range(12)), timely])
    assert texts(night(service.settings).search("s", ask(as_of=days_ago(3).date()))) == [CLAIM]


def test_x_says_when_the_night_is_beyond_its_window(serve, night, monkeypatch):
    x = serve("x", [Item(CLAIM)])
    monkeypatch.setattr(X, "home", x.url)
    found = night({"type": "x"}).search("s", ask(as_of=date(2020, 1, 1)))
    assert "seven days" in found.incomplete and x.requests == []


def test_x_stops_at_the_cap_on_posts(serve, night):
    x = serve("x", [Item(f"{word} {n}") for word in ("alpha", "beta", "gamma") for n in range(15)])
    run = night(x.settings, max_posts=25)
    assert len(texts(run.search("s", ask("alpha"))) + texts(run.search("s", ask("beta")))) == 20
    with pytest.raises(QuotaSpent, match="max_posts"):
        run.search("s", ask("gamma"))


@pytest.mark.parametrize("reply", [Reply({"title": "SpendCapReached"}, 403), Reply({"title": "CreditsDepleted"}, 402)])
def test_x_tells_a_spent_account_from_a_bad_token(serve, night, reply):
    x = serve("x")
    x.search = lambda request: reply
    with pytest.raises(QuotaSpent):
        night(x.settings).search("s", ask())


def test_x_follows_deletions_and_edits_once_a_run(serve, night):
    kept, deleted, edited = (Item(f"{CLAIM} {word}") for word in ("kept", "deleted", "edited"))
    x = serve("x", [kept, deleted, edited])
    posts = night(x.settings).search("s", ask()).documents
    edit = Item("It is open.")
    edited.extra = {"edit_history_post_ids": [str(edited.number), str(edit.number)]}
    x.items = [kept, edited, edit]
    run = night(x.settings)
    for _ in range(2):
        current = run.refresh(posts)
    assert [current[post.key] and current[post.key].text for post in posts] == ["It is open.", None, kept.text]
    assert len(x.requests) == 3

    x.fail("down")
    assert night(x.settings).refresh(posts) == {}


def test_one_malformed_post_costs_only_itself_and_is_reported(serve, night):
    bluesky = serve("bluesky", [Item(CLAIM), Item(CLAIM, extra={"record": None})])
    found = night(bluesky.settings).search("s", ask())
    assert texts(found) == [CLAIM] and "1 of 2" in found.incomplete


def test_bluesky_logs_in_once_and_again_when_the_session_expires(serve, night):
    bluesky = serve("bluesky", [Item(CLAIM)])
    run = night(bluesky.settings)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: run.search("s", ask()), range(4)))
    assert bluesky.logins == 1
    bluesky.fail("expired", times=1)
    assert (texts(run.search("s", ask())), bluesky.logins) == ([CLAIM], 2)


def test_mastodon_without_a_token_reads_hashtags_and_admits_it(serve, night, monkeypatch):
    mastodon = serve("mastodon", [Item(f"{CLAIM} #elwick"), Item("Fine weather #elwick")])
    monkeypatch.delenv("MASTODON_ACCESS_TOKEN")
    run = night(mastodon.settings)
    assert texts(run.search("s", ask())) == [f"{CLAIM} #elwick"]
    assert "MASTODON_ACCESS_TOKEN" in run.search("s", ask("Tolls doubled")).incomplete
    assert night(mastodon.settings, tags=["#Elwick"]).search("s", ask("Tolls doubled")).incomplete is None
    assert mastodon.searches == []


@pytest.mark.parametrize(("tags", "problem"), [([], "no full-text search"), (["elwick"], "no hashtag timelines")])
def test_a_mastodon_instance_that_cannot_search_is_not_a_quiet_one(serve, night, tags, problem):
    mastodon = serve("mastodon")
    mastodon.elsewhere = lambda request: []
    run = night(mastodon.settings, tags=tags)
    assert problem in run.search("s", ask()).incomplete
    with pytest.raises(BadResponse, match=problem):
        run.probe("s")
    assert len(mastodon.requests) == 2


def test_doctor_notices_a_wrong_mastodon_address_without_a_token(serve, night, monkeypatch):
    mastodon = serve("mastodon")
    monkeypatch.delenv("MASTODON_ACCESS_TOKEN")
    with pytest.raises(BadResponse, match="base_url"):
        night(mastodon.settings).probe("s")


def test_a_session_token_that_is_echoed_stays_out_of_the_error(serve, night):
    bluesky = serve("bluesky")
    bluesky.search = lambda request: Reply({"message": "Cannot verify eyJhbGc.eyJzdWI.c2ln"}, 400)
    with pytest.raises(BadResponse, match=r"Cannot verify \[secret\]$"):
        night(bluesky.settings).search("s", ask())


def test_github_searches_the_named_repositories_and_admits_a_timeout(serve, night):
    github = serve("github", [Item(f"{CLAIM}.<!-- template -->~~ Or not.~~", title="Detour")])
    run = night(github.settings, repos=["port/bridge"])
    assert texts(run.search("s", ask())) == [f"Detour\n\n{CLAIM}."]
    assert "repo:port/bridge" in github.searches[0].params["q"]
    github.fail("timed_out")
    assert "timed out" in run.search("s", ask()).incomplete

"""The sources that read a list of addresses: `feed` and `pages`."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from claimwatch.core.errors import BadResponse, Unconfigured
from claimwatch.sources.feed_formats import parse_feed
from tests.sources.helpers import CLAIM, STORY, ask
from tests.support.data import DATA, needs_data
from tests.support.loopback import Reply
from tests.support.services import Item
from tests.support.services.site import STRICT_GUARD
from tests.support.services.web import article


def rss(*items, home=""):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0"><channel><title>Wire</title><link>{home}</link>{entries}</channel></rss>'


def entries(feed):
    return parse_feed(feed.encode(), "text/xml", "https://wire.example/rss?token=hidden").entries


@needs_data
def test_every_real_feed_yields_its_entries():
    for name, expected in json.loads((DATA / "feeds" / "expected.json").read_text()).items():
        feed = parse_feed((DATA / "feeds" / name).read_bytes(), "", "https://wire.example/feed")
        found = feed.listed if expected["format"] == "opml" else [entry for entry in feed.entries if entry.text]
        assert found and len(found) == expected.get("entries", len(found)), name


def test_a_feed_is_fetched_once_a_run_and_gives_each_claim_its_own(serve, night):
    feed = serve("feed", [Item("Tolls doubled in March."), Item("A bridge club met."), Item(CLAIM)])
    run = night(feed.settings, STRICT_GUARD)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda claim: run.search("s", ask(claim)), [CLAIM, "Tolls doubled"] * 2))
    assert [[each.text.split("\n")[-1] for each in one.documents] for one in found[:2]] == [
        [CLAIM],
        ["Tolls doubled in March."],
    ]
    assert len(feed.requests) == 1


def test_entries_after_the_night_are_left_out(serve, night):
    feed = serve("feed", [Item(CLAIM, published=datetime(2026, 3, 1, 23, tzinfo=UTC))])
    run = night(feed.settings)
    assert run.search("s", ask(as_of=date(2026, 3, 1))).documents
    assert not run.search("s", ask(as_of=date(2026, 3, 1), timezone="Asia/Tokyo")).documents


def test_dates_are_not_left_to_feedparser():
    dated = entries(rss(*(f"<title>A</title><pubDate>{d}</pubDate>" for d in ["2016/6/29 15:07:41", "someday"])))
    assert [entry.published for entry in dated] == [datetime(2016, 6, 29, 15, 7, 41, tzinfo=UTC), None]


def test_a_feed_with_no_entries_is_empty_but_a_cut_one_is_broken():
    assert entries(rss()) == ()
    with pytest.raises(BadResponse):
        entries('<rss version="2.0"><channel><title>Wi')


def test_entries_that_share_a_page_or_have_none_stay_apart():
    links = ["<link>https://wire.example/log#v1</link>", "<link>#v2</link>", "", ""]
    found = entries(rss(*(f"<title>Release {n}</title>{link}" for n, link in enumerate(links))))
    assert len({entry.key for entry in found}) == 4
    assert not any(entry.snippet or "hidden" in entry.model_dump_json() for entry in found)


@pytest.mark.parametrize("link", ["", "<link>https://wire.example/a#more</link>"])
def test_a_summary_that_is_cut_short_is_a_snippet_wherever_it_links(link):
    (entry,) = entries(rss(f"<title>News</title>{link}<description>{CLAIM}, says a spoof…</description>"))
    assert entry.snippet


def test_a_feed_cannot_put_words_in_another_sites_mouth():
    items = [{"url": f"https://{host}/a", "content_text": STORY} for host in ("wire.example", "port.example")]
    own, foreign = entries(json.dumps({"home_page_url": "https://wire.example", "items": items}))
    assert (own.snippet, foreign.snippet) == (False, True)


def test_a_summary_is_opened_and_then_refreshed_from_its_page(night, web):
    web.pages |= {"/rss": rss(f"<title>{CLAIM}</title><link>/a</link>"), "/a": article(STORY)}
    settings = {"type": "feed", "urls": [web.at("/rss")]}
    (story,) = night(settings).search("s", ask()).documents
    assert (story.text, story.snippet) == (STORY, False)
    web.pages |= {"/rss": rss(), "/a": article("It has reopened.")}
    assert night(settings).refresh([story])[story.key].text == "It has reopened."


def test_an_opml_list_is_read_and_a_dead_feed_in_it_is_named(night, web, tmp_path):
    outlines = "".join(f'<outline text="A & B" xmlUrl="{web.at(path)}"/>' for path in ("/rss", "/dead?key=hidden"))
    opml = f"<opml><body>{outlines}</body></opml>"
    web.pages |= {"/rss": rss(f"<title>{CLAIM}</title>"), "/list": opml}
    (tmp_path / "feeds.opml").write_text(opml)
    for settings in ({"opml": "feeds.opml"}, {"urls": [web.at("/list")]}):
        found = night({"type": "feed"}, **settings).search("s", ask())
        assert [entry.text for entry in found.documents] == [CLAIM]
        assert found.incomplete == f"{web.at('/dead')}: the site answered HTTP 404"
    with pytest.raises(BadResponse, match="private address"):
        night({"type": "feed", "urls": [web.at("/list")]}, STRICT_GUARD, allow_private=True).search("s", ask())
    with pytest.raises(Unconfigured, match="check `opml`"):
        night({"type": "feed", "opml": "absent.opml"}).search("s", ask())


@pytest.mark.parametrize("kind", ["feed", "pages"])
def test_a_private_address_needs_leave_and_the_error_says_how(serve, night, kind):
    service = serve(kind, [Item(CLAIM)])
    with pytest.raises(BadResponse, match="allow_private"):
        night(service.settings, STRICT_GUARD, allow_private=False).search("s", ask())
    assert service.requests == []
    assert night(service.settings, STRICT_GUARD).search("s", ask()).documents


@pytest.mark.parametrize("kind", ["feed", "pages"])
def test_an_edit_is_seen_even_when_it_removes_the_subject(serve, night, kind):
    service = serve(kind, [Item(CLAIM)])
    (old,) = night(service.settings, STRICT_GUARD).search("s", ask()).documents
    service.items[0].text = "Nothing to report."
    assert "Nothing to report." in night(service.settings, STRICT_GUARD).refresh([old])[old.key].text
    service.search = lambda request: Reply("", 404)
    assert night(service.settings, STRICT_GUARD).refresh([old]) == {}

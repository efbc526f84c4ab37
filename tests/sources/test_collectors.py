"""Opening hits, following links, the watchlist's lists, and checking cited pages again."""

import pytest

from claimwatch.core.claims import Policy
from claimwatch.core.errors import BudgetSpent
from claimwatch.core.types import Channel
from claimwatch.core.voices import voice
from tests.sources.helpers import CLAIM, STORY, ask
from tests.support.loopback import Reply
from tests.support.services import Item
from tests.support.services.site import STRICT_GUARD, redirect
from tests.support.services.web import article


@pytest.fixture
def hits(serve, web):
    """Settings for a web search that finds these addresses."""
    web.pages["/a"] = article(STORY)
    return lambda *urls, kind="tavily": serve(kind, [Item(f"{CLAIM}…", url=url) for url in urls]).settings


def test_the_best_five_are_opened_and_the_rest_stay_snippets(night, hits, web):
    run = night(hits(*(web.at("/a", f"site{n}.example") for n in range(7))))
    documents = run.search("s", ask()).documents
    assert [document.snippet for document in documents] == [False] * 5 + [True] * 2
    assert documents[0].text == STORY and documents[0].published

    opened = run.open(documents[6], Policy())
    assert (opened.text, opened.snippet, opened.source) == (STORY, False, "s")
    assert run.open(documents[5], Policy(ignore=("site5.example",))) is documents[5]


@pytest.mark.parametrize("page", [Reply("", 404), Reply("", 500), article("We use cookies. Accept all")])
def test_what_cannot_be_opened_stays_a_snippet_and_the_trace_says_why(night, hits, web, meter, page):
    web.pages["/b"] = page
    run = night(hits(web.at("/b")))
    for _ in range(2):
        (document,) = run.search("s", ask()).documents
    assert document.snippet and CLAIM in document.text
    assert [note["url"] for note in meter.notes] == [web.at("/b")]
    assert len(web.visits("/b")) == 1


def test_a_source_that_opens_no_pages_opens_none_for_a_scout(night, hits, web):
    run = night(hits(web.at("/a")), open_pages=0)
    (hit,) = run.search("s", ask()).documents
    assert (run.open(hit, Policy()), web.requests) == (hit, [])


def test_a_site_that_asks_for_a_long_wait_is_left_alone_not_waited_for(night, hits, web):
    web.pages |= {f"/{n}": Reply("", 429, {"retry-after": 100}) for n in range(2)}
    run = night(hits(web.at("/0"), web.at("/1")), open_pages=1)
    first, second = run.search("s", ask()).documents
    assert first.snippet and run.open(second, Policy()) is second
    assert web.visits("/1") == []


def test_a_site_that_is_down_tonight_gives_the_text_it_gave_before(night, hits, web):
    settings = hits(web.at("/a"))
    (before,) = night(settings).search("s", ask()).documents
    web.pages["/a"] = Reply("", 500)
    (tonight,) = night(settings).search("s", ask()).documents
    assert tonight.text == STORY and tonight.fetched <= before.fetched


def test_publishers_behind_one_redirect_host_are_told_apart(night, hits, web):
    publishers = ["one.example", "two.example", "three.example", "one.example"]
    web.pages |= {f"/r/{n}": redirect(web.at("/a", host)) for n, host in enumerate(publishers)}
    documents = night(hits(*(web.at(f"/r/{n}", "go.example") for n in range(4)))).search("s", ask()).documents
    assert [voice(document) for document in documents] == publishers[:3]


@pytest.mark.parametrize("policy", [{"ignore": ("junk.example",)}, {"allow": ("news.example",)}])
def test_lists_hold_before_fetching_and_after_redirects(night, hits, web, policy):
    web.pages["/r"] = redirect(web.at("/a", "junk.example"))
    run = night(hits(web.at("/never", "www.junk.example"), web.at("/r"), web.at("/a")))
    assert [document.url for document in run.search("s", ask(**policy)).documents] == [web.at("/a")]
    assert web.visits("/never") == []


def test_a_private_base_url_lends_nothing_to_its_results(night, serve, web):
    tavily = serve("tavily", [Item(CLAIM), Item(CLAIM, url=web.at("/a"))])
    documents = night(tavily.settings, STRICT_GUARD, allow_private=True).search("s", ask()).documents
    assert [document.snippet for document in documents] == [True, True]
    assert (web.requests, tavily.requests) == ([], tavily.searches)


def test_a_post_that_web_search_finds_is_still_a_post(night, hits, web):
    (post,) = night(hits(web.at("/@ana/1", "social.example")), trusted=True).search("s", ask()).documents
    assert (post.channel, post.trusted, web.requests) == (Channel.STREAM, False, [])


def test_a_cited_page_joins_the_record_without_the_posts_rank(night, serve, web):
    web.pages |= {"/r": redirect(web.at("/a")), "/a": article(STORY)}
    links = (web.at("/r", "short.example"), web.at("/@ana/1", "social.example"), web.at("/gone"))
    run = night(serve("x", [Item(CLAIM, links=links)]).settings, primary=True, trusted=True)
    post, page = run.search("s", ask()).documents
    assert (post.channel, post.primary, post.links) == (Channel.STREAM, True, (web.at("/a"), *links[1:]))
    assert (page.channel, page.primary, page.trusted, page.url) == (Channel.RECORD, False, False, web.at("/a"))
    assert run.refresh([page])[page.key].replace(fetched=None) == page.replace(fetched=None)
    assert len(web.visits("/a")) == 1


def test_an_ignored_accounts_links_are_not_followed(night, serve, web):
    run = night(serve("x", [Item(CLAIM, author="spammer", links=(web.at("/a"),))]).settings)
    assert (run.search("s", ask(ignore=("@spammer",))).documents, web.requests) == ([], [])


def test_nothing_that_brave_wrote_is_kept(night, serve, web):
    web.pages["/a"] = f"<p>{STORY}</p>"
    brave = serve("brave", [Item(CLAIM, title="Brave's title", url=web.at(path)) for path in ("/gone", "/a")])
    (page,) = night(brave.settings).search("s", ask()).documents
    assert (page.url, page.title, page.snippet) == (web.at("/a"), None, False)

    brave.items.pop()
    found = night(brave.settings).search("s", ask())
    assert not found.documents and "none of the 1 pages" in found.incomplete


def test_refresh_finds_an_edit(night, hits, web):
    settings = hits(web.at("/a"))
    (old,) = night(settings, primary=True).search("s", ask()).documents
    web.pages["/a"] = article("Correction: the bridge is open.")
    new = night(settings).refresh([old])[old.key]
    assert (new.text, new.key, new.primary) == ("Correction: the bridge is open.", old.key, True)
    assert new.published == old.published


@pytest.mark.parametrize(
    "page",
    [
        *(Reply("", status) for status in (404, 410, 500)),
        article("Subscribe to continue reading."),
        article(f"{STORY}\n{STORY.upper()}\nSubscribe to continue reading."),
        redirect("/"),
    ],
)
def test_refresh_leaves_out_what_is_in_doubt(night, hits, web, page):
    settings = hits(web.at("/a"))
    documents = night(settings).search("s", ask()).documents
    web.pages |= {"/a": page, "/": article("Welcome to the front page.")}
    assert night(settings).refresh(documents) == {}


@pytest.mark.parametrize(("kind", "usd"), [("x", 0.015), ("brave", 0.005), ("tavily", 0.008)])
def test_paid_requests_are_metered_and_failed_ones_cost_nothing(night, serve, meter, kind, usd):
    service = serve(kind, [Item(CLAIM)])
    run = night(service.settings)
    run.search("s", ask())
    service.fail("down")
    with pytest.raises(Exception, match="502"):
        run.search("s", ask())
    assert [usage.usd for _, _, usage in meter.charges] == [pytest.approx(usd), 0]


def test_a_spent_budget_passes_through_search_but_not_refresh(night, serve, meter):
    def refuse(*_):
        raise BudgetSpent("The run has spent $1.")

    x = serve("x", [Item(CLAIM)])
    run = night(x.settings)
    posts = run.search("s", ask()).documents
    meter.charge = refuse
    with pytest.raises(BudgetSpent):
        run.search("s", ask())
    assert (run.refresh(posts), len(x.requests)) == ({}, 1)

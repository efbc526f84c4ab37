"""One night, and what can go wrong in it."""

import pytest

from claimwatch.pipeline.checking import today
from claimwatch.pipeline.publishing import telling_operator
from claimwatch.pipeline.sweeping import open_sweep, order_for
from claimwatch.store.locks import AlreadySweeping
from tests.core.exhibits import SUPPORTS
from tests.support.desk import BRIDGE, EXPERT, article, post
from tests.support.mail import html_of, text_of
from tests.support.models import Calls, Ended, honest_reader
from tests.support.services import KEY, Item, stand_in

FERRY = "The island ferry sails hourly."


def marks(*pairs):
    found = [{"document": name, "quote": quote, "stance": "supports", "certainty": "high"} for name, quote in pairs]
    return {"claims": [{"claim": "c1", "marks": found}]}


@pytest.fixture
def x(newsroom, monkeypatch):
    with stand_in("x", [Item(SUPPORTS[2])]) as service:
        monkeypatch.setenv("X_BEARER_TOKEN", KEY)
        newsroom.settings["sources"]["posts"] = service.settings
        yield service


def test_nothing_collected_is_a_thin_record_and_costs_no_model_call(newsroom, model):
    newsroom.settings["arbiter"]["scouts"] = True
    published = newsroom.sweep(1)
    (ruling,) = published.edition.rulings
    assert (ruling.label, ruling.thin, ruling.evidence) == ("unverifiable", ("posts", "press"), ())
    assert "Elwick bridge closed traffic" in published.report.read_text()
    assert model.requests == [] and published.complete


def test_invented_quotes_and_documents_are_dropped_and_listed(newsroom, model, mail):
    newsroom.press = [article("times", SUPPORTS[0])]
    model.script("arbiter", marks(("d1", "The mayor wept."), ("d9", SUPPORTS[0])))
    ruling = newsroom.rule(1)
    assert (ruling.label, ruling.evidence) == ("unsupported", ())
    assert {(e.document, e.why) for e in ruling.excluded} == {("times", "quote_not_found"), ("d9", "unknown_document")}
    assert "mayor wept" not in mail.messages[0].as_string()


def test_links_come_from_the_record_and_never_from_the_text(newsroom):
    text = f"{SUPPORTS[0]} See https://doi.org/10.5555/neighbour and https://doi.org/10.5555/own."
    newsroom.press = [article("journal", text, url="https://doi.org/10.5555/own")]
    published = newsroom.sweep(1)
    assert [e.url for e in published.edition.rulings[0].evidence] == ["https://doi.org/10.5555/own"]
    assert 'href="https://doi.org/10.5555/neighbour' not in published.report.read_text()


@pytest.mark.parametrize("reply", [Ended("MAX_TOKENS"), Ended("SAFETY"), "Sure! The claim is true."])
def test_an_unusable_reply_is_repaired_once_and_is_then_a_failure(newsroom, model, reply):
    newsroom.press = [article("times", SUPPORTS[0])]
    model.script("arbiter", reply, reply, reply)
    failed = newsroom.rule(1)
    assert (failed.label, failed.usage.model_calls) == (None, 2) and failed.error
    assert newsroom.rule(1).label == "unverified"


def test_a_page_that_every_query_finds_is_one_document(newsroom, x):
    ruling = newsroom.rule(today())
    assert len(x.searches) == 3
    assert (ruling.label, len(ruling.evidence), ruling.sources_checked[0].hits) == ("unverified", 1, 1)


def test_markup_in_a_post_stays_text(newsroom, mail):
    text = "The Elwick bridge is closed to traffic p<0.05 <title> [x](javascript:1) | <script>alert(1)</script>"
    newsroom.posts = [post("ana", text)]
    published = newsroom.sweep(1)
    for html in (published.report.read_text(), html_of(mail.messages[0])):
        assert "p&lt;0.05 &lt;title&gt;" in html and "<script>" not in html
    assert "[x](javascript" not in published.report.with_suffix(".md").read_text()


@pytest.mark.parametrize("packed", [1, 2])
def test_one_bad_claim_spoils_no_other(newsroom, model, packed):
    newsroom.settings["arbiter"]["claims_per_request"] = packed
    newsroom.watchlist["claims"] = [BRIDGE, FERRY]
    newsroom.press = [article("times", SUPPORTS[0]), article("post", FERRY)]
    model.always["arbiter"] = lambda asked: Ended("SAFETY") if "bridge" in asked.user else honest_reader(asked)
    assert [ruling.label for ruling in newsroom.sweep(1).edition.rulings] == [None, "unverified"]


def test_a_transient_failure_is_retried_without_asking_answered_queries_again(newsroom, x):
    x.fail("down", times=1, after=1)
    assert newsroom.rule(today()).sources_checked[0].status == "ok"
    assert len(x.searches) == 4


@pytest.mark.parametrize(("fault", "status"), [("quota", "quota_spent"), ("bad_key", "auth_failed")])
def test_a_stopped_source_is_tried_once_and_every_claim_says_why(newsroom, x, fault, status):
    newsroom.watchlist["claims"] = [f"Pier {number} is closed." for number in range(12)]
    x.fail(fault)
    published = newsroom.sweep(today())
    assert {ruling.sources_checked[0].status for ruling in published.edition.rulings} == {status}
    assert len(x.requests) == 1 and published.complete


def test_after_the_first_night_x_is_asked_only_for_new_posts(newsroom, x):
    newsroom.rule(today())
    again = newsroom.rule(today())
    assert ["since_id" in request.params for request in x.searches[3:]] == [True, False, True]  # one had no hit
    assert (again.label, again.sources_checked[0].status, again.thin) == ("unverified", "ok", ("press",))


def test_a_scouts_good_query_is_asked_again_on_later_nights_without_the_model(newsroom, model, x):
    newsroom.settings["arbiter"]["scouts"] = True
    x.items.append(Item("Gridlock! They closed the bridge to traffic.", author="bo"))
    model.script("stream_scout", Calls(("search", {"source": "posts", "query": "gridlock", "angle": "around"})))
    assert newsroom.rule(today()).label == "attributed"
    calls, searches = len(model.requests), len(x.searches)
    newsroom.rule(today())
    assert len(model.requests) == calls
    assert any("gridlock" in request.params["query"] for request in x.searches[searches:])


def test_a_broken_watchlist_stops_no_other(newsroom, mail):
    newsroom.write()
    (newsroom.folder / "watchlists/broken.yaml").write_text("claims: [a]\nprimry: [port.example]\n")
    published = newsroom.sweep(1)
    assert len(published.edition.rulings) == 1 and not published.complete
    assert "did you mean 'primary'" in text_of(mail.to(EXPERT)[0])


def test_an_undelivered_digest_goes_out_with_the_next(newsroom, mail):
    mail.refuse[EXPERT] = "451 Try later"
    assert "kept in the outbox" in newsroom.sweep(1).undelivered[0]
    mail.refuse.clear()
    assert newsroom.sweep(2).complete and len(mail.to(EXPERT)) == 2


def test_a_second_sweep_at_once_is_refused_and_the_operator_is_not_alarmed(newsroom, mail):
    with (
        newsroom.open() as desk,
        open_sweep(desk, order_for(desk)),
        pytest.raises(AlreadySweeping),
        telling_operator(newsroom.config),
    ):
        newsroom.sweep(1)
    assert mail.messages == []
    assert newsroom.sweep(1).complete


def test_a_sweep_that_fails_outright_tells_the_operator(newsroom, mail):
    newsroom.settings["email"]["operator"] = "operator@example.org"
    (newsroom.folder / "data").mkdir()
    (newsroom.folder / "data/claimwatch.db").write_text("not a database " * 50)
    with pytest.raises(Exception, match="not a database"), telling_operator(newsroom.config):
        newsroom.sweep(1)
    assert "not a database" in text_of(mail.to("operator@example.org")[0])


def test_citations_that_could_not_be_checked_are_no_quiet_day(newsroom, x):
    newsroom.rule(today())
    x.elsewhere = lambda _: x.down()
    check = newsroom.rule(today()).sources_checked[0]
    assert (check.status, len(check.queries)) == ("partial", 3) and "could not be checked" in check.detail


def test_claims_with_news_share_a_request_however_far_apart_they_are(newsroom, model):
    newsroom.settings["arbiter"]["claims_per_request"] = 4
    newsroom.watchlist["claims"] = [f"Pier{number}x sank{number}x." for number in range(20)]
    newsroom.press = [article(f"s{number}", f"Pier{number}x sank{number}x.") for number in range(0, 20, 4)]
    newsroom.sweep(1)
    assert sorted(len(asked.claims) for asked in model.asked) == [1, 4]


def test_a_refused_address_is_given_up_only_once_no_watchlist_names_it(newsroom, mail):
    newsroom.watchlist["recipients"].append("typo@example.org")
    mail.refuse["typo@example.org"] = "550 No such user"
    assert not any(newsroom.sweep(night).complete for night in (1, 2, 3, 4))
    newsroom.watchlist["recipients"].pop()
    assert newsroom.sweep(5).complete

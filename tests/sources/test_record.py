"""What is peculiar to each searchable source of the record."""

from datetime import UTC, datetime, timedelta

import pytest

from claimwatch.core.claims import Policy
from claimwatch.core.errors import QuotaSpent, RateLimited
from claimwatch.core.text import sentences
from claimwatch.outbound.limiter import Limiters
from claimwatch.sources.gdelt import Gdelt
from tests.sources.helpers import CLAIM, ask
from tests.support.loopback import Reply
from tests.support.services import Item


def related(kind, **more):
    return {"commentCorrectionList": {"commentCorrection": [{"type": kind, **more}]}}


@pytest.mark.parametrize(
    ("extra", "retracted", "notices"),
    [
        ({"pubTypeList": {"pubType": ["Journal Article", "Retracted Publication"]}}, True, ()),
        (related("Retraction In"), True, ()),
        (related("Erratum in"), False, ("erratum",)),
        (related("Expression of Concern in"), False, ("expression_of_concern",)),
        (related("Comment in"), False, ()),
        ({"source": "PPR"}, False, ("preprint",)),
    ],
)
def test_europe_pmc_tells_a_retraction_from_an_erratum(serve, night, extra, retracted, notices):
    (paper,) = night(serve("europepmc", [Item(CLAIM, extra=extra)]).settings).search("s", ask()).documents
    assert (paper.retracted, paper.notices, paper.snippet) == (retracted, notices, False)
    assert paper.text == f"Harbour news\n\nResults\n{CLAIM}"


def test_a_retraction_notice_is_not_the_finding_that_it_repeats(serve, night):
    notice = Item(CLAIM, extra={"pubTypeList": {"pubType": ["Retraction of Publication"]}})
    assert not night(serve("europepmc", [notice]).settings).search("s", ask()).documents


def test_a_preprint_carries_its_articles_doi(serve, night):
    item = Item(CLAIM, extra={"doi": "10.5555/Pre"} | related("Preprint of", reference="J Piers. doi: 10.5555/Final."))
    (paper,) = night(serve("europepmc", [item]).settings).search("s", ask()).documents
    assert paper.dois == ("10.5555/pre", "10.5555/final")


@pytest.mark.parametrize(
    ("kind", "mark"),
    [("europepmc", related("Retraction in")), ("arxiv", {"arxiv:comment": "This paper has been withdrawn."})],
)
def test_a_later_retraction_is_found_and_a_missing_paper_is_left_alone(serve, night, kind, mark):
    service = serve(kind, [Item(CLAIM), Item(CLAIM)])
    papers = night(service.settings).search("s", ask()).documents
    service.items.pop()
    service.items[0].extra = mark
    current = night(service.settings).refresh(papers)
    assert {key: paper.retracted for key, paper in current.items()} == {papers[0].key: True}


@pytest.mark.parametrize(
    ("kind", "parameter", "form"),
    [
        ("europepmc", "query", "TO {night}]"),
        ("arxiv", "search_query", "TO {end:%Y%m%d}0000]"),
        ("gdelt", "enddatetime", "{end:%Y%m%d}000000"),
        ("github", "q", "created:<{end}T00:00:00Z"),
    ],
)
def test_a_past_night_bounds_the_search(serve, night, kind, parameter, form):
    service, as_of = serve(kind), datetime.now(UTC).date() - timedelta(days=9)
    night(service.settings).search("s", ask(as_of=as_of))
    assert form.format(night=as_of, end=as_of + timedelta(days=1)) in service.searches[0].params[parameter]


@pytest.mark.parametrize(("rating", "start"), [("Pants on Fire!", "It is false that"), ("Half true", "Asked whether")])
def test_a_fact_check_cannot_be_parted_from_its_rating(serve, night, web, rating, start):
    item = Item(f"It is so! {CLAIM}. The U.S. knew.", url=web.at("/check"), extra={"textualRating": rating})
    run = night(serve("factcheck", [item]).settings)
    (check,) = run.search("s", ask()).documents
    assert len(sentences(check.text)) == 1
    assert check.text.startswith(start) and rating.rstrip("!") in check.text
    assert CLAIM not in check.title and check.snippet
    assert (run.open(check, Policy()), run.refresh([check]), web.requests) == (check, {}, [])


def test_a_fact_check_with_no_rating_gives_only_its_own_headline(serve, night):
    service = serve("factcheck", [Item(CLAIM, extra={"textualRating": "", "title": "It stands"})])
    (check,) = night(service.settings).search("s", ask()).documents
    assert (check.text, check.snippet) == ("It stands", True)


@pytest.mark.parametrize(
    ("error", "kind", "wait"),
    [
        ({"message": "Quota exceeded."}, QuotaSpent, None),
        ({"message": "Quota exceeded for limit 'Queries per minute'."}, RateLimited, None),
        ({"details": [{"retryDelay": "31s"}]}, RateLimited, 31),
        ({"details": [{"quotaId": "QueriesPerDay"}, {"retryDelay": "31s"}]}, QuotaSpent, None),
    ],
)
def test_googles_short_limits_are_told_from_its_quotas(serve, night, error, kind, wait):
    service = serve("factcheck")
    service.search = lambda request: Reply({"error": error}, 429)
    with pytest.raises(kind) as raised:
        night(service.settings).search("s", ask())
    assert getattr(raised.value, "retry_after", None) == wait


def test_gdelts_stray_backslashes_cost_no_results(serve, night):
    gdelt = serve("gdelt")
    title = r'"It\'s \- \"Z\u00fc\" \\"'
    gdelt.search = lambda request: f'{{"articles": [{{"url": "{gdelt.url}", "title": {title}}}]}}'
    assert night(gdelt.settings, open_pages=0).search("s", ask()).documents[0].text == 'It\'s - "Zü" \\'


def test_tavily_works_without_a_key_and_then_costs_nothing(serve, night, meter, monkeypatch):
    tavily = serve("tavily", [Item(CLAIM)])
    monkeypatch.delenv("TAVILY_API_KEY")
    assert night(tavily.settings).search("s", ask()).documents
    assert meter.charges == []
    for wait, error in [(5, RateLimited), (3600, QuotaSpent)]:
        tavily.search = lambda _, wait=wait: Reply({"error": {"message": "Limit", "retry_after_seconds": wait}}, 429)
        with pytest.raises(error, match="TAVILY_API_KEY"):
            night(tavily.settings).search("s", ask())


def test_searxng_with_some_engines_down_is_partial(serve, night):
    searxng = serve("searxng", [Item(CLAIM)])
    answer = searxng.search
    searxng.search = lambda request: answer(request) | {"unresponsive_engines": [["mojeek", "timeout"]]}
    found = night(searxng.settings).search("s", ask())
    assert found.documents and "mojeek (timeout)" in found.incomplete


def test_wikipedia_hits_come_in_search_order(serve, night):
    wikipedia = serve("wikipedia", [Item(CLAIM, title=title) for title in "ABC"])
    assert [hit.title for hit in night(wikipedia.settings, open_pages=0).search("s", ask()).documents] == list("ABC")


def test_the_published_pace_applies_only_at_the_services_own_address(serve, night, monkeypatch):
    gdelt, paces, get = serve("gdelt"), [], Limiters.get
    monkeypatch.setattr(Limiters, "get", lambda *args, **pace: paces.append(pace["per_minute"]) or get(*args, **pace))
    night(gdelt.settings).search("s", ask())
    night(gdelt.settings, per_minute=7).search("s", ask())
    monkeypatch.setattr(Gdelt, "home", gdelt.url)
    night({"type": "gdelt"}).search("s", ask())
    assert paces == [None, 7, 11]

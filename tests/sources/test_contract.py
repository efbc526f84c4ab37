"""What every source owes, against a stand-in that enforces its service's rules."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimwatch.core.errors import AuthFailed, BadResponse, QuotaSpent, RateLimited, ServiceError, Unconfigured
from claimwatch.core.types import Angle, Status
from claimwatch.outbound.retry import with_retries
from claimwatch.sources.registry import BUILT_IN
from tests.sources.helpers import CLAIM, ask
from tests.support.services import KEY, SERVICES, Item
from tests.support.services.web import article

APIS = [kind for kind in SERVICES if kind not in ("feed", "pages")]

every_source = pytest.mark.parametrize("kind", SERVICES)
paging_sources = pytest.mark.parametrize("kind", [kind for kind, service in SERVICES.items() if service.pages])


def having(fault):
    return [kind for kind, service in SERVICES.items() if fault in service.faults]


@pytest.fixture
def start(serve, night, web, kind):
    def start(*texts, **settings):
        web.pages |= {f"/{n}": article(text) for n, text in enumerate(texts)}
        service = serve(kind, [Item(text, url=web.at(f"/{n}")) for n, text in enumerate(texts)])
        if kind == "brave":
            settings["open_pages"] = 200
        return service, night(service.settings, **settings)

    return start


def test_every_built_in_source_is_covered_here_or_has_tests_of_its_own():
    assert BUILT_IN.keys() - SERVICES.keys() == {"corpus", "mcp"}


@every_source
def test_results_are_stamped(start, kind):
    _, run = start(f"{CLAIM} & stays so.", "Tolls doubled.", trusted=True)
    found = run.search("s", ask())
    (document,) = found.documents
    assert f"{CLAIM} & stays so" in document.text
    assert (document.source, document.channel) == ("s", BUILT_IN[kind][1])
    assert (document.trusted, document.primary, found.incomplete) == (True, False, None)
    assert document.url and document.fetched


@every_source
def test_empty_is_no_error(start):
    _, run = start("Tolls doubled, says the news.")
    found = run.search("s", ask())
    assert (list(found.documents), found.incomplete) == ([], None)
    run.probe("s")


@pytest.mark.parametrize("kind", APIS)
def test_base_url_may_end_with_any_part_of_the_apis_path(serve, night, kind):
    service = serve(kind, [Item("Tolls doubled, says the news.")])
    for ending in ("/", service.path, f"{service.path}/", f"/{service.path.split('/')[1]}", "/?tenant=port"):
        night(service.settings, base_url=service.url + ending).probe("s")
    assert service.searches[-1].params["tenant"] == "port"


@every_source
def test_a_denial_needs_only_one_word_of_doubt(start):
    _, run = start(f"It is false that {CLAIM}.")
    assert run.search("s", ask(angle=Angle.AGAINST)).documents


@every_source
@pytest.mark.parametrize("claim", ["Le pont de Zürich est fermé", "港珠澳大桥已经关闭", "दिल्ली में पुल बंद"])
def test_any_script_is_searched_as_written(start, claim):
    _, run = start(f"{claim}.", "Zrich ferm.")
    (document,) = run.search("s", ask(claim)).documents
    assert claim in document.text


@every_source
@pytest.mark.parametrize(
    "claim", ['Tolls AND "fees: (up) or -down OR from:port', "bridge-" * 200, "and or", "a b " * 300]
)
def test_no_claim_breaks_the_query_syntax(start, claim):
    service, run = start("Nothing.")
    for angle in Angle:
        run.search("s", ask(claim, angle=angle))
    assert service.broken_rules == []


def page_length(kind):
    return {"mastodon": 40, "brave": 20, "searxng": 10, "wikipedia": 20, "factcheck": 50}.get(kind, 100)


@paging_sources
def test_pages_until_the_limit(start, kind):
    limit = page_length(kind) + 5
    service, run = start(*(f"{CLAIM}, day {n}." for n in range(limit + 20)), limit=limit)
    found = run.search("s", ask())
    assert len({document.key for document in found.documents}) == limit
    assert (len(service.searches), found.incomplete) == (2, None)


@paging_sources
def test_a_failed_later_page_keeps_the_first_and_says_so(start, kind):
    size = page_length(kind)
    service, run = start(*(f"{CLAIM}, day {n}." for n in range(size + 5)), limit=size + 5)
    service.fail("down", after=1)
    found = run.search("s", ask())
    assert len(found.documents) == size
    assert "502" in found.incomplete


@pytest.mark.parametrize(
    ("kind", "fault", "error"),
    [(kind, "bad_key", AuthFailed) for kind in having("bad_key")]
    + [(kind, "quota", QuotaSpent) for kind in having("quota")],
)
def test_a_bad_key_or_spent_quota_costs_one_try_and_every_claim_hears_why(start, fault, error):
    service, run = start(CLAIM)
    service.fail(fault)

    def search(_):
        with pytest.raises(error) as raised:
            with_retries(lambda: run.search("s", ask()))
        return str(raised.value)

    with ThreadPoolExecutor(6) as pool:
        (message,) = set(pool.map(search, range(6)))
    assert len(service.searches) == 1
    assert KEY not in message
    assert "; " in message, "it says the fix"


@pytest.mark.parametrize("kind", ["x", "bluesky", "brave", "factcheck"])
def test_a_missing_key_is_named_and_costs_no_request(start, monkeypatch):
    service, run = start(CLAIM)
    for name in service.env:
        monkeypatch.delenv(name)
    with pytest.raises(Unconfigured, match=name):
        run.probe("s")
    assert service.requests == []


@every_source
def test_a_short_limit_carries_the_wait_that_the_server_gave(start, kind):
    service, run = start(CLAIM)
    service.fail("limited")
    with pytest.raises(RateLimited) as raised:
        run.search("s", ask())
    assert raised.value.retry_after is None if kind == "gdelt" else 0 < raised.value.retry_after <= 1.2


@pytest.mark.parametrize("kind", ["tavily", "feed"])
def test_the_retry_waits_out_a_short_limit(start, quick_retries):
    service, run = start(CLAIM)
    service.fail("limited", times=1)
    began = time.monotonic()
    assert with_retries(lambda: run.search("s", ask())).documents
    assert time.monotonic() - began > 0.95


@every_source
def test_an_outage_is_not_remembered_against_the_retry(start, quick_retries):
    service, run = start(CLAIM)
    service.fail("down", times=2)
    assert with_retries(lambda: run.search("s", ask())).documents


@pytest.mark.parametrize("kind", having("inside_200"))
def test_a_failure_inside_a_200_is_a_failure(start, kind):
    service, run = start(CLAIM)
    service.fail("inside_200")
    with pytest.raises(ServiceError) as raised:
        run.search("s", ask())
    assert raised.value.status == (Status.UNREACHABLE if kind == "searxng" else Status.BAD_RESPONSE)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("tavily", {"results": [], "error": "The index is offline."}),
        ("brave", {"type": "ErrorResponse"}),
        ("europepmc", {"hitCount": 7, "resultList": {"result": []}}),
        ("arxiv", '<feed xmlns="http://www.w3.org/2005/Atom"><totalResults>7</totalResults></feed>'),
        ("factcheck", {"claims": [{"claimReview": [{"textualRating": "False"}]}]}),
    ],
)
def test_no_results_beside_a_sign_of_trouble_is_not_empty(start, body):
    service, run = start()
    service.search = lambda request: body
    with pytest.raises(ServiceError):
        run.search("s", ask())


@every_source
@pytest.mark.parametrize("fault", ["garbage", "wrong_shape"])
def test_garbage_is_never_a_quiet_day(start, fault):
    service, run = start(CLAIM)
    service.fail(fault)
    with pytest.raises(BadResponse):
        run.search("s", ask())
    with pytest.raises(BadResponse):
        run.probe("s")

from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from claimwatch.core.rulings import Evidence
from claimwatch.pipeline.checking import check_all, claim_to_check
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.sweeping import open_sweep, order_for, plan
from claimwatch.serving import highlights
from claimwatch.store import documents, runs
from tests.serving.desk import CLOSED, NOTICE, claim, page, review, sign_in, submit, words
from tests.support.desk import BRIDGE, article, post

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)">'


def crawl(client):
    """Every page that can be reached from the first."""
    found, queue = {}, ["/"]
    for address in queue:
        response = client.get(address)
        assert response.status_code == 200, address
        if "html" in response.headers["content-type"]:
            found[address] = page(response)
            links = {link.partition("#")[0] for link in found[address].xpath("//a/@href")}
            queue += [link for link in sorted(links) if link.startswith("/") and link not in queue]
    return found


def test_every_link_works_and_collected_text_stays_text(room, serve):
    room.watchlist["claims"].append({"id": "odd/id?#", "claim": f"The sign reads {MARKUP}."})
    room.watchlist["topics"] = ["Tunnel tolls"]
    room.press.append(article("sign", f"{MARKUP}\nThe sign reads {MARKUP}.", title=MARKUP, url="javascript:alert(1)"))
    room.sweep(9)
    client = serve()
    sign_in(client, name=MARKUP)
    review(client, "override", label="disputed", reason=MARKUP)

    pages = crawl(client)
    assert {address.split("/")[1] for address in pages} >= {"watchlists", "rulings", "runs", "sources", "checks"}
    assert any(MARKUP in mark.text for each in pages.values() for mark in each.xpath("//mark"))
    for address, each in pages.items():
        assert not each.xpath("//script|//img|//style|//@style|//@onerror|//a[starts-with(@href, 'java')]"), address
    assert client.get("/api/claims/harbour/odd/id%3F%23").json()["total"] == 1


def test_a_quote_is_highlighted_in_its_stored_document_beside_its_copies(room, serve):
    room.press.append(article("herald", NOTICE, published="2026-03-09"))
    room.sweep(9)
    client = serve()
    response = client.get(f"/rulings/{claim(client)['serial']}")
    assert "Counted once with herald.example (near copy)" in words(response)
    assert "strong_support" in response.text

    address, _, anchor = page(response).xpath("//a[.='Stored document']/@href")[0].partition("#")
    stored = page(client.get(address))
    assert stored.get_element_by_id(anchor).text == CLOSED
    assert stored.find_class("text")[0].text_content() == NOTICE

    with room.open() as desk:
        documents.erase(desk.store, ["press:port"])
    assert "erased" in words(client.get(address))
    assert CLOSED not in client.get(f"/rulings/{claim(client)['serial']}").text


@given(st.text(min_size=1), st.lists(st.tuples(st.integers(0, 30), st.integers(1, 30)), max_size=4))
def test_highlights_cover_the_quotes_and_lose_nothing(text, spans):
    quotes = [Evidence.model_construct(start=at, end=at + length, stance="supports") for at, length in spans]
    pieces = highlights.whole(text, quotes)
    assert "".join(piece.text for piece in pieces) == text
    marked = [bool(piece.stance) for piece in pieces for _ in piece.text]
    assert marked == [any(q.start <= at < q.end for q in quotes) for at in range(len(text))]


def test_an_old_ruling_says_that_a_newer_one_exists(room, client):
    address = f"/rulings/{claim(client)['serial']}"
    assert "newer ruling" not in words(client.get(address))
    room.sweep(10)
    assert "newer ruling, of 10 Mar 2026, with the same findings" in words(client.get(address))

    room.press += [article(site, f"The Elwick bridge is not closed to traffic, {site} found.") for site in "ab"]
    room.press[-1]["text"] = "Buses crossed all day: traffic on the Elwick bridge was never closed."
    room.sweep(11)
    sign_in(client)
    old = submit(client, f"{address}/reviews", action="override", label="unverified", reason="Typed with care.")
    assert old.status_code == 409
    assert "other findings. As of 11 Mar 2026 it is Disputed" in words(old)
    assert "Established 9 Mar 2026 to 10 Mar 2026" in words(old)
    assert "Typed with care." in old.text


def test_a_refused_form_keeps_what_was_typed(client):
    sign_in(client)
    address = f"/rulings/{claim(client)['serial']}/reviews"
    refused = submit(client, address, action="override", label="", reason="Typed\nwith care.")
    assert (refused.status_code, page(refused).get_element_by_id("why-override").text) == (400, "Typed\nwith care.")
    struck = submit(client, address, action="strike", document="press:port", reason="Another bridge.")
    assert "Review recorded" in words(struck)
    assert "After a strike." in words(struck)


def test_a_failed_night_does_not_look_like_a_quiet_one(room, serve, model):
    room.sweep(9)
    room.settings["sources"]["wire"] = {"type": "feed", "channel": "record", "urls": [f"{model.url}/missing"]}
    room.posts.append(post("rower", "Rowed past just now and the Elwick bridge is closed to traffic."))
    model.always["arbiter"] = "not JSON"
    room.sweep(10)
    client = serve()

    bridge = claim(client)
    assert (bridge["stale"], bridge["fact"], bridge["as_of"]) == (True, False, "2026-03-09")
    assert "Searches of wire have been failing since 10 Mar 2026" in words(client.get("/"))
    assert "Not rechecked" in words(client.get("/watchlists/harbour"))
    assert "did not recheck this claim" in words(client.get(f"/rulings/{bridge['serial']}"))
    assert "Failing wire" in words(client.get("/sources"))
    run = client.get("/api/runs").json()["items"][0]["id"]
    assert "Not every claim could be checked" in words(client.get(f"/runs/{run}"))


def test_a_long_watchlist_comes_in_pages_and_follows_its_file(room, serve):
    client = serve()
    assert client.get("/api/claims").json()["total"] == 2
    room.watchlist["claims"] = [f"Berth {number} is closed." for number in range(2000)]
    room.write()
    last = client.get("/watchlists/harbour?offset=1900")
    assert len(page(last).xpath("//ul[@class='rows']/li")) == 100
    assert "1,901 to 2,000 of 2,000" in words(last)
    assert page(last).xpath("//a[@rel]/@href") == ["?offset=1800"]
    assert client.get("/api/claims?q=berth+1999").json()["total"] == 1


def test_the_check_box_leads_to_its_ruling(room, serve, launches):
    client = serve()
    assert "The claim is empty" in words(submit(client, "/checks", claim=" "))
    waiting = submit(client, "/checks", claim=f" {BRIDGE} ", watchlist="harbour")
    assert (launches, "Waiting to start" in waiting.text) == ([("check", BRIDGE, "harbour")], True)

    with room.open() as desk:
        (ruling,) = check_all(desk, [Docket(claim_to_check(desk, BRIDGE, watchlist="harbour"))])
    assert client.get(waiting.url).url.path == f"/rulings/{ruling.serial}"
    assert BRIDGE in words(client.get("/checks"))


def test_a_reviewer_can_pause_and_resume_a_sweep(room, serve, launches):
    client = serve()
    sign_in(client)
    with room.open() as desk:
        with open_sweep(desk, order_for(desk, as_of=date(2026, 3, 9))) as sweep:
            plan(sweep)
            run = sweep.run.id
            assert submit(client, f"/runs/{run}/resume").status_code == 409
            assert "Pausing" in words(submit(client, f"/runs/{run}/pause"))
        assert runs.get(desk.store, run).status == "paused"
    assert "The last sweep paused. A. Reviewer asked for a pause." in words(client.get("/"))
    submit(client, f"/runs/{run}/resume")
    submit(client, "/runs", watchlist="harbour")
    assert launches == [("resume", run), ("sweep", ["harbour"])]


def test_a_run_shows_its_cost_and_one_claims_trace(client, model):
    (run,) = client.get("/api/runs").json()["items"]
    assert run["usage"]["tokens"] == sum(asked.tokens for asked in model.asked)
    events = client.get(f"/api/runs/{run['id']}/events?claim=harbour/tolls").json()["items"]
    assert {event["kind"] for event in events} >= {"query", "prompt", "reply", "ruling"}
    assert all("harbour/tolls" in event["claims"] for event in events)
    assert f"{run['usage']['tokens']:,}" in words(client.get(f"/runs/{run['id']}"))


def test_what_is_not_there_is_said_plainly(client):
    missing = ["/rulings/99", f"/rulings/{2**70}", "/rulings/1/documents/0", "/watchlists/harbor", "/runs/%00", "/x"]
    assert {client.get(path).status_code for path in [*missing, "/api/claims/harbour/x"]} == {404}
    assert "harbour" in client.get("/api/claims?watchlist=harbor").json()["detail"]
    assert {client.get(path).status_code for path in ("/rulings/x", "/runs?offset=-1", "/api/runs?limit=0")} == {422}
    assert client.get("/checks/waiting", params={"claim": "x", "since": "0001-01-01T00:00+10:00"}).status_code == 422


def test_a_link_to_a_pruned_ruling_leads_to_the_one_that_it_repeated(room, serve):
    room.settings["retention_days"] = 1
    first, pruned, *_ = (room.sweep(night).edition.rulings[0].serial for night in range(9, 14))
    response = serve().get(f"/rulings/{pruned}")
    assert (response.status_code, response.url.path) == (200, f"/rulings/{first}")

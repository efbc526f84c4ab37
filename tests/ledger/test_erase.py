import json

from claimwatch.store.audit import audit
from tests.ledger.records import NOTICE, SEEN, on_disk, sql, two_nights
from tests.support.desk import BRIDGE, post
from tests.support.loopback import Reply, serving


def test_the_words_leave_the_database_file_and_its_log(newsroom, command, database):
    two_nights(newsroom)
    data = newsroom.folder / "data"
    assert "claimwatch.db-wal" in on_disk(data, "marigold")
    status, printed = command("erase", "https://www.chirp.example/ana/1?utm_source=x")
    assert (status, "posts:ana" in printed) == (0, True)
    assert on_disk(data, "marigold") == on_disk(data / "cache/corpus", "marigold")
    assert len(on_disk(data / "reports", "bearings")) == 2
    assert command("erase", "posts:ana")[0] == 0
    assert command("erase", "https://chirp.example/nobody") == (2, "")
    assert audit(database).fault is None
    assert "marigold" not in command("export")[1]


def test_it_stays_erased_while_its_source_still_serves_it(newsroom, command, either):
    two_nights(newsroom)
    command("erase", "posts:ana")
    newsroom.posts[0] = post("ana", f"{SEEN} Edited.")
    newsroom.watchlist["claims"].append("There are cones right across the Elwick bridge.")
    bridge, cones = newsroom.sweep(3).edition.rulings
    assert [(item.key, item.why) for item in bridge.excluded] == [("posts:ana", "deleted")]
    assert cones.evidence == ()
    assert sql(either, "SELECT body FROM texts WHERE body LIKE '%marigold%'") == []
    assert audit(either).fault is None


def test_a_page_leaves_the_cache_whatever_address_led_to_it(newsroom, command):
    def site(request):
        if request.path == "/notices":
            return Reply("", 301, {"location": "/moved"})
        words = NOTICE if request.path == "/moved" else "The harbour office keeps its usual hours all through spring."
        page = f"<html><title>Notice</title><body><article><p>{words}</p></article></body></html>"
        return Reply(page, 404 if request.path == "/robots.txt" else 200, {"content-type": "text/html"})

    with serving(site) as server:
        urls = [f"{server.url}/notices", f"{server.url}/hours"]
        newsroom.settings["sources"] = {
            "notices": {"type": "pages", "channel": "record", "urls": urls, "allow_private": True, "per_minute": 6000}
        }
        (cited,) = newsroom.rule(1).evidence
    cache = newsroom.folder / "data/cache"
    assert on_disk(cache, "bearings")
    assert command("erase", cited.url)[0] == 0
    assert (on_disk(cache, "bearings"), len(on_disk(cache, "usual hours"))) == ([], 1)


def test_twins_are_named_and_the_last_takes_the_quotes_with_it(newsroom, command, either, caplog):
    newsroom.posts = [post("ana", SEEN), post("bo", SEEN)]
    newsroom.rule(1)
    (reader,) = sql(either, "SELECT document_key FROM readings")
    (other,) = {"posts:ana", "posts:bo"} - {reader}
    command("erase", reader)
    assert other in caplog.text
    command("erase", other)
    assert sql(either, "SELECT body FROM texts WHERE body IS NOT NULL") == []
    assert audit(either).fault is None


def test_a_cases_document_leaves_the_trace_too(newsroom, command, database):
    cases = newsroom.folder / "cases.jsonl"
    cases.write_text(json.dumps({"claim": BRIDGE, "documents": [post("ana", SEEN)]}))
    command("check", "--cases", cases)
    command("erase", "https://chirp.example/ana/1")
    assert on_disk(newsroom.folder / "data", "marigold") == []

"""`sweep` and `resume` as processes of their own, under Prefect."""

import json
from pathlib import Path

import pytest

from tests.core.exhibits import SUPPORTS
from tests.support.data import DATA, needs_data
from tests.support.desk import BRIDGE, EXPERT, Newsroom, lines
from tests.support.mail import html_of, text_of
from tests.support.models import KEY, compatible, honest_reader
from tests.support.services import KEY as X_KEY
from tests.support.services import Item, stand_in

pytestmark = pytest.mark.slow

PIERS = [f"{name}gate flooded." for name in ("North", "South", "East")]


def inventing(asked):
    reply = honest_reader(asked)
    (entry,) = reply["claims"]
    entry["marks"].append(entry["marks"][0] | {"quote": "The mayor wept.", "stance": "refutes"})
    return reply


def test_a_sweep_retries_drops_an_invented_quote_pauses_and_resumes_on_another_provider(newsroom, model, mail):
    newsroom.watchlist["claims"] = [BRIDGE, *PIERS]
    model.quota = 2
    model.script("arbiter", inventing)
    with stand_in("x", [Item(text) for text in (SUPPORTS[2], *PIERS)]) as x, compatible() as second:
        x.fail("down", times=1)
        newsroom.settings["sources"] = {"posts": x.settings}
        paused = newsroom.run("sweep", "--json", env={"X_BEARER_TOKEN": X_KEY})
        first = lines(paused.stdout)
        assert paused.returncode == 1 and "Traceback" not in paused.stderr
        assert (first[0]["label"], first[0]["excluded"][0]["why"]) == ("unverified", "quote_not_found")
        assert [ruling["sources_checked"][0]["status"] for ruling in first] == ["ok"] * 4
        assert sum(ruling["pending"] for ruling in first) == 2
        assert "mayor wept" not in text_of(mail.messages[0]) + html_of(mail.messages[0])

        searches = len(x.searches)
        newsroom.settings["arbiter"]["fallback"] = [second.settings]
        resumed = newsroom.run(
            "resume", first[0]["run"], "--model", second.settings["model"], "--json", env={"X_BEARER_TOKEN": X_KEY}
        )
        assert resumed.returncode == 0, resumed.stderr
        assert len(second.requests) == 2 and len(x.searches) == searches
    readers = sorted(ruling["evidence"][0]["read_by"] for ruling in lines(resumed.stdout))
    assert readers == ["custom:test-model"] * 2 + ["gemini:gemini-3.8-flash"] * 2
    assert len(mail.to(EXPERT)) == 2
    stored = b"".join(file.read_bytes() for file in newsroom.folder.rglob("*") if file.is_file())
    assert KEY.encode() not in stored and X_KEY.encode() not in stored


@needs_data
def test_fifty_real_claims_over_real_abstracts_with_an_empty_stream(tmp_path, mail):
    room = Newsroom(tmp_path, email=mail.config)
    room.settings["sources"]["press"]["path"] = str(DATA / "scifact/corpus.jsonl")
    claims = map(json.loads, (DATA / "scifact/claims.jsonl").read_text().splitlines()[:50])
    room.watchlist["claims"] = [{"id": claim["id"], "claim": claim["claim"]} for claim in claims]
    done = room.run("sweep", "--json")
    rulings = lines(done.stdout)
    assert done.returncode == 0, done.stderr
    assert len(rulings) == 50 and all(ruling["label"] and "posts" in ruling["thin"] for ruling in rulings)
    assert any(ruling["evidence"] for ruling in rulings)
    assert sorted(path.suffix for path in Path(tmp_path, "data/reports").iterdir()) == [".html", ".md"]
    assert len(mail.messages) == 1

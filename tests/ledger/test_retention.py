import os
from datetime import UTC, datetime

import pytest

from claimwatch.pipeline.replaying import replay
from claimwatch.store import rulings
from claimwatch.store.audit import audit
from tests.ledger.records import ASIDE, NOTICE, SEEN, on_disk, review, sql, two_nights
from tests.support.desk import BRIDGE, EXPERT, article
from tests.support.mail import text_of
from tests.support.services import Item, stand_in


def stored_texts(store):
    return " ".join(sql(store, "SELECT body FROM texts WHERE body IS NOT NULL"))


def assert_sound(store):
    assert audit(store).fault is None
    assert {replay(store, serial).outcome for serial in sql(store, "SELECT id FROM rulings")} == {"same"}


def test_only_repeats_and_leftovers_go(newsroom, either, model, mail, command, caplog):
    newsroom.settings["retention_days"] = 2
    two_nights(newsroom)
    data, asked = newsroom.folder / "data", len(model.requests)
    (data / "cache/pages").mkdir(parents=True)
    for name in ("reports/2026-03-01-notes.md", "cache/pages/old.json", "cache/pages/new.json"):
        (data / name).write_text("{}")
    os.utime(data / "cache/pages/old.json", (0, datetime(2026, 3, 1, tzinfo=UTC).timestamp()))
    for night in range(3, 10):
        ruling = newsroom.rule(night)
        assert (ruling.label, ruling.change) == ("established", None)
        if night == 4:
            review(either, ruling.serial)

    assert [ruling.as_of.day for ruling in rulings.history(either, "harbour", "bridge")] == [1, 2, 4, 7, 8, 9]
    assert len(sql(either, "SELECT id FROM runs")) == len(sql(either, "SELECT DISTINCT run FROM events")) == 3
    assert len(sql(either, "SELECT id FROM outbox")) == 4
    assert sorted(path.name[:10] for path in data.glob("reports/*.md")) == [f"2026-03-0{day}" for day in "1789"]
    assert [path.name for path in data.glob("cache/pages/*")] == ["new.json"]
    assert len(model.requests) == asked
    assert not any("correction" in digest["Subject"].lower() for digest in mail.to(EXPERT))
    assert_sound(either)
    assert command("replay", 5)[0] == 2
    assert "only repeated ruling 2" in caplog.text


def test_pruning_hides_no_tampering_and_spares_the_latest(newsroom, database, caplog):
    newsroom.settings["retention_days"] = 5
    for night in range(1, 5):
        newsroom.sweep(night, email=False)
    sql(database, "UPDATE rulings SET label = 'established' WHERE id = 2")
    newsroom.watchlist["claims"] = ["Tolls doubled in March."]
    newsroom.sweep(20, email=False)
    assert sql(database, "SELECT id FROM rulings ORDER BY id") == [1, 2, 4, 5]
    assert audit(database).fault.startswith("ruling 2 was altered")
    sql(database, "UPDATE rulings SET body = 'damaged' WHERE id = 2")
    assert newsroom.sweep(21, email=False).complete
    assert "a stored row is damaged" in caplog.text


def test_an_edited_page_causes_no_false_correction(newsroom, database, mail):
    newsroom.settings["retention_days"] = 1
    newsroom.watchlist |= {"primary": ["port.example"], "notify": "on_change"}
    for night, weather in enumerate(["fog", "sleet", "hail", "gales", "gales", "gales", "gales"], start=1):
        newsroom.press = [article("port", f"{NOTICE} Expect {weather}."), article("blog", f"{ASIDE} Then {weather}.")]
        assert newsroom.rule(night).label == "established"
    assert len(mail.to(EXPERT)) == 1
    assert ("Then fog" in stored_texts(database), "Then gales" in stored_texts(database)) == (False, True)
    assert "Expect fog" in stored_texts(database)
    assert_sound(database)


def test_a_dropped_claim_keeps_only_its_evidence(newsroom, either, command, mail):
    newsroom.settings["retention_days"] = 2
    two_nights(newsroom)
    command("check", BRIDGE, "--as-of", "2026-03-02")
    claims, newsroom.watchlist["claims"] = newsroom.watchlist["claims"], ["Tolls doubled in March."]
    newsroom.posts.pop()
    newsroom.sweep(4)
    assert ASIDE in stored_texts(either)

    (broken := newsroom.folder / "watchlists/broken.yaml").write_text("claims: [")
    newsroom.sweep(5)
    assert ASIDE in stored_texts(either), "the broken watchlist might have carried the claim"
    broken.unlink()
    newsroom.sweep(6)
    assert (ASIDE in stored_texts(either), NOTICE in stored_texts(either)) == (False, True)

    newsroom.watchlist["claims"] = claims
    back = newsroom.rule(7)
    assert (back.label, back.change, back.excluded) == ("established", None, ())
    assert "correction" not in mail.to(EXPERT)[-1]["Subject"].lower()
    assert_sound(either)


@pytest.fixture
def x(newsroom, monkeypatch):
    with stand_in("x") as service:
        for name, value in service.env.items():
            monkeypatch.setenv(name, value)
        newsroom.settings["sources"] = {"posts": service.settings}
        yield service


def posted(text, author, day=1):
    return Item(text, author, published=datetime(2026, 3, day, 9, tzinfo=UTC))


CHATTER = "Elwick, bridge. Closed? Traffic! Puzzle words for my crossword about narwhals and other things."


@pytest.mark.parametrize(("evidence", "label"), [([SEEN], "unverified"), ([], "unsupported")])
def test_x_posts_that_were_never_evidence_go_after_a_week(newsroom, database, model, mail, x, evidence, label):
    x.items += [posted(CHATTER, "bo"), *(posted(text, "ana") for text in evidence)]
    newsroom.rule(1), newsroom.rule(7)
    assert CHATTER in stored_texts(database)
    asked = len(model.requests)
    for night in (8, 9, 10):
        ruling = newsroom.rule(night)
        assert (ruling.label, ruling.change, ruling.excluded) == (label, None, ())
        assert "narwhals" not in stored_texts(database) + " ".join(sql(database, "SELECT body FROM events"))
    assert [item.quote for item in ruling.evidence] == evidence
    assert len(model.requests) == asked
    assert "deleted" not in text_of(mail.to(EXPERT)[-1]).lower()
    assert_sound(database)


def test_a_deleted_posts_quote_leaves_the_reports_of_earlier_nights(newsroom, database, x):
    x.items += [posted(f"{SEEN[:-1]} “[sic](x)” & <b>.", "ana"), posted(NOTICE, "port")]
    newsroom.rule(1)
    reports = newsroom.folder / "data/reports"
    assert len(on_disk(reports, "marigold")) == 2
    del x.items[0]
    newsroom.rule(2)
    assert (on_disk(reports, "marigold"), len(on_disk(reports, "bearings"))) == ([], 4)
    assert audit(database).fault is None


def test_an_x_post_that_could_not_be_read_waits_for_its_reading(newsroom, database, model, x):
    x.items.append(posted(SEEN, "ana"))
    honest, model.always["arbiter"] = model.always["arbiter"], "not JSON"
    assert newsroom.rule(8).label is None
    model.always["arbiter"] = honest
    assert newsroom.rule(9).label == "unverified"
    assert SEEN in stored_texts(database)

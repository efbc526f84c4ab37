from sqlmodel import select

from claimwatch.core.verdict import decide
from claimwatch.pipeline.checking import check_all, today
from claimwatch.pipeline.docket import Docket
from claimwatch.store import documents, readings, rulings
from claimwatch.store.tables import TextRow
from tests.core.exhibits import SUPPORTS, claim, post, site
from tests.support.desk import Newsroom, article
from tests.support.newsroom import model  # noqa: F401
from tests.support.services import KEY, Item, stand_in


def stored_words(store):
    with store.reading() as session:
        tables = TextRow.metadata.tables.values()
        return " ".join(str(row) for table in tables for row in session.connection().execute(select(table)))


def test_two_publishers_of_one_text_are_two_documents_and_one_text(store):
    both = [site(name, "Caf\xe9 \x00 \ud800 大桥", published="2026-03-01T09:00:00+02:00").document for name in "ab"]
    documents.save(store, both)
    documents.save(store, both)
    assert set(documents.load(store, map(documents.version, both)).values()) == set(both)
    with store.reading() as session:
        assert len(session.exec(select(TextRow)).all()) == 1


def test_the_first_reading_stands(store):
    first, second = site("a", SUPPORTS[0]).reading, site("a", SUPPORTS[1]).reading
    for reading in (first, second):
        readings.save(store, "run", [("key", "a.example/story", reading)])
    assert readings.by_key(store, ["key", "other"])["key"].reading == first


def test_a_ruling_comes_back_whole_and_can_be_decided_again(url, tmp_path, model):  # noqa: F811
    room = Newsroom(tmp_path, database_url=url, arbiter=model.settings)
    given = [site("port", SUPPORTS[0], primary=True).document, post("ana", SUPPORTS[2]).document]
    with room.open() as desk:
        (ruling,) = check_all(desk, [Docket(claim(), given, sealed=True)])
        assert ruling.label == "established"
        assert rulings.by_serial(desk.store, ruling.serial) == ruling
        assert decide(claim(), rulings.exhibits(desk.store, ruling.serial)).evidence == ruling.evidence


def test_erasing_a_deleted_post_leaves_its_words_in_no_table(url, tmp_path, model, monkeypatch):  # noqa: F811
    monkeypatch.setattr("claimwatch.retrieval.ranking.installed", lambda: False)
    monkeypatch.setenv("X_BEARER_TOKEN", KEY)
    room = Newsroom(tmp_path, database_url=url, arbiter=model.settings)
    room.press = [article("times", SUPPORTS[0])]
    with stand_in("x", [Item(SUPPORTS[2])]) as x:
        room.settings["sources"]["posts"] = x.settings
        first = room.rule(today())
        x.items.clear()
        second = room.rule(today())
    assert (first.label, second.label, second.change.cause) == ("established", "unverified", "source_edited")
    with room.open() as desk:
        assert "turned around" not in stored_words(desk.store)
        assert [e.quote for e in rulings.by_serial(desk.store, first.serial).evidence] == [SUPPORTS[0], ""]

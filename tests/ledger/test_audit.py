import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import text

from claimwatch.core.documents import Document
from claimwatch.core.types import sha256
from claimwatch.store import audit as auditing
from claimwatch.store import documents, ledger
from claimwatch.store.audit import audit
from claimwatch.store.tables import DocumentRow, LedgerRow, ReadingRow, ReviewRow, RulingRow
from tests.ledger.records import ASIDE, NOTICE, review, sql, two_nights

QUOTES = "(SELECT quotes_sha256 FROM readings WHERE document_key = 'posts:ana')"
TAMPERING = {
    "UPDATE rulings SET label = 'contradicted'": "ruling 1 was altered",
    "DELETE FROM rulings WHERE id = 1": "ruling 1 was removed",
    "DELETE FROM reviews": "review 1 was removed",
    "DELETE FROM readings WHERE id = 3": "reading 3 was removed",
    f"UPDATE texts SET body = 'Open.' WHERE body = '{NOTICE}'": "[press:port] has had its text altered",
    f"UPDATE texts SET body = NULL WHERE body = '{NOTICE}'": "[press:port] has had its text blanked",
    f"UPDATE texts SET body = '[]' WHERE sha256 = {QUOTES}": "has had its text altered",
    f"UPDATE texts SET body = NULL WHERE sha256 = {QUOTES}": "has had its text blanked",
    "UPDATE documents SET erased = TRUE WHERE key = 'press:port'": "[press:port] is marked erased",
    "INSERT INTO texts VALUES ('abc', 'Planted.')": "text abc belongs to no document",
    "INSERT INTO reviews SELECT 9, ruling, claim_key, action, 'Eve', reason, label, document_key, made FROM reviews": (
        "review 9 is not on the ledger"
    ),
    "DELETE FROM ledger WHERE id = 2": "ledger entry 2 was removed",
    "DELETE FROM ledger WHERE id = 1": "ledger entry 1 was removed",
    "DELETE FROM ledger WHERE kind = 'reviews'": "review 1 is not on the ledger",
    "INSERT INTO ledger VALUES (0, 'rulings', '1', '', '')": "ledger entry 0 was altered or slipped in",
    "INSERT INTO ledger SELECT MAX(id) + 1, 'ruling pruned', '1', '', '' FROM ledger": "altered or slipped in",
}


class Undone(Exception):
    pass


def fault_after(store, monkeypatch, *statements):
    """Audits inside a transaction that is then rolled back, so that one record serves every trial."""
    monkeypatch.setattr(auditing, "_snapshot", lambda store: store.reading())
    with pytest.raises(Undone) as undone, store.writing() as session:
        for statement in statements:
            assert session.connection().execute(text(statement)).rowcount, statement
        raise Undone(audit(store).fault or "intact")
    return str(undone.value)


def test_every_kind_of_tampering_is_named(newsroom, either, monkeypatch):
    review(either, two_nights(newsroom)[1].serial)
    monkeypatch.setattr(auditing, "_PAGE", 4)
    assert audit(either).fault is None
    for statement, words in TAMPERING.items():
        assert words in fault_after(either, monkeypatch, statement), statement
    both = "UPDATE reviews SET reason = 'x'", "DELETE FROM rulings WHERE id = 1"
    assert fault_after(either, monkeypatch, *both).startswith("ruling 1 was removed")

    for table in (DocumentRow, ReadingRow, RulingRow, ReviewRow, LedgerRow):
        for name in table.model_fields.keys() - {"id", "erased"}:
            values = {"made": "'2020-01-01 00:00:00.000000'", "as_of": "'2020-01-01'", "ruling": "1"}
            value = f"'{sha256(ASIDE)}'" if name.endswith("sha256") else values.get(name, "'x'")
            found = fault_after(either, monkeypatch, f"UPDATE {table.__tablename__} SET {name} = {value}")
            assert "was altered" in found, (table, name)


def test_erasing_and_restoring_are_on_the_ledger(either, monkeypatch):
    twins = [Document(text=NOTICE, url=f"https://{site}.example/1") for site in "ab"]
    documents.save(either, twins)
    for keys in (["a.example/1"], ["b.example/1"]):
        documents.erase(either, keys)
        assert audit(either).fault is None
    assert "put back" in fault_after(either, monkeypatch, f"UPDATE texts SET body = '{NOTICE}'")
    assert "no longer marked" in fault_after(either, monkeypatch, "UPDATE documents SET erased = FALSE")
    documents.save(either, twins)
    assert (audit(either).fault, audit(either).erased) == (None, 0)
    # The earlier erasure must not excuse a second one.
    assert "blanked" in fault_after(either, monkeypatch, "UPDATE texts SET body = NULL")
    assert "marked erased" in fault_after(either, monkeypatch, "UPDATE documents SET erased = TRUE")


def test_a_writer_between_any_two_queries_causes_no_alarm(either, monkeypatch):
    documents.save(either, [Document(text=NOTICE, id="0")])
    before, written, first = ledger.head(either), [], auditing._first

    def write():
        documents.save(either, [Document(text=f"Notice {len(written)}", id=f"n{len(written)}")])
        written.append(documents.erase(either, [f":n{len(written)}"]))

    def interrupted(*arguments):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()
        return first(*arguments)

    monkeypatch.setattr(auditing, "_first", interrupted)
    found = audit(either)
    assert (found.fault, found.head, found.erased) == (None, before, 0)
    assert len(written) > 5


def test_what_only_a_sqlite_shell_allows(newsroom, command):
    two_nights(newsroom)
    file = newsroom.folder / "data/claimwatch.db"
    intact = file.read_bytes()
    for statement, words in {
        "UPDATE rulings SET as_of = 'soon' WHERE id = 2": "ruling 2 was altered",
        "UPDATE texts SET body = x'00ff'": "has had its text altered",
        f"DELETE FROM texts WHERE body = '{NOTICE}'": "[press:port] has had its text removed",
        "DELETE FROM documents WHERE key = 'press:port'": "was removed",
    }.items():
        file.write_bytes(intact)
        with closing(sqlite3.connect(file, isolation_level=None)) as shell:
            shell.execute(statement)
        status, printed = command("audit")
        assert (status, words in printed) == (1, True), printed


def test_only_a_digests_head_shows_that_a_whole_night_was_cut_off(newsroom, command, database):
    newsroom.sweep(1)
    kept = sql(database, "SELECT MAX(id) FROM ledger")[0]
    head = newsroom.sweep(2).edition.ledger_head
    assert command("audit", "--head", head[:12].upper())[0] == 0
    sql(database, f"DELETE FROM ledger WHERE id > {kept}")
    sql(database, "DELETE FROM rulings WHERE id = 2")
    assert command("audit")[0] == 0
    status, printed = command("audit", "--head", head)
    assert (status, "is not on the chain" in printed) == (1, True)
    with pytest.raises(SystemExit, match="2"):
        command("audit", "--head", "%")

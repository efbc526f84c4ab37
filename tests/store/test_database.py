from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import select

from claimwatch.core.documents import Document
from claimwatch.core.errors import InputError, StoreError
from claimwatch.store import documents, ledger
from claimwatch.store.database import Store
from claimwatch.store.locks import AlreadySweeping, only_sweep
from claimwatch.store.slots import SharedSlots
from claimwatch.store.tables import LedgerRow, TextRow


def test_the_migrations_build_the_tables_that_the_code_describes(store):
    with store.reading() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), TextRow.metadata) == []


def test_a_newer_database_is_refused(store, url):
    with store.writing() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer claimwatch"):
        Store(url)


def test_writers_that_open_and_write_at_once_make_one_chain(url):
    def write(worker):
        with closing(Store(url)) as own:
            for number in range(5):
                documents.save(own, [Document(text=f"{worker} {number}"), Document(text="shared")])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    with closing(Store(url)) as store, store.reading() as session:
        entries = session.exec(select(LedgerRow).order_by(LedgerRow.id)).all()
    previous = [ledger.GENESIS, *(entry.hash for entry in entries)]
    assert len(entries) == 21
    assert previous[1:] == list(map(ledger.link, previous, entries))


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(ZeroDivisionError), store.writing():
        documents.save(store, [Document(text="half done")])
        raise ZeroDivisionError
    assert ledger.head(store) == ledger.GENESIS


def test_a_locked_database_is_a_clear_error(url, monkeypatch):
    monkeypatch.setattr("claimwatch.store.database.LOCK_WAIT_SECONDS", 0.1)
    with closing(Store(url)) as holder, closing(Store(url)) as store:
        with holder.writing(), pytest.raises(StoreError, match="Another program is holding it"):
            documents.save(store, [Document(text="waits")])
        documents.save(store, [Document(text="waits")])


def test_a_full_disk_is_a_clear_error_and_loses_nothing(tmp_path):
    kept = Document(text="kept")
    with closing(Store.in_folder(tmp_path)) as store:
        documents.save(store, [kept])
        with pytest.raises(StoreError, match="Free some disk space"), store.writing() as session:
            session.exec(text("PRAGMA max_page_count = 1"))
            documents.save(store, [Document(text="x" * 1_000_000)])
        assert list(documents.load(store, [documents.version(kept)]).values()) == [kept]


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "claimwatch.db").write_text("notes " * 100)
    with pytest.raises(StoreError, match=r"claimwatch\.db: file is not a database"):
        Store.in_folder(tmp_path)


def test_a_bad_address_never_shows_its_password(tmp_path):
    for address in ("nonsense hunter22", "mysql://u:hunter22@h/db", f"postgresql://u:hunter22@/db?host={tmp_path}"):
        with pytest.raises((InputError, StoreError)) as failure:
            Store(address)
        assert "hunter22" not in str(failure.value)


def test_one_sweep_at_a_time(store, url, tmp_path):
    with closing(Store(url)) as other:
        with only_sweep(store, tmp_path), pytest.raises(AlreadySweeping), only_sweep(other, tmp_path):
            pass
        with only_sweep(other, tmp_path, wait=True):
            pass


def test_workers_share_a_services_pace_and_its_holds(store, url):
    with closing(Store(url)) as other:
        mine, theirs = SharedSlots(store), SharedSlots(other)
        first = mine.take("x", 60)
        assert theirs.take("x", 60) == pytest.approx(first + 60, abs=0.001)
        theirs.hold("x", first + 900)
        assert mine.take("x", 60) == pytest.approx(first + 900, abs=0.001)

"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlmodel import Session, create_engine

from claimwatch.core.errors import InputError, StoreError
from claimwatch.outbound.secrets import redact
from claimwatch.store.upgrade import is_current, upgrade

SQLITE_FILE = "claimwatch.db"
LOCK_WAIT_SECONDS = 30.0
_WRITER_LOCK = 0x636C6169


class Store:
    """An open, migrated database. Safe to share between threads and processes."""

    def __init__(self, url: str | URL) -> None:
        self._engine = _engine(url)
        self._one_writer = threading.Lock()
        self._thread = threading.local()
        with self.reading() as session:
            current = is_current(session.connection())
        if not current:
            with self.writing() as session:
                upgrade(session.connection())

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
            raise StoreError(f"cannot create the data folder {folder}: {cause}") from error
        # Written out as an address, a path would end at its first question mark.
        return cls(URL.create("sqlite", database=str(folder / SQLITE_FILE)))

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A session for queries. Inside `writing` it is that transaction."""
        if session := getattr(self._thread, "session", None):
            yield session
            return
        with self._explained(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, committed whole or not at all. Writers take turns, which keeps the ledger a single chain.

        A nested call joins the outer transaction. Make no network call while it is open.
        """
        if session := getattr(self._thread, "session", None):
            yield session
            return
        with self._one_writer, self._explained(), Session(self._engine, expire_on_commit=False) as session:
            self._thread.session = session
            try:
                for statement in self._take_turn():
                    session.connection().execute(text(statement))
                yield session
                session.commit()
            finally:
                self._thread.session = None

    @contextmanager
    def connection_apart(self) -> Iterator[Connection]:
        """Outside any transaction, so it may be held for hours."""
        with self._explained(), self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            yield connection

    @property
    def is_sqlite(self) -> bool:
        return self._engine.dialect.name == "sqlite"

    def close(self) -> None:
        self._engine.dispose()

    def _take_turn(self) -> list[str]:
        if self.is_sqlite:
            return ["BEGIN IMMEDIATE"]
        wait = f"SET LOCAL lock_timeout = {round(LOCK_WAIT_SECONDS * 1000)}"
        return [wait, f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            cause = str(error.orig).strip().splitlines()[0]
            where = self._engine.url.database if self.is_sqlite else self._engine.url.set(query={}).render_as_string()
            advice = next((advice for sign, advice in _ADVICE.items() if sign in cause.lower()), "")
            raise StoreError(redact(f"cannot use the database {where}: {cause}.{advice}")) from error


_ADVICE = {
    "lock": " Another program is holding it; run again when that has finished. Nothing stored is lost.",
    "readonly": " Run as a user who may write to it and to its folder.",
    "full": " Free some disk space and run again. Nothing stored is lost.",
    "no space": " Free some disk space and run again. Nothing stored is lost.",
    "disk i/o": " The disk may be full; free some space and run again. Nothing stored is lost.",
}


def _engine(address: str | URL) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError("database_url is not an address such as postgresql://user@host/claimwatch") from None
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(f"database_url must name PostgreSQL or SQLite, not {url.get_backend_name()}")
    try:
        url = url.set(drivername="postgresql+psycopg")
        return create_engine(url, pool_pre_ping=True, max_overflow=20, connect_args={"connect_timeout": 15})
    except ImportError:
        raise InputError('PostgreSQL needs its driver: pip install "psycopg[binary]"') from None


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # The driver would otherwise begin transactions itself, and only at the first write.
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")

"""A deletion request: one document's words, from wherever they are kept."""

import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import text
from sqlmodel import Session, col, select

from claimwatch.core.addresses import canonical
from claimwatch.core.errors import InputError, StoreError
from claimwatch.core.text import words
from claimwatch.store import documents, holdings, texts
from claimwatch.store.database import Store
from claimwatch.store.locks import AlreadySweeping, only_sweep
from claimwatch.store.retention.erasing import ECHO_WORDS, Echoes, scrub_traces
from claimwatch.store.retention.reports import erase_quotes
from claimwatch.store.tables import DocumentRow

log = logging.getLogger(__name__)


class Erased(NamedTuple):
    keys: list[str]
    twins: list[str]
    """Other documents with the very same text, which therefore stays."""


def erase_on_request(store: Store, name: str, data_dir: Path, reports_dir: Path, cache_dir: Path) -> Erased:
    """Every version of the documents with this key or address. Asking again finishes what a failure left."""
    with _between_sweeps(store, data_dir):
        with store.reading() as session:
            keys = _keys(session, name.strip())
            digests = set(session.exec(select(DocumentRow.sha256).where(col(DocumentRow.key).in_(keys))))
            wording = texts.load(session, digests).values()
            alike = set(session.exec(select(DocumentRow.key).where(col(DocumentRow.sha256).in_(digests)))) - keys
            live = select(DocumentRow.key).where(col(DocumentRow.key).in_(alike), ~col(DocumentRow.erased))
            twins = set(session.exec(live))
        # Copies first: once a text is erased, nothing can recognise it.
        echoes = Echoes(run for said in map(words, wording) for run in _every_run(said))
        _clear_pages(cache_dir, echoes)
        scrub_traces(store, echoes)
        with store.writing():
            # The reading of a shared text is filed under whichever document was read first.
            documents.erase(store, keys | (alike - twins))
            documents.bar(store, keys)
            holdings.mark_deleted(store, keys)
        erase_quotes(store, keys, reports_dir)
        _rewrite_file(store)
    return Erased(sorted(keys), sorted(twins))


def _keys(session: Session, name: str) -> set[str]:
    """A document with an id of its own is keyed by that, and has its address only in its body."""
    address = canonical(name)
    keys = set(session.exec(select(DocumentRow.key).where(col(DocumentRow.key).in_([name, address]))))
    with_id = select(DocumentRow.key, DocumentRow.body).where(col(DocumentRow.body).contains('"id":'))
    for key, body in session.exec(with_id.execution_options(yield_per=500)):
        if (url := json.loads(body).get("url")) and canonical(url) == address:
            keys.add(key)
    if not keys:
        raise InputError(f"no stored document has the address or key '{name}'")
    return keys


def _every_run(said: list[str]) -> Iterator[list[str]]:
    return (said[at : at + ECHO_WORDS] for at in range(max(1, len(said) - ECHO_WORDS + 1)))


def _clear_pages(cache_dir: Path, echoes: Echoes) -> None:
    """By content, since a page may be cached under an address that redirects to it, or as part of a feed."""
    for path in cache_dir.glob("pages/*"):
        with suppress(FileNotFoundError):
            try:
                doomed = echoes.within(path.read_bytes())
            except ValueError:
                doomed = True
            if doomed:
                path.unlink()


def _rewrite_file(store: Store) -> None:
    """SQLite keeps old pages in its log, and may keep scraps of them in its file."""
    if store.is_sqlite:
        with store.reading() as session:
            session.connection().execute(text("VACUUM"))
            if session.connection().execute(text("PRAGMA wal_checkpoint(TRUNCATE)")).scalar():
                raise StoreError("the text is erased, but a reader holds a copy in the database's log; erase it again")


@contextmanager
def _between_sweeps(store: Store, data_dir: Path) -> Iterator[None]:
    """A sweep that has the text in memory would store its quotes again."""
    with ExitStack() as held:
        try:
            held.enter_context(only_sweep(store, data_dir))
        except AlreadySweeping:
            log.info("Waiting for the sweep to finish.")
            held.enter_context(only_sweep(store, data_dir, wait=True))
        yield

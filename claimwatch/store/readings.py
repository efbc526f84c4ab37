"""Readings, kept so that no passage is read, or paid for, twice."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from claimwatch.core.documents import Reading
from claimwatch.core.types import sha256
from claimwatch.store import ledger, texts
from claimwatch.store.database import Store
from claimwatch.store.tables import ReadingRow, TextRow


class StoredReading(NamedTuple):
    serial: int
    reading: Reading


def save(store: Store, run: str, readings: Sequence[tuple[str, str, Reading]]) -> None:
    """Each comes with its own key and that of the document it was read from."""
    rows, quote_lists = [], []
    for key, document_key, reading in readings:
        # The key is part of the text so that erasing one reading's quotes erases no other's.
        quotes = json.dumps([key, *(mark.quote for mark in reading.marks)]) if reading.marks else None
        body = reading.model_dump_json(exclude={"marks": {"__all__": {"quote"}}})
        rows.append(
            ReadingRow(key=key, document_key=document_key, body=body, quotes_sha256=quotes and sha256(quotes), run=run)
        )
        quote_lists.append(quotes)
    with store.writing() as session:
        texts.save(session, filter(None, quote_lists))
        ledger.seal(session, *rows)


def by_key(store: Store, keys: Iterable[str]) -> dict[str, StoredReading]:
    """The first reading under each key stands."""
    found = _load(store, col(ReadingRow.key).in_(set(keys)))
    return dict(reversed(found))


def by_serial(store: Store, serials: Iterable[int]) -> dict[int, Reading]:
    return dict(stored for _, stored in _load(store, col(ReadingRow.id).in_(set(serials))))


def _load(store: Store, which: ColumnElement[bool]) -> list[tuple[str, StoredReading]]:
    """Readings whose quotes have been erased are left out."""
    query = select(ReadingRow, TextRow.body).outerjoin(TextRow).where(which).order_by(col(ReadingRow.id))
    found = []
    with store.reading() as session:
        for row, quotes in session.exec(query):
            if row.id is None or (row.quotes_sha256 and not quotes):
                continue
            body = json.loads(row.body)
            for mark, quote in zip(body["marks"], json.loads(quotes or "[]")[1:], strict=True):
                mark["quote"] = quote
            found.append((row.key, StoredReading(row.id, Reading.model_validate(body))))
    return found

"""Erasing texts, and the places that repeat them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from sqlalchemy import ColumnElement
from sqlmodel import col, select, update

from claimwatch.core.text import words
from claimwatch.store.database import Store
from claimwatch.store.tables import EventRow, HoldingRow

T = TypeVar("T")

ECHO_WORDS = 12
_CHUNK = 500


class Echoes:
    """Recognises runs of words anywhere, and `lines` standing alone, whatever the spacing, case or punctuation."""

    def __init__(self, runs: Iterable[Sequence[str]], lines: Iterable[str] = ()) -> None:
        self._runs = {tuple(run) for run in runs if run}
        self._lengths = {len(run) for run in self._runs}
        self._lines = {tuple(said) for said in map(words, lines) if said}

    def within(self, body: str | bytes) -> bool:
        """Whether any string in this JSON has one."""
        return any(map(self._echoed, _strings(json.loads(body))))

    def _echoed(self, text: str) -> bool:
        lines = [tuple(words(line)) for line in text.splitlines()]
        said = tuple(word for line in lines for word in line)
        runs = (said[at : at + length] for length in self._lengths for at in range(len(said) - length + 1))
        return not (self._lines.isdisjoint(lines) and self._runs.isdisjoint(runs))


def scrub_traces(store: Store, echoes: Echoes, *which: ColumnElement[bool]) -> None:
    """Blank the prompts and replies that repeat the words."""
    query = select(EventRow.id, EventRow.body).where(col(EventRow.kind).not_in(["query", "ruling"]), *which)
    with store.reading() as session:
        found = [name for name, body in session.exec(query.execution_options(yield_per=100)) if echoes.within(body)]
    for chunk in chunks(found):
        with store.writing() as session:
            session.exec(update(EventRow).where(col(EventRow.id).in_(chunk)).values(body=json.dumps({"erased": True})))


def held_versions(store: Store, claim_key: str) -> dict[str, str]:
    """By document key. An erased document's version cannot be worked out again, since it covers the text."""
    query = select(HoldingRow.document_key, HoldingRow.document).where(HoldingRow.claim_key == claim_key)
    with store.reading() as session:
        return dict(session.exec(query).all())


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    """Few enough for one statement, and for a transaction that keeps no other writer waiting."""
    whole = list(items)
    return (whole[at : at + _CHUNK] for at in range(0, len(whole), _CHUNK))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)

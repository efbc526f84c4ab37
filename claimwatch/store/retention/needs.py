"""Which stored texts a ruling cannot do without."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping

from sqlalchemy import ColumnElement
from sqlmodel import Session, select

from claimwatch.core.rulings import Ruling, Why
from claimwatch.store.outlines import outline
from claimwatch.store.rulings import Input
from claimwatch.store.tables import RulingRow

# These are quoted nowhere, yet bear on the label: they take their copies with them, or hold back a promotion.
_WEIGHED = {Why.SUPERSEDED, Why.EXPIRED, Why.RELIES_ON_RETRACTED}


def rested_on(ruling: Ruling, inputs: Iterable[Input], keys: Mapping[str, str]) -> set[str]:
    """Of the versions that `keys` names, those without whose text the ruling could come out otherwise."""
    read = {item.key for item in ruling.evidence} | {item.key for item in ruling.excluded if item.why in _WEIGHED}
    retracted = {item.key for item in ruling.excluded if item.why is Why.RETRACTED}
    return {
        version
        for version, reading, _ in inputs
        if version in keys and (keys[version] in retracted or (reading and keys[version] in read))
    }


def needed(session: Session, keys: Mapping[str, str], *which: ColumnElement[bool]) -> set[str]:
    """Of the versions that `keys` names, those that any of these rulings rested on."""
    found: set[str] = set()
    for body, inputs in _holding(session, keys, *which):
        found |= rested_on(outline(body), inputs, keys)
    return found


def consulted(session: Session, versions: Collection[str], *which: ColumnElement[bool]) -> set[str]:
    """Of these versions, those that any of these rulings had before it."""
    return {ref.version for _, inputs in _holding(session, versions, *which) for ref in inputs}


def _holding(
    session: Session, versions: Collection[str], *which: ColumnElement[bool]
) -> Iterator[tuple[str, list[Input]]]:
    if versions:
        query = select(RulingRow.body, RulingRow.inputs).where(*which).execution_options(yield_per=100)
        for body, inputs in session.exec(query):
            if among := [Input(*ref) for ref in json.loads(inputs) if ref[0] in versions]:
                yield body, among

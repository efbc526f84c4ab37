"""What the names in a table's header, or in a line above it, mean."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from claimwatch.core.types import Label
from claimwatch.settings.delimited import Row
from claimwatch.settings.located import plain_name
from claimwatch.settings.prose import unquote
from claimwatch.settings.watchlist import ClaimEntry, TopicEntry, Watchlist

MAX_TITLE_ROWS = 30
MAX_ROWS = 100_000
MAX_COLUMNS = 200

ENTRY_COLUMNS = {*ClaimEntry.model_fields, *TopicEntry.model_fields}
LABEL_COLUMNS = {f"label_{label}": str(label) for label in Label}
SETTING_COLUMNS = {*Watchlist.model_fields, *LABEL_COLUMNS} - {"claims", "topics", "labels"}

_TEXT_COLUMNS = ("text", "statement", "assertion")
_ALIASES = {
    "claims": "claim",
    "claim_text": "claim",
    "topics": "topic",
    "claim_id": "id",
    "claimants": "claimant",
    "max_age_days": "max_age",
    "recipient": "recipients",
    "time_zone": "timezone",
    "watchlist": "name",
}
_MISNOMERS = {
    "email": "recipients",
    "emails": "recipients",
    "e_mail": "recipients",
    "to": "recipients",
    "deep": "depth",
}


class Header(NamedTuple):
    row: Row
    columns: list[str | None]
    """The meaning of each column; None for one that is not read."""

    @property
    def is_sentence(self) -> bool:
        """`The app drops images, text, and links` holds a column's name by chance."""
        first, *others = self.row.cells
        spaced = bool(others) and all(cell.startswith(" ") for cell in others)
        wordy = len(first.split()) > 2 or self.row.filled[-1].endswith(".")
        return spaced and wordy and sum(map(bool, self.columns)) == 1

    @property
    def fit(self) -> tuple[int, bool, int]:
        """How much the row looks like a header. A lone `Claims` may well be the title above one."""
        is_title = plain_name(self.row.filled[0]) in ("claims", "topics")
        return sum(map(bool, self.columns)), not is_title, len(self.row.cells)


def column_name(cell: str) -> str | None:
    name = _plain(cell)
    name = _ALIASES.get(name, name)
    return name if name in ENTRY_COLUMNS or name in SETTING_COLUMNS else None


def misspelt(cell: str) -> str | None:
    """The column that an unknown name may have been meant for."""
    name = _plain(cell)
    near = get_close_matches(name, sorted(ENTRY_COLUMNS | SETTING_COLUMNS), n=1, cutoff=0.8)
    return near[0] if near else _MISNOMERS.get(name)


def find_header(rows: Iterable[Row]) -> Header | None:
    headers = (Header(row, _meanings(row)) for row in islice(rows, MAX_TITLE_ROWS) if len(row.filled) <= MAX_COLUMNS)
    named = [header for header in headers if {"claim", "topic"} & set(header.columns) and not header.is_sentence]
    return max(named, key=lambda header: header.fit, default=None)


def setting_in(row: Row) -> tuple[str, str] | None:
    """The setting in a line of its own, such as `recipients: desk@example.org`, in one cell or several."""
    first, *others = row.filled
    key, _, value = first.partition(":")
    name, values = column_name(key), list(filter(None, [value.strip(), *others]))
    # `Name: A. Editor` and `Watchlist: harbour desk` are titles, and the name decides whose history this is.
    if name is None or name not in SETTING_COLUMNS or not values or (name == "name" and key != "name"):
        return None
    return name, ",".join(values)


def _meanings(row: Row) -> list[str | None]:
    columns = [column_name(cell) for cell in row.cells]
    if "claim" not in columns:
        return [
            "claim" if _plain(cell) in _TEXT_COLUMNS else name for cell, name in zip(row.cells, columns, strict=True)
        ]
    return columns


@lru_cache(maxsize=256)
def _plain(cell: str) -> str:
    return plain_name(re.sub(r"\(days\)|\(s\)|[:*\ufeff\u200b]|^\s*#", "", unquote(cell.strip()[:80]), flags=re.I))

"""Rows out of CSV and its relatives.

The csv module either refuses a stray space after a closing quote or silently drops the quotes from
`"Tolls doubled," she said`, and it does not say which cells were quoted.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Row(NamedTuple):
    line: int
    cells: list[str]
    bare: frozenset[int] = frozenset()
    """The columns that were written without quotes, which a delimiter in their text would have cut short."""

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def split_rows(text: str, delimiter: str = "\n") -> Iterator[Row]:
    """The rows that hold anything. With no delimiter, each is one cell."""
    stop = re.escape(delimiter)
    cell = re.compile(rf' *+"((?:[^"]++|"")*+)" *+([{stop}\n]|\Z)|([^{stop}\n]*+)([{stop}\n]|\Z)')
    cells: list[str] = []
    bare: set[int] = set()
    first = line = 1
    for found in cell.finditer(text):
        quoted, end_of_quoted, plain, end_of_plain = found.groups()
        if quoted is None:
            bare.add(len(cells))
        cells.append(plain if quoted is None else quoted.replace('""', '"'))
        line += found[0].count("\n")
        if (end_of_quoted or end_of_plain or "\n") == "\n":
            if "".join(cells).strip():
                yield Row(first, cells, frozenset(bare))
            cells, bare, first = [], set(), line

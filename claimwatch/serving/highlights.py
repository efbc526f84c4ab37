"""A stored text, cut up so that a template can mark its quotes without ever handling markup."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from claimwatch.core.rulings import Evidence
from claimwatch.core.types import Stance

_CONTEXT = 160


class Piece(NamedTuple):
    text: str
    start: int
    stance: Stance | None = None
    """Set where the text is part of a quote."""


def whole(text: str, quotes: Sequence[Evidence]) -> list[Piece]:
    """The pieces join to give the text again, even where quotes overlap."""
    cuts = sorted({0, len(text), *(min(at, len(text)) for quote in quotes for at in (quote.start, quote.end))})
    return [
        Piece(text[start:end], start, next((q.stance for q in quotes if q.start <= start < q.end), None))
        for start, end in pairwise(cuts)
    ]


def in_context(text: str, quote: Evidence) -> list[Piece]:
    """The quote with a few words from either side."""
    start, end = max(0, quote.start - _CONTEXT), quote.end + _CONTEXT
    before, after = text[start : quote.start], text[quote.end : end]
    if start:
        before = "… " + before.split(" ", 1)[-1]
    if end < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    marked = Piece(text[quote.start : quote.end], quote.start, quote.stance)
    return [Piece(before, start), marked, Piece(after, quote.end)]

"""The quote check: a quote is evidence only where it is found in the stored text."""

import re
from collections.abc import Iterator

from claimwatch.core.text import Span, words

_QUOTATION_MARKS = "\"'`´‘’‚‛“”„‟‹›«»′″「」『』"
_SIGNIFICANT = re.compile(rf"[^\s\u200b\ufeff{_QUOTATION_MARKS}]")
_NUMBER_GOES_ON = re.compile(r"\d[.,]\d")


def locate(quote: str, text: str) -> Span | None:
    """Where `quote` stands in `text`, allowing only for white space and quotation marks."""
    quote = quote.strip()
    if not words(quote):
        return None
    return next((span for span in _candidates(quote, text) if _whole(span, text)), None)


def _candidates(quote: str, text: str) -> Iterator[Span]:
    for start in _occurrences(quote, text):
        yield Span(start, start + len(quote))
    bare_quote = "".join(_SIGNIFICANT.findall(quote))
    offsets = [found.start() for found in _SIGNIFICANT.finditer(text)]
    for at in _occurrences(bare_quote, "".join(text[offset] for offset in offsets)):
        start, end = offsets[at], offsets[at + len(bare_quote) - 1] + 1
        if quote[0] in _QUOTATION_MARKS and start and text[start - 1] in _QUOTATION_MARKS:
            start -= 1
        if quote[-1] in _QUOTATION_MARKS and end < len(text) and text[end] in _QUOTATION_MARKS:
            end += 1
        yield Span(start, end)


def _occurrences(needle: str, haystack: str) -> Iterator[int]:
    at = haystack.find(needle)
    while at >= 0:
        yield at
        at = haystack.find(needle, at + 1)


def _whole(span: Span, text: str) -> bool:
    """ "Safe" is not a quote from "unsafe", nor "5 mg" from "2.5 mg", nor "it is" from "it isn't"."""
    return not any(_splits_a_word(text, edge) for edge in span)


def _splits_a_word(text: str, edge: int) -> bool:
    if edge in (0, len(text)):
        return False
    pair = text[edge - 1 : edge + 1]
    if pair.isalnum() and len(words(pair)) == 1:
        return True
    in_number = any(_NUMBER_GOES_ON.match(text, at) for at in (max(0, edge - 2), edge - 1))
    return in_number or text[edge : edge + 2] in ("'t", "’t")

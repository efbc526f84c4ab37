"""Sentences and words, with offsets into the text they came from."""

import re
import unicodedata
from typing import NamedTuple

_BOUNDARY = re.compile(r"""[.!?]+["'”’)\]]*[ \t\xa0]+(?=["'“‘(\[]?[^\sa-z])|[。！？]+|\s*\n\s*(?![\sa-z])|\n\s*\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|Lt|Jr|Inc|Ltd|No|Figs?|vs|al|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
    r"|\b(?:[A-Za-z]\.)+[A-Za-z]|(?<!vitamin)(?<!hepatitis)(?:^|\s)[A-Z])$"
)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_STOP_WORDS = """a about after again all also an and any are as at be because been before being between both but by can
could did do does during each for from had has have he her here him his how i if in into is it its just may me might
more most must my of on one only or other our out over s said says she should so some such t than that the their them
then there these they this those through to too under until up us very was we were what when where which while who why
will with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def sentences(text: str) -> list[Span]:
    cuts = [0]
    for boundary in _BOUNDARY.finditer(text):
        before = text[max(0, boundary.start() - 12) : boundary.start()]
        if not (boundary[0].startswith(".") and _ABBREVIATION.search(before)):
            cuts.append(boundary.end())
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append(Span(start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def words(text: str) -> list[str]:
    """Lower-case words in any script. Chinese and Japanese characters count one each."""
    return _WORD.findall(unicodedata.normalize("NFC", text).casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def stems(text: str) -> frozenset[str]:
    """Content words cut short, which is stemming enough to rank by and works in any language."""
    return frozenset(word.removesuffix("s")[:5] for word in content_words(text))


def overlap(wanted: frozenset[str], text: str) -> float:
    """The share of the wanted stems that the text has."""
    return len(wanted & stems(text)) / len(wanted) if wanted else 0.0

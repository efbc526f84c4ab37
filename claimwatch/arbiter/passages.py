"""Which part of a document the arbiter is shown."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from claimwatch.arbiter.base import GAP, Passage
from claimwatch.core.documents import Document
from claimwatch.core.text import Span, sentences, stems

_NEIGHBOUR_SHARE = 0.5
"""A sentence next to a relevant one may be its denial or its source, so it inherits this much of the score."""
_LONGEST_TITLE = 300
_EDITORS_NOTE = re.compile(
    r"^\W*(?:correction|retraction|retracted|editor.s note)\b"
    r"|\bthis (?:article|story|notice|report|paper) .{0,60}\b(?:retracted|withdrawn|corrected)\b",
    re.I,
)
"""It can undo the whole page without using one of the claim's words."""


def passage_for(claim: str, document: Document, most_chars: int) -> Passage:
    """Depends on nothing else, so that an edit elsewhere in a long page leaves its stored reading standing."""
    text = document.text if len(document.text) <= most_chars else _excerpt(claim, document.text, most_chars)
    return Passage(text, document.title and document.title[:_LONGEST_TITLE], document.published)


@lru_cache(maxsize=512)
def _excerpt(claim: str, text: str, most_chars: int) -> str:
    spans = [piece for sentence in sentences(text) for piece in _pieces(sentence, text, most_chars)]
    scores = _scores(stems(claim), [stems(span.of(text)) for span in spans])
    for index in [at for at, span in enumerate(spans) if _EDITORS_NOTE.search(span.of(text))][:1]:
        scores[index] = max(scores)
    chosen: set[int] = set()
    room = most_chars
    for index in sorted(range(len(spans)), key=lambda index: -scores[index]):
        if chosen and not scores[index] and any(scores):
            break
        if (cost := spans[index].end - spans[index].start) <= room:
            chosen.add(index)
            room -= cost + len(GAP)
    runs: list[Span] = []
    for index in sorted(chosen):
        runs.append(Span(runs.pop().start, spans[index].end) if index - 1 in chosen else spans[index])
    return GAP.join(run.of(text) for run in runs)


def _scores(wanted: frozenset[str], found: list[frozenset[str]]) -> list[float]:
    frequency = Counter(stem for present in found for stem in present & wanted)
    own = [sum(1 / math.log(2 + frequency[stem]) for stem in sorted(present & wanted)) for present in found]
    return [
        score + _NEIGHBOUR_SHARE * max(own[max(0, at - 1) : at] + own[at + 1 : at + 2], default=0)
        for at, score in enumerate(own)
    ]


def _pieces(sentence: Span, text: str, most_chars: int) -> Iterator[Span]:
    start = sentence.start
    while sentence.end - start > most_chars:
        limit = start + most_chars // 2
        cut = max(text.rfind(" ", start + 1, limit), 0) or limit
        yield Span(start, cut)
        start = cut
    yield Span(start, sentence.end)
